#include "search/squares/problem.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <unordered_set>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "kernel/rules/squares.hpp"

namespace basin {

namespace {

constexpr std::size_t max_atoms = 200;
constexpr std::size_t max_crossed_atoms = 12;

struct PolynomialAtom {
  std::size_t position, degree;
  Relation relation;
  std::vector<Expr> coordinates;
};

std::vector<PolynomialAtom> polynomial_atoms(const Goal& goal) {
  std::vector<PolynomialAtom> found;
  for (std::size_t position = 0; position < goal.atoms().size(); ++position) {
    const Atom& atom = goal.atoms()[position];
    if (atom.relation == Relation::nonzero) continue;
    if (const std::size_t degree = polynomial_degree(atom.term).value_or(0); degree > 0) {
      found.push_back({position, degree, atom.relation, coordinates_of(atom.term)});
    }
  }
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

Series<Interval> enclose_below(const Summand& summand, const Frame& frame, std::size_t order) {
  const UpwardRounding rounding;
  return enclose_sum(frame, {&summand, 1}, Arithmetic<Interval>{}, order);
}

Rational approximate(Expr constant) {
  if (constant.op() == Op::constant) return constant.value();
  const double value = Evaluator<double>()(constant).front();
  return std::isfinite(value) ? Rational::from_double(value) : 0;
}

// Makes |u| about 1 at the far side of the region, along each axis.
Placement with_scales(const SquaresProblem& problem, Placement placement) {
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

Placement middle_of_region(const SquaresProblem& problem) {
  Placement placement;
  for (const std::size_t coordinate : problem.coordinates) {
    const Range& range = problem.goal.ranges()[coordinate];
    placement.centre.push_back(range.is_bounded() ? (*range.lower + *range.upper) / 2
                                                  : range.lower.value_or(range.upper.value_or(0)));
  }
  placement.anchors.resize(problem.coordinates.size());
  return placement;
}

// Moves the centre to c for each coordinate that occurs in the term as x - c. Whether there is any.
bool move_to_offsets(const SquaresProblem& problem, Expr term, Placement& placement) {
  const std::vector<Expr> coordinates = problem.frame(placement).coordinates;
  bool moved = false;
  for (const Expr node : postorder(term)) {
    if (node.op() != Op::add && node.op() != Op::subtract) continue;
    const std::size_t side = node.operand(0).is_constant() ? 1 : 0;
    const Expr offset = node.operand(1 - side);
    const auto found = std::find(coordinates.begin(), coordinates.end(), node.operand(side));
    if (!offset.is_constant() || found == coordinates.end()) continue;
    const auto which = static_cast<std::size_t>(found - coordinates.begin());
    const int sign = node.op() == Op::add ? -1 : 1;
    const bool rational = offset.op() == Op::constant;
    const auto anchor = std::find(problem.constants.begin(), problem.constants.end(), offset);
    placement.centre[which] = rational ? sign * offset.value() : sign;
    placement.anchors[which] = rational ? 0 : static_cast<std::size_t>(anchor - problem.constants.begin()) + 1;
    moved = true;
  }
  return moved;
}

// Whether the centre may be a point of the region at which the slack is 0.
bool may_be_tight(const SquaresProblem& problem, const Placement& placement) {
  const Frame frame = problem.frame(placement);
  const auto value = [&](const Constraint& constraint) {
    const Series<Interval> series = enclose_below(problem.summand(constraint), frame, 1);
    return series.terms.empty() ? Interval() : series.terms.front().coefficient;
  };
  return contains(value(problem.target), 0) &&
         std::none_of(problem.constraints.begin(), problem.constraints.end(),
                      [&](const Constraint& constraint) { return certainly_negative(value(constraint)); });
}

}  // namespace

std::optional<SquaresProblem> SquaresProblem::of(const Goal& goal) {
  if (goal.atoms().empty() || goal.atoms().size() > max_atoms) return std::nullopt;
  if (!polynomial_degree(goal.atoms().back().term)) return std::nullopt;
  std::vector<PolynomialAtom> atoms = polynomial_atoms(goal);
  if (atoms.empty()) return std::nullopt;
  const PolynomialAtom target = take_target(atoms);
  const std::unordered_set<Expr> used = keep_connected(atoms, target.coordinates);
  if (target.relation == Relation::zero || used.size() > PackedMonomial::max_variables) return std::nullopt;

  std::vector<std::size_t> coordinates;
  for (std::size_t position = 0; position < goal.coordinates().size(); ++position) {
    if (used.contains(goal.coordinates()[position])) coordinates.push_back(position);
  }
  return SquaresProblem{goal, std::move(coordinates), Constraint{{target.position}, 1, target.degree},
                        constraints_of(atoms), irrational_constants(goal)};
}

Frame SquaresProblem::frame(const Placement& placement) const {
  Frame result{{}, {}, placement.scale};
  result.scale.resize(coordinates.size(), 1);
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    result.coordinates.push_back(goal.coordinates()[coordinates[i]]);
    const Expr centre = goal.graph().constant(placement.centre[i]);
    result.centre.push_back(placement.anchors[i] == 0 ? centre : centre * constants[placement.anchors[i] - 1]);
  }
  return result;
}

Summand SquaresProblem::summand(const Constraint& constraint) const {
  Summand result;
  result.multiplier.terms.front().coefficient = constraint.sign;
  for (const std::size_t atom : constraint.atoms) result.factors.push_back(goal.atoms()[atom].term);
  return result;
}

Series<double> SquaresProblem::expand(const Constraint& constraint, const Frame& frame) const {
  Series<double> result;
  for (const auto& term : enclose_below(summand(constraint), frame, Series<Interval>::complete).terms) {
    if (!(term.coefficient.magnitude() < 1e150)) throw TooLarge("a coefficient is too large for a sum of squares");
    if (certainly_positive(term.coefficient) || certainly_negative(term.coefficient)) {
      result.terms.push_back({term.monomial, term.coefficient.midpoint()});
    }
  }
  return result;
}

Placement SquaresProblem::first_placement() const {
  const Placement middle = middle_of_region(*this);
  Placement named_by_target = middle, named_by_region = middle, origin = middle;
  if (move_to_offsets(*this, goal.atoms()[target.atoms.front()].term, named_by_target) &&
      may_be_tight(*this, named_by_target)) {
    return with_scales(*this, named_by_target);
  }
  for (const Constraint& constraint : constraints) {
    if (constraint.atoms.size() == 1 && constraint.degree > 1) {
      move_to_offsets(*this, goal.atoms()[constraint.atoms.front()].term, named_by_region);
    }
  }
  origin.centre.assign(coordinates.size(), 0);
  for (const Placement* candidate : {&named_by_region, &origin}) {
    if (may_be_tight(*this, *candidate)) return with_scales(*this, *candidate);
  }
  return with_scales(*this, middle);
}

Placement SquaresProblem::placement_near(const Point& point, double tolerance) const {
  Placement placement = with_scales(*this, middle_of_region(*this));
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    const auto found = point.find(goal.coordinates()[coordinates[i]]);
    if (found == point.end()) continue;
    const Rational play = placement.scale[i] * Rational::from_double(tolerance);
    placement.centre[i] = simplest_between(found->second - play, found->second + play);
  }
  return with_scales(*this, placement);
}

std::optional<Placement> SquaresProblem::tight_placement(const Point& point) const {
  for (const double tolerance : {3e-2, 1e-3, 1e-4, 1e-6, 1e-9, 0.0}) {
    if (Placement placement = placement_near(point, tolerance); may_be_tight(*this, placement)) return placement;
  }
  Placement placement = placement_near(point, 1e-6);
  Evaluator<double> evaluate;
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    const double wanted = placement.centre[i].to_double();
    double closest = 1e-3 * placement.scale[i].to_double();
    for (std::size_t anchor = 0; anchor < constants.size(); ++anchor) {
      const double value = evaluate(constants[anchor]).front();
      // Later constants are built from earlier ones, so they have to be much closer.
      if (const double distance = std::abs(std::abs(value) - std::abs(wanted)); distance < closest) {
        closest = distance / 100;
        placement.centre[i] = value * wanted < 0 ? -1 : 1;
        placement.anchors[i] = anchor + 1;
      }
    }
  }
  return may_be_tight(*this, placement) ? std::optional(placement) : std::nullopt;
}

Point SquaresProblem::point_at(const Placement& placement, std::span<const double> u) const {
  const Frame shifted = frame(placement);
  Point point;
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    point[shifted.coordinates[i]] = approximate(shifted.centre[i]) + shifted.scale[i] * Rational::from_double(u[i]);
  }
  return point;
}

}  // namespace basin
