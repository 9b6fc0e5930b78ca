// One HTML page that needs no network and runs no script.
#pragma once

#include "checks/common/answer.hpp"
#include "checks/common/options.hpp"
#include "checks/report/figure.hpp"

namespace basin::report {

/// Each text is shown as it is, whatever it holds.
struct Page {
  /// The command's name, and what it worked on.
  std::string command, subject;
  Answer answer;
  /// Of the claim file; may be empty.
  std::string claims;
  /// A line for a shell, and what else it takes to repeat the command.
  std::string call, preparation;
  Figures figures;
};

/// Throws UsageError unless the page could be drawn and written there. For use before a long computation.
void require_destination(const std::filesystem::path& destination);
[[nodiscard]] std::string to_html(const Page& page);

}  // namespace basin::report
