#include "checks/sample/sample.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <fstream>
#include <sstream>

#include "checks/common/atomic_file.hpp"
#include "checks/common/session.hpp"
#include "checks/common/text.hpp"
#include "checks/families/table.hpp"
#include "expr/evaluate.hpp"
#include "language/outline.hpp"

namespace basin {
namespace {

namespace fs = std::filesystem;

/// `replacement` gives the new text of a part, or nothing to keep it.
template <class Replacement>
std::string rewritten(std::string_view text, const std::vector<Outline::Part>& parts, Replacement replacement) {
  std::string result;
  std::size_t copied = 0;
  for (const Outline::Part& part : parts) {
    const std::optional<std::string> replaced = replacement(part);
    if (!replaced) continue;
    result.append(text.substr(copied, part.begin - copied)).append(*replaced);
    copied = part.end;
  }
  return result.append(text.substr(copied));
}

std::string with_overrides(const Source& source, const SampleOptions& options) {
  std::map<std::string, std::string> values{{"seed", std::to_string(options.seed)}};
  for (const auto& [name, value] : options.overrides) values[name] = value;
  const std::string text = source.text.value_or("");
  return rewritten(text, outline_of("", text).lets, [&](const Outline::Part& let) {
    return values.contains(let.name) ? std::optional(values[let.name]) : std::nullopt;
  });
}

std::string quoted(const fs::path& path) {
  const char quote = path.string().find('"') == std::string::npos ? '"' : '\'';
  return quote + path.generic_string() + quote;
}

void write_npy(std::ostream& stream, std::span<const double> values, const std::string& extents) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::string_view prefix("\x93NUMPY\x01\x00\x76\x00", 10);  // version 1.0, and 118 bytes of header
  stream << prefix << fmt::format("{:<117}\n", "{'descr': '<f8', 'fortran_order': False, 'shape': (" + extents + ",)}");
  stream.write(reinterpret_cast<const char*>(values.data()), static_cast<std::streamsize>(values.size_bytes()));
}

// A first row of 0,1,2,... could be taken for a header.
void write_csv(std::ostream& stream, const Block& block, std::size_t width) {
  const bool counts = block[0] == 0 && (width == 1 || block[1] == 1);
  for (std::size_t i = 0; i < block.size(); ++i)
    stream << (i == 0 && counts ? "0.0" : block[i].to_string()) << ((i + 1) % width == 0 ? '\n' : ',');
}

/// The files of one instance. None appears before all are written.
class InstanceFiles {
 public:
  InstanceFiles(const Source& source, const SampleOptions& options) : input_(source.path) {
    std::string name = source.path.stem().string();
    if (name.starts_with('<')) name = "instance";
    stem_ = options.folder / fmt::format("{}-{}", name, options.seed);
    std::error_code error;
    create_directories(options.folder, error);
    if (error)
      throw UsageError(fmt::format("cannot make the folder '{}': {}", options.folder.string(), error.message()));
  }

  /// Text that has the value of `array`, if that is rational.
  std::optional<std::string> store(const std::string& name, Expr array) {
    std::optional<Block> computed;
    if (array.op() != Op::data) {
      auto values = exact_values(array);
      if (!values) return std::nullopt;
      computed.emplace(std::move(*values));
    }
    const Block& block = computed ? *computed : array.block();
    const Shape& shape = array.shape();
    if (shape.is_scalar()) return block[0].to_string();
    std::vector<std::string> extents;
    for (const std::size_t extent : shape.extents()) extents.push_back(std::to_string(extent));
    constexpr std::size_t max_text_entries = 10'000;
    const bool is_npy = block.is_binary() && block.size() > max_text_entries;
    // On some file systems "X" and "x" are one name.
    const fs::path path = fmt::format("{}-{}-{}.{}", stem_.string(), data_.size() + 1, name, is_npy ? "npy" : "csv");
    data_.push_back(path);
    if (is_npy) write_npy(open(path), block.nearest(), joined(extents));
    if (!is_npy) write_csv(open(path), block, shape.size() / shape[0]);
    const std::string load = "load(" + quoted(path.filename()) + ")";
    const bool keeps_shape = is_npy || shape.rank() == 1 || (shape.rank() == 2 && shape[0] > 1 && shape[1] > 1);
    return keeps_shape ? load : fmt::format("reshape({}, {})", load, joined(extents));
  }

  SampleResult commit(const std::string& claims) {
    const fs::path path = stem_.string() + ".claim";
    open(path) << claims;
    for (AtomicFile& file : files_) file.flush();
    // An older claim file must not be left beside newer data.
    std::error_code ignored;
    if (is_regular_file(symlink_status(path))) remove(path, ignored);
    for (AtomicFile& file : files_) file.commit();
    return {path, data_};
  }

 private:
  std::ostream& open(const fs::path& path) {
    require_writable(path, input_);
    return files_.emplace_back(path).stream();
  }

  fs::path input_, stem_;
  std::deque<AtomicFile> files_;
  std::vector<fs::path> data_;
};

}  // namespace

Source template_of(const Source& family) {
  if (family.text) return family;
  std::vector<std::string> names;
  for (const BuiltinFamily& builtin : builtin_families()) {
    if (family.path == builtin.name) return {family.path, std::string(builtin.text)};
    names.emplace_back(builtin.name);
  }
  std::ifstream stream(family.path, std::ios::binary);
  if (!stream || !is_regular_file(family.path)) {
    throw UsageError(fmt::format("'{}' is neither a file that can be read nor a family\n  the families are: {}",
                                 family.path.string(), joined(names)));
  }
  std::ostringstream text;
  text << stream.rdbuf();
  return {family.path, text.str()};
}

Options with_seed(Options options, std::int64_t seed) {
  for (const auto& assignment : options.overrides) {
    if (assignment.first == "seed") throw UsageError("the seed has an option of its own, and cannot be set");
  }
  options.arrays["seed"] = {std::make_shared<const Block>(std::vector{Rational(seed)}), {}};
  return options;
}

SampleResult sample(const Source& family, const SampleOptions& options) {
  if (!options.arrays.empty()) throw UsageError("a sample cannot refer to arrays in memory: load them from files");
  const Options seeded = with_seed(options, options.seed);
  const Session session(seeded);
  const Source source = template_of(family);
  const Document document = session.read(source);
  InstanceFiles files(source, options);

  std::string text = with_overrides(source, options);
  text = rewritten(text, outline_of("", text).paths, [&](const Outline::Part& path) {
    const fs::path target = absolute(source.path.parent_path() / path.name);
    return std::optional(
        quoted(fs::path(path.name).is_absolute() ? target : proximate(target, absolute(options.folder))));
  });
  const Outline outline = outline_of("", text);
  text = rewritten(text, outline.lets, [&](const Outline::Part& let) {
    const auto value = let.draws ? document.value_of(let.name) : std::nullopt;
    return value && value->hazards.empty() ? files.store(let.name, value->expr) : std::nullopt;
  });
  if (std::none_of(outline.lets.begin(), outline.lets.end(), [](const auto& let) { return let.name == "seed"; }))
    text.insert(text.starts_with("\xEF\xBB\xBF") ? 3 : 0, fmt::format("let seed = {}\n", options.seed));
  return files.commit(text);
}

Json to_json(const SampleResult& result) {
  Json data = Json::list();
  for (const fs::path& path : result.data) data.push(path.string());
  return Json::object().set("file", result.file.string()).set("data", data);
}

std::string to_text(const SampleResult& result) { return result.file.string() + "\n"; }

}  // namespace basin
