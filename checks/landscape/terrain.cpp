#include "checks/landscape/terrain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "checks/common/options.hpp"
#include "expr/build.hpp"
#include "expr/function_predicates.hpp"
#include "expr/polynomial.hpp"
#include "kernel/goal.hpp"
#include "kernel/truth.hpp"

namespace basin::landscape {
namespace {

constexpr std::size_t max_coordinates = 40, max_charts = 2'000, max_cost = 2'000'000;

using Positions = std::vector<std::size_t>;

Formula scalar_form(const Formula& formula) {
  return map_leaves(formula, [](const Formula& leaf) {
    if (leaf.is_predicate()) throw UsageError("a landscape needs a region that is given by comparisons");
    std::vector<Formula> parts;
    for (const Expr term : entries(leaf.term())) parts.push_back(Formula::every_entry(term, leaf.relation()));
    return leaf.kind() == Formula::Kind::every_entry ? Formula::all(std::move(parts)) : Formula::any(std::move(parts));
  });
}

/// A polynomial that sums over many samples is shorter, and tighter on intervals, once it is expanded.
Expr shorter_form(Expr term, std::span<const Expr> coordinates) {
  try {
    Expansion expansion(term.graph(), coordinates);
    const Polynomial& polynomial = expansion(term);
    if (expansion.symbols().size() > coordinates.size()) return term;
    const Expr expanded = expansion.to_term(polynomial);
    return postorder(expanded).size() < postorder(term).size() ? expanded : term;
  } catch (const TooLarge&) {
    return term;
  }
}

class ChartMaker {
 public:
  ChartMaker(Terrain& terrain, std::vector<Range> ranges, std::vector<Positions> spheres)
      : terrain_(terrain),
        coordinates_(entries(terrain.function.parameter)),
        values_(coordinates_),
        ranges_(std::move(ranges)),
        spheres_(std::move(spheres)) {}

  /// Solves it for its last coordinate.
  void impose(const Formula& equation) {
    Expansion expansion(terrain_.graph(), coordinates_);
    const Polynomial polynomial = expansion(substitute(equation.term(), by_coordinate(values_)));
    if (polynomial.degree() > 1 || expansion.symbols().size() > coordinates_.size()) refuse();
    if (polynomial.degree() == 0) {
      terrain_.inequalities = terrain_.inequalities && Formula::truth(polynomial.is_zero());
      return;
    }
    const auto& [monomial, coefficient] = polynomial.terms().back();
    const std::size_t position = monomial.factors().front();
    const Expr value =
        expansion.to_term((Polynomial(monomial, coefficient) - polynomial) * Polynomial(1 / coefficient));
    for (const Positions& sphere : spheres_) {
      const auto is_involved = [&](std::size_t i) { return i == position || mentions(value, coordinates_[i]); };
      if (!value.is_constant() && std::any_of(sphere.begin(), sphere.end(), is_involved)) refuse();
    }
    values_ = substitute(values_, {{coordinates_[position], value}});
  }

  void make_charts(const std::vector<std::pair<std::size_t, int>>& largest = {}) {
    if (largest.size() == spheres_.size()) return terrain_.charts.push_back(chart(largest));
    for (const std::size_t position : spheres_[largest.size()]) {
      if (values_[position] != coordinates_[position]) continue;
      for (const int sign : {1, -1}) {
        if (terrain_.charts.size() > max_charts) throw UsageError("there are too many spheres for a census");
        auto more = largest;
        more.emplace_back(position, sign);
        make_charts(more);
      }
    }
  }

  void require_freedom() const {
    const auto is_free = [&](std::size_t i) { return values_[i] == coordinates_[i]; };
    const auto is_fixed = [&](const Positions& sphere) { return std::none_of(sphere.begin(), sphere.end(), is_free); };
    if (free_positions({}).size() <= spheres_.size() || std::any_of(spheres_.begin(), spheres_.end(), is_fixed)) {
      throw UsageError("the region leaves a variable no room to move, so it has no landscape");
    }
  }

 private:
  [[noreturn]] static void refuse() {
    throw UsageError(
        "a landscape can assume linear equations with rational coefficients and no others; "
        "on a sphere(), only those that fix an entry");
  }

  [[nodiscard]] Substitution by_coordinate(const std::vector<Expr>& values) const {
    Substitution replacements;
    for (std::size_t i = 0; i < values.size(); ++i) replacements.emplace(coordinates_[i], values[i]);
    return replacements;
  }

  [[nodiscard]] Positions free_positions(const std::vector<std::pair<std::size_t, int>>& largest) const {
    Positions free;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const auto is_this = [&](const auto& pair) { return pair.first == i; };
      if (values_[i] == coordinates_[i] && std::none_of(largest.begin(), largest.end(), is_this)) free.push_back(i);
    }
    return free;
  }

  [[nodiscard]] Chart chart(const std::vector<std::pair<std::size_t, int>>& largest) const {
    Graph& graph = terrain_.graph();
    const Positions free = free_positions(largest);
    const Expr parameter = graph.variable("chart#", {free.size()});
    std::vector<Expr> values = coordinates_;
    Box bounds;
    for (std::size_t j = 0; j < free.size(); ++j) {
      values[free[j]] = entry(parameter, j);
      bounds.push_back(Interval::enclosing(*ranges_[free[j]].lower, *ranges_[free[j]].upper));
    }
    values = substitute(values_, by_coordinate(values));
    Formula is_largest;
    for (std::size_t k = 0; k < largest.size(); ++k) {
      Expr rest = graph.constant(1);
      for (const std::size_t i : spheres_[k]) rest = i == largest[k].first ? rest : rest - square(values[i]);
      values[largest[k].first] = Rational(largest[k].second) * sqrt(rest);
      for (const std::size_t i : spheres_[k]) {
        if (i != largest[k].first && !values[i].is_constant())
          is_largest = is_largest && is_nonnegative(rest - square(values[i]));
      }
    }
    const Substitution embedding = by_coordinate(values);
    return {SecondOrder({parameter, substitute(terrain_.function.body, embedding)}),
            free,
            stack(values, {values.size()}),
            largest,
            is_largest && terrain_.inequalities.substitute(embedding),
            std::move(bounds)};
  }

  Terrain& terrain_;
  std::vector<Expr> coordinates_, values_;
  std::vector<Range> ranges_;
  std::vector<Positions> spheres_;
};

/// Nothing if the region is empty.
std::optional<std::vector<Range>> ranges_of(const Goal& region, const std::vector<Expr>& variables) {
  if (region.formula().is_false()) return std::nullopt;
  ExprMap<Range> known;
  for (std::size_t i = 0; i < region.coordinates().size(); ++i) known[region.coordinates()[i]] = region.ranges()[i];
  std::vector<Range> ranges;
  for (const Expr variable : variables) {
    for (const Expr coordinate : entries(variable)) {
      const Range& range = ranges.emplace_back(known[coordinate]);
      if (range.is_bounded() && *range.lower > *range.upper) return std::nullopt;
      if (range.is_bounded() && Interval::enclosing(*range.lower, *range.upper).magnitude() < 1e100) continue;
      throw UsageError(fmt::format("a landscape needs a bounded region: give {} a box or a ball", variable.name()));
    }
  }
  return ranges;
}

}  // namespace

Box Chart::enclose(Expr expr, Box box) const {
  Evaluator<Interval> evaluate;
  evaluate.bind(parameter(), std::move(box));
  return evaluate(expr);
}

Terrain::Terrain(const Claim& context, const std::vector<Expr>& variables, Expr value) {
  std::size_t size = 0;
  for (const Expr variable : variables) size += variable.size();
  if (size > max_coordinates || scalar_cost({&value, 1}) > max_cost) {
    throw UsageError(fmt::format("a census is limited to {} coordinates and {} operations", max_coordinates, max_cost));
  }
  const Expr point = value.graph().variable("point#", {size});
  Substitution renaming;
  std::vector<Positions> spheres;
  std::vector<Formula> conditions = conjuncts_of(context.assumptions);
  std::size_t offset = 0;
  for (const Expr symbol : variables) {
    const auto first = entries(point).begin() + static_cast<std::ptrdiff_t>(offset);
    renaming.emplace(symbol, stack({first, first + static_cast<std::ptrdiff_t>(symbol.size())}, symbol.shape()));
    const Variable& variable = *std::find_if(context.variables.begin(), context.variables.end(),
                                             [&](const Variable& each) { return each.symbol == symbol; });
    if (variable.region == Variable::Region::sphere) {
      Positions& positions = spheres.emplace_back(symbol.size());
      std::iota(positions.begin(), positions.end(), offset);
      equations = equations && scalar_form(variable.constraint.substitute(renaming));
    } else {
      conditions.push_back(variable.constraint);
    }
    offset += symbol.size();
  }
  function = {point, shorter_form(term_of(substitute(value, renaming)), entries(point))};

  const auto ranges = ranges_of(Goal(graph(), context.regions() && context.assumptions), variables);
  if (!ranges) return;
  std::vector<Formula> linear;
  for (std::size_t i = 0; i < size; ++i) {
    if ((*ranges)[i].lower == (*ranges)[i].upper) linear.push_back(is_zero(entry(point, i) - *(*ranges)[i].lower));
  }
  for (const Formula& condition : conjuncts_of(scalar_form(Formula::all(conditions).substitute(renaming)))) {
    if (condition.is_comparison() && condition.relation() == Relation::zero) {
      linear.push_back(condition);
    } else {
      inequalities = inequalities && condition;
    }
  }
  is_sphere = spheres.size() == 1 && spheres.front().size() == size && linear.empty();
  equations = equations && Formula::all(linear);
  ChartMaker maker(*this, *ranges, std::move(spheres));
  for (const Formula& equation : linear) maker.impose(equation);
  maker.require_freedom();
  maker.make_charts();
}

}  // namespace basin::landscape
