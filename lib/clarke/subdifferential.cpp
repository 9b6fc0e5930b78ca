#include "clarke/subdifferential.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "clarke/chain_rule.hpp"
#include "clarke/lipschitz.hpp"
#include "clarke/nearest.hpp"
#include "clarke/scatter.hpp"
#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/evaluate.hpp"
#include "expr/transform.hpp"

namespace basin::clarke {
namespace {

constexpr std::size_t max_eliminated_rows = 200;

// The rate at which a group's share grows along an objective, on the piece that a direction enters. In floats.
class RoughRate {
 public:
  explicit RoughRate(const KinkGroup& group) : kink_count_(group.model->kinks.size()) {
    const auto rough = [](const SparseVector& exact) {
      Entries entries;
      for (const auto& [i, value] : exact) entries.emplace_back(i, value.to_double());
      return entries;
    };
    share_ = rough(group.share().kinks);
    for (const std::size_t j : group.kinks) {
      kinks_.push_back({j, group.model->kinks[j].p.to_double(), {}});
      for (const Slope& slope : group.model->kinks[j].slopes) {
        kinks_.back().slopes.emplace_back(rough(slope.coordinates), rough(slope.kinks));
      }
    }
  }

  double operator()(const std::vector<double>& direction, const std::vector<double>& objective) const {
    std::vector<double> sizes(kink_count_), rates(kink_count_);
    for (const RoughKink& kink : kinks_) {
      const bool is_norm = kink.slopes.size() > 1;
      double size = 0, rate = 0;
      for (const auto& [in_coordinates, in_kinks] : kink.slopes) {
        const double value = product(in_coordinates, direction) + product(in_kinks, sizes);
        const double pull = std::copysign(is_norm ? std::pow(std::abs(value), kink.p - 1) : 1, value);
        size += pull * value;
        rate += pull * (product(in_coordinates, objective) + product(in_kinks, rates));
      }
      sizes[kink.number] = is_norm ? std::pow(size, 1 / kink.p) : size;
      rates[kink.number] = is_norm ? rate * sizes[kink.number] / size : rate;
    }
    return product(share_, rates);
  }

 private:
  using Entries = std::vector<std::pair<std::size_t, double>>;
  struct RoughKink {
    std::size_t number;
    double p;
    std::vector<std::pair<Entries, Entries>> slopes;
  };

  static double product(const Entries& entries, const std::vector<double>& v) {
    double total = 0;
    for (const auto& [i, entry] : entries) total += entry * v[i];
    return total;
  }

  std::size_t kink_count_;
  Entries share_;
  std::vector<RoughKink> kinks_;
};

// A summand that grows by the gradients along directions.
Estimate estimate_of(const KinkGroup& group, std::vector<Vector> reached, Body outer) {
  constexpr int climbs = 4;
  const std::size_t size = group.model->dimension();
  Scatter scatter;
  for (int attempt = 0; attempt < climbs && reached.empty(); ++attempt) {
    if (auto member = gradient_along(group, exactly(scatter.vector(size)))) reached.push_back(std::move(*member));
  }
  if (reached.empty()) throw TooLarge("found no subgradient");
  Estimate estimate{hull_of(reached), std::move(outer), {}, {}};
  estimate.part_at = [group](const Vector& hint) {
    std::vector<Vector> members;
    for (const int tie_sign : {1, -1}) {
      const auto member = tie_sign > 0 || group.has_norms() ? gradient_along(group, hint, tie_sign) : std::nullopt;
      if (member && (members.empty() || !vanishes(plus(*member, members.front(), -1)))) members.push_back(*member);
    }
    return members.empty() ? std::nullopt : std::optional(hull_of(members));
  };
  estimate.propose = [rate = RoughRate(group), size, has_norms = group.has_norms()](const Vector& direction) {
    const std::vector<double> objective = to_doubles(direction);
    std::vector<Vector> hints;
    Scatter search;
    for (int climb = 0; climb < climbs; ++climb) {
      const auto found = search.climb(size, [&](const std::vector<double>& way) { return rate(way, objective); });
      if (has_norms) hints.push_back(simplified(found, 5e-2));
      hints.push_back(exactly(found));
    }
    if (has_norms) hints.push_back(vector_of(approximate(direction)));
    return hints;
  };
  estimate.bound = [group](const Vector& direction) -> std::optional<SupportBound> {
    const auto piece = steepest_piece(group, direction, 8 * many_pieces);
    if (!piece) return std::nullopt;
    SupportBound bound{inner_product(piece->gradient, direction)};
    if (piece->direction) bound.hints.push_back(*piece->direction);
    return bound;
  };
  return estimate;
}

Classes joined_by_nesting(const KinkGroup& group, std::size_t extra) {
  Classes classes(group.model->kinks.size() + extra);
  for (const std::size_t j : group.kinks) {
    for (const Slope& slope : group.model->kinks[j].slopes) {
      for (const auto& entry : slope.kinks) classes.join(j, entry.first);
    }
  }
  return classes;
}

// Groups whose kinks have no coordinate in common. A curved kink counts every coordinate that it mentions.
std::vector<std::vector<std::size_t>> split_by_coordinates(const KinkGroup& group) {
  const LocalModel& model = *group.model;
  const std::size_t count = model.kinks.size();
  Classes classes = joined_by_nesting(group, model.dimension());
  ExprMap<std::size_t> numbers;
  for (std::size_t j = 0; j < count; ++j) numbers[model.kinks[j].symbol] = j;
  for (std::size_t i = 0; i < model.dimension(); ++i) numbers[model.coordinates[i]] = count + i;
  for (const std::size_t j : group.kinks) {
    const Kink& kink = model.kinks[j];
    if (kink.is_affine) {
      for (const auto& entry : kink.slopes.front().coordinates) classes.join(j, count + entry.first);
    } else {
      for (const Expr coordinate : coordinates_of(kink.arguments)) classes.join(j, numbers.at(coordinate));
    }
  }
  return classes.split(group.kinks);
}

// The linear relations among the slopes, in the coordinates, of the arguments of a group's kinks.
struct Relations {
  std::vector<std::size_t> owners;  // the kink of each slope
  std::vector<Vector> basis;

  [[nodiscard]] std::size_t rank() const { return owners.size() - basis.size(); }
};

std::optional<Relations> relations_of(const KinkGroup& group) {
  Relations relations;
  std::vector<Vector> rows;
  for (const std::size_t j : group.kinks) {
    for (const Slope& slope : group.model->kinks[j].slopes) {
      if (rows.size() == max_eliminated_rows) return std::nullopt;
      relations.owners.push_back(j);
      rows.push_back(group.model->dense(slope.coordinates));
    }
  }
  relations.basis = orthogonal_complement(transposed(rows, group.model->dimension()), rows.size());
  return relations;
}

// Groups whose slopes span independent spaces, so that one direction can enter any piece of each.
// Paths into curved pieces cannot be combined that way.
std::vector<std::vector<std::size_t>> split_by_independence(const KinkGroup& group, const Relations& relations) {
  const auto is_curved = [&](std::size_t j) {
    return group.model->kinks[j].slopes.size() == 1 && !group.model->kinks[j].is_affine;
  };
  if (std::any_of(group.kinks.begin(), group.kinks.end(), is_curved)) return {group.kinks};
  Classes classes = joined_by_nesting(group, relations.basis.size());
  for (std::size_t k = 0; k < relations.basis.size(); ++k) {
    for (std::size_t i = 0; i < relations.owners.size(); ++i) {
      if (!relations.basis[k][i].is_plain_zero()) classes.join(relations.owners[i], group.model->kinks.size() + k);
    }
  }
  return classes.split(group.kinks);
}

SetBounds from_pieces(const KinkGroup& group, const std::vector<Piece>& pieces) {
  Graph& graph = group.model->graph();
  std::set<Vector, VectorOrder> distinct(VectorOrder{&graph});
  for (const Piece& piece : pieces) {
    if (piece.is_reached) distinct.insert(piece.gradient);
  }
  const std::vector<Vector> reached(distinct.begin(), distinct.end());
  std::vector<Vector> possible = reached;
  for (const Piece& piece : pieces) {
    if (!distinct.insert(piece.gradient).second) continue;
    if (reached.empty() || !locate(graph, hull_of(reached), piece.gradient).weights) possible.push_back(piece.gradient);
  }
  if (possible.size() == reached.size()) return {&graph, hull_of(reached)};
  Estimate estimate = estimate_of(group, reached, hull_of(possible));
  estimate.bound = {};
  return {&graph, Body{Vector(group.model->dimension())}, {std::move(estimate)}};
}

SetBounds share_of(const KinkGroup& group, std::size_t max_pieces) {
  Graph& graph = group.model->graph();
  ChainRuleSet chain = chain_rule_set(group);
  if (chain.is_regular) return {&graph, std::move(chain.body)};

  auto parts = split_by_coordinates(group);
  const auto relations = parts.size() == 1 ? relations_of(group) : std::nullopt;
  // With independent slopes the arguments take any values together, so every multiplier occurs.
  if (relations && relations->basis.empty() && chain.is_complete) return {&graph, std::move(chain.body)};
  if (relations) parts = split_by_independence(group, *relations);

  SetBounds total{&graph, Body{Vector(group.model->dimension())}};
  if (parts.size() > 1) {
    for (std::vector<std::size_t>& kinks : parts) total.add(share_of({group.model, std::move(kinks)}, max_pieces));
    return total;
  }
  if (relations && std::exp2(relations->rank()) <= static_cast<double>(max_pieces)) {
    if (const auto pieces = list_pieces(group, max_pieces)) return from_pieces(group, *pieces);
  }
  total.open.push_back(estimate_of(group, {}, std::move(chain.body)));
  return total;
}

// Whether every kink keeps to one branch on a box around the point. An argument that touches 0 there without crossing
// has a zero gradient, so the multiplier that it gets does not matter.
bool keeps_branches(const ScalarFunction& function, const Vector& point, Expr slope) {
  constexpr int bits = 128;
  std::vector<BigInterval> box;
  for (const Real& x : point) {
    const Rational margin = ldexp(1 + abs(x.rational()), -100);
    box.push_back(BigInterval::enclosing(x.rational() - margin, x.rational() + margin, bits));
  }
  Evaluator<BigInterval> evaluate({bits});
  evaluate.bind(function.parameter, std::move(box));
  for (const Expr node : postorder(function.body)) {
    if (node.is_constant()) continue;
    if (node.op() == Op::sign || node.op() == Op::sqrt || node.op() == Op::real_power) return false;
    if (node.op() != Op::abs && node.op() != Op::max) continue;
    for (const BigInterval& t : evaluate(node.op() == Op::abs ? node.operand() : node.operand(0) - node.operand(1))) {
      if (!certainly_nonnegative(t) && !certainly_nonpositive(t)) return false;
    }
  }
  const auto is_defined = [](const BigInterval& x) { return x.defined(); };
  const std::vector<BigInterval>& slopes = evaluate(slope);
  return std::all_of(slopes.begin(), slopes.end(), is_defined) && is_defined(evaluate(function.body).front());
}

// For large arrays, which are costly to expand into terms.
std::optional<Vector> gradient_away_from_kinks(const ScalarFunction& function, Expr point) {
  constexpr std::size_t min_cost = 5000;
  if (scalar_cost({&function.body, 1}) < min_cost || !is_rational(vector_of(point))) return std::nullopt;
  const Expr slope = gradient(function.body, function.parameter);
  if (!keeps_branches(function, vector_of(point), slope)) return std::nullopt;
  const auto values = exact_values(substitute(slope, {{function.parameter, point}}));
  return values ? std::optional(vector_of(*values)) : std::nullopt;
}

}  // namespace

SetBounds subdifferential(LocalModel model, std::size_t max_pieces) {
  const KinkGroup group = relevant_kinks(std::make_shared<const LocalModel>(std::move(model)));
  SetBounds bounds = share_of(group, max_pieces);
  bounds.known.centre = plus(std::move(bounds.known.centre), group.model->dense(group.model->slope.coordinates));
  return bounds;
}

SetBounds subdifferential(const ScalarFunction& function, Expr point, std::size_t max_pieces) {
  if (auto slope = gradient_away_from_kinks(function, point)) return {&point.graph(), Body{std::move(*slope)}};
  auto model = local_model(function, point);
  if (!model) throw NotLipschitz();
  return subdifferential(std::move(*model), max_pieces);
}

}  // namespace basin::clarke
