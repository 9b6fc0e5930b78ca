// Recognises balls, spheres and bounds among a goal's literals, without expanding arrays.
#pragma once

#include <optional>
#include <vector>

#include "kernel/goal.hpp"

namespace basin {

/// `variable - centre`, where the variable is a whole one or a coordinate, and the centre is a constant of its shape.
struct Offset {
  Expr variable, centre;
};

/// The offset that `expr` is, up to its sign.
[[nodiscard]] std::optional<Offset> as_offset(Expr expr);

/// A literal that says: the squared norms of the offsets add up to at most (for a sphere, exactly) `radius_squared`.
struct Ball {
  std::size_t literal = 0;
  std::vector<Offset> offsets;
  Expr radius_squared;  ///< a constant scalar
  bool is_sphere = false;

  /// Of the first offset, which for `find_ball` is the only one.
  [[nodiscard]] Expr variable() const { return offsets.front().variable; }
  [[nodiscard]] Expr centre() const { return offsets.front().centre; }
};

[[nodiscard]] std::vector<Ball> balls_of(const Goal& goal);
/// The first ball or sphere in this whole variable alone.
[[nodiscard]] std::optional<Ball> find_ball(const Goal& goal, Expr variable);

/// A literal that bounds entries of a whole variable by constants, from below or from above.
struct Bound {
  std::size_t literal = 0;
  Expr variable;
  std::vector<std::uint32_t> positions;
  Expr value;  ///< a constant with an entry for each position
  bool is_lower = false;
};

/// An equality gives two.
[[nodiscard]] std::vector<Bound> bounds_of(const Goal& goal);

/// Intervals that hold each entry of a whole variable at every solution, from the balls and bounds above.
/// For T = Interval, which needs an UpwardRounding in scope, or BigInterval.
template <class T>
struct Arithmetic;
template <class T>
[[nodiscard]] ExprMap<std::vector<T>> enclose_variables(const Goal& goal, const Arithmetic<T>& arithmetic);

}  // namespace basin
