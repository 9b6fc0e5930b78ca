#include "kernel/rules/functions/composition.hpp"

#include <algorithm>

#include "expr/singularities.hpp"

namespace basin::function_rules {
namespace {

/// An order p >= 1 says that a value is nonnegative and that its pth root is convex; 0 says nothing. A value with
/// every order is log-convex. Sums keep an order, since the p-norm is convex and monotone. So norms and log-sum-exp
/// need no rule of their own.
struct Order {
  Rational finite;
  bool infinite = false;

  [[nodiscard]] static Order every() { return {1, true}; }
  [[nodiscard]] bool is_at_least(const Rational& p) const { return infinite || finite >= p; }
  [[nodiscard]] Order times(const Rational& power) const {
    if (infinite) return *this;
    return finite * power >= 1 ? Order{finite * power} : Order{};
  }
};

Order least(const Order& a, const Order& b) { return a.infinite || (!b.infinite && b.finite < a.finite) ? b : a; }

/// What is known of every entry of a node.
struct Facts {
  bool convex = false, concave = false;
  Order order{};
  bool nonnegative = false, nonpositive = false;
  bool fixed = false;  ///< does not depend on the parameter
  /// If positive: the value is nonnegative, and its root of this degree is concave. Degrees add up in a product,
  /// since a weighted geometric mean is concave and monotone.
  Rational degree{};

  [[nodiscard]] bool is_affine() const { return convex && concave; }
  [[nodiscard]] bool is_log_concave() const { return concave || degree.sign() > 0; }
};

Facts negated(const Facts& a) { return {a.concave, a.convex, {}, a.nonpositive, a.nonnegative, a.fixed}; }

Facts sum_of(const Facts& a, const Facts& b) {
  return {a.convex && b.convex, a.concave && b.concave, least(a.order, b.order)};
}

/// A linear map whose coefficients are the entries of `factor`.
Facts scaled(const Facts& factor, const Facts& a) {
  if (factor.nonnegative) return {a.convex, a.concave, a.order};
  return factor.nonpositive ? Facts{a.concave, a.convex} : Facts{a.is_affine(), a.is_affine()};
}

/// Of an increasing function of `a` that is convex or concave, as given, on the values of `a`.
Facts increasing(const Facts& a, bool convex, bool concave) { return {convex && a.convex, concave && a.concave}; }

Facts magnitude_of(const Facts& a) {
  if (a.nonnegative) return a;
  if (a.nonpositive) return {a.concave, a.convex, a.concave ? Order{1} : Order{}};
  return {a.is_affine(), false, a.is_affine() ? Order{1} : Order{}};
}

Facts log_convex_if(bool condition) { return {condition, false, condition ? Order::every() : Order{}}; }

/// Of a^p, where a is nonnegative wherever that is defined.
Facts power_of(const Facts& a, const Rational& p) {
  if (p.sign() < 0) return log_convex_if(a.is_log_concave());
  const Order base = a.convex && !a.order.is_at_least(1) ? Order{1} : a.order;
  return {.order = base.times(p), .degree = p * (a.concave && a.degree.is_zero() ? 1 : a.degree)};
}

Facts product_of(const Facts& a, const Facts& b) {
  if (a.fixed || b.fixed) return a.fixed ? scaled(a, b) : scaled(b, a);
  return log_convex_if(a.order.infinite && b.order.infinite);
}

Facts quotient_of(const Facts& a, const Facts& b) {
  if (b.fixed) return scaled(b, a);
  if (!b.nonnegative) return b.nonpositive && a.fixed ? scaled(negated(a), power_of(negated(b), -1)) : Facts{};
  // s^2 / b is convex, increasing in s >= 0 and decreasing in b.
  if (!a.order.infinite && a.order.is_at_least(2)) return {b.concave};
  return product_of(a, power_of(b, -1));
}

/// Of a product entry by entry.
Facts with_degree(Facts product, const Facts& a, const Facts& b) {
  const auto has_degree = [](const Facts& x) { return x.fixed ? x.nonnegative : x.degree.sign() > 0; };
  if (has_degree(a) && has_degree(b)) product.degree = (a.fixed ? 0 : a.degree) + (b.fixed ? 0 : b.degree);
  return product;
}

bool is_entropy(Expr x, Expr y) { return y.op() == Op::log && y.operand() == x; }

template <class T>
class Composition {
 public:
  explicit Composition(Evaluator<T> evaluate) : evaluate_(std::move(evaluate)) {}

  bool is_convex(Expr term, Expr parameter) {
    for (const Expr node : dependent_nodes(term, parameter)) {
      if (!known_.contains(node)) known_.emplace(node, with_signs(node, derived(node)));
    }
    return facts_of(term).convex;
  }

 private:
  Facts with_signs(Expr node, Facts facts) {
    const std::vector<T>& values = evaluate_(node);
    facts.nonnegative = facts.order.is_at_least(1) ||
                        std::all_of(values.begin(), values.end(), [](const T& x) { return certainly_nonnegative(x); });
    facts.nonpositive = std::all_of(values.begin(), values.end(), [](const T& x) { return certainly_nonpositive(x); });
    facts.convex = facts.convex || facts.order.is_at_least(1);
    facts.concave = facts.concave || (facts.degree.sign() > 0 && facts.degree <= 1);
    if (facts.concave && facts.nonnegative && (facts.degree.is_zero() || facts.degree > 1)) facts.degree = 1;
    if (facts.convex && facts.nonnegative && !facts.order.is_at_least(1)) facts.order = {1, facts.fixed};
    return facts;
  }

  Facts facts_of(Expr node) {
    if (const auto found = known_.find(node); found != known_.end()) return found->second;
    return known_[node] = with_signs(node, {.convex = true, .concave = true, .fixed = true});
  }

  Facts derived(Expr node) {
    if (node.op() == Op::variable) return {true, true};
    const Expr first = node.operands().front(), last = node.operands().back();
    const Facts a = facts_of(first), b = facts_of(last);
    switch (node.op()) {
      case Op::subtract:
        return sum_of(a, negated(b));
      case Op::multiply:
        if (is_entropy(first, last) || is_entropy(last, first)) return {a.is_affine() || b.is_affine()};
        return with_degree(product_of(a, b), a, b);
      case Op::matmul:
      case Op::outer:
        return product_of(a, b);
      case Op::divide:
        return quotient_of(a, b);
      case Op::real_power:
        if (last.op() == Op::constant) return power_of(a, last.value());
        return log_convex_if(a.fixed && b.is_affine() && is_positive_everywhere(first));
      case Op::max:
        return {a.convex && b.convex, false, least(a.order, b.order)};
      case Op::power:
        if (node.index() % 2 == 0 || a.nonnegative) return power_of(magnitude_of(a), node.index());
        return increasing(a, false, a.nonpositive);
      default:
        return is_elementwise(node.op()) && node.op() != Op::add ? of_function(node.op(), a) : of_sums(node);
    }
  }

  /// Each entry is a sum of entries of the operands, or 0.
  Facts of_sums(Expr node) {
    Facts result = facts_of(node.operand());
    for (const Expr operand : node.operands()) result = sum_of(result, facts_of(operand));
    return result;
  }

  static Facts of_function(Op op, const Facts& a) {
    // clang-format off
    switch (op) {
      case Op::abs: return magnitude_of(a);
      case Op::sqrt: return power_of(a, Rational(1, 2));
      case Op::exp: return log_convex_if(a.convex);
      case Op::cosh: return log_convex_if(magnitude_of(a).convex);
      case Op::log: return {a.order.infinite, a.is_log_concave()};
      case Op::sinh: case Op::asin: return increasing(a, a.nonnegative, a.nonpositive);
      case Op::tanh: case Op::atan: return increasing(a, a.nonpositive, a.nonnegative);
      default: return {};
    }
    // clang-format on
  }

  bool is_positive_everywhere(Expr node) {
    const std::vector<T>& values = evaluate_(node);
    return std::all_of(values.begin(), values.end(), [](const T& x) { return certainly_positive(x); });
  }

  Evaluator<T> evaluate_;
  ExprMap<Facts> known_;
};

}  // namespace

std::vector<bool> convex_by_composition(const Focus& focus, const RegionProperty& property, std::span<const Expr> terms,
                                        Precision precision) {
  const Probe probe(focus, property.function.parameter);
  const std::vector<Expr> at_probe = substitute(terms, {{property.function.parameter, probe.point}});
  return with_arithmetic(precision, [&](const auto& arithmetic) {
    Composition composition(focus.on_ranges(arithmetic, property.region_at(probe.point), probe.point));
    std::vector<bool> convex;
    for (const Expr term : at_probe) convex.push_back(composition.is_convex(term, probe.point));
    return convex;
  });
}

}  // namespace basin::function_rules
