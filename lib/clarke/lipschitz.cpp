#include "clarke/lipschitz.hpp"

#include <algorithm>
#include <unordered_set>

#include "clarke/local_model.hpp"
#include "clarke/predicates.hpp"
#include "clarke/scatter.hpp"
#include "expr/build.hpp"
#include "expr/map_leaves.hpp"
#include "expr/singularities.hpp"

namespace basin::clarke {
namespace {

bool is_root(Expr node) { return node.op() == Op::sqrt || node.op() == Op::real_power; }

// Along a ray, for small s > 0 where it is defined, a term is value + coefficient * s^order + o(s^order).
struct Growth {
  Real value;
  Real coefficient = 0;
  Rational order = 1000;
};

struct Undefined {};

// Of p * a + q * b, plus a remainder of higher order than both.
Growth mixed(Real value, const Growth& a, const Real& p, const Growth& b, const Real& q) {
  const Rational order = min(a.order, b.order);
  return {std::move(value), (a.order == order ? p * a.coefficient : 0) + (b.order == order ? q * b.coefficient : 0),
          order};
}

Growth root_of_small(Graph& graph, Real value, const Growth& base, const Rational& exponent, const Real& factor) {
  if (base.coefficient.sign() < 0) throw Undefined();
  return {std::move(value), factor * power(graph, base.coefficient, exponent), base.order * exponent};
}

// Where a smooth operation has a zero derivative, it raises the order.
std::optional<Growth> product_growth(Expr node, const Growth& a, const Growth& b) {
  if (node.op() != Op::multiply && node.op() != Op::power) return std::nullopt;
  const bool first_vanishes = a.value.sign() == 0, second_vanishes = b.value.sign() == 0;
  if (node.op() == Op::power && first_vanishes) {
    return Growth{0, Real(pow(a.coefficient.term(node.graph()), node.index())), a.order * node.index()};
  }
  if (first_vanishes && second_vanishes) return Growth{0, a.coefficient * b.coefficient, a.order + b.order};
  if (first_vanishes) return Growth{0, a.coefficient * b.value, a.order};
  if (second_vanishes) return Growth{0, b.coefficient * a.value, b.order};
  return std::nullopt;
}

Growth growth_of(Expr node, const Growth& a, const Growth& b) {
  Graph& graph = node.graph();
  if (node.op() == Op::abs || node.op() == Op::max) {
    const Growth other = node.op() == Op::abs ? Growth{-a.value, -a.coefficient, a.order} : b;
    if (const int sign = (a.value - other.value).sign(); sign != 0) return sign > 0 ? a : other;
    Growth first = mixed(a.value, a, 1, other, 0);
    first.coefficient = max(first.coefficient, mixed(a.value, a, 0, other, 1).coefficient);
    return first;
  }
  if (node.op() == Op::sign && a.value.sign() != 0) return {a.value.sign()};
  if (node.op() == Op::sign || node.op() == Op::jump) throw TooLarge("the function may jump");
  if (const auto growth = product_growth(node, a, b)) return *growth;
  if (const auto linear = linearise(node, a.value, b.value)) {
    return mixed(linear->value, a, linear->in_first, b, linear->in_second);
  }
  if (is_root(node) && a.value.sign() == 0) {
    const Real exponent = node.op() == Op::sqrt ? Real(Rational(1, 2)) : Real(node.operand(1));
    if (!exponent.is_rational()) throw TooLarge("the exponent is not rational");
    if (exponent.sign() > 0) return root_of_small(graph, 0, a, exponent.rational(), 1);
  }
  if ((node.op() == Op::asin || node.op() == Op::acos) && (abs(a.value) - 1).sign() == 0) {
    const int end = a.value.sign();
    const Real value(apply_operation(node.op(), graph.constant(end), graph.constant(end), 0));
    const Growth inward{0, -2 * end * a.coefficient, a.order};
    return root_of_small(graph, value, inward, Rational(1, 2), node.op() == Op::asin ? -end : end);
  }
  throw Undefined();
}

bool is_singular_along(const ScalarFunction& function, const Vector& point, const Vector& direction) {
  ExprMap<Growth> growths;
  for (std::size_t i = 0; i < point.size(); ++i) {
    growths[entries(function.parameter)[i]] =
        direction[i].is_plain_zero() ? Growth{point[i]} : Growth{point[i], direction[i], 1};
  }
  const Expr term = term_of(function.body);
  try {
    for (const Expr node :
         postorder({&term, 1}, [](Expr below) { return below.is_constant() || is_leaf_term(below); })) {
      term.graph().deadline.check();
      if (node.is_constant()) growths[node] = {Real(node)};
      if (growths.contains(node)) continue;
      if (is_leaf_term(node)) return false;
      growths[node] = growth_of(node, growths.at(node.operands().front()), growths.at(node.operands().back()));
    }
  } catch (const Undefined&) {
    return true;
  } catch (const TooLarge&) {
    return false;
  }
  const Growth& top = growths.at(term);
  return top.order < 1 && top.coefficient.known_sign().value_or(0) != 0;
}

Formula fails_to_be_lipschitz(const ScalarFunction& function, Expr point) {
  return may_be_singular(function, point) && !Formula::holds(std::make_shared<LocallyLipschitz>(function, point));
}

// A gradient lacks a value where a kink is met and its weight is not 0. Such points come close to others on the kink.
// For a kink t with many entries, the hazard says that as |t| + 1 - sign(weight) == 0.
Formula with_whole_kinks(const Formula& hazard) {
  return map_leaves(hazard, [](const Formula& leaf) {
    if (!leaf.is_comparison()) return leaf;
    if (leaf.relation() == Relation::nonzero) return Formula();
    Substitution weighted;
    for (const auto& [factor, rest] : addends_of(leaf.term())) {
      if (rest.op() == Op::sign) weighted[rest] = rest.graph().constant(1, rest.shape());
    }
    return weighted.empty() ? leaf : leaf.substitute(weighted);
  });
}

// The terms that must stay nonnegative. The other hazards are closed sets, which a point outside is also away from.
void collect_edges(const Formula& hazard, std::vector<Expr>& edges) {
  if (hazard.is_comparison() && hazard.relation() == Relation::positive) edges.push_back(-hazard.term());
  if (hazard.kind() != Formula::Kind::any) return;
  for (const Formula& part : hazard.parts()) collect_edges(part, edges);
}

}  // namespace

NormedBody::NormedBody(const ScalarFunction& function) : body(function.body) {
  constexpr std::size_t max_cost = 200'000;
  const std::vector<Expr> written = dependent_nodes(body, function.parameter);
  const bool is_expanded =
      std::any_of(written.begin(), written.end(), [](Expr n) { return is_root(n) && !array_in_norm(n); }) &&
      scalar_cost({&body, 1}) <= max_cost;
  if (is_expanded) body = term_of(body);
  std::unordered_set<Expr> seen;
  const std::function<void(Expr)> visit = [&](Expr root) {
    for (const Expr node : dependent_nodes(root, function.parameter)) {
      if (!seen.insert(node).second) continue;
      if (const Expr array = array_in_norm(node)) {
        norms[node] = {array, 2, 1};
      } else if (const auto form = is_expanded ? norm_form(node) : std::nullopt) {
        const Expr components = stack(form->components, {form->components.size()});
        norms[node] = {components, form->p, form->degree};
        visit(components);
      }
      nodes.push_back(node);
    }
  };
  visit(body);
}

Formula may_be_singular(const ScalarFunction& function, Expr point) {
  const NormedBody normed(function);
  std::vector<Formula> places;
  for (const Expr node : normed.nodes) {
    if (is_root(node) && !normed.norms.contains(node)) {
      places.push_back(Formula::some_entry(-node.operand(), Relation::nonnegative));
    } else if (node.op() == Op::asin || node.op() == Op::acos) {
      places.push_back(Formula::some_entry(abs(node.operand()) - 1, Relation::nonnegative));
    } else if (node.op() == Op::sign || node.op() == Op::jump) {
      places.push_back(Formula::some_entry(node.operand(), Relation::zero));
    }
  }
  return Formula::any(std::move(places)).substitute({{function.parameter, point}});
}

// Simplification may have hidden an edge of the domain, as in sqrt(x)^2. But t stays nonnegative near the point exactly
// if t^(3/2) is defined there, and then that is Lipschitz if t is.
std::vector<Hazard> hazards_at(const ScalarFunction& function, std::span<const Hazard> of_body, Expr point,
                               const std::string& term) {
  const Substitution at_point = {{function.parameter, point}};
  std::vector<Hazard> hazards;
  std::vector<Expr> edges;
  for (const Hazard& hazard : of_body) {
    hazards.push_back(
        {hazard.possible.substitute(at_point), hazard.certain.substitute(at_point), hazard.term, hazard.reason});
    collect_edges(hazard.possible, edges);
    if (const Formula closed = with_whole_kinks(hazard.possible); closed != hazard.possible)
      hazards.push_back({closed.substitute(at_point), Formula::truth(false), hazard.term, hazard.reason});
  }
  const Formula steep = fails_to_be_lipschitz(function, point);
  hazards.push_back({steep, steep, term, "the function is not locally Lipschitz at the point"});
  for (const Expr edge : edges) {
    const Expr guard = sum(pow(edge, point.graph().constant(Rational(3, 2))));
    const Formula outside = fails_to_be_lipschitz({function.parameter, guard}, point);
    hazards.push_back({outside, outside, term, "the function is not locally Lipschitz: its domain ends at the point"});
  }
  std::erase_if(hazards, [](const Hazard& hazard) { return hazard.possible.is_false(); });
  return hazards;
}

bool is_shown_singular(const ScalarFunction& function, Expr point) {
  constexpr std::size_t max_axes = 32;
  const Vector place = vector_of(point);
  std::vector<Vector> directions = {Vector(place.size(), 1), {}};
  for (const double x : Scatter().vector(place.size())) directions.back().emplace_back(Rational::from_double(x));
  for (std::size_t i = 0; i < std::min(place.size(), max_axes); ++i) directions.push_back(unit_vector(place.size(), i));
  return std::any_of(directions.begin(), directions.end(), [&](const Vector& direction) {
    return is_singular_along(function, place, direction) || is_singular_along(function, place, scaled(direction, -1));
  });
}

Expr with_multipliers(Expr gradient, Expr parameter, const std::function<Expr(const Shape&)>& multiplier) {
  const std::vector<Expr> nodes = dependent_nodes(gradient, parameter);
  const std::unordered_set<Expr> moving(nodes.begin(), nodes.end());
  return rewrite({&gradient, 1},
                 [&](Expr original, Expr rebuilt) {
                   if (original.op() != Op::sign || !original.operand(1).is(0) || !moving.contains(original))
                     return rebuilt;
                   return sign(original.operand(), multiplier(original.shape()));
                 })
      .front();
}

}  // namespace basin::clarke
