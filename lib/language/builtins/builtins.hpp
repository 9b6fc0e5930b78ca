// The table of built-in functions, with one source file for each family.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "language/builtins/call.hpp"

namespace basin {

struct Builtin {
  static constexpr std::size_t many = SIZE_MAX;

  std::string_view name;
  /// For messages: "u, v".
  std::string_view parameters;
  std::size_t fewest_arguments = 1;
  std::size_t most_arguments = 1;
  Value (*evaluate)(const Call&) = nullptr;
  /// Whether it takes a comprehension, of any length, or `axis=`.
  bool reduces = false;
};

/// Null if there is none of that name.
[[nodiscard]] const Builtin* find_builtin(std::string_view name);
[[nodiscard]] const std::vector<Builtin>& all_builtins();

[[nodiscard]] std::vector<Builtin> elementwise_builtins();
[[nodiscard]] std::vector<Builtin> reduction_builtins();
[[nodiscard]] std::vector<Builtin> array_builtins();
[[nodiscard]] std::vector<Builtin> calculus_builtins();
[[nodiscard]] std::vector<Builtin> condition_builtins();
[[nodiscard]] std::vector<Builtin> region_builtins();
[[nodiscard]] std::vector<Builtin> set_builtins();
[[nodiscard]] std::vector<Builtin> function_builtins();

// Operators. `call.name` is the symbol.

/// + - * / @ ^ // % between two operands, or - before one.
[[nodiscard]] Value operate(const Call& call);
/// `[a, b, ...]`.
[[nodiscard]] Value make_list(const Call& call);
/// `array[...]`: the children of `syntax` are the array and the subscripts.
[[nodiscard]] Expr subscript(Elaborator& elaborator, const Syntax& syntax, const Environment& environment);
/// The slice at one position of the first axis.
[[nodiscard]] Expr row_of(Expr array, std::size_t position);

/// The numbers of `range(...)`, of which there may be none.
struct Steps {
  std::int64_t start = 0;
  std::int64_t step = 1;
  std::size_t count = 0;

  [[nodiscard]] std::int64_t operator[](std::size_t i) const { return start + step * static_cast<std::int64_t>(i); }
};
[[nodiscard]] Steps steps_of_range(const Call& call);

/// Refuses an array of these extents if it would be past the limit. For use before it is made.
void require_entries(const Call& call, std::span<const std::size_t> extents);

/// `left symbol right`, for every entry.
[[nodiscard]] Formula relate(Expr left, std::string_view symbol, Expr right);
/// One comparison of two operands.
[[nodiscard]] Condition compare(const Call& call);
/// The conjunction of the arguments if `all`, and otherwise their disjunction.
[[nodiscard]] Condition join(const Call& call, bool all);
[[nodiscard]] Condition negate(Condition condition);

/// `x in REGION`: the children of `syntax` are the two sides.
[[nodiscard]] Condition membership(Elaborator& elaborator, const Syntax& syntax, const Environment& environment);
/// The variable of a `var` statement.
[[nodiscard]] Region make_region(Elaborator& elaborator, const Statement& statement);

// Wherever an operand is a set.

/// As `operate`.
[[nodiscard]] Value operate_on_sets(const Call& call);
/// As `compare`, and also `in`.
[[nodiscard]] Condition compare_sets(const Call& call);
/// `var NAME in call[0]`, with the shape if the statement gives one. The set must never be empty.
[[nodiscard]] Variable variable_in_set(const Call& call, const std::string& name, const std::optional<Shape>& shape);

}  // namespace basin
