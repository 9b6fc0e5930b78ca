// The one layout of decimal numbers.
#pragma once

#include <string>

namespace basin::detail {

/// Writes d.ddd * 10^exponent, given the digits "dddd" or "-dddd" of a nonzero number. Drops trailing zeros.
[[nodiscard]] std::string format_decimal(std::string digits, long exponent);

}  // namespace basin::detail
