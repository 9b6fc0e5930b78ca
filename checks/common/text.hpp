// Numbers and lists, as every command shows them to people.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "expr/shape.hpp"
#include "kernel/decision.hpp"

namespace basin {

/// Exact if that is short; otherwise `digits` significant digits and "...".
[[nodiscard]] std::string show(const Rational& value, int digits = 8);
/// "[lo, hi]", rounded outward.
[[nodiscard]] std::string show(const Range& range, int digits = 8);
/// Entries in storage order, as a nested list. A long list loses its middle.
[[nodiscard]] std::string show(const Shape& shape, std::span<const std::string> entries);
/// In capitals.
[[nodiscard]] std::string show(Verdict verdict);

/// The ends, rounded outward; "-inf" and "inf" for those that are missing.
[[nodiscard]] std::pair<std::string, std::string> to_strings(const Range& range, int digits);
[[nodiscard]] std::string joined(std::span<const std::string> parts, std::string_view separator = ", ");

}  // namespace basin
