#include <csignal>

#include "checks/cli/command.hpp"
#include "checks/cli/process.hpp"

int main(int count, char** words) {
  using namespace basin;
  using namespace basin::cli;
  using namespace std::string_literals;
  std::signal(SIGXFSZ, SIG_IGN);  // a write past the limit on file size then fails, and says so
  try {
    Call call = parse_command_line({words + 1, words + count});
    const bool as_json = call.has("--json");
    try {
      call.run({std::nullopt, [=](Options& options) { supervise(options, as_json); },
                [=](const Answer& answer) { exit_with(answer, as_json); }, allow_report});
    } catch (const Interrupted&) {
      call.finish(unfinished_answer());
    }
  } catch (const InputError& error) {
    exit_with_error(Status::bad_input, error.what());
  } catch (const UsageError& error) {
    exit_with_error(Status::bad_input, "basin: error: "s + error.what());
  } catch (const ShapeError& error) {
    exit_with_error(Status::bad_input, "basin: error: "s + error.what());
  } catch (const TooLarge& error) {
    exit_with_error(Status::bad_input, "basin: error: "s + error.what());
  } catch (const std::bad_alloc&) {
    exit_with_error(Status::bad_input, "basin: error: there is not enough memory for this input");
  } catch (const std::exception& error) {
    exit_with_error(Status::internal_error, "basin: internal error: "s + error.what());
  }
}
