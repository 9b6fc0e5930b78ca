// The sizes past which input is refused. docs/language.md lists them.
#pragma once

#include <cstddef>

namespace basin::limits {

inline constexpr std::size_t source_bytes = 64'000'000;
/// Of brackets and prefix operators in one expression, and of `and` within `or` in one condition.
inline constexpr std::size_t nesting = 200;
/// Of subexpressions, through all the calls that are under way.
inline constexpr std::size_t evaluation_depth = 1000;
/// Subexpressions evaluated for one statement, beyond one for each byte of its text.
inline constexpr std::size_t steps = 2'000'000;
inline constexpr std::size_t loop_count = 1'000'000;
inline constexpr std::size_t condition_size = 200'000;
inline constexpr std::size_t array_entries = 50'000'000;
inline constexpr std::size_t variable_entries = 1'000'000;
inline constexpr int exponent = 100'000;
inline constexpr std::size_t number_bits = 1'000'000;

}  // namespace basin::limits
