#include "checks/run/array_function.hpp"

#include <algorithm>
#include <type_traits>

#include "expr/array_operation.hpp"
#include "expr/build.hpp"
#include "expr/fold.hpp"
#include "expr/transform.hpp"

namespace basin {
namespace {

/// Past this, whole arrays are quicker than their entries.
constexpr double max_tape_cost = 3000;

using Entry = std::optional<Rational>;

Entry fold_entry(Op op, const Entry& a, const Entry& b, int exponent) {
  return a && b ? fold(op, *a, *b, exponent) : std::nullopt;
}

Entry total(const ExactEvaluator::Entries& addends) {
  Entry result = Rational();
  for (const Entry& addend : addends) result = fold_entry(Op::add, result, addend, 0);
  return result;
}

ExactEvaluator::Entries leaf_entries(Expr leaf) {
  ExactEvaluator::Entries entries(leaf.size());
  for (std::size_t i = 0; i < entries.size() && leaf.op() <= Op::data; ++i)
    entries[i] = leaf.op() == Op::data ? leaf.block()[i] : leaf.value();
  return entries;
}

std::vector<Expr> all_entries(std::span<const Expr> arrays) {
  std::vector<Expr> terms;
  for (const Expr array : arrays) terms.insert(terms.end(), entries(array).begin(), entries(array).end());
  return terms;
}

/// A constant matrix as small integers over one denominator, if it is that.
std::optional<Scaled> as_integers(Expr matrix) {
  const auto values = exact_values(matrix);
  if (!values) return std::nullopt;
  Rational denominator = 1;
  for (const Rational& value : *values) {
    denominator = lcm(denominator, value.denominator());
    if (denominator.bit_size() > 64) return std::nullopt;
  }
  std::vector<double> integers;
  for (const Rational& value : *values) {
    const Rational integer = value * denominator;
    if (abs(integer) > std::int64_t{1} << 53) return std::nullopt;
    integers.push_back(integer.to_double());
  }
  return Scaled{1 / denominator, matrix.graph().data(Block(std::move(integers)), matrix.shape())};
}

/// In multiprecision a matrix of doubles is many times quicker to multiply by than one of decimals.
std::vector<Expr> with_integer_matrices(std::span<const Expr> outputs) {
  ExprMap<std::optional<Scaled>> known;
  return rewrite(outputs, [&](Expr original, Expr rebuilt) {
    if (original.is_constant() || rebuilt.op() != Op::matmul || !rebuilt.operand(0).is_constant()) return rebuilt;
    const Expr left = rebuilt.operand(0), stored = left.op() == Op::transpose ? left.operand() : left;
    if (stored.op() == Op::data && stored.block().is_binary()) return rebuilt;
    if (!known.contains(stored)) known.emplace(stored, as_integers(stored));
    const std::optional<Scaled>& scaled = known.at(stored);
    if (!scaled) return rebuilt;
    return scaled->factor * matmul(stored == left ? scaled->rest : transpose(scaled->rest), rebuilt.operand(1));
  });
}

}  // namespace

template <class T>
ArrayFunction<T>::ArrayFunction(std::vector<Expr> inputs, std::vector<Expr> outputs, Arithmetic<T> arithmetic,
                                std::span<const Expr> names)
    : inputs_(std::move(inputs)),
      outputs_(std::move(outputs)),
      cost_(static_cast<double>(scalar_cost(outputs_))),
      evaluator_(arithmetic) {
  for (const Expr variable : inputs_) arguments_.emplace_back(variable.size());
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    places_.emplace(names.empty() ? outputs_[i] : names[i], i);
    results_.emplace_back(outputs_[i].size());
  }
  if (cost_ > max_tape_cost) {
    if (std::is_same_v<T, BigInterval>) outputs_ = with_integer_matrices(outputs_);
    return;
  }
  tape_ = std::make_unique<Tape>(all_entries(inputs_), all_entries(outputs_));
  if constexpr (std::is_same_v<T, BigInterval>) {
    runner_ = std::make_unique<TapeRunner<T>>(*tape_, arithmetic.bits);
  } else {
    runner_ = std::make_unique<TapeRunner<T>>(*tape_);
  }
}

template <class T>
void ArrayFunction<T>::run() {
  if (!runner_) {
    for (std::size_t i = 0; i < inputs_.size(); ++i) evaluator_.bind(inputs_[i], arguments_[i]);
    for (std::size_t i = 0; i < outputs_.size(); ++i) results_[i] = evaluator_(outputs_[i]);
    return;
  }
  const std::conditional_t<std::is_same_v<T, Interval>, UpwardRounding, NearestRounding> rounding;
  std::size_t place = 0;
  for (const std::vector<T>& argument : arguments_) {
    for (const T& value : argument) runner_->input(place++) = value;
  }
  runner_->run();
  place = 0;
  for (std::vector<T>& result : results_) {
    for (T& value : result) value = runner_->output(place++);
  }
}

template class ArrayFunction<double>;
template class ArrayFunction<Interval>;
template class ArrayFunction<BigInterval>;

void ExactEvaluator::bind(Expr variable, std::span<const Rational> values) {
  std::erase_if(values_,
                [](const auto& known) { return !known.first.is_constant() && known.first.op() != Op::variable; });
  values_[variable].assign(values.begin(), values.end());
}

const ExactEvaluator::Entries& ExactEvaluator::operator()(Expr expr) {
  const auto entries_of = [&](Expr operand) -> const Entries& { return values_.at(operand); };
  for (const Expr node : postorder({&expr, 1}, [&](Expr below) { return values_.contains(below); })) {
    if (values_.contains(node)) continue;
    values_.emplace(node, node.operands().empty() ? leaf_entries(node)
                                                  : apply_to_entries<Entry>(node, entries_of, fold_entry, total));
  }
  return values_.at(expr);
}

std::optional<std::vector<Rational>> ExactEvaluator::whole(Expr expr) {
  std::vector<Rational> values;
  for (const Entry& value : (*this)(expr)) {
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return values;
}

}  // namespace basin
