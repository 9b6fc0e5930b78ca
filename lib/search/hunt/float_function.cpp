#include "search/hunt/float_function.hpp"

#include "expr/derivative.hpp"
#include "expr/transform.hpp"

namespace basin {

FloatFunction::FloatFunction(std::span<const Expr> variables, std::vector<Expr> scalars)
    : variables_(variables.begin(), variables.end()) {
  // An array operation has an overhead of some dozens of scalar ones, and a term costs as much to make.
  const bool is_small = scalar_cost(scalars) <= 12 * postorder(scalars).size();
  std::vector<Expr> inputs;
  for (const Expr variable : variables) inputs.insert(inputs.end(), entries(variable).begin(), entries(variable).end());
  for (const Expr scalar : scalars) {
    outputs_.push_back(is_small ? term_of(scalar) : scalar);
    const std::vector<Expr> slopes = gradient(outputs_.back(), is_small ? inputs : variables_);
    outputs_.insert(outputs_.end(), slopes.begin(), slopes.end());
  }
  if (is_small) {
    tape_ = std::make_unique<Tape>(inputs, outputs_);
    runner_ = std::make_unique<TapeRunner<double>>(*tape_);
    operations_ = 3 * static_cast<double>(tape_->length());
  } else {
    operations_ =
        0.5 * static_cast<double>(scalar_cost(outputs_)) + 150 * static_cast<double>(postorder(outputs_).size());
  }
  operations_ += 100 + 20 * static_cast<double>(inputs.size());
}

std::span<const double> FloatFunction::operator()(std::span<const double> point) {
  results_.clear();
  if (runner_) {
    runner_->run(point);
    for (std::size_t i = 0; i < outputs_.size(); ++i) results_.push_back(runner_->output(i));
    return results_;
  }
  for (const Expr variable : variables_) {
    const auto values = point.first(variable.size());
    evaluator_.bind(variable, {values.begin(), values.end()});
    point = point.subspan(variable.size());
  }
  for (const Expr output : outputs_) {
    const std::vector<double>& values = evaluator_(output);
    results_.insert(results_.end(), values.begin(), values.end());
  }
  return results_;
}

std::vector<double> values_at(std::span<const Expr> terms, std::span<const Expr> coordinates,
                              std::span<const double> point) {
  const Tape tape(coordinates, terms);
  TapeRunner<double> runner(tape);
  runner.run(point);
  std::vector<double> values;
  for (std::size_t i = 0; i < terms.size(); ++i) values.push_back(runner.output(i));
  return values;
}

}  // namespace basin
