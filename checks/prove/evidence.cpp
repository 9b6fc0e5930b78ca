#include "checks/prove/evidence.hpp"

#include <algorithm>

#include "checks/prove/separation.hpp"
#include "expr/build.hpp"
#include "kernel/truth.hpp"

namespace basin {
namespace {

constexpr std::size_t max_shown_sides = 3, max_exact_cost = 100'000;

std::vector<Rational> values_at(Expr variable, const Point& point) {
  std::vector<Rational> values(variable.size());
  if (const auto found = point.find(variable); found != point.end()) return {found->second};
  if (variable.shape().is_scalar()) return values;
  for (const auto& [coordinate, value] : point) {
    if (coordinate.op() == Op::entry && coordinate.operand() == variable)
      values[static_cast<std::size_t>(coordinate.index())] = value;
  }
  return values;
}

Assignment assignment_of(Expr variable, const Witness& witness) {
  Assignment assignment{variable.name(), variable.shape(), values_at(variable, witness.point()), {}};
  if (witness.far_corner().empty()) return assignment;
  assignment.far_corner = values_at(variable, witness.far_corner());
  for (std::size_t i = 0; i < variable.size(); ++i) {
    if (assignment.far_corner[i] < assignment.values[i]) std::swap(assignment.values[i], assignment.far_corner[i]);
  }
  return assignment;
}

/// Evaluates the comparisons of a claim at its witness.
class SideEvaluator {
 public:
  SideEvaluator(const std::vector<Expr>& symbols, const Evidence& evidence, const Witness& witness)
      : symbols_(&symbols), evidence_(&evidence), witness_(&witness), evaluator_(evaluator_for(first_bits)) {}

  /// Nothing unless the comparison is seen to fail.
  std::optional<Sides> failing_sides(const Comparison& comparison) {
    const auto shape = broadcast(comparison.left.shape(), comparison.right.shape());
    if (!shape || shape->size() == 0) return std::nullopt;
    const Expr left = broadcast_to(comparison.left, *shape), right = broadcast_to(comparison.right, *shape);
    const auto position = failing_entry(comparison.formula, shape->size());
    if (!position) return std::nullopt;
    return Sides{comparison.left_text,       comparison.symbol,
                 comparison.right_text,      value_of(left, *position),
                 value_of(right, *position), shape->is_scalar() ? "" : shape->subscript(*position)};
  }

 private:
  static constexpr int first_bits = 128, last_bits = 2048;

  Evaluator<BigInterval> evaluator_for(int bits) const {
    Evaluator<BigInterval> evaluator(Arithmetic<BigInterval>{bits});
    for (std::size_t i = 0; i < symbols_->size(); ++i) {
      const Assignment& variable = evidence_->variables[i];
      const std::vector<Rational>& upper = evidence_->is_box ? variable.far_corner : variable.values;
      std::vector<BigInterval> box;
      for (std::size_t k = 0; k < upper.size(); ++k)
        box.push_back(BigInterval::enclosing(variable.values[k], upper[k], bits));
      evaluator.bind((*symbols_)[i], std::move(box));
    }
    return evaluator;
  }

  std::optional<std::size_t> failing_entry(const Formula& formula, std::size_t count) {
    if (!formula.is_comparison())
      return formula.is_false() && count == 1 ? std::optional<std::size_t>(0) : std::nullopt;
    Truth truth = truth_of(evaluator_(formula.term()), formula);
    if (truth == Truth::open && !evidence_->is_box) {
      truth = PointJudge(*symbols_, witness_->point(), Precision{first_bits})(formula);
      if (truth == Truth::no) evaluator_ = evaluator_for(last_bits);
    }
    if (truth != Truth::no) return std::nullopt;
    const std::vector<BigInterval>& values = evaluator_(formula.term());
    const auto worst = std::min_element(values.begin(), values.end(), [&](const auto& a, const auto& b) {
      return truth_of(a, formula.relation()) < truth_of(b, formula.relation());
    });
    return values.size() == count ? static_cast<std::size_t>(worst - values.begin()) : 0;
  }

  Range value_of(Expr side, std::size_t position) {
    if (!evidence_->is_box && scalar_cost({&side, 1}) <= max_exact_cost) {
      const auto exact = exact_values(substitute(side, assign(*symbols_, witness_->point())));
      if (exact) return {(*exact)[position], (*exact)[position]};
    }
    const BigInterval& value = evaluator_(side)[position];
    return {value.exact_lower(), value.exact_upper()};
  }

  const std::vector<Expr>* symbols_;
  const Evidence* evidence_;
  const Witness* witness_;
  Evaluator<BigInterval> evaluator_;
};

/// The verdict does not wait for these values, so they get a short time of their own, even past the deadline.
std::vector<Sides> sides_of(const Claim& claim, SideEvaluator& evaluator) {
  const Deadline deadline = std::exchange(claim.graph->deadline, Deadline().within(0.4));
  std::vector<Sides> found;
  try {
    for (const Comparison& comparison : claim.comparisons) {
      claim.graph->deadline.check();
      if (auto sides = evaluator.failing_sides(comparison)) found.push_back(std::move(*sides));
      if (found.size() == max_shown_sides) break;
    }
  } catch (const Interrupted&) {
  } catch (const std::length_error&) {
  }
  claim.graph->deadline = deadline;
  return found;
}

}  // namespace

Evidence evidence_of(const Claim& claim, const Decision& decision) {
  const Witness& witness = decision.witness().value();
  std::vector<Expr> symbols;
  const auto named = witness.goal().variables();
  for (const Variable& variable : claim.variables) {
    // A set that is undefined has no member to show.
    if (variable.region == Variable::Region::set && std::count(named.begin(), named.end(), variable.symbol) == 0)
      continue;
    symbols.push_back(variable.symbol);
  }
  std::vector<Expr> further(witness.goal().variables().begin(), witness.goal().variables().end());
  // A variable may cancel in a comparison and still stand on both of its sides.
  for (const Comparison& comparison : claim.comparisons) {
    for (const Expr variable : variables_of(std::vector{comparison.left, comparison.right}))
      further.push_back(variable);
  }
  for (const Expr variable : further) {
    if (std::count(symbols.begin(), symbols.end(), variable) == 0) symbols.push_back(variable);
  }

  Evidence evidence;
  evidence.is_box = !witness.far_corner().empty();
  for (const Expr symbol : symbols) evidence.variables.push_back(assignment_of(symbol, witness));
  if (decision.verdict() == Verdict::refuted) {
    SideEvaluator evaluator(symbols, evidence, witness);
    evidence.sides = sides_of(claim, evaluator);
  }
  evidence.counterexamples = counterexamples_in(witness);
  for (Counterexample& found : separations_in(witness)) evidence.counterexamples.push_back(std::move(found));
  // The language makes such a variable only to ask where a function is defined.
  std::erase_if(evidence.variables, [](const Assignment& variable) { return variable.name.ends_with("#anywhere"); });
  return evidence;
}

}  // namespace basin
