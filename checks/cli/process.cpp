#include "checks/cli/process.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <thread>

namespace basin::cli {
namespace {

std::atomic<bool> is_cancelled = false, starts_report = false;

/// Guards the terminal and the two variables below. Whoever ends the program never releases it.
std::recursive_mutex terminal_mutex;
bool shows_progress = false;
std::function<Answer()> partial_answer;

void cancel_on_signal(int /*signal*/) { is_cancelled = true; }

void show_progress(const std::string& line) {
  winsize size{};
  const std::size_t width = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
  const std::lock_guard lock(terminal_mutex);
  shows_progress = true;
  std::fputs(fmt::format("\r{:.{}}\033[K", line, width - 1).c_str(), stderr);
}

void take_terminal() {
  terminal_mutex.lock();
  if (std::exchange(shows_progress, false)) std::fputs("\r\033[K", stderr);
}

void watch(double timeout, bool as_json) {
  constexpr double grace_seconds = 1, report_seconds = 60;
  const auto start = std::chrono::steady_clock::now();
  for (double elapsed = 0; elapsed < timeout + grace_seconds;) {
    if (is_cancelled) timeout = std::min(timeout, elapsed);
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (starts_report.exchange(false)) timeout = elapsed + report_seconds;
  }
  take_terminal();
  Answer answer = partial_answer ? partial_answer() : unfinished_answer();
  // A command that did not end may not have written its files.
  if (answer.status == Status::success) {
    answer.status = Status::undecided;
    std::fputs("basin: stopped before its output files were written\n", stderr);
  }
  exit_with(answer, as_json);
}

}  // namespace

void supervise(Options& options, bool as_json) {
  options.cancel = &is_cancelled;
  if (isatty(STDERR_FILENO) != 0) options.on_progress = show_progress;
  options.on_partial = [](std::function<Answer()> known) {
    const std::lock_guard lock(terminal_mutex);
    partial_answer = std::move(known);
  };
  std::signal(SIGINT, cancel_on_signal);
  std::signal(SIGTERM, cancel_on_signal);
  std::thread(watch, options.timeout, as_json).detach();
}

void allow_report(const Answer& answer) {
  const std::lock_guard lock(terminal_mutex);
  partial_answer = [answer] { return answer; };
  is_cancelled = false;
  starts_report = true;
}

Answer unfinished_answer() {
  const std::string reason = is_cancelled ? "interrupted" : "the time limit was reached";
  return {Json::object().set("verdict", "undecided").set("stopped", reason), "UNDECIDED: " + reason + "\n",
          Status::undecided};
}

void exit_with(const Answer& answer, bool as_json) {
  take_terminal();
  const std::string output = as_json ? answer.json.dump() + "\n" : answer.text;
  if (std::fwrite(output.data(), 1, output.size(), stdout) != output.size() || std::fflush(stdout) != 0)
    exit_with_error(Status::bad_input,
                    "basin: error: cannot write the output: " + std::generic_category().message(errno));
  std::_Exit(static_cast<int>(answer.status));
}

void exit_with_error(Status status, const std::string& message) {
  take_terminal();
  std::fputs((message + "\n").c_str(), stderr);
  std::_Exit(static_cast<int>(status));
}

}  // namespace basin::cli
