#include "kernel/rules/spectral.hpp"

#include "expr/build.hpp"
#include "kernel/spectral/fourth_moment.hpp"
#include "kernel/spectral/quadratic_bound.hpp"

namespace basin {
namespace {

using namespace spectral;

/// Requires that the constant pays for the bounded vectors.
template <class T>
void check_constant(const Slack& slack, std::span<const Rational> multipliers, bool strictly, Setting<T>& setting) {
  T left = setting.values(slack.constant()).front();
  bool is_spent = false;
  for (std::size_t k = 0; k < multipliers.size(); ++k) {
    require(multipliers[k].sign() >= 0, "a multiplier is negative");
    if (multipliers[k].is_zero()) continue;
    left -= setting.arithmetic.from(multipliers[k]) * square(upper_end(bound_on(slack.bounded()[k], setting)));
    is_spent = true;
  }
  require(left.defined(), "a bounded vector may be undefined");
  require(certainly_positive(left) || (!strictly && !is_spent && vanishes(slack.constant())),
          "the inequality has no slack at the anchor");
}

// If g = H h with low <= H <= high, then <g - low h, high h - g> >= 0, which bounds |g|^2 from above.
// From below, |g|^2 >= 2 low <g, h> - low^2 |h|^2 needs nothing.
template <class T>
void check_sector(const Curved::Square& square, const Rational& low, const Rational& high, QuadraticBounds<T>& bounds,
                  const Arithmetic<T>& arithmetic) {
  if (square.weight.sign() > 0) return require(low == high, "a square is bounded from below by a tangent");
  Secant<T> secant = bounds.secant(square.field);
  secant.lower.add_identity(arithmetic.from(-low));
  require(std::move(secant.lower).certainly_semidefinite(), "the secant matrix is not shown to lie above the sector");
  secant.upper.add_identity(arithmetic.from(-high));
  secant.upper.negate();
  require(std::move(secant.upper).certainly_semidefinite(), "the secant matrix is not shown to lie below the sector");
}

template <class T>
void check_quartic(const Curved& curved, const Quartic& quartic, QuadraticBounds<T>& bounds,
                   const Arithmetic<T>& arithmetic) {
  const Expr matrix = bounds.sort(curved.linear, curved.values).quartic_matrix();
  require(curved.squares.empty() && matrix, "quartic weights need a ridge, and no squares");
  const Rows<T>& rows = bounds.rows_of(matrix);
  require(quartic.weights.size() == rows.lengths().size(), "the quartic weights do not fit the rows");
  std::vector<T> weights;
  for (const Rational& weight : quartic.weights) {
    require(weight.sign() >= 0, "a quartic weight is negative");
    weights.push_back(arithmetic.from(weight));
  }
  check_fourth_moment(rows, weights, {}, quartic.bound, arithmetic);
}

template <class T>
void check(const Goal& goal, const Step& step, const Frame& frame, const Arithmetic<T>& arithmetic) {
  const Expr lagrangian = lagrangian_of(goal, step);
  const Slack slack(lagrangian, frame);
  Setting<T> setting(frame, arithmetic);
  static_cast<void>(setting.values(normal_form(lagrangian)));  // every part has a value at the anchor
  const auto multipliers = step.numbers("multipliers", slack.bounded().size());
  check_constant(slack, multipliers, goal.literals().back().relation() == Relation::nonnegative, setting);

  Curved curved = slack.absorb(multipliers);
  QuadraticBounds<T> bounds(setting, step.index("cells", max_secant_cells) + 1);
  const auto sectors = step.numbers("sectors");
  require(sectors.size() % 2 == 0 && sectors.size() <= 2 * curved.squares.size(),
          "the sectors do not match the squares");
  for (std::size_t k = 0; k < sectors.size(); k += 2) {
    check_sector(curved.squares.back(), sectors[k], sectors[k + 1], bounds, arithmetic);
    curved.replace_last_square(sectors[k], sectors[k + 1]);
  }
  const Rational& balance = step.number("balance");
  require(balance.sign() > 0, "the balance is not positive");
  Quartic quartic{step.numbers("fourth_powers"), {}};
  if (!quartic.weights.empty()) {
    quartic.bound = step.number("quartic");
    check_quartic(curved, quartic, bounds, arithmetic);
  }
  require(
      bounds.below(curved, quartic).at(arithmetic.from(balance), arithmetic.from(1 / balance)).certainly_semidefinite(),
      "the quadratic lower bound is not shown to be semidefinite");
}

}  // namespace

Expr lagrangian_of(const Goal& goal, const Step& step) {
  const auto literals = goal.literals();
  require(!literals.empty() && is_scalar_inequality(literals.back()), "the last literal is not a scalar inequality");
  const auto is_equation = [](const Formula& literal) {
    return literal.kind() == Formula::Kind::every_entry && literal.relation() == Relation::zero;
  };
  Expr lagrangian = -without_norms(literals.back().term());
  const std::vector<std::size_t> used = step.indices("literals", literals.size());
  const auto weights = step.numbers("weights", used.size());
  for (std::size_t k = 0; k < used.size(); ++k) {
    const Formula& literal = literals[used[k]];
    require(is_equation(literal) ? literal.term().shape().is_scalar()
                                 : is_scalar_inequality(literal) && weights[k].sign() >= 0,
            "a literal cannot take its weight");
    lagrangian = lagrangian - weights[k] * without_norms(literal.term());
  }
  for (const std::size_t which : step.indices("equations", literals.size())) {
    require(is_equation(literals[which]), "a literal is not an equation");
    lagrangian = lagrangian + step.number("penalty") * sqnorm(literals[which].term());
  }
  return lagrangian;
}

// The Lagrangian is at least a constant plus a quadratic form in h on the whole region. Both are nonnegative, and the
// constant is positive if the last literal is not strict, so no point of the region is a solution.
std::vector<Goal> spectral_rule(const Goal& goal, const Step& step, Precision precision) {
  const Expr lagrangian = lagrangian_of(goal, step), conclusion = goal.literals().back().term();
  require(variables_of(lagrangian) == variables_of(conclusion), "the weights change which variables occur");
  const std::vector<Frame> frames = frames_of(goal, conclusion);
  const Frame& frame = frames[step.index("frame", frames.size())];
  with_arithmetic(precision, [&](const auto& arithmetic) { check(goal, step, frame, arithmetic); });
  return {};
}

}  // namespace basin
