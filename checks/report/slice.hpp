// A curve or a surface through a claim's region, and the values of a function on it.
#pragma once

#include <optional>

#include "checks/report/figure.hpp"
#include "expr/claim.hpp"
#include "expr/evaluate.hpp"

namespace basin::report {

/// The entries of some of a claim's variables.
using Location = ExprMap<std::vector<double>>;

/// The claim must outlive it, and have a variable that does not range over a set.
class Slice {
 public:
  /// Passes through `anchor`, or else through the middle of the region.
  Slice(const Claim& claim, const Location& anchor);

  /// The axes, the region, and `value` on it; or, if that is null, the margin by which the conclusion holds.
  /// `is_proved` says that a negative margin near zero is rounding. Throws Interrupted.
  [[nodiscard]] Figure draw(Expr value, const std::string& label, bool is_proved = false);
  /// Where a point is drawn. One that is off the slice is projected onto it. On a curve, y is the value drawn there.
  [[nodiscard]] Layer::Row position_of(const Location& point);

  [[nodiscard]] bool is_curve() const { return axes_.size() == 1; }
  /// Whether it leaves no dimension out.
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  /// The term of each axis. Empty unless the axes are coordinates.
  [[nodiscard]] const std::vector<Expr>& coordinates() const { return coordinates_; }
  /// The value of a coordinate at the anchor.
  [[nodiscard]] std::optional<double> held_value(Expr coordinate) const;

 private:
  struct Direction {
    Expr variable;
    std::vector<double> unit;
    /// The position of the anchor along it.
    double offset = 0;
  };
  struct Sample {
    /// `inside` is at least 0 in the region, and `equation` is 0 on its first equation.
    double value, inside, equation;
  };
  struct Extent;

  std::vector<Extent> settle(const Variable& variable, const Location& anchor);
  void chart_sphere(Expr variable);
  bool chart_ball(const Variable& variable);
  void chart_coordinates(std::vector<Extent> extents);
  [[nodiscard]] Location location_at(double x, double y) const;
  [[nodiscard]] Sample sample(const Location& point, bool with_value = true);
  void zoom_to_region(Figure& figure);
  void draw_curve(Figure& figure, const std::string& label, std::size_t budget);
  void draw_surface(Figure& figure, const std::string& label, std::size_t budget);

  const Claim* claim_;
  Evaluator<double> evaluator_;
  Location anchor_;
  std::vector<Axis> axes_;
  /// One for each axis; on a sphere, one more.
  std::vector<Direction> directions_;
  std::vector<Expr> coordinates_;
  /// Variables that range over a set, each with a member of it.
  std::vector<std::pair<Expr, Expr>> members_;
  Formula region_;
  std::string description_;
  Expr value_;
  bool is_spherical_ = false, is_whole_ = false, is_proved_ = false;
};

}  // namespace basin::report
