// The table of commands. Each command has a file in this folder that declares its parameters and calls one check.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "checks/common/answer.hpp"
#include "checks/common/options.hpp"
#include "checks/report/pictures.hpp"

namespace basin::cli {

struct Parameter {
  enum class Count { optional, required, repeated };

  /// "--tol" for an option; "EXPR" for a positional argument.
  std::string name;
  /// A word for each value of an option: "T", "LO HI". Empty for a flag or a positional argument.
  std::string values;
  std::string help;
  Count count = Count::optional;
};

class Call;

struct Command {
  std::string name;
  /// Places it in the help: lower comes first.
  int rank = 0;
  std::string summary;
  std::string example;
  /// Adds the argument FILE, before the others, and --set and --claim. All commands get the other common options.
  bool reads_claims = true;
  /// Stands for --timeout when that is absent.
  std::string default_timeout = "60";
  std::vector<Parameter> parameters;
  /// Ends with `Call::finish`.
  void (*run)(const Call&) = nullptr;
};

/// A static object of this type adds its command to the table.
struct Registration {
  explicit Registration(Command command);
};

/// By rank.
[[nodiscard]] const std::vector<Command>& commands();

/// What differs between the program and the Python package, which runs the same commands.
struct Front {
  /// Stands for the claim file, if set.
  std::optional<Source> source;
  /// Completes the common options.
  std::function<void(Options&)> prepare;
  /// The program's prints the answer and exits, without spending time on destructors.
  std::function<void(const Answer&)> deliver;
  /// If set, is told the answer before a report is drawn, which may go on past the time limit.
  std::function<void(const Answer&)> before_report = {};
  /// `prepare` adds data that no command line can give.
  bool has_arrays = false;
};

/// The words given for each parameter, as they were typed. A value that does not fit throws UsageError.
class Call {
 public:
  using Words = std::map<std::string, std::vector<std::string>>;

  Call(const Command& command, Words words) : command_(&command), words_(std::move(words)) {}

  [[nodiscard]] const Command& command() const { return *command_; }
  /// Runs the command, which delivers one answer or throws.
  void run(Front front);

  [[nodiscard]] bool has(const std::string& name) const { return words_.contains(name); }
  /// Empty if the parameter is absent.
  [[nodiscard]] std::vector<std::string> texts(const std::string& name) const;
  [[nodiscard]] std::string text(const std::string& name, std::size_t which = 0) const;
  /// Nothing if the parameter is absent.
  [[nodiscard]] std::optional<Rational> number(const std::string& name, std::size_t which = 0) const;
  [[nodiscard]] std::optional<std::size_t> count(const std::string& name) const;
  /// Each word as NAME=EXPR. Throws InputError.
  [[nodiscard]] Overrides assignments(const std::string& name) const;

  /// The claim file that this parameter names.
  [[nodiscard]] Source source(const std::string& name = "FILE") const {
    return front_.source.value_or(Source::file(text(name)));
  }
  /// The common options, wired to Ctrl-C, the progress line and the watchdog, as the base of a command's own.
  template <class Derived = Options>
  [[nodiscard]] Derived options() const {
    Derived derived;
    static_cast<Options&>(derived) = common_options();
    return derived;
  }

  /// Is called only if there is to be a report.
  using Pictures = std::function<report::Figures()>;
  /// Writes the report if one is wanted, hands the result to the front, and ends the command.
  template <class Result>
  [[noreturn]] void finish(const Result& result) const {
    if constexpr (requires { report::figures_of(result); }) {
      finish(answer_of(result), [&] { return report::figures_of(result); });
    } else {
      finish(answer_of(result));
    }
  }
  /// For a result whose pictures need the source again.
  template <class Result, class OwnOptions>
  [[noreturn]] void finish(const Result& result,
                           const OwnOptions& given) const requires std::derived_from<OwnOptions, Options> {
    finish(answer_of(result), [&] { return report::figures_of(result, source(), given); });
  }
  [[noreturn]] void finish(const Answer& answer, const Pictures& pictures = {}) const;

 private:
  [[nodiscard]] Options common_options() const;
  void begin_report();
  void write_report(const Answer& answer, const Pictures& pictures) const;
  [[nodiscard]] std::string shell_line() const;

  const Command* command_;
  Words words_;
  Front front_;
  /// For a report: the claim file as it was at the start.
  std::string claims_;
};

/// Exits if the line asks for help or the version. Throws UsageError.
[[nodiscard]] Call parse_command_line(const std::vector<std::string>& arguments);

}  // namespace basin::cli
