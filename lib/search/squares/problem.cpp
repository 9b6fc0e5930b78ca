#include "search/squares/problem.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <unordered_set>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "kernel/rules/squares.hpp"

namespace basin::squares {

namespace {

constexpr std::size_t max_atoms = 200;
constexpr std::size_t max_crossed_atoms = 12;
constexpr std::size_t max_graded_variables = 6;

struct PolynomialAtom {
  std::size_t position, degree;
  Relation relation;
  std::vector<Expr> coordinates;
};

// None if the conclusion is no polynomial.
std::vector<PolynomialAtom> polynomial_atoms(const Goal& goal) {
  std::vector<PolynomialAtom> found;
  for (std::size_t position = goal.atoms().size(); position-- > 0;) {
    const Atom& atom = goal.atoms()[position];
    const std::optional<std::size_t> degree = polynomial_degree(atom.term);
    if (!degree && position + 1 == goal.atoms().size()) break;
    if (degree > 0U && atom.relation != Relation::nonzero) {
      found.push_back({position, *degree, atom.relation, coordinates_of(atom.term)});
    }
  }
  std::reverse(found.begin(), found.end());
  return found;
}

// A split into cases can leave the negated conclusion anywhere, but it is usually strict and of the highest degree.
PolynomialAtom take_target(std::vector<PolynomialAtom>& atoms) {
  const auto merit = [&](const PolynomialAtom& atom) {
    return std::tuple(atom.relation != Relation::zero, atom.relation == Relation::positive || &atom == &atoms.back(),
                      atom.degree, atom.position);
  };
  const auto best =
      std::max_element(atoms.begin(), atoms.end(), [&](const auto& a, const auto& b) { return merit(a) < merit(b); });
  PolynomialAtom target = std::move(*best);
  atoms.erase(best);
  return target;
}

// Drops the atoms that no chain of shared coordinates joins to these. Returns the coordinates that are left.
std::unordered_set<Expr> keep_connected(std::vector<PolynomialAtom>& atoms, std::span<const Expr> coordinates) {
  std::unordered_set<Expr> reached(coordinates.begin(), coordinates.end());
  const auto touches = [&](const PolynomialAtom& atom) {
    return std::any_of(atom.coordinates.begin(), atom.coordinates.end(), [&](Expr x) { return reached.contains(x); });
  };
  for (std::size_t before = 0; before != reached.size();) {
    before = reached.size();
    for (const PolynomialAtom& atom : atoms) {
      if (touches(atom)) reached.insert(atom.coordinates.begin(), atom.coordinates.end());
    }
  }
  std::erase_if(atoms, [&](const PolynomialAtom& atom) { return !touches(atom); });
  return reached;
}

// A linear atom times a square has odd degree, so it takes a product of two to bound the terms of the top degree.
// The product of a coordinate's two bounds does all that they can do.
std::vector<Constraint> constraints_of(const std::vector<PolynomialAtom>& atoms) {
  std::vector<Constraint> constraints(1);
  std::vector<const PolynomialAtom*> linear;
  for (const PolynomialAtom& atom : atoms) {
    if (atom.relation == Relation::zero) constraints.push_back({{atom.position}, -1, atom.degree});
    if (atom.relation != Relation::zero && atom.degree == 1) {
      linear.push_back(&atom);
    } else {
      constraints.push_back({{atom.position}, 1, atom.degree});
    }
  }
  const auto same_axis = [](const PolynomialAtom* a, const PolynomialAtom* b) {
    return a->coordinates.size() == 1 && a->coordinates == b->coordinates;
  };
  bool is_box = true;
  for (const PolynomialAtom* atom : linear) {
    if (std::count_if(linear.begin(), linear.end(), [&](auto other) { return same_axis(atom, other); }) == 2) continue;
    constraints.push_back({{atom->position}, 1, 1});
    is_box = false;
  }
  for (std::size_t i = 0; i < linear.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (same_axis(linear[i], linear[j]) || (!is_box && linear.size() <= max_crossed_atoms)) {
        constraints.push_back({{linear[j]->position, linear[i]->position}, 1, 2});
      }
    }
  }
  return constraints;
}

Interval in_doubles(const Interval& value) { return value; }
Interval in_doubles(const BigInterval& value) { return value.to_interval(); }

Interval value_at_centre(const Summand& summand, const Frame& frame) {
  const UpwardRounding rounding;
  const Series<Interval> series = enclose_sum(frame, {&summand, 1}, Arithmetic<Interval>{}, 1);
  return series.terms.empty() ? Interval() : series.terms.front().coefficient;
}

Rational approximate(Expr constant) {
  if (constant.op() == Op::constant) return constant.value();
  const double value = Evaluator<double>()(constant).front();
  return std::isfinite(value) ? Rational::from_double(value) : 0;
}

// Makes |u| about 1 at the far side of the region, along each axis.
Placement with_scales(const Problem& problem, Placement placement) {
  const Frame frame = problem.frame(placement);
  placement.scale.clear();
  for (std::size_t i = 0; i < problem.coordinates.size(); ++i) {
    const Range& range = problem.goal.ranges()[problem.coordinates[i]];
    const Rational centre = approximate(frame.centre[i]);
    const Rational reach = range.is_bounded() ? max(abs(*range.upper - centre), abs(*range.lower - centre)) : 0;
    placement.scale.push_back(reach.is_zero() ? 1 : round_to_bits(reach, 8));
  }
  return placement;
}

Placement middle_of_region(const Problem& problem) {
  Placement placement;
  for (const std::size_t coordinate : problem.coordinates) {
    const Range& range = problem.goal.ranges()[coordinate];
    placement.centre.push_back(range.is_bounded() ? (*range.lower + *range.upper) / 2
                                                  : range.lower.value_or(range.upper.value_or(0)));
  }
  placement.anchors.resize(problem.coordinates.size());
  placement.leaders.resize(problem.coordinates.size());
  std::iota(placement.leaders.begin(), placement.leaders.end(), 0);
  return placement;
}

// Nothing if a step cannot name one of the point's values.
std::optional<Placement> placed_at(const Problem& problem, const TightPoint& point, Placement placement) {
  for (std::size_t i = 0; i < problem.coordinates.size(); ++i) {
    const Expr coordinate = problem.goal.coordinates()[problem.coordinates[i]];
    const auto found = std::find(point.coordinates.begin(), point.coordinates.end(), coordinate);
    if (found == point.coordinates.end()) return std::nullopt;
    const Scaled value = split_factor(point.values[static_cast<std::size_t>(found - point.coordinates.begin())]);
    placement.centre[i] = value.factor;
    if (value.rest.is(1)) continue;
    const std::vector<Expr>& constants = problem.constants();
    const auto anchor = std::find(constants.begin(), constants.end(), value.rest);
    if (anchor == constants.end()) return std::nullopt;
    placement.anchors[i] = static_cast<std::size_t>(anchor - constants.begin()) + 1;
  }
  return with_scales(problem, placement);
}

// Whether the centre may be a point of the region at which the slack is 0.
bool may_be_tight(const Problem& problem, const Placement& placement) {
  const Frame frame = problem.frame(placement);
  const auto value = [&](const Constraint& constraint) { return value_at_centre(problem.summand(constraint), frame); };
  return contains(value(problem.target), 0) &&
         std::none_of(problem.constraints.begin(), problem.constraints.end(),
                      [&](const Constraint& constraint) { return certainly_negative(value(constraint)); });
}

// For a claim about two points that is an equality wherever they coincide: each x that occurs as x - y follows y.
std::optional<Placement> along_diagonal(const Problem& problem, Placement placement) {
  if (problem.goal.variables().size() < 2) return std::nullopt;
  const std::vector<Expr> coordinates = problem.frame(placement).coordinates;
  const auto place_of = [&](Expr x) {
    return static_cast<std::size_t>(std::find(coordinates.begin(), coordinates.end(), x) - coordinates.begin());
  };
  std::unordered_set<std::size_t> paired;
  for (const Expr node : postorder(problem.goal.atoms()[problem.target.atoms.front()].term)) {
    if (node.op() != Op::subtract) continue;
    const std::size_t a = place_of(node.operand(0)), b = place_of(node.operand(1));
    if (std::max(a, b) == coordinates.size() || paired.contains(a) || paired.contains(b)) continue;
    placement.leaders[std::max(a, b)] = std::min(a, b);
    placement.centre[std::max(a, b)] = placement.centre[std::min(a, b)];
    paired.insert({a, b});
  }
  if (paired.empty()) return std::nullopt;
  Placement elsewhere = placement;
  for (std::size_t i = 0; i < coordinates.size(); ++i)
    elsewhere.centre[i] += Rational(5, 17 + 6 * placement.leaders[i]);
  if (!contains(value_at_centre(problem.summand(problem.target), problem.frame(elsewhere)), 0)) return std::nullopt;
  return placement;
}

}  // namespace

std::optional<Problem> Problem::of(const Goal& goal) {
  if (goal.atoms().empty() || goal.atoms().size() > max_atoms) return std::nullopt;
  std::vector<PolynomialAtom> atoms = polynomial_atoms(goal);
  if (atoms.empty()) return std::nullopt;
  const PolynomialAtom target = take_target(atoms);
  const std::unordered_set<Expr> used = keep_connected(atoms, target.coordinates);
  if (target.relation == Relation::zero || used.size() > PackedMonomial::max_variables) return std::nullopt;

  std::vector<std::size_t> coordinates;
  for (std::size_t position = 0; position < goal.coordinates().size(); ++position) {
    if (used.contains(goal.coordinates()[position])) coordinates.push_back(position);
  }
  return Problem{goal, std::move(coordinates), Constraint{{target.position}, 1, target.degree}, constraints_of(atoms)};
}

const std::vector<Expr>& Problem::constants() const {
  if (!known_constants) known_constants = irrational_constants(goal);
  return *known_constants;
}

Frame Problem::frame(const Placement& placement) const {
  Frame result{{}, {}, placement.scale, placement.leaders};
  result.scale.resize(coordinates.size(), 1);
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    result.coordinates.push_back(goal.coordinates()[coordinates[i]]);
    const Expr centre = goal.graph().constant(placement.centre[i]);
    result.centre.push_back(placement.anchors[i] == 0 ? centre : centre * constants()[placement.anchors[i] - 1]);
  }
  return result;
}

Summand Problem::summand(const Constraint& constraint) const {
  Summand result;
  result.multiplier.terms.front().coefficient = constraint.sign;
  for (const std::size_t atom : constraint.atoms) result.factors.push_back(goal.atoms()[atom].term);
  return result;
}

Series<double> Problem::expand(const Constraint& constraint, const Frame& frame, Precision precision) const {
  const Summand product = summand(constraint);
  return with_arithmetic(precision, [&](auto arithmetic) {
    Series<double> result;
    for (const auto& term : enclose_sum(frame, {&product, 1}, arithmetic).terms) {
      const Interval value = in_doubles(term.coefficient);
      if (!(value.magnitude() < 1e150)) throw TooLarge("a coefficient is too large for a sum of squares");
      if (certainly_positive(value) || certainly_negative(value))
        result.terms.push_back({term.monomial, value.midpoint()});
    }
    return result;
  });
}

Grading Problem::economical_grading() const {
  Grading grading(coordinates.size(), 1);
  if (goal.variables().size() < 2 || goal.variables().size() > max_graded_variables) return grading;
  const std::size_t even_degree = (target.degree + 1) / 2 * 2;
  for (const Expr variable : goal.variables()) {
    for (std::size_t weight = even_degree / 2; weight > 1; --weight) {
      Grading trial = grading;
      ExprMap<std::size_t> weights;
      for (std::size_t i = 0; i < coordinates.size(); ++i) {
        const Expr coordinate = goal.coordinates()[coordinates[i]];
        if (mentions(coordinate, variable)) trial[i] = weight;
        weights[coordinate] = trial[i];
      }
      const std::optional<std::size_t> degree = polynomial_degree(goal.atoms()[target.atoms.front()].term, weights);
      if (!degree || *degree > even_degree) continue;
      grading = std::move(trial);
      break;
    }
  }
  return grading;
}

Placement Problem::middle_placement() const { return with_scales(*this, middle_of_region(*this)); }

std::optional<Placement> Problem::tight_placement(std::span<const TightPoint> points) const {
  const Placement middle = middle_of_region(*this);
  if (const std::optional<Placement> diagonal = along_diagonal(*this, middle)) return with_scales(*this, *diagonal);
  // The scales grow with the distance from the middle.
  const auto extent = [](const Placement& a) { return std::accumulate(a.scale.begin(), a.scale.end(), Rational()); };
  std::optional<Placement> best;
  for (const TightPoint& point : points) {
    std::optional<Placement> placement = placed_at(*this, point, middle);
    if (placement && (!best || extent(*placement) < extent(*best))) best = std::move(placement);
  }
  return best;
}

Placement Problem::placement_near(const Point& point, double tolerance) const {
  Placement placement = middle_placement();
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    const auto found = point.find(goal.coordinates()[coordinates[i]]);
    if (found == point.end()) continue;
    const Rational play = placement.scale[i] * Rational::from_double(tolerance);
    placement.centre[i] = simplest_between(found->second - play, found->second + play);
  }
  return with_scales(*this, placement);
}

std::optional<Placement> Problem::tight_placement_near(const Point& point) const {
  for (const double tolerance : {3e-2, 1e-3, 1e-4, 1e-6, 1e-9, 0.0}) {
    if (Placement placement = placement_near(point, tolerance); may_be_tight(*this, placement)) return placement;
  }
  return std::nullopt;
}

Point Problem::point_at(const Placement& placement, std::span<const double> u) const {
  const Frame shifted = frame(placement);
  Point point;
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    const auto offset = [&](std::size_t j) { return shifted.scale[j] * Rational::from_double(u[j]); };
    const std::size_t leader = shifted.leaders[i];
    point[shifted.coordinates[i]] = approximate(shifted.centre[i]) + offset(i) + (leader == i ? 0 : offset(leader));
  }
  return point;
}

}  // namespace basin::squares
