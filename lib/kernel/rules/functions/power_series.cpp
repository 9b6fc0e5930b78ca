#include "kernel/rules/functions/power_series.hpp"

#include <algorithm>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/evaluate.hpp"
#include "kernel/step.hpp"

namespace basin::function_rules {
namespace {

void drop_plain_zeros(PowerSeries& series) {
  std::erase_if(series.terms, [](const auto& term) { return term.second.is_plain_zero(); });
}

}  // namespace

SeriesExpansion::SeriesExpansion(Expr parameter, Expr point, const PolynomialMap& map, std::vector<std::size_t> weights,
                                 std::size_t order, bool one_sided)
    : argument_(parameter.graph().variable("series#")),
      weights_(std::move(weights)),
      order_(order),
      one_sided_(one_sided) {
  require(!map.contains(Monomial()), "the map must fix the point");
  const clarke::Vector start = clarke::vector_of(point);
  for (std::size_t i = 0; i < start.size(); ++i) {
    PowerSeries series = constant(start[i]);
    for (const auto& [monomial, move] : map) {
      if (weight_of(monomial) <= order_ && !move[i].is_zero()) series.terms[monomial] = move[i];
    }
    known_.emplace(entries(parameter)[i], std::move(series));
  }
}

std::size_t SeriesExpansion::weight_of(const Monomial& monomial) const {
  std::size_t weight = 0;
  for (const std::size_t unknown : monomial.factors()) weight += weights_.at(unknown);
  return weight;
}

const PowerSeries& SeriesExpansion::operator()(Expr term) {
  const auto is_leaf = [this](Expr node) { return node.is_constant() || is_leaf_term(node) || known_.contains(node); };
  for (const Expr node : postorder({&term, 1}, is_leaf)) {
    if (!known_.contains(node)) known_.emplace(node, expand_node(node));
  }
  return known_.at(term);
}

int SeriesExpansion::leading_sign(const PowerSeries& series) {
  for (const auto& [monomial, coefficient] : series.terms) {
    if (const int sign = coefficient.sign()) return sign;
  }
  return 0;
}

bool SeriesExpansion::eventually_false(const Formula& formula) {
  if (formula.is_predicate()) return false;
  if (formula.is_comparison()) {
    const std::vector<Expr>& terms = entries(formula.term());
    const auto fails = [&](Expr term) {
      const int sign = leading_sign((*this)(term));
      return (sign != 0 || term.is(0)) && !satisfies(sign, formula.relation());
    };
    return formula.kind() == Formula::Kind::every_entry ? std::any_of(terms.begin(), terms.end(), fails)
                                                        : std::all_of(terms.begin(), terms.end(), fails);
  }
  const auto parts = formula.parts();
  const auto fails = [&](const Formula& part) { return eventually_false(part); };
  return formula.kind() == Formula::Kind::all ? std::any_of(parts.begin(), parts.end(), fails)
                                              : std::all_of(parts.begin(), parts.end(), fails);
}

PowerSeries SeriesExpansion::constant(const Real& value) const {
  PowerSeries series{{{Monomial(), value}}, order_};
  drop_plain_zeros(series);
  return series;
}

PowerSeries SeriesExpansion::combination(const PowerSeries& a, const Real& factor, const PowerSeries& b) const {
  PowerSeries result{a.terms, std::min(a.order, b.order)};
  for (const auto& [monomial, coefficient] : b.terms) result.terms[monomial] += factor * coefficient;
  if (a.order != b.order) {
    std::erase_if(result.terms, [&](const auto& term) { return weight_of(term.first) > result.order; });
  }
  drop_plain_zeros(result);
  return result;
}

PowerSeries SeriesExpansion::product(const PowerSeries& a, const PowerSeries& b) {
  argument_.graph().deadline.check();
  PowerSeries result{{}, std::min(a.order, b.order)};
  std::multimap<std::size_t, const std::pair<const Monomial, Real>*> by_weight;
  for (const auto& term : b.terms) by_weight.emplace(weight_of(term.first), &term);
  for (const auto& [monomial, coefficient] : a.terms) {
    const std::size_t weight = weight_of(monomial);
    for (const auto& [other_weight, other] : by_weight) {
      if (weight + other_weight > result.order) break;
      if (work_left_-- == 0) throw TooLarge("the series is too long");
      result.terms[monomial * other->first] += coefficient * other->second;
    }
  }
  drop_plain_zeros(result);
  return result;
}

PowerSeries SeriesExpansion::power(const PowerSeries& a, int exponent) {
  if (exponent == 1) return a;
  const PowerSeries half = power(a, exponent / 2), even = product(half, half);
  return exponent % 2 == 0 ? even : product(even, a);
}

// Each function passed here is analytic wherever it and its derivative are defined.
PowerSeries SeriesExpansion::analytic(Expr function, const PowerSeries& a) {
  Graph& graph = argument_.graph();
  const Expr centre = a.coefficient({}).term(graph);
  Evaluator<BigInterval> evaluate({256});
  evaluate.bind(argument_, {enclose(centre, 256)});
  require(evaluate(function).front().defined() && evaluate(gradient(function, argument_)).front().defined(),
          "a function is not shown to be analytic at the point");
  PowerSeries change = a, result{{}, a.order}, factor = constant(1);
  change.terms.erase(Monomial());
  for (int k = 1; !factor.terms.empty(); ++k) {
    result = combination(result, Real(substitute(function, {{argument_, centre}})), factor);
    factor = product(factor, change);
    function = derivative_along({&function, 1}, argument_, graph.constant(1)).front() / k;
  }
  return result;
}

// (t^k b)^p is t^(k p) b^p, and b is known to k fewer orders.
PowerSeries SeriesExpansion::root(const PowerSeries& a, const Rational& exponent) {
  const Expr function = pow(argument_, argument_.graph().constant(exponent));
  if (a.coefficient({}).sign() > 0) return analytic(function, a);
  require(one_sided_ && exponent.sign() > 0 && leading_sign(a) >= 0, "a root has no series at the point");
  const auto is_nonzero = [](const auto& term) { return term.second.sign() != 0; };
  const auto first = std::find_if(a.terms.begin(), a.terms.end(), is_nonzero);
  const std::size_t k = first == a.terms.end() ? a.order : first->first.degree();
  const Rational shift = exponent * k;
  const auto whole_shift = static_cast<std::size_t>(*floor(min(shift, order_)).to_integer());
  if (first == a.terms.end() || shift != whole_shift) return {{}, whole_shift};
  PowerSeries lowered{{}, a.order - k};
  for (auto term = first; term != a.terms.end(); ++term)
    lowered.terms[*term->first.divided_by(first->first)] = term->second;
  PowerSeries result{{}, std::min(order_, lowered.order + whole_shift)};
  for (const auto& [monomial, coefficient] : analytic(function, lowered).terms) {
    if (monomial.degree() + whole_shift <= result.order)
      result.terms[monomial * Monomial::of(0, whole_shift)] = coefficient;
  }
  return result;
}

int SeriesExpansion::side_of(const PowerSeries& a) const {
  const int side = one_sided_ ? leading_sign(a) : a.coefficient({}).sign();
  require(one_sided_ || side != 0, "the function has a kink at the point");
  return side;
}

PowerSeries SeriesExpansion::expand_node(Expr node) {
  if (node.is_constant()) return constant(Real(node));
  require(!is_leaf_term(node), "the function depends on a variable other than its parameter");
  const PowerSeries &a = known_.at(node.operands().front()), &b = known_.at(node.operands().back());
  switch (node.op()) {
    case Op::add:
    case Op::subtract:
      return combination(a, node.op() == Op::add ? 1 : -1, b);
    case Op::multiply:
      return product(a, b);
    case Op::divide:
      return product(a, analytic(1 / argument_, b));
    case Op::power:
      return power(a, node.index());
    case Op::sqrt:
      return root(a, Rational(1, 2));
    case Op::real_power:
      if (node.operand(1).op() == Op::constant) return root(a, node.operand(1).value());
      return analytic(exp(argument_), product(b, analytic(log(argument_), a)));
    case Op::abs:
      return combination(constant(0), side_of(a), a);
    case Op::max: {
      const PowerSeries excess = combination(a, -1, b);
      return combination(b, side_of(excess) > 0 ? 1 : 0, excess);
    }
    case Op::sign:
    case Op::jump:
      require(side_of(a) != 0, "the sign of a term is not known along the curve");
      return constant(node.op() == Op::sign ? side_of(a) : 0);
    default:
      return analytic(apply_operation(node.op(), argument_, argument_, 0), a);
  }
}

}  // namespace basin::function_rules
