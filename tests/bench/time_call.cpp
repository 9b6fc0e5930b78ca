// Takes a command line of basin, and prints the CPU seconds of the C++ call alone.
#include <fmt/core.h>

#include <ctime>

#include "checks/cli/command.hpp"

int main(int count, char** words) {
  using namespace basin;
  cli::Call call = cli::parse_command_line({words + 1, words + count});
  const std::clock_t start = std::clock();
  const auto deliver = [start](const Answer&) {
    fmt::print("{}\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  };
  call.run({std::nullopt, [](Options&) {}, deliver});
}
