// In an orthonormal basis that ends with the atom, a row is (y, x) with x >= 0 and a point is a positive multiple of
// (t v, 1 - t) for t in [0, 1], or of ((2 - t) v, 1 - t) beyond, with v on the surface of the cube [-1, 1]^(n - 1).
// A row adds sign(a'q) (cos y'w - sin x) to the slope D, where w = v / |v|. Where that sign may be -1, y'w <= 0, so +1
// gives a lower bound; a row with x = 0 adds cos |y'w|, so either sign does. Rows are rounded down to integers.
#include "kernel/spectral/meridians.hpp"

#include <array>

#include "expr/build.hpp"
#include "expr/tape.hpp"
#include "linalg/exact.hpp"

namespace basin::spectral {
namespace {

constexpr int cell_bits = 16, row_bits = 24;
constexpr std::int64_t unit = std::int64_t{1} << cell_bits;

/// The entries of v or y, and last t or x.
using Integers = std::array<std::int64_t, max_meridian_dimension>;

struct Cell {
  Integers lower{}, upper{};
};

/// The reflection that exchanges the atom and the last coordinate vector.
Matrix<Rational> reflection_of(std::vector<Rational> normal) {
  const std::size_t size = normal.size();
  Matrix<Rational> reflection = Matrix<Rational>::identity(size);
  normal.back() -= 1;
  for (std::size_t i = 0; i < size && !normal.back().is_zero(); ++i) {
    for (std::size_t j = 0; j < size; ++j) reflection(i, j) += normal[i] * normal[j] / normal.back();
  }
  return reflection;
}

template <class T>
class Meridians {
 public:
  Meridians(const Goal& goal, const SphereClaim& claim, const Arithmetic<T>& arithmetic)
      : arithmetic_(arithmetic),
        last_(claim.point.size() - 1),
        reflection_(reflection_of(exact_values(claim.atom).value())) {
    const auto entries = exact_values(claim.matrix);
    require(entries && claim.growth.is(0) && last_ < max_meridian_dimension, "the claim is not suited to cells");
    const Rational scale =
        round_rows(multiply(MatrixView(entries->data(), claim.matrix.shape()[0], last_ + 1), reflection_.view()));
    Evaluator<T> evaluate(arithmetic);
    chord_ = evaluate(claim.chord * scale / claim.slope).front();
    sine_ = evaluate(claim.sine * scale / claim.slope).front();
    require(chord_.defined() && sine_.defined(), "the claim is not one on subgradients");
    compile_limits(goal, claim.point);
  }

  bool cover(std::size_t max_cells, const Deadline& deadline) {
    TapeRunner<T> limits(*tape_);
    std::vector<Cell> pending = faces();
    for (std::size_t count = 0; !pending.empty(); ++count) {
      if (count % 256 == 0) deadline.check();
      Cell cell = pending.back();
      pending.pop_back();
      const Angles angles = angles_of(cell);
      if (is_excluded(cell, angles, limits) || (cell.upper[last_] < unit && is_sharp(cell, angles))) continue;
      const std::size_t axis = widest_axis(cell);
      if (count >= max_cells || cell.upper[axis] - cell.lower[axis] < 2) return false;
      pending.push_back(cell);
      pending.back().upper[axis] = cell.lower[axis] = (cell.lower[axis] + cell.upper[axis]) / 2;
      pending.push_back(cell);
    }
    return true;
  }

 private:
  struct Angles {
    T length, cosine, sine;  ///< |v|, and of the angle between the point and the atom
  };

  /// Returns the factor by which the integers exceed the rows.
  Rational round_rows(const Matrix<Rational>& rows) {
    Rational largest;
    for (const Rational& entry : rows.data()) largest = max(largest, abs(entry));
    require(!largest.is_zero() && rows.rows() < (std::size_t{1} << 24), "the matrix is 0 or too long");
    const Rational scale = ldexp(1 / round_to_bits(largest, 1, Round::up), row_bits);
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      Integers row{};
      const Rational factor = rows(i, last_).sign() < 0 ? -scale : scale;
      for (std::size_t j = 0; j <= last_; ++j) row[j] = floor(factor * rows(i, j)).to_integer().value();
      (rows(i, last_).is_zero() ? flat_ : steep_).push_back(row);
      for (std::size_t j = 0; j <= last_ && !rows(i, last_).is_zero(); ++j) steep_sum_[j] += row[j];
    }
    rounding_ = within(arithmetic_.from(rows.rows()));
    return scale;
  }

  /// The literals on the point alone, as terms in its reflected coordinates that are not negative at a solution.
  void compile_limits(const Goal& goal, Expr point) {
    const Expr reflected = goal.graph().variable("meridians#point", point.shape());
    const Expr reflection = goal.graph().data(Block(reflection_.data()), {last_ + 1, last_ + 1});
    std::vector<Expr> terms;
    for (const Expr term : assumptions_on(goal, point)) {
      const std::vector<Expr>& own = entries(substitute(term, {{point, matmul(reflection, reflected)}}));
      terms.insert(terms.end(), own.begin(), own.end());
    }
    const std::vector<Expr> inputs = entries(reflected);
    tape_.emplace(inputs, terms);
  }

  [[nodiscard]] std::vector<Cell> faces() const {
    std::vector<Cell> cells;
    for (const std::int64_t start : {std::int64_t{0}, unit}) {
      for (std::size_t face = 0; face < 2 * last_; ++face) {
        Cell& cell = cells.emplace_back();
        cell.lower.fill(-unit);
        cell.upper.fill(unit);
        cell.lower[face / 2] = cell.upper[face / 2] = face % 2 == 0 ? unit : -unit;
        cell.lower[last_] = start;
        cell.upper[last_] = start + unit;
      }
    }
    return cells;
  }

  [[nodiscard]] std::size_t widest_axis(const Cell& cell) const {
    constexpr std::int64_t radial_weight = 4;
    std::size_t widest = last_;
    std::int64_t width = radial_weight * (cell.upper[last_] - cell.lower[last_] - 1);
    for (std::size_t j = 0; j < last_; ++j) {
      if (cell.upper[j] - cell.lower[j] - 1 > width)
        std::tie(widest, width) = std::pair(j, cell.upper[j] - cell.lower[j] - 1);
    }
    return widest;
  }

  /// Integers below 2^53 are exact as doubles, and so is a division by the unit.
  [[nodiscard]] T fraction(std::int64_t units) const { return arithmetic_.exactly(static_cast<double>(units) / unit); }
  [[nodiscard]] T whole(std::int64_t integer) const { return arithmetic_.exactly(static_cast<double>(integer)); }
  [[nodiscard]] T side(const Cell& cell, std::size_t j) const {
    return hull(fraction(cell.lower[j]), fraction(cell.upper[j]));
  }

  [[nodiscard]] Angles angles_of(const Cell& cell) const {
    T squares{};
    for (std::size_t j = 0; j < last_; ++j) squares += square(side(cell, j));
    Angles angles{sqrt(squares), {}, {}};
    // The angle to the nearer pole grows with |v|, and falls with |1 - t|.
    const std::int64_t first = unit - cell.lower[last_], second = unit - cell.upper[last_];
    for (const bool is_near : {true, false}) {
      const std::int64_t height = (std::abs(first) > std::abs(second)) == is_near ? first : second;
      const T across =
          fraction(unit - std::abs(height)) * (is_near ? lower_end(angles.length) : upper_end(angles.length));
      const T length = sqrt(square(across) + square(fraction(height)));
      angles.cosine = is_near ? fraction(height) / length : hull(angles.cosine, fraction(height) / length);
      angles.sine = is_near ? across / length : hull(angles.sine, across / length);
    }
    return angles;
  }

  bool is_excluded(const Cell& cell, const Angles& angles, TapeRunner<T>& limits) const {
    const T factor = angles.sine / angles.length;
    for (std::size_t j = 0; j < last_; ++j) limits.input(j) = factor * side(cell, j);
    limits.input(last_) = angles.cosine;
    limits.run();
    for (std::size_t k = 0; k < tape_->output_count(); ++k) {
      if (certainly_negative(limits.output(k))) return true;
    }
    return false;
  }

  /// The sum of the rows, each with a sign that gives a lower bound on the whole cell.
  [[nodiscard]] Integers signed_sum(const Cell& cell) const {
    Integers middle{}, half{}, sum = steep_sum_;  // the first two are doubled
    for (std::size_t j = 0; j < last_; ++j) {
      middle[j] = cell.lower[j] + cell.upper[j];
      half[j] = cell.upper[j] - cell.lower[j];
    }
    const auto add = [&](const Integers& row, std::int64_t times) {
      for (std::size_t j = 0; j <= last_; ++j) sum[j] += times * row[j];
    };
    for (const Integers& row : flat_) {
      std::int64_t product = 0;
      for (std::size_t j = 0; j < last_; ++j) product += row[j] * middle[j];
      add(row, product < 0 ? -1 : 1);
    }
    const std::int64_t t = cell.lower[last_];
    for (const Integers& row : steep_) {
      std::int64_t greatest = 2 * unit * static_cast<std::int64_t>(last_);  // of y'v, starting with its rounding
      for (std::size_t j = 0; j < last_; ++j) greatest += row[j] * middle[j] + std::abs(row[j]) * half[j];
      if (t * greatest + 2 * unit * (unit - t) * (row[last_] + 1) < 0) add(row, -2);
    }
    return sum;
  }

  /// With (g, U) the signed sum, D >= cos (g'v - t / (1 - t) U |v|^2) / |v|. Times |v| / cos, the slack of the claim is
  /// then at least a concave function of v, which is least at a corner.
  [[nodiscard]] bool is_sharp(const Cell& cell, const Angles& angles) const {
    const Integers sum = signed_sum(cell);
    const T one = whole(1), cosine = lower_end(angles.cosine);
    const T demand = (chord_ * sqrt((one + one) / (one + cosine)) + sine_) / cosine;
    const T loss =
        max(T{}, whole(sum[last_]) + rounding_) * fraction(cell.upper[last_]) / fraction(unit - cell.upper[last_]);
    std::size_t fixed = 0;
    for (std::size_t j = 0; j < last_; ++j) fixed |= cell.lower[j] == cell.upper[j] ? std::size_t{1} << j : 0;
    for (std::size_t corner = 0; corner < (std::size_t{1} << last_); ++corner) {
      if ((corner & fixed) != 0) continue;
      T gain = rounding_ * whole(static_cast<std::int64_t>(last_));
      std::int64_t squares = 0;
      for (std::size_t j = 0; j < last_; ++j) {
        const std::int64_t v = (corner >> j) % 2 == 0 ? cell.lower[j] : cell.upper[j];
        gain += whole(sum[j]) * fraction(v);
        squares += v * v;
      }
      const T squared = fraction(squares) / whole(unit), slack = gain - loss * squared - demand * sqrt(squared);
      if (!slack.defined() || !certainly_nonnegative(slack)) return false;
    }
    return true;
  }

  Arithmetic<T> arithmetic_;
  std::size_t last_;
  Matrix<Rational> reflection_;
  std::vector<Integers> flat_, steep_;  // the rows with x = 0, and the others
  Integers steep_sum_{};
  T rounding_;  // of an entry of a signed sum
  T chord_, sine_;
  std::optional<Tape> tape_;
};

}  // namespace

template <class T>
bool cover_meridians(const Goal& goal, const SphereClaim& claim, std::size_t max_cells,
                     const Arithmetic<T>& arithmetic) {
  return Meridians<T>(goal, claim, arithmetic).cover(max_cells, goal.graph().deadline);
}

template bool cover_meridians(const Goal&, const SphereClaim&, std::size_t, const Arithmetic<Interval>&);
template bool cover_meridians(const Goal&, const SphereClaim&, std::size_t, const Arithmetic<BigInterval>&);

}  // namespace basin::spectral
