// The bounds, balls and spheres of a goal: the part of its conditions that a point can be projected onto.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernel/goal.hpp"

namespace basin {

/// A small generator that gives the same numbers everywhere.
class Dice {
 public:
  explicit Dice(std::uint64_t seed = 1) : state_(seed) {}
  /// In [0, 1).
  [[nodiscard]] double uniform() {
    return static_cast<double>((state_ = combine_hash(state_, ++count_)) >> 11U) * 0x1p-53;
  }
  [[nodiscard]] double normal();

 private:
  std::uint64_t state_, count_ = 0;
};

class Domain {
 public:
  explicit Domain(const Goal& goal);

  /// Every entry of the goal's variables. Points list their values in this order.
  [[nodiscard]] std::span<const Expr> coordinates() const { return coordinates_; }
  [[nodiscard]] std::size_t size() const { return coordinates_.size(); }
  [[nodiscard]] std::size_t place_of(Expr coordinate) const { return places_.at(coordinate); }
  /// Whether `project` takes care of this literal.
  [[nodiscard]] bool expresses(std::size_t literal) const { return expressed_[literal]; }

  [[nodiscard]] std::vector<double> middle() const;
  [[nodiscard]] std::vector<double> sample(Dice& dice) const;
  void project(std::span<double> point) const;
  [[nodiscard]] bool is_at_bound(std::span<const double> point, std::size_t place) const {
    return point[place] <= lower_[place] + 1e-9 || point[place] >= upper_[place] - 1e-9;
  }
  /// The width along one coordinate, or a stand-in if that is infinite.
  [[nodiscard]] double extent(std::size_t place) const;

  [[nodiscard]] std::vector<double> approximate(const Point& point) const;
  [[nodiscard]] Point exact(std::span<const Rational> values) const;

  /// Short rationals, each within about `tolerance` times its coordinate's scale: decimals, or the simplest fractions.
  /// They lie exactly within rational bounds and on spheres that have a rational radius.
  enum class Style { decimal, fraction };
  [[nodiscard]] Point round(std::span<const double> point, double tolerance, Style style) const;

 private:
  struct Round {
    std::vector<std::size_t> places;
    std::vector<double> centre;
    double radius = 0;
    bool is_sphere = false;
    std::vector<Rational> exact_centre;  // of a sphere, with a rational point on it; empty if none is known
    std::vector<Rational> exact_offset;
  };

  void add_bounds(const Goal& goal);
  void add_balls(const Goal& goal);

  std::vector<Expr> coordinates_;
  ExprMap<std::size_t> places_;
  std::vector<bool> expressed_;
  std::vector<double> lower_, upper_;
  std::vector<Range> exact_bounds_;
  std::vector<Round> rounds_;
};

}  // namespace basin
