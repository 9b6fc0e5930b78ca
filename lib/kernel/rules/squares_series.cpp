#include "kernel/rules/squares_series.hpp"

#include <algorithm>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "expr/identity.hpp"
#include "expr/transform.hpp"
#include "kernel/step.hpp"

namespace basin::squares {

template <class T>
void sort_terms(Series<T>& series) {
  std::sort(series.terms.begin(), series.terms.end(),
            [](const auto& a, const auto& b) { return a.monomial < b.monomial; });
}

namespace {

bool is_leaf(Expr node) { return node.is_constant() || is_leaf_term(node); }

template <class T>
class EnclosedCoefficients {
 public:
  using Number = T;

  explicit EnclosedCoefficients(Arithmetic<T> arithmetic) : arithmetic_(arithmetic), evaluator_(arithmetic) {}

  [[nodiscard]] T from(const Rational& value) const { return arithmetic_.from(value); }
  [[nodiscard]] T from(Expr constant) {
    if (constant.op() == Op::constant) return from(constant.value());
    T value = evaluator_(constant).front();
    require(value.defined(), "a constant may be undefined");
    return value;
  }
  [[nodiscard]] static bool vanishes(const T& value) { return certainly_zero(value); }

 private:
  Arithmetic<T> arithmetic_;
  Evaluator<T> evaluator_;
};

// A constant term if there is one, otherwise a rational. Rationals stay out of the graph, which never frees a node.
struct Exact {
  Rational rational;
  Expr term;

  [[nodiscard]] static Exact of(Expr constant) {
    return constant.op() == Op::constant ? Exact{constant.value(), {}} : Exact{0, constant};
  }
  [[nodiscard]] Expr in(Graph& graph) const { return term ? term : graph.constant(rational); }

  template <class Operation>
  [[nodiscard]] Exact combine(const Exact& other, Operation operation) const {
    if (!term && !other.term) return {operation(rational, other.rational), {}};
    Graph& graph = (term ? term : other.term).graph();
    return of(operation(in(graph), other.in(graph)));
  }
  Exact operator+(const Exact& other) const { return combine(other, std::plus<>()); }
  Exact operator*(const Exact& other) const { return combine(other, std::multiplies<>()); }
  Exact operator-() const { return term ? of(-term) : Exact{-rational, {}}; }
};

class ExactCoefficients {
 public:
  using Number = Exact;

  [[nodiscard]] static Exact from(const Rational& value) { return {value, {}}; }
  [[nodiscard]] static Exact from(Expr constant) { return Exact::of(constant); }
  [[nodiscard]] bool vanishes(const Exact& value) {
    if (!value.term) return value.rational.is_zero();
    return contains(evaluator_(value.term).front(), 0) && is_identically_zero(value.term);
  }

 private:
  Evaluator<BigInterval> evaluator_;
};

// Arithmetic on series that keeps track of how far each is known, as with O(|u|^order).
template <class Coefficients>
class Expander {
 public:
  using T = typename Coefficients::Number;

  // Works below degree `order`, from coordinates that are known below degree `input_order`.
  Expander(const Frame& frame, Coefficients& coefficients, std::size_t order, std::size_t input_order)
      : frame_(frame), coefficients_(coefficients), order_(order), input_order_(input_order) {}

  Series<T> sum(std::span<const Summand> summands) {
    Series<T> total;
    for (const Summand& summand : summands) {
      Series<T> weight = constant(coefficients_.from(Rational(1)));
      for (const Expr factor : summand.factors) weight = multiply(weight, expand(factor));
      Series<T> multiplier;
      for (const auto& term : summand.multiplier.terms) {
        if (term.monomial.degree() >= order_) break;
        multiplier.terms.push_back({term.monomial, coefficients_.from(term.coefficient)});
      }
      multiplier.order = order_;
      total = add(total, multiply(multiplier, weight));
    }
    return total;
  }

 private:
  struct Slot {
    Series<T> series;
    std::size_t uses = 0;
  };

  static Series<T> constant(T value) { return {{{PackedMonomial(), std::move(value)}}}; }

  // No term has a lower degree.
  static std::size_t valuation(const Series<T>& a) { return a.terms.empty() ? a.order : a.terms[0].monomial.degree(); }

  Series<T> expand(Expr term) {
    deadline_ = term.graph().deadline;
    const std::vector<Expr> nodes = postorder({&term, 1}, is_leaf);
    ExprMap<Slot> slots;
    for (const Expr node : nodes) {
      if (is_leaf(node)) continue;
      for (const Expr operand : node.operands()) ++slots[operand].uses;
    }
    for (const Expr node : nodes) {
      if (is_leaf(node)) {
        slots[node].series = leaf(node);
        continue;
      }
      Series<T> result = operate(node, slots[node.operand()].series, slots[node.operands().back()].series);
      slots[node].series = std::move(result);
      for (const Expr operand : node.operands()) {
        if (Slot& slot = slots[operand]; --slot.uses == 0) slot.series = {};
      }
    }
    return std::move(slots[term].series);
  }

  Series<T> leaf(Expr node) {
    if (node.is_constant()) return constant(coefficients_.from(node));
    const auto found = std::find(frame_.coordinates.begin(), frame_.coordinates.end(), node);
    require(found != frame_.coordinates.end(), "an atom mentions a coordinate that the step does not list");
    const auto which = static_cast<std::size_t>(found - frame_.coordinates.begin());
    Series<T> result{{}, input_order_};
    if (!frame_.centre[which].is(0)) result.terms.push_back({{}, coefficients_.from(frame_.centre[which])});
    for (std::size_t i = 0; input_order_ > 1 && i < frame_.scale.size(); ++i) {
      if (i != which && i != frame_.leaders[which]) continue;
      result.terms.push_back({PackedMonomial::of(i), coefficients_.from(frame_.scale[i])});
    }
    return result;
  }

  // `b` is the last operand, so `a` again for a power.
  Series<T> operate(Expr node, const Series<T>& a, const Series<T>& b) {
    switch (node.op()) {
      case Op::add:
        return add(a, b);
      case Op::subtract: {
        Series<T> negated = b;
        for (auto& term : negated.terms) term.coefficient = -term.coefficient;
        return add(a, negated);
      }
      case Op::multiply:
        return multiply(a, b);
      case Op::divide:
        require(node.operand(1).is_constant(), "an atom divides by a variable");
        return multiply(a, constant(coefficients_.from(Rational(1) / node.operand(1))));
      case Op::power: {
        require(static_cast<std::size_t>(node.index()) <= PackedMonomial::max_degree, "an exponent is too large");
        Series<T> result = multiply(a, a);
        for (int exponent = 2; exponent < node.index(); ++exponent) result = multiply(result, a);
        return result;
      }
      default:
        throw Rejected("an atom is not a polynomial");
    }
  }

  Series<T> add(const Series<T>& a, const Series<T>& b) {
    spend(a.terms.size() + b.terms.size());
    Series<T> result{{}, std::min({a.order, b.order, order_})};
    result.terms.reserve(std::max(a.terms.size(), b.terms.size()));
    auto left = a.terms.begin(), right = b.terms.begin();
    while (left != a.terms.end() || right != b.terms.end()) {
      if (right == b.terms.end() || (left != a.terms.end() && left->monomial < right->monomial)) {
        result.terms.push_back(*left++);
      } else if (left == a.terms.end() || right->monomial < left->monomial) {
        result.terms.push_back(*right++);
      } else {
        T total = left->coefficient + right->coefficient;
        if (!coefficients_.vanishes(total)) result.terms.push_back({left->monomial, std::move(total)});
        ++left;
        ++right;
      }
    }
    while (!result.terms.empty() && result.terms.back().monomial.degree() >= result.order) result.terms.pop_back();
    if (result.terms.size() > MonomialIndex::max_size) throw TooLarge("a dense polynomial has too many terms");
    return result;
  }

  // What is unknown of one factor is multiplied by the other's terms, so it begins that much later.
  Series<T> multiply(const Series<T>& a, const Series<T>& b) {
    if (a.terms.size() > b.terms.size()) return multiply(b, a);
    Series<T> result{{}, std::min({a.order + valuation(b), b.order + valuation(a), order_})};
    const auto append = [&](PackedMonomial monomial, T value) {
      auto& term = result.terms.emplace_back();
      term.monomial = monomial;
      term.coefficient = std::move(value);
    };
    if (a.terms.size() == 1) {
      result.terms.reserve(b.terms.size());
      for_each_pair(a, b, result.order, append);
    } else if (!a.terms.empty()) {
      MonomialIndex index;
      for_each_pair(a, b, result.order, [&](PackedMonomial monomial, T value) {
        const std::size_t number = index.number_of(monomial);
        if (number == result.terms.size()) {
          append(monomial, std::move(value));
        } else {
          result.terms[number].coefficient = result.terms[number].coefficient + value;
        }
      });
      std::erase_if(result.terms, [&](const auto& term) { return coefficients_.vanishes(term.coefficient); });
      sort_terms(result);
    }
    return result;
  }

  // Visits products of terms, below degree `order`, that add up to a * b. A square needs half of them.
  template <class Visit>
  void for_each_pair(const Series<T>& a, const Series<T>& b, std::size_t order, Visit visit) {
    const bool squaring = &a == &b;
    for (std::size_t i = 0; i < a.terms.size(); ++i) {
      spend(b.terms.size());
      const auto& left = a.terms[i];
      const T factor = squaring ? left.coefficient + left.coefficient : left.coefficient;
      for (std::size_t j = squaring ? i : 0; j < b.terms.size(); ++j) {
        const auto& right = b.terms[j];
        if (left.monomial.degree() + right.monomial.degree() >= order) break;
        visit(left.monomial * right.monomial, (i == j ? left.coefficient : factor) * right.coefficient);
      }
    }
  }

  void spend(std::size_t work) {
    unchecked_work_ += work;
    if (unchecked_work_ < 10'000) return;
    unchecked_work_ = 0;
    deadline_.check();
  }

  const Frame& frame_;
  Coefficients& coefficients_;
  std::size_t order_, input_order_;
  Deadline deadline_;
  std::size_t unchecked_work_ = 0;
};

}  // namespace

std::optional<std::size_t> polynomial_degree(Expr term, const ExprMap<std::size_t>& weights) {
  ExprMap<std::size_t> degrees = weights;
  for (const Expr node : postorder({&term, 1}, is_leaf)) {
    std::size_t& degree = degrees.try_emplace(node, node.is_constant() ? 0 : 1).first->second;
    if (!is_leaf(node)) {
      const std::size_t first = degrees[node.operand()], last = degrees[node.operands().back()];
      if (node.op() == Op::add || node.op() == Op::subtract) {
        degree = std::max(first, last);
      } else if (node.op() == Op::multiply || (node.op() == Op::divide && node.operand(1).is_constant())) {
        degree = first + last;
      } else if (node.op() == Op::power) {
        degree = first * static_cast<std::size_t>(node.index());
      } else {
        return std::nullopt;
      }
    }
    if (degree > PackedMonomial::max_degree) return std::nullopt;
  }
  return degrees[term];
}

template <class T>
Series<T> enclose_sum(const Frame& frame, std::span<const Summand> summands, Arithmetic<T> arithmetic,
                      std::size_t order) {
  EnclosedCoefficients<T> coefficients(arithmetic);
  return Expander(frame, coefficients, order, order).sum(summands);
}

Series<Expr> exact_sum(Graph& graph, const Frame& frame, std::span<const Summand> summands, std::size_t order) {
  ExactCoefficients coefficients;
  // Values at the centre often suffice: a product of two factors that vanish there has no linear part.
  Series<Exact> sum = Expander(frame, coefficients, order, 1).sum(summands);
  if (sum.order < order) sum = Expander(frame, coefficients, order, order).sum(summands);
  Series<Expr> result{{}, order};
  for (const auto& term : sum.terms) {
    if (!coefficients.vanishes(term.coefficient)) result.terms.push_back({term.monomial, term.coefficient.in(graph)});
  }
  return result;
}

template void sort_terms(Series<Rational>&);
template Series<Interval> enclose_sum(const Frame&, std::span<const Summand>, Arithmetic<Interval>, std::size_t);
template Series<BigInterval> enclose_sum(const Frame&, std::span<const Summand>, Arithmetic<BigInterval>, std::size_t);

}  // namespace basin::squares
