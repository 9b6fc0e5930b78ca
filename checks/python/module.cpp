// basin._core: runs a command of the table for the Python package.
#include <mpfr.h>
#include <pybind11/functional.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <mutex>
#include <thread>

#include "checks/cli/command.hpp"
#include "number/rounding.hpp"

namespace py = pybind11;

namespace basin {
namespace {

using Output = std::tuple<std::string, std::string, int>;  // JSON, text, exit code
using ShowProgress = std::function<void(const std::string&)>;

DataArray binary_array(const py::array& array) {
  const NearestRounding keeps_subnormals;
  const py::array_t<double, py::array::c_style | py::array::forcecast> doubles(array);
  const Shape shape(std::vector<std::size_t>(array.shape(), array.shape() + array.ndim()));
  const py::gil_scoped_release released;
  std::vector<double> values(doubles.data(), doubles.data() + shape.size());
  const auto bad = std::find_if(values.begin(), values.end(), [](double value) { return !std::isfinite(value); });
  if (bad != values.end()) {
    const auto position = static_cast<std::size_t>(bad - values.begin());
    throw UsageError((shape.is_scalar() ? "it" : "entry " + shape.subscript(position)) + " is not finite");
  }
  return {std::make_shared<Block>(std::move(values)), shape};
}

DataArray exact_array(const std::vector<std::string>& numbers, const std::vector<std::size_t>& extents) {
  const NearestRounding rounding;
  std::vector<Rational> values;
  for (const std::string& number : numbers) {
    const auto value = Rational::parse(number);
    if (!value) throw UsageError("'" + number + "' is not a finite number");
    values.push_back(*value);
  }
  const Shape shape(extents);
  if (shape.size() != values.size()) throw UsageError("the numbers do not fill the shape");
  return {std::make_shared<Block>(std::move(values)), shape};
}

/// Shared by the caller and the thread that runs the command, either of which may end first.
struct Job {
  std::promise<Output> output;
  std::atomic<bool> cancel = false;
  std::mutex mutex;
  std::string progress;
};

void work(Job& job, cli::Call call, std::optional<Source> source, const std::map<std::string, DataArray>& arrays) {
  const NearestRounding rounding;
  const auto prepare = [&](Options& options) {
    options.arrays = arrays;
    options.cancel = &job.cancel;
    options.on_progress = [&job](const std::string& line) {
      const std::lock_guard lock(job.mutex);
      job.progress = line;
    };
  };
  try {
    Output output;
    const auto deliver = [&](const Answer& answer) {
      output = {answer.json.dump(), answer.text, static_cast<int>(answer.status)};
    };
    call.run({std::move(source), prepare, deliver, {}, !arrays.empty()});
    job.output.set_value(std::move(output));
  } catch (...) {
    job.output.set_exception(std::current_exception());
  }
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

bool wait_without_gil(const std::future<Output>& output, int milliseconds) {
  const py::gil_scoped_release released;
  return output.wait_for(std::chrono::milliseconds(milliseconds)) == std::future_status::ready;
}

const cli::Command& command_named(const std::string& name) {
  for (const cli::Command& command : cli::commands()) {
    if (command.name == name) return command;
  }
  throw UsageError("there is no command '" + name + "'");
}

// The command has a thread of its own. That leaves the caller's free to see Ctrl-C, and its floating-point state alone.
Output run(const std::string& name, cli::Call::Words words, const std::optional<std::string>& text,
           std::map<std::string, DataArray> arrays, const ShowProgress& show_progress) {
  const auto job = std::make_shared<Job>();
  std::future<Output> output = job->output.get_future();
  std::optional<Source> source;
  if (text) source = Source::from_text(*text);
  std::thread([job, call = cli::Call(command_named(name), std::move(words)), source, data = std::move(arrays)] {
    work(*job, call, source, data);
  }).detach();

  try {
    while (!wait_without_gil(output, 50)) {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      const std::string line = (std::lock_guard(job->mutex), std::exchange(job->progress, {}));
      if (show_progress && !line.empty()) show_progress(line);
    }
  } catch (...) {
    job->cancel = true;
    wait_without_gil(output, 2000);
    throw;
  }
  return output.get();
}

/// A message may quote a file that is not UTF-8.
py::object decoded(const std::string& bytes) { return py::bytes(bytes).attr("decode")("utf-8", "replace"); }

template <class... Arguments>
void raise(const char* type_name, const Arguments&... arguments) {
  const py::object type = py::module_::import("basin.errors").attr(type_name);
  PyErr_SetObject(type.ptr(), type(arguments...).ptr());
}

void translate(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const InputError& error) {
    const Place& place = error.place;
    raise("InputError", decoded(error.what()), decoded(error.message), decoded(place.file), place.line, place.column);
  } catch (const std::invalid_argument& error) {
    raise("UsageError", decoded(error.what()));
  } catch (const TooLarge& error) {
    raise("UsageError", decoded(error.what()));
  } catch (const Interrupted&) {
    PyErr_SetString(PyExc_TimeoutError, "the time limit was reached before there was any result");
  }
}

}  // namespace
}  // namespace basin

PYBIND11_MODULE(_core, module) {
  using namespace basin;
  py::register_local_exception_translator(translate);
  py::class_<DataArray>(module, "Array").def_static("binary", binary_array).def_static("exact", exact_array);
  module.def("run", run);
  module.def("parameters", [] {
    std::map<std::string, std::vector<std::string>> names;
    for (const cli::Command& command : cli::commands()) {
      std::vector<std::string>& own = names[command.name];
      for (const cli::Parameter& parameter : command.parameters) own.push_back(parameter.name);
    }
    return names;
  });
  module.attr("version") = BASIN_VERSION;
}
