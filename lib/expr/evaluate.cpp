#include "expr/evaluate.hpp"

#include <algorithm>
#include <type_traits>

#include "expr/array_operation.hpp"
#include "expr/fold.hpp"
#include "expr/identity.hpp"
#include "expr/transform.hpp"
#include "linalg/dense.hpp"
#include "linalg/precise.hpp"

namespace basin {
namespace {

template <class T>
using RoundingFor = std::conditional_t<std::is_same_v<T, double>, NearestRounding, UpwardRounding>;

/// Below this many multiplications, plain interval sums are as quick as midpoint-radius products, and tighter.
bool is_large_product(Expr node) { return node.op() == Op::matmul && node.size() * node.operand(1).shape()[0] >= 2048; }

Expr untransposed(Expr matrix) { return matrix.op() == Op::transpose ? matrix.operand() : matrix; }

/// Whether a product reads its left factor straight from the data block.
template <class T>
bool reads_block(Expr product) {
  const Expr stored = untransposed(product.operand(0));
  if (stored.op() != Op::data) return false;
  return std::is_same_v<T, double> || (stored.block().is_binary() && product.shape().rank() == 1);
}

/// The nodes whose values a node is computed from.
template <class T>
std::vector<Expr> sources_of(Expr node) {
  if (!is_large_product(node)) return {node.operands().begin(), node.operands().end()};
  if (reads_block<T>(node)) return {node.operand(1)};
  return {untransposed(node.operand(0)), node.operand(1)};
}

template <class T>
std::vector<T> large_product(Expr node, const ExprMap<std::vector<T>>& values) {
  const Expr left = node.operand(0), stored = untransposed(left);
  const auto view_of = [&](const auto* data) {
    return MatrixView(data, left.shape()[0], left.shape()[1], stored != left);
  };
  const std::vector<T>& right = values.at(node.operand(1));
  const bool by_vector = node.shape().rank() == 1;
  const MatrixView<T> columns(right.data(), left.shape()[1], by_vector ? 1 : node.shape()[1]);
  if constexpr (std::is_same_v<T, double>) {
    const auto a = view_of(reads_block<T>(node) ? stored.block().nearest().data() : values.at(stored).data());
    return by_vector ? multiply(a, std::span(right)) : std::move(multiply(a, columns).data());
  } else {
    const auto all_defined = [](const std::vector<T>& xs) {
      return std::all_of(xs.begin(), xs.end(), [](const T& x) { return x.defined(); });
    };
    bool defined = all_defined(right);
    std::vector<T> result;
    if (reads_block<T>(node)) {
      result = enclose_product(MidRadView(view_of(stored.block().nearest().data())), std::span(right));
    } else {
      defined = defined && all_defined(values.at(stored));
      const MatrixView<T> a = view_of(values.at(stored).data());
      result = by_vector ? enclose_product(a, std::span(right)) : std::move(enclose_product(a, columns).data());
    }
    for (T& value : result) value = value.with_defined(defined);
    return result;
  }
}

template <class T>
std::vector<T> leaf_values(Expr leaf, const Arithmetic<T>& arithmetic) {
  if (leaf.op() == Op::constant) return std::vector<T>(leaf.size(), arithmetic.from(leaf.value()));
  if (leaf.op() == Op::pi) return {arithmetic.pi()};
  if (leaf.op() == Op::implicit) return arithmetic.from(leaf.implicit());
  if (leaf.op() == Op::variable) throw std::logic_error("the variable " + leaf.name() + " has no value");
  const Block& block = leaf.block();
  std::vector<T> values;
  values.reserve(block.size());
  for (std::size_t i = 0; i < block.size(); ++i) {
    values.push_back(block.is_binary() ? arithmetic.exactly(block.nearest()[i]) : arithmetic.from(block[i]));
  }
  return values;
}

template <class T>
T total(const std::vector<T>& addends) {
  T result{};
  for (const T& addend : addends) result += addend;
  return result;
}

struct NotRational {};

Rational fold_or_throw(Op op, const Rational& a, const Rational& b, int exponent) {
  auto value = fold(op, a, b, exponent);
  if (!value) throw NotRational();
  return std::move(*value);
}

}  // namespace

template <class T>
void Evaluator<T>::bind(Expr variable, std::vector<T> values) {
  if (values.size() != variable.size()) throw ShapeError("the values do not fill " + variable.shape().describe());
  bound_[variable] = std::move(values);
  stale_ = true;
}

template <class T>
void Evaluator<T>::bind(std::span<const Expr> variables, const Point& point) {
  for (const Expr variable : variables) {
    std::vector<T> values;
    for (const Expr coordinate : entries(variable)) {
      const auto known = point.find(coordinate);
      values.push_back(arithmetic_.from(known == point.end() ? Rational() : known->second));
    }
    bind(variable, std::move(values));
  }
}

template <class T>
const std::vector<T>& Evaluator<T>::operator()(Expr expr) {
  const RoundingFor<T> rounding;
  if (std::exchange(stale_, false)) {
    std::erase_if(values_, [](const auto& known) { return !known.first.is_constant(); });
    values_.insert(bound_.begin(), bound_.end());
  }
  const auto value_of = [&](Expr operand) -> const std::vector<T>& { return values_.at(operand); };
  for (std::vector<Expr> pending{expr}; !pending.empty();) {
    const Expr node = pending.back();
    if (values_.contains(node)) {
      pending.pop_back();
      continue;
    }
    for (const Expr source : sources_of<T>(node)) {
      if (!values_.contains(source)) pending.push_back(source);
    }
    if (pending.back() != node) continue;
    if (node.size() > 1 || values_.size() % 64 == 63) node.graph().deadline.check();
    values_.emplace(node, node.operands().empty()  ? leaf_values(node, arithmetic_)
                          : is_large_product(node) ? large_product(node, values_)
                                                   : apply_to_entries<T>(node, value_of, apply_operation<T>, total<T>));
  }
  return values_.at(expr);
}

template class Evaluator<double>;
template class Evaluator<Interval>;
template class Evaluator<BigInterval>;

std::optional<std::vector<Rational>> exact_values(Expr constant) {
  const std::vector<Expr> nodes = postorder(constant);
  const auto is_opaque = [](Expr node) { return node.op() >= Op::variable && node.op() <= Op::implicit; };
  if (std::any_of(nodes.begin(), nodes.end(), is_opaque)) return std::nullopt;
  ExprMap<std::vector<Rational>> values;
  const auto value_of = [&](Expr operand) -> const std::vector<Rational>& { return values.at(operand); };
  try {
    for (const Expr node : nodes) {
      std::vector<Rational>& result = values[node];
      if (node.op() == Op::constant) {
        result.assign(node.size(), node.value());
      } else if (node.op() == Op::data) {
        result.reserve(node.size());
        for (std::size_t i = 0; i < node.size(); ++i) result.push_back(node.block()[i]);
      } else {
        result = apply_to_entries<Rational>(node, value_of, fold_or_throw, total<Rational>);
      }
      node.graph().deadline.check();
    }
  } catch (const NotRational&) {
    return std::nullopt;
  }
  return std::move(values.at(constant));
}

std::optional<Rational> exact_value(Expr constant) {
  const Expr term = term_of(constant);
  return term.op() == Op::constant ? std::optional(term.value()) : std::nullopt;
}

BigInterval enclose(Expr constant, int bits) { return Evaluator<BigInterval>({bits})(constant).front(); }

std::optional<int> certain_sign(Expr constant, int max_bits) {
  if (constant.op() == Op::constant) return constant.value().sign();
  bool tried_algebra = false;
  for (int bits = 64; bits <= std::max(max_bits, 64); bits *= 4) {
    const BigInterval value = enclose(constant, bits);
    if (value.defined() && certainly_positive(value)) return 1;
    if (value.defined() && certainly_negative(value)) return -1;
    if (bits == 64) {
      if (const auto exact = exact_values(constant)) return exact->front().sign();
    }
    if (value.defined() && !std::exchange(tried_algebra, true) && is_identically_zero(term_of(constant))) return 0;
  }
  return std::nullopt;
}

}  // namespace basin
