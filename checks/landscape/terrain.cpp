#include "checks/landscape/terrain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "checks/common/options.hpp"
#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/function_predicates.hpp"
#include "expr/identity.hpp"
#include "expr/map_leaves.hpp"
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

std::optional<Polynomial> as_polynomial(Expr term, std::span<const Expr> coordinates) {
  try {
    Expansion expansion(term.graph(), coordinates);
    const Polynomial& polynomial = expansion(term);
    return expansion.symbols().size() == coordinates.size() ? std::optional(polynomial) : std::nullopt;
  } catch (const TooLarge&) {
    return std::nullopt;
  }
}

/// A polynomial that sums over many samples is shorter, and tighter on intervals, once it is expanded.
Expr shorter_form(Expr term, std::span<const Expr> coordinates) {
  const std::optional<Polynomial> polynomial = as_polynomial(term, coordinates);
  const Expr expanded = polynomial ? Expansion(term.graph(), coordinates).to_term(*polynomial) : term;
  return postorder(expanded).size() < postorder(term).size() ? expanded : term;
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
    const auto expanded = as_polynomial(substitute(equation.term(), by_coordinate(values_)), coordinates_);
    if (!expanded || expanded->degree() > 1) refuse();
    const Polynomial& polynomial = *expanded;
    if (polynomial.degree() == 0) {
      terrain_.inequalities = terrain_.inequalities && Formula::truth(polynomial.is_zero());
      return;
    }
    const auto& [monomial, coefficient] = polynomial.terms().back();
    const std::size_t position = monomial.factors().front();
    const Expr value = Expansion(terrain_.graph(), coordinates_)
                           .to_term((Polynomial(monomial, coefficient) - polynomial) * Polynomial(1 / coefficient));
    for (const Positions& sphere : spheres_) {
      const auto is_involved = [&](std::size_t i) { return i == position || mentions(value, coordinates_[i]); };
      if (!value.is_constant() && std::any_of(sphere.begin(), sphere.end(), is_involved)) refuse();
    }
    values_ = substitute(values_, {{coordinates_[position], value}});
  }

  void make_charts(const std::vector<Face>& largest = {}) {
    if (largest.size() == spheres_.size()) return terrain_.charts.push_back(chart(largest));
    for (const std::size_t position : spheres_[largest.size()]) {
      if (!is_free(position)) continue;
      for (const int sign : {1, -1}) {
        if (terrain_.charts.size() > max_charts) throw UsageError("there are too many spheres for a census");
        auto more = largest;
        more.emplace_back(position, sign);
        make_charts(more);
      }
    }
  }

  void require_freedom() const {
    const auto is_fixed = [&](const Positions& sphere) {
      return std::none_of(sphere.begin(), sphere.end(), [&](std::size_t i) { return is_free(i); });
    };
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

  [[nodiscard]] Positions free_positions(const std::vector<Face>& largest) const {
    Positions free;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const auto is_this = [&](const auto& pair) { return pair.first == i; };
      if (is_free(i) && std::none_of(largest.begin(), largest.end(), is_this)) free.push_back(i);
    }
    return free;
  }

  /// Puts the sphere's coordinates on the face of the cube, and returns the factor that brings them back to the sphere.
  Expr project(const Positions& sphere, const Face& face, std::vector<Expr>& values) const {
    Expr room = terrain_.graph().constant(1), length = terrain_.graph().constant(0);
    values[face.first] = terrain_.graph().constant(face.second);
    for (const std::size_t i : sphere) {
      if (is_free(i)) length = length + square(values[i]);
      if (!is_free(i)) room = room - square(values[i]);
    }
    return sqrt(room) / sqrt(length);
  }

  [[nodiscard]] Chart chart(const std::vector<Face>& faces) const {
    const Positions free = free_positions(faces);
    const Expr parameter = terrain_.graph().variable("chart#", {free.size()});
    std::vector<Expr> on_cube = coordinates_;
    for (std::size_t j = 0; j < free.size(); ++j) on_cube[free[j]] = entry(parameter, j);
    on_cube = substitute(values_, by_coordinate(on_cube));
    std::vector<Expr> values = on_cube;
    std::vector<std::optional<Face>> face_of(values.size());
    for (std::size_t k = 0; k < faces.size(); ++k) {
      const Expr factor = project(spheres_[k], faces[k], on_cube);
      for (const std::size_t i : spheres_[k]) {
        face_of[i] = faces[k];
        if (is_free(i)) values[i] = factor * on_cube[i];
      }
    }
    const Substitution embedding = by_coordinate(values);
    Chart result{SecondOrder({parameter, substitute(terrain_.function.body, embedding)}),
                 {},
                 {},
                 faces,
                 stack(values, {values.size()}),
                 terrain_.inequalities.substitute(embedding),
                 {}};
    // On a sphere the gradient must be parallel to the point. A homogeneous one has the same direction on the cube.
    const std::vector<Expr> slopes =
        substitute(gradient(terrain_.function.body, coordinates_),
                   terrain_.is_sphere && is_homogeneous() ? by_coordinate(on_cube) : embedding);
    result.equations = gradient(result.function().body, entries(parameter));
    for (std::size_t j = 0; j < free.size(); ++j) {
      const std::optional<Face>& face = result.free.emplace_back(free[j], face_of[free[j]]).second;
      const Range& range = ranges_[free[j]];
      result.bounds.push_back(face ? Interval::between(-1, 1) : Interval::enclosing(*range.lower, *range.upper));
      if (face)
        result.equations[j] = slopes[free[j]] - Rational(face->second) * entry(parameter, j) * slopes[face->first];
    }
    return result;
  }

  /// Whether the function is a polynomial whose terms, a constant aside, have one degree.
  [[nodiscard]] bool is_homogeneous() const {
    const std::optional<Polynomial> polynomial = as_polynomial(terrain_.function.body, coordinates_);
    return polynomial && std::all_of(polynomial->terms().begin(), polynomial->terms().end(), [&](const auto& term) {
             return term.monomial.degree() == 0 || term.monomial.degree() == polynomial->degree();
           });
  }

  [[nodiscard]] bool is_free(std::size_t position) const { return values_[position] == coordinates_[position]; }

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

std::optional<Box> Chart::locate(const Box& whole) const {
  for (const auto& [position, sign] : faces) {
    if (!(sign > 0 ? certainly_positive(whole[position]) : certainly_negative(whole[position]))) return std::nullopt;
  }
  const UpwardRounding rounding;
  Box box;
  for (const auto& [position, face] : free)
    box.push_back(face ? whole[position] / abs(whole[face->first]) : whole[position]);
  return box;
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
  if (!is_sphere || !inequalities.is_true()) return;
  const Expr opposite = function(-point);
  is_mirrored = is_identically_zero(function.body - opposite) || is_identically_zero(function.body + opposite);
}

}  // namespace basin::landscape
