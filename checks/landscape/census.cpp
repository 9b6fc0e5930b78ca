#include "checks/landscape/census.hpp"

#include <algorithm>

#include "checks/landscape/sieve.hpp"
#include "expr/build.hpp"
#include "expr/critical_point.hpp"
#include "expr/function_predicates.hpp"
#include "expr/identity.hpp"
#include "expr/map_leaves.hpp"
#include "expr/singularities.hpp"
#include "kernel/truth.hpp"
#include "linalg/dense.hpp"
#include "linalg/verified.hpp"

namespace basin::landscape {
namespace {

using Kind = CriticalPlace::Kind;

std::vector<double> midpoints_of(const Box& box) {
  std::vector<double> midpoints;
  for (const Interval& side : box) midpoints.push_back(side.midpoint());
  return midpoints;
}

void classify(const Chart& chart, const Box& zero, CriticalPlace& place) {
  SecondOrderEvaluator<Interval> at(chart.derivatives);
  at.move_to(zero);
  const Inertia inertia = certain_inertia(at.hessian().view());
  place.box = chart.enclose(chart.embedding, zero);
  place.value = at.value();
  if (inertia.negative > 0 || inertia.positive == zero.size()) {
    place.local_minimum = inertia.negative == 0;
    place.strict_saddle = inertia.negative > 0;
  }
  if (inertia.negative + inertia.positive < zero.size()) return;
  place.index = inertia.negative;
  place.kind = inertia.negative == 0 ? Kind::minimum : inertia.positive == 0 ? Kind::maximum : Kind::saddle;
}

/// The only zero in a box around the place. A roomy box lets other charts recognise it.
std::optional<Entry> regular_entry(const Chart& chart, const Box& place) {
  Entry entry{{}, &chart, {midpoints_of(place), {}, {}}};
  SecondOrderEvaluator<double> at(chart.derivatives);
  at.move_to(entry.isolation.centre);
  std::optional<Matrix<double>> inverted = inverse(at.hessian());
  if (!inverted) return std::nullopt;
  entry.isolation.preconditioner = std::move(*inverted);
  const UpwardRounding rounding;
  for (const double room : {1e-7, 1e-10, 1e-13}) {
    entry.isolation.radii.clear();
    for (std::size_t i = 0; i < place.size(); ++i) {
      const double scale = place[i].magnitude() + std::min(chart.bounds[i].radius(), 1.0);
      entry.isolation.radii.push_back(4 * place[i].radius() + room * scale);
    }
    Krawczyk<Interval> test(chart.derivatives, entry.isolation, {});
    if (const std::optional<Interval> contraction = test.contraction()) {
      classify(chart, test.enclose_zero(*contraction), entry.place);
      return entry;
    }
  }
  return std::nullopt;
}

/// Rounding scatters small places around a degenerate point. A margin joins them.
Box with_margin(Box place, const Box& bounds) {
  for (std::size_t i = 0; i < place.size(); ++i) {
    const double margin = 1e-5 * std::min(bounds[i].radius(), 1 + place[i].magnitude());
    place[i] = intersect(Interval::between(place[i].lower() - margin, place[i].upper() + margin), bounds[i]).value();
  }
  return place;
}

Formula inside(Expr point, const Box& box) {
  Formula within;
  for (std::size_t i = 0; i < box.size(); ++i) {
    within = within && is_nonnegative(entry(point, i) - *box[i].exact_lower()) &&
             is_nonnegative(*box[i].exact_upper() - entry(point, i));
  }
  return within;
}

/// The simplest point of the place, and short roundings of one that Newton's method finds there.
std::vector<Expr> rational_candidates(const Chart& chart, const Box& place) {
  std::vector<Expr> candidates;
  const auto add = [&](const Box& box) {
    std::vector<Rational> values;
    for (const Interval& side : box) values.push_back(simplest_between(*side.exact_lower(), *side.exact_upper()));
    for (std::size_t i = 0; i < box.size(); ++i) {
      if (!contains(place[i], values[i])) return;
    }
    candidates.push_back(chart.parameter().graph().data(Block(std::move(values)), {box.size()}));
  };
  add(place);
  const std::vector<Rational> simplest = rational_entries(candidates.front());
  for (std::size_t moved = 0; moved < place.size(); ++moved) {
    Box start;
    for (const Rational& value : simplest) start.push_back(centre(Interval::enclosing(value)));
    start[moved] = upper_end(place[moved]);
    if (const auto point = degenerate_point_from(chart, start)) {
      for (std::size_t i = 0; i < start.size(); ++i)
        start[i] = Interval::between((*point)[i] - 1e-3, (*point)[i] + 1e-3);
      add(start);
    }
  }
  return candidates;
}

/// On a sphere, the Lagrangian treats all coordinates alike, so that equal ones are recognised.
Expr critical_point_on_sphere(const ScalarFunction& function, std::vector<double> guess) {
  const SecondOrder derivatives(function);
  SecondOrderEvaluator<double> at(derivatives);
  at.move_to(guess);
  const std::size_t size = guess.size();
  guess.push_back(multiply(MatrixView(guess.data(), 1, size), at.gradient()).front() / 2);
  Graph& graph = function.body.graph();
  const Expr unknowns = graph.variable("multiplied#", {size + 1});
  const auto leading = [&](Expr array) { return stack({entries(array).begin(), entries(array).end() - 1}, {size}); };
  const Expr lagrangian = function(leading(unknowns)) - entry(unknowns, size) * (sqnorm(leading(unknowns)) - 1);
  return leading(critical_point({unknowns, lagrangian}, graph.data(Block(std::move(guess)), {size + 1})));
}

/// The conditions with their boundaries left out. One that the equations make tight everywhere is no boundary.
Formula strictly(const Terrain& terrain, const Formula& conditions) {
  const Substitution on_chart = {{terrain.function.parameter, terrain.charts.front().embedding}};
  return map_leaves(conditions, [&](const Formula& leaf) {
    if (leaf.relation() == Relation::positive || leaf.relation() == Relation::nonzero) return leaf;
    if (is_identically_zero(substitute(leaf.term(), on_chart))) return Formula::truth(true);
    return leaf.relation() == Relation::zero ? Formula::truth(false) : is_positive(leaf.term());
  });
}

}  // namespace

std::vector<Rational> rational_entries(Expr constant) {
  return exact_values(constant).value_or(std::vector<Rational>());
}

bool Entry::accounts_for(const Box& box) const {
  if (isolation.centre.empty() || !overlap(place.box, box)) return false;
  const std::optional<Box> located = chart->locate(box);
  const UpwardRounding rounding;
  for (std::size_t j = 0; located && j < located->size(); ++j) {
    if (((*located)[j] - Interval::exactly(isolation.centre[j])).magnitude() > isolation.radii[j]) return false;
  }
  return located.has_value();
}

std::optional<bool> Census::is_satisfiable(const Formula& conditions, int max_level) {
  if (conditions.is_true() || conditions.is_false()) return conditions.is_true();
  const Outcome outcome = solver_.decide(Goal(terrain_.graph(), conditions), max_level);
  return outcome.decided() ? std::optional(outcome.witness.has_value()) : std::nullopt;
}

bool Census::has_room(const Formula& part) {
  const Formula within = terrain_.inequalities && part;
  if (is_satisfiable(terrain_.equations && strictly(terrain_, within)) != true)
    return is_satisfiable(terrain_.equations && within) == false;
  for (const Formula& condition : conjuncts_of(part)) {
    const auto fits = [&](const Formula& option) { return has_room(option); };
    if (!condition.is_comparison() && !std::ranges::all_of(condition.parts(), fits)) return false;
  }
  return true;
}

Expr Census::exact_point(const Entry& entry) const {
  Graph& graph = terrain_.graph();
  if (!entry.place.exact.empty()) return graph.data(Block(entry.place.exact), {entry.place.exact.size()});
  if (entry.isolation.centre.empty()) return {};
  try {
    const Chart& chart = *entry.chart;
    const Expr guess = graph.data(Block(entry.isolation.centre), chart.parameter().shape());
    const Expr point = terrain_.is_sphere ? critical_point_on_sphere(terrain_.function, midpoints_of(entry.place.box))
                                          : substitute(chart.embedding,
                                                       {{chart.parameter(), critical_point(chart.function(), guess)}});
    return entry.accounts_for(Evaluator<Interval>()(point)) ? point : Expr();
  } catch (const NoCriticalPoint&) {
    return {};
  }
}

bool Census::is_known(const Box& box) const {
  return std::any_of(entries_.begin(), entries_.end(), [&](const Entry& entry) { return entry.accounts_for(box); });
}

std::optional<bool> Census::is_inside(const Entry& entry) {
  Evaluator<Interval> evaluate;
  evaluate.bind(terrain_.function.parameter, entry.place.box);
  const Formula open = map_leaves(terrain_.inequalities, [&](const Formula& leaf) {
    const Truth truth = truth_of(evaluate(leaf.term()), leaf);
    return truth == Truth::yes || truth == Truth::no ? Formula::truth(truth == Truth::yes) : leaf;
  });
  if (open.is_true() || open.is_false()) return open.is_true();
  const Expr point = exact_point(entry);
  if (!point) return std::nullopt;
  return is_satisfiable(open.substitute({{terrain_.function.parameter, point}}));
}

void Census::add(const Chart& chart, const std::vector<Box>& places) {
  Boxes irregular(chart.free.size());
  for (const Box& place : places) {
    terrain_.graph().deadline.check();
    if (is_known(chart.enclose(chart.embedding, place))) continue;
    if (std::optional<Entry> entry = regular_entry(chart, place)) {
      add_regular(std::move(*entry));
    } else {
      irregular.add(with_margin(place, chart.bounds));
    }
  }
  for (const Boxes& group : irregular.components()) add_degenerate(degenerate_entry(chart, group.hull()));
}

void Census::add_regular(Entry entry) {
  if (is_known(entry.place.box)) return;
  const std::optional<bool> within = is_inside(entry);
  entry.is_outside = within == false;
  entry.place.exists = within.has_value();
  record(std::move(entry));
}

/// Two points whose enclosures overlap might be one.
void Census::record(Entry entry) {
  for (const Entry& other : entries_) {
    if (other.place.isolated && overlap(other.place.box, entry.place.box)) entry.place.isolated = false;
  }
  entries_.push_back(std::move(entry));
}

void Census::examine(const Chart& chart, Expr point, CriticalPlace& found) {
  const ScalarFunction& f = chart.function();
  const Substitution there = {{f.parameter, point}};
  const Expr whole = substitute(chart.embedding, there);
  if (is_satisfiable(terrain_.inequalities.substitute({{terrain_.function.parameter, whole}})) != true) return;
  const auto has = [&](PointProperty::Type type) { return is_satisfiable(has_property(type, f, point)); };
  const bool is_flat = is_satisfiable(is_zero(substitute(chart.derivatives.gradient, there))) == true;
  const bool is_smooth = is_satisfiable(Formula::any(irregularities_of(f)).substitute(there)) == false;
  if (is_smooth && !is_flat) return;
  const std::optional<bool> is_minimum = has(PointProperty::Type::local_min);
  const auto is_maximum = [&] {
    return is_satisfiable(has_property(PointProperty::Type::local_min, {f.parameter, -f.body}, point));
  };
  if (!is_smooth && is_minimum != true && is_maximum() != true) return;
  found.exists = true;
  found.exact = rational_entries(whole);
  found.local_minimum = is_minimum;
  found.strict_saddle = is_minimum == true ? false : has(PointProperty::Type::strict_saddle);
}

Entry Census::degenerate_entry(const Chart& chart, const Box& place) {
  Entry entry{{}, &chart};
  CriticalPlace& found = entry.place;
  found.box = chart.enclose(chart.embedding, place);
  found.value = chart.enclose(chart.function().body, place).front();
  found.exists = found.isolated = false;
  for (const Expr point : rational_candidates(chart, place)) {
    examine(chart, point, found);
    if (!found.exists) continue;
    const Expr w = chart.parameter();
    const Formula may_be_critical =
        is_zero(stack(chart.equations, w.shape())) || Formula::any(irregularities_of(chart.function()));
    found.isolated = is_satisfiable(inside(w, place) && is_positive(sqnorm(w - point)) && may_be_critical, 2) == false;
    if (found.isolated) {
      found.box = Evaluator<Interval>()(substitute(chart.embedding, {{w, point}}));
      found.value = Evaluator<Interval>()(chart.function()(point)).front();
    }
    break;
  }
  return entry;
}

/// Charts overlap, so a place can be met in several.
void Census::add_degenerate(Entry entry) {
  for (auto other = entries_.begin(); other != entries_.end();) {
    CriticalPlace &mine = entry.place, &theirs = other->place;
    if (!other->isolation.centre.empty() || other->chart == entry.chart || !overlap(theirs.box, mine.box)) {
      ++other;
      continue;
    }
    const Box box = hull(mine.box, theirs.box);
    const Interval value = basin::hull(mine.value, theirs.value);
    const bool isolated = mine.isolated && theirs.isolated && !mine.exact.empty() && mine.exact == theirs.exact;
    if (!mine.exists) mine = theirs;
    mine.box = box;
    mine.value = value;
    mine.isolated = isolated;
    entries_.erase(other);
    other = entries_.begin();
  }
  record(std::move(entry));
}

}  // namespace basin::landscape
