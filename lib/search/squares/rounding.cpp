#include "search/squares/rounding.hpp"

#include <algorithm>
#include <cmath>

#include "kernel/rules/squares.hpp"
#include "linalg/exact.hpp"

namespace basin::squares {

namespace {

// unit * |factor' basis|^2 * constraint.
struct RoundedBlock {
  const Constraint* constraint;
  std::vector<PackedMonomial> basis;
  Matrix<Rational> factor;
  Rational unit;

  // The multiplier at the centre, without the unit.
  [[nodiscard]] Rational constant_term() const {
    Rational total;
    if (basis.front().degree() > 0) return total;
    for (const Rational& entry : factor.row(0)) total += square(entry);
    return total;
  }
};

// The coarsest integers whose error stays well below `allowed`, which keeps the certificate short.
RoundedBlock round_block(const Constraint& constraint, const GramBlock& block, const Matrix<double>& factor,
                         double allowed) {
  const auto [least, greatest] = std::minmax_element(block.scales.begin(), block.scales.end());
  const double length = std::sqrt(inner_product(factor.data(), factor.data()));
  const double spacing = *least * allowed / (30 * std::sqrt(static_cast<double>(block.size())) * (length + 1));
  const int exponent =
      std::max(std::ilogb(spacing), std::ilogb(*greatest * length + spacing) + 2 - squares_factor_bits);
  Matrix<Rational> integers(factor.rows(), factor.cols());
  for (std::size_t i = 0; i < factor.rows(); ++i) {
    const double scale = std::ldexp(block.scales[i], -exponent);
    for (std::size_t k = 0; k < factor.cols(); ++k) integers(i, k) = std::llround(scale * factor(i, k));
  }
  return {&constraint, block.basis, std::move(integers), ldexp(Rational(1), 2 * exponent)};
}

// No margin covers the linear terms at a point of equality, so this rescales the multipliers of the constraints that
// are active there until those terms cancel exactly. It changes nothing if a slope is irrational.
void cancel_slopes(const Problem& problem, const Frame& frame, std::vector<RoundedBlock>& blocks) {
  std::vector<RoundedBlock*> active;
  for (RoundedBlock& block : blocks) {
    if (!block.constant_term().is_zero()) active.push_back(&block);
  }
  // The target comes first. Elimination then corrects the largest multipliers, which change least by it.
  std::stable_sort(active.begin() + 1, active.end(), [](const RoundedBlock* a, const RoundedBlock* b) {
    return a->unit * a->constant_term() > b->unit * b->constant_term();
  });
  const std::size_t count = frame.coordinates.size();
  Matrix<Rational> slopes(count, active.size());
  std::vector<Rational> excess(count);
  for (std::size_t column = 0; column < active.size(); ++column) {
    const Summand summand = problem.summand(*active[column]->constraint);
    for (const auto& term : exact_sum(problem.goal.graph(), frame, {&summand, 1}, 2).terms) {
      for (std::size_t i = 0; i < count; ++i) {
        if (term.monomial.exponent(i) == 0) continue;
        if (term.coefficient.op() != Op::constant) return;
        slopes(i, column) = term.coefficient.value() * active[column]->constant_term();
        excess[i] += slopes(i, column) * active[column]->unit;
      }
    }
  }
  if (const auto corrections = solve(slopes.view().block(0, 1, count, active.size() - 1), excess)) {
    for (std::size_t column = 1; column < active.size(); ++column) active[column]->unit -= (*corrections)[column - 1];
  }
}

void append_basis(std::span<const PackedMonomial> basis, std::size_t variables, std::vector<Rational>& field) {
  field.emplace_back(basis.size());
  for (const PackedMonomial monomial : basis) {
    field.emplace_back(monomial.degree());
    for (std::size_t variable = 0; variable < variables; ++variable) {
      field.insert(field.end(), monomial.exponent(variable), variable);
    }
  }
}

void write_blocks(const std::vector<RoundedBlock>& blocks, std::size_t variables, Step& step) {
  std::vector<Rational> units, atoms, bases, ranks, factors;
  for (const RoundedBlock& block : blocks) {
    units.push_back(block.constraint->sign * block.unit);
    atoms.emplace_back(block.constraint->atoms.size());
    atoms.insert(atoms.end(), block.constraint->atoms.begin(), block.constraint->atoms.end());
    append_basis(block.basis, variables, bases);
    ranks.emplace_back(block.factor.cols());
    factors.insert(factors.end(), block.factor.data().begin(), block.factor.data().end());
  }
  step.set("units", std::move(units)).set("atoms", std::move(atoms)).set("bases", std::move(bases));
  step.set("ranks", std::move(ranks)).set("factors", std::move(factors));
}

void write_margin(const GramProgram& program, double margin, Step& step) {
  const GramBlock& free = program.blocks.front();
  std::vector<Rational> basis, weights;
  append_basis(free.basis, program.variables, basis);
  for (const double scale : free.scales) {
    weights.push_back(round_to_bits(Rational::from_double(margin * scale * scale), 14));
  }
  step.set("margin", std::move(basis)).set("weights", std::move(weights));
}

void write_placement(const Problem& problem, const Placement& placement, Step& step) {
  step.set("coordinates", std::vector<Rational>(problem.coordinates.begin(), problem.coordinates.end()));
  step.set("centre", placement.centre).set("scale", placement.scale);
  step.set("leaders", std::vector<Rational>(placement.leaders.begin(), placement.leaders.end()));
  if (std::any_of(placement.anchors.begin(), placement.anchors.end(), [](std::size_t anchor) { return anchor != 0; })) {
    step.set("anchors", std::vector<Rational>(placement.anchors.begin(), placement.anchors.end()));
  }
}

}  // namespace

bool has_active_constraint(const GramProgram& program) {
  const auto has_one = [](const GramBlock& block) { return block.basis.front().degree() == 0; };
  return !has_one(program.blocks.front()) && std::any_of(program.blocks.begin(), program.blocks.end(), has_one);
}

Step round_to_step(const Problem& problem, const Placement& placement, const GramProgram& program,
                   const GramSolution& solution) {
  std::vector<RoundedBlock> blocks;
  blocks.push_back(
      {&problem.target, {PackedMonomial()}, Matrix<Rational>(1, 1, 1), Rational::from_double(program.unit)});
  const bool active = has_active_constraint(program);
  const double allowed = (solution.margin - solution.residual) / (active ? 1000 : 1);
  for (std::size_t b = 0; b < program.blocks.size(); ++b) {
    const GramBlock& block = program.blocks[b];
    blocks.push_back(round_block(problem.constraints[block.constraint], block, solution.factors[b], allowed));
  }
  if (active) cancel_slopes(problem, problem.frame(placement), blocks);

  Step step("squares");
  write_placement(problem, placement, step);
  write_margin(program, solution.margin, step);
  write_blocks(blocks, program.variables, step);
  return step;
}

}  // namespace basin::squares
