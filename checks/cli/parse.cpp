// Reads the command line with CLI11, from the table of commands.
#include <CLI/CLI.hpp>
#include <algorithm>

#include "checks/cli/command.hpp"
#include "checks/cli/process.hpp"
#include "number/instruction_set.hpp"

namespace basin::cli {
namespace {

using Count = Parameter::Count;

// CLI11 takes "-x^2" for an option and "[1,2]" for a list. It leaves a word alone if this comes first.
constexpr char value_mark = ' ';

/// The words after the command's name, with each value marked, in the reverse order that CLI11 expects.
std::vector<std::string> marked(const std::vector<std::string>& arguments) {
  std::vector<std::string> words;
  bool options_ended = false;
  for (const std::string& word : arguments) {
    if (word == "--" && !std::exchange(options_ended, true)) continue;
    const bool is_option = !options_ended && (word.starts_with("--") || word == "-h");
    const std::size_t equals = is_option ? word.find('=') : std::string::npos;
    words.push_back(is_option || words.empty() ? word.substr(0, equals) : value_mark + word);
    if (equals != std::string::npos) words.push_back(value_mark + word.substr(equals + 1));
  }
  std::reverse(words.begin(), words.end());
  return words;
}

std::vector<Parameter> parameters_of(const Command& command) {
  std::vector<Parameter> all = command.parameters;
  if (command.reads_claims) {
    all.insert(all.begin(), {"FILE", "", "The claim file", Count::required});
    all.push_back({"--set", "NAME=EXPR", "Replace the right side of `let NAME`; may be repeated", Count::repeated});
    all.push_back({"--claim", "NAME", "Work on this claim only; may be repeated", Count::repeated});
  }
  all.push_back({"--report", "FILE.html", "Also write a page with the answer and its pictures"});
  all.push_back({"--json", "", "Print one JSON object"});
  all.push_back(
      {"--timeout", "SECONDS", "Limit the whole command (default " + command.default_timeout + "; inf for no limit)"});
  all.push_back({"--threads", "N", "Use at most N threads (default: one on each core)"});
  return all;
}

void declare(CLI::App& app, const Parameter& parameter) {
  const bool is_option = parameter.name.starts_with("--");
  if (is_option && parameter.values.empty()) {
    app.add_flag(parameter.name)->description(parameter.help);
    return;
  }
  const int value_count = 1 + static_cast<int>(std::count(parameter.values.begin(), parameter.values.end(), ' '));
  CLI::Option* option = app.add_option(parameter.name)->description(parameter.help);
  option->type_name(parameter.values)->type_size(value_count)->expected(1);
  option->required(parameter.count == Count::required);
  if (parameter.count == Count::repeated) option->take_all();
}

Call call_of(const Command& command, const CLI::App& app) {
  Call::Words words;
  for (const Parameter& parameter : parameters_of(command)) {
    for (const std::string& word : app.get_option(parameter.name)->results()) {
      if (word.starts_with("--") || word == std::string(1, value_mark))
        throw UsageError(parameter.name + " needs " + (parameter.values.empty() ? "a value" : parameter.values));
      words[parameter.name].push_back(word.starts_with(value_mark) ? word.substr(1) : word);
    }
  }
  return {command, std::move(words)};
}

std::string not_a_command(const std::string& word) {
  if (word.starts_with('-')) return "the command comes first, and options such as '" + word + "' after it";
  const bool is_file = word.ends_with(".claim") || word.ends_with(".smt2");
  return "there is no command '" + word + "'" +
         (is_file ? "; to decide its claims, run 'basin prove " + word + "'" : "");
}

}  // namespace

Call parse_command_line(const std::vector<std::string>& arguments) {
  if (!arguments.empty() && arguments.front() == "help")
    return parse_command_line(arguments.size() == 1 ? std::vector<std::string>{"--help"}
                                                    : std::vector{arguments[1], std::string("--help")});
  CLI::App app("Proves or refutes statements of optimization theory on concrete instances.", "basin");
  app.set_version_flag("--version",
                       "basin " BASIN_VERSION " (" + std::string(name_of(chosen_instruction_set.load())) + ")");
  app.require_subcommand(0, 1);
  app.footer(
      "Exit codes: 0 all proved; 1 refuted, undefined or vacuous; 2 bad input; 3 undecided; 4 internal error.\n"
      "Run 'basin COMMAND --help' for the options of a command.");
  for (const Command& command : commands()) {
    CLI::App* entry = app.add_subcommand(command.name, command.summary)->group("Commands");
    entry->footer("Example: " + command.example);
    if (arguments.empty() || arguments.front() != command.name) continue;
    for (const Parameter& parameter : parameters_of(command)) declare(*entry, parameter);
  }

  const auto chosen = std::find_if(commands().begin(), commands().end(), [&](const Command& command) {
    return !arguments.empty() && arguments.front() == command.name;
  });
  const std::string help = chosen == commands().end() ? "basin --help" : "basin " + chosen->name + " --help";
  try {
    app.parse(marked(arguments));
  } catch (const CLI::CallForHelp&) {
    exit_with({{}, app.help()}, false);
  } catch (const CLI::CallForVersion&) {
    exit_with({{}, app.version() + "\n"}, false);
  } catch (const CLI::ParseError& error) {
    const std::string cause = chosen == commands().end() ? not_a_command(arguments.front()) : error.what();
    throw UsageError(cause + "\n  see '" + help + "'");
  }
  if (chosen == commands().end()) exit_with_error(Status::bad_input, app.help());
  return call_of(*chosen, *app.get_subcommand(chosen->name));
}

}  // namespace basin::cli
