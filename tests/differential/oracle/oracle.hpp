// What a claim file means at one point. Of the product it uses the numbers alone, which have tests of their own.
#pragma once

#include "differential/oracle/array.hpp"
#include "differential/oracle/parser.hpp"

namespace basin::oracle {

/// By name. A variable that is missing counts as zero, and its region is ignored.
using Values = std::map<std::string, Array>;

enum class Finding { outside, holds, fails, no_value, unknown };

/// Knows no sets and no statements about functions. Each statement must be on one line.
class Oracle {
 public:
  explicit Oracle(const std::string& text);

  /// Of the regions, the assumptions and the one claim.
  [[nodiscard]] Finding judge(const Values& point) const;
  /// Throws NoValue or Unknown.
  [[nodiscard]] Array value(const std::string& expression, const Values& point = {}) const;

 private:
  std::vector<Tree> statements_;
};

}  // namespace basin::oracle
