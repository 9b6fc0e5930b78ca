// The fields of one line of delimited text, and the numbers in them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "number/rational.hpp"

namespace basin {

/// Views of the line, without quotes or surrounding spaces, and without empty fields at its end.
/// The delimiter ' ' stands for any run of spaces and tabs.
void split_fields(std::string_view line, char delimiter, std::vector<std::string_view>& fields);

/// True and false, as Python, R, Julia and spreadsheets write them.
[[nodiscard]] std::optional<bool> parse_truth(std::string_view field);
/// Allows a decimal comma, a Unicode minus, a fraction (also as Julia's 1//3) and a truth value.
[[nodiscard]] std::optional<Rational> parse_field(std::string_view field);

/// "NaN", "inf", "NA", "#DIV/0!" and the like.
[[nodiscard]] bool marks_no_number(std::string_view field);
/// A number, a mark for none, or a number with a slip of the finger: anything but a name.
[[nodiscard]] bool resembles_number(std::string_view field);
/// Whether its comma might separate thousands: "1,234".
[[nodiscard]] bool may_group_thousands(std::string_view field);

}  // namespace basin
