#include "expr/second_order.hpp"

#include <algorithm>
#include <type_traits>

#include "expr/derivative.hpp"

namespace basin {
namespace {

constexpr std::size_t max_entries_per_node = 8;

int bits_of(const Arithmetic<BigInterval>& arithmetic) { return arithmetic.bits; }
int bits_of(const auto& /*hardware*/) { return 0; }

template <class T>
bool excludes(const T& x, Relation relation) {
  switch (relation) {
    case Relation::positive:
      return certainly_nonpositive(x);
    case Relation::nonnegative:
      return certainly_negative(x);
    case Relation::zero:
      return certainly_positive(x) || certainly_negative(x);
    case Relation::nonzero:
      return certainly_zero(x);
  }
  return false;
}

// Every operation but `sign` is continuous where it is defined.
template <class T>
bool is_continuous(Expr expr, Evaluator<T>& evaluate) {
  const auto is_defined = [](const T& x) { return x.defined(); };
  if (!std::all_of(evaluate(expr).begin(), evaluate(expr).end(), is_defined)) return false;
  for (const Expr node : postorder(expr)) {
    if (node.op() != Op::sign || node.operand().is_constant()) continue;
    for (const T& argument : evaluate(node.operand())) {
      if (!excludes(argument, Relation::zero)) return false;
    }
  }
  return true;
}

}  // namespace

template <class T>
bool holds_nowhere(const Formula& formula, Evaluator<T>& evaluate) {
  if (formula.is_predicate()) return false;
  if (formula.is_comparison()) {
    const std::vector<T>& values = evaluate(formula.term());
    const auto fails = [&](const T& x) { return excludes(x, formula.relation()); };
    return formula.kind() == Formula::Kind::every_entry ? std::any_of(values.begin(), values.end(), fails)
                                                        : std::all_of(values.begin(), values.end(), fails);
  }
  const auto fails = [&](const Formula& part) { return holds_nowhere(part, evaluate); };
  const auto parts = formula.parts();
  return formula.kind() == Formula::Kind::all ? std::any_of(parts.begin(), parts.end(), fails)
                                              : std::all_of(parts.begin(), parts.end(), fails);
}

SecondOrder::SecondOrder(ScalarFunction of)
    : function(std::move(of)),
      gradient(basin::gradient(function.body, function.parameter)),
      direction(gradient.graph().variable(function.parameter.name() + "#direction", function.parameter.shape())),
      curvature(derivative_along({&gradient, 1}, function.parameter, direction).front()) {}

const Tape* SecondOrder::curvature_tape() const {
  if (!tape_) {
    tape_.emplace();
    if (scalar_cost({&curvature, 1}) > max_entries_per_node * postorder(curvature).size()) return nullptr;
    std::vector<Expr> inputs = entries(function.parameter);
    inputs.insert(inputs.end(), entries(direction).begin(), entries(direction).end());
    tape_ = std::make_shared<const Tape>(inputs, entries(curvature));
  }
  return tape_->get();
}

template <class T>
SecondOrderEvaluator<T>::SecondOrderEvaluator(const SecondOrder& derivatives, Arithmetic<T> arithmetic)
    : derivatives_(&derivatives), arithmetic_(arithmetic), evaluate_(arithmetic) {}

template <class T>
void SecondOrderEvaluator<T>::move_to(std::vector<T> box) {
  evaluate_.bind(derivatives_->function.parameter, std::move(box));
}

template <class T>
T SecondOrderEvaluator<T>::value() {
  return evaluate_(derivatives_->function.body).front();
}

template <class T>
std::vector<T> SecondOrderEvaluator<T>::gradient() {
  return evaluate_(derivatives_->gradient);
}

template <class T>
Matrix<T> SecondOrderEvaluator<T>::hessian_by_tape(const Tape& tape) {
  const std::conditional_t<std::is_same_v<T, double>, NearestRounding, UpwardRounding> rounding;
  std::vector<T> inputs = evaluate_(derivatives_->function.parameter);
  const std::size_t size = inputs.size();
  inputs.resize(2 * size, arithmetic_.exactly(0));
  TapeRunner<T> runner(tape, bits_of(arithmetic_));
  Matrix<T> result(size, size);
  for (std::size_t j = 0; j < size; ++j) {
    derivatives_->direction.graph().deadline.check();
    inputs[size + j] = arithmetic_.exactly(1);
    runner.run(inputs);
    inputs[size + j] = arithmetic_.exactly(0);
    for (std::size_t i = 0; i < size; ++i) result(i, j) = runner.output(i);
  }
  return result;
}

template <class T>
Matrix<T> SecondOrderEvaluator<T>::hessian() {
  if (const Tape* tape = derivatives_->curvature_tape()) return hessian_by_tape(*tape);
  const std::size_t size = derivatives_->direction.size();
  Matrix<T> result(size, size);
  for (std::size_t j = 0; j < size; ++j) {
    derivatives_->direction.graph().deadline.check();
    std::vector<T> unit(size, arithmetic_.exactly(0));
    unit[j] = arithmetic_.exactly(1);
    evaluate_.bind(derivatives_->direction, std::move(unit));
    const std::vector<T>& column = evaluate_(derivatives_->curvature);
    for (std::size_t i = 0; i < size; ++i) result(i, j) = column[i];
  }
  return result;
}

template <class T>
bool SecondOrderEvaluator<T>::is_differentiable() {
  if constexpr (std::is_same_v<T, double>) {
    return false;
  } else {
    return holds_nowhere(derivatives_->function.undefined, evaluate_) &&
           is_continuous(derivatives_->function.body, evaluate_) && is_continuous(derivatives_->gradient, evaluate_);
  }
}

template class SecondOrderEvaluator<double>;
template class SecondOrderEvaluator<Interval>;
template class SecondOrderEvaluator<BigInterval>;
template bool holds_nowhere(const Formula&, Evaluator<Interval>&);
template bool holds_nowhere(const Formula&, Evaluator<BigInterval>&);

}  // namespace basin
