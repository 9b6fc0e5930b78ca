// The program's terminal, its signals and its end.
#pragma once

#include "checks/common/answer.hpp"
#include "checks/common/options.hpp"

namespace basin::cli {

/// Makes Ctrl-C cancel the command, shows its progress if stderr is a terminal, and starts a watchdog: if the command
/// outlives its timeout or a Ctrl-C by a second, the watchdog prints what is known and exits.
void supervise(Options& options, bool as_json);

/// Gives the drawing of a report a time limit of its own. If that passes, or on another Ctrl-C, `answer` is printed.
void allow_report(const Answer& answer);

/// What to say when a command was stopped and has no result.
[[nodiscard]] Answer unfinished_answer();

// These flush the output and run no destructors. Of two threads that call them, the second waits for the end.
[[noreturn]] void exit_with(const Answer& answer, bool as_json);
[[noreturn]] void exit_with_error(Status status, const std::string& message);

}  // namespace basin::cli
