// One use of a built-in or an operator: its arguments, its place, and what it may record.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "language/meaning/elaborator.hpp"

namespace basin {

/// A ShapeError, TooLarge or std::domain_error that leaves a built-in becomes an InputError at the call.
struct Call {
  Call(Elaborator& owner, std::string_view callee, const Span& place, std::vector<Operand> operands)
      : elaborator(owner), name(callee), span(place), arguments(std::move(operands)) {}

  Elaborator& elaborator;
  std::string_view name;
  Span span;
  std::vector<Operand> arguments;
  /// The arguments are the elements of a comprehension.
  bool generated = false;
  /// The argument `axis=`.
  std::optional<Operand> axis;

  [[nodiscard]] Graph& graph() const { return elaborator.graph(); }
  [[nodiscard]] std::size_t size() const { return arguments.size(); }
  [[nodiscard]] const Operand& operator[](std::size_t which) const { return arguments[which]; }

  /// The declared variable that an argument is.
  [[nodiscard]] const Variable& variable(std::size_t which) const;
  /// An argument that names a scalar function of one argument, which will have this shape.
  [[nodiscard]] Abstraction function(std::size_t which, const Shape& shape) const {
    return elaborator.abstract(arguments[which], shape);
  }

  /// This call has no value where `certain` holds, and has one unless `possible` holds.
  void record(const Formula& possible, const Formula& certain, const std::string& reason) const;
  /// The hazards of a function, with its parameter at `point`.
  void record_at(const Abstraction& function, Expr point) const;
  /// Records where an elementwise operation has no value, then builds it.
  [[nodiscard]] Expr checked(Op op, Expr a, Expr b = {}) const;

  [[noreturn]] void fail(std::string message, std::vector<std::string> notes = {}) const {
    basin::fail(span, std::move(message), std::move(notes));
  }
};

}  // namespace basin
