#include "checks/cli/command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "language/document.hpp"

namespace basin::cli {
namespace {

/// Leaves a command whose front did not exit.
struct Finished {};

std::vector<Command>& command_table() {
  static std::vector<Command> table;
  return table;
}

}  // namespace

Registration::Registration(Command command) {
  std::vector<Command>& table = command_table();
  const auto later = std::find_if(table.begin(), table.end(), [&](const Command& c) { return c.rank > command.rank; });
  table.insert(later, std::move(command));
}

const std::vector<Command>& commands() { return command_table(); }

std::vector<std::string> Call::texts(const std::string& name) const {
  return has(name) ? words_.at(name) : std::vector<std::string>();
}

std::string Call::text(const std::string& name, std::size_t which) const {
  return has(name) ? words_.at(name).at(which) : std::string();
}

std::optional<Rational> Call::number(const std::string& name, std::size_t which) const {
  if (!has(name)) return std::nullopt;
  auto value = Rational::parse(text(name, which));
  if (!value)
    throw UsageError(fmt::format("{} needs a number such as 2, 0.25 or 1/3, not '{}'", name, text(name, which)));
  return value;
}

std::optional<std::size_t> Call::count(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  const auto value = Rational::parse(text(name)).value_or(-1).to_integer();
  if (!value || *value < 0) throw UsageError(fmt::format("{} needs a whole number, not '{}'", name, text(name)));
  return static_cast<std::size_t>(*value);
}

Overrides Call::assignments(const std::string& name) const {
  Overrides pairs;
  for (const std::string& word : texts(name)) {
    try {
      pairs.push_back(parse_override(word));
    } catch (InputError& error) {
      error.place.file = name;
      throw InputError(error.place, error.message, error.notes);
    }
  }
  return pairs;
}

Options Call::common_options() const {
  Options options;
  if (text("--timeout") == "inf") {
    options.timeout = std::numeric_limits<double>::infinity();
  } else if (const auto seconds = number("--timeout")) {
    if (seconds->sign() <= 0) throw UsageError("--timeout needs a positive number of seconds, or inf");
    options.timeout = seconds->to_double();
  }
  options.threads = count("--threads").value_or(0);
  options.overrides = assignments("--set");
  options.claims = texts("--claim");
  front_.prepare(options);
  return options;
}

void Call::finish(const Answer& answer, const Pictures& pictures) const {
  if (has("--report")) write_report(answer, pictures);
  front_.deliver(answer);
  throw Finished();
}

void Call::run(Front front) {
  front_ = std::move(front);
  words_.try_emplace("--timeout", std::vector{command_->default_timeout});
  if (has("--report")) begin_report();
  try {
    command_->run(*this);
  } catch (const Finished&) {
    return;
  }
  throw std::logic_error("the command gave no answer");
}

}  // namespace basin::cli
