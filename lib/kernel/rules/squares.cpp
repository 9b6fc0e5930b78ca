// In coordinates u about a centre, the step gives blocks s_b * g_b, each a sum of squares times a product of atoms, and
// a margin D = sum of w_a u^(2a) over some monomials a, with w_a > 0. Let S = sum of s_b g_b + D, and let W_c be the
// coefficient of u^c in (sum of w_a u^a)^2. The rule checks that
//   1. each term S_c u^c with W_c = 0 is zero, or is a nonpositive multiple of a square;
//   2. rho^2 = sum of S_c^2 / W_c, over the other terms, is below 1.
// Since the sum of W_c u^(2c) is D^2, Cauchy-Schwarz gives S <= rho D everywhere, so sum of s_b g_b <= (rho - 1) D.
// At a solution no block is negative. Hence every block is 0 there, and D is too.
#include "kernel/rules/squares.hpp"

#include <algorithm>
#include <cstdlib>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "kernel/field_reader.hpp"
#include "kernel/rules/algebra/terms.hpp"
#include "kernel/rules/squares_series.hpp"

namespace basin {

namespace {

using squares::Frame;
using squares::Series;
using squares::Summand;

constexpr std::size_t max_blocks = 1000;
constexpr std::size_t max_atoms_in_block = 4;

// A count, then for each monomial its degree and that many variables.
std::vector<PackedMonomial> read_basis(FieldReader& reader, std::size_t variables) {
  std::vector<PackedMonomial> monomials(reader.index(max_squares_basis + 1));
  for (std::size_t i = 0; i < monomials.size(); ++i) {
    for (std::size_t left = reader.index(PackedMonomial::max_degree / 2 + 1); left > 0; --left) {
      monomials[i] = monomials[i] * PackedMonomial::of(reader.index(variables));
    }
    if (i > 0 && !(monomials[i - 1] < monomials[i])) reader.reject("lists monomials out of order");
  }
  return monomials;
}

// The change of variables is triangular with a nonzero diagonal, so every point has a u, and u = 0 is the centre.
Frame read_frame(const Goal& goal, const Step& step) {
  Frame frame;
  for (const std::size_t which : step.indices("coordinates", goal.coordinates().size())) {
    const Expr coordinate = goal.coordinates()[which];
    require(frame.coordinates.size() < PackedMonomial::max_variables, "there are too many coordinates");
    require(std::count(frame.coordinates.begin(), frame.coordinates.end(), coordinate) == 0,
            "a coordinate is listed twice");
    frame.coordinates.push_back(coordinate);
  }
  const std::size_t count = frame.coordinates.size();
  for (const Rational& centre : step.numbers("centre", count)) frame.centre.push_back(goal.graph().constant(centre));
  for (const Rational& scale : step.numbers("scale", count)) {
    require(!scale.is_zero(), "a scale is zero");
    frame.scale.push_back(scale);
  }
  frame.leaders = step.indices("leaders", count);
  require(frame.leaders.size() == count, "each coordinate needs a leader");
  for (const std::size_t leader : frame.leaders) require(frame.leaders[leader] == leader, "a leader follows another");
  if (FieldReader anchors(step, "anchors"); !anchors.done()) {
    const std::vector<Expr> constants = irrational_constants(goal);
    for (Expr& centre : frame.centre) {
      const std::size_t anchor = anchors.index(constants.size() + 1);
      if (anchor == 0) continue;
      require(enclose(constants[anchor - 1]).defined(), "the centre may be undefined");
      centre = centre * constants[anchor - 1];
    }
    anchors.finish();
  }
  return frame;
}

Rational to_rational(__int128_t value) {
  const auto low = static_cast<std::int64_t>(value);
  if (low == value) return low;
  return ldexp(Rational(static_cast<std::int64_t>(value >> 64)), 64) + Rational(static_cast<std::uint64_t>(value));
}

// The squared length of L' m, for the monomials m and the integer matrix L, row after row. The monomials are distinct,
// so a coefficient adds at most max_squares_basis^2 < 2^26 products below 2^100, and cannot overflow.
Series<Rational> sum_of_squares(std::span<const PackedMonomial> basis, std::span<const Rational> factor,
                                std::size_t rank, const Deadline& deadline) {
  constexpr std::int64_t limit = std::int64_t{1} << squares_factor_bits;
  std::vector<std::int64_t> entries;
  entries.reserve(factor.size());
  for (const Rational& entry : factor) {
    const std::optional<std::int64_t> value = entry.to_integer();
    require(value && -limit < *value && *value < limit, "an entry of a factor is not a short integer");
    entries.push_back(*value);
  }
  MonomialIndex products;
  std::vector<__int128_t> coefficients;
  for (std::size_t i = 0; i < basis.size(); ++i) {
    deadline.check();
    for (std::size_t j = 0; j <= i; ++j) {
      __int128_t gram = 0;
      for (std::size_t k = 0; k < rank; ++k) gram += __int128_t{entries[i * rank + k]} * entries[j * rank + k];
      const std::size_t number = products.number_of(basis[i] * basis[j]);
      if (number == coefficients.size()) coefficients.push_back(0);
      coefficients[number] += i == j ? gram : 2 * gram;
    }
  }
  Series<Rational> result;
  for (std::size_t number = 0; number < products.size(); ++number) {
    if (coefficients[number] != 0) result.terms.push_back({products[number], to_rational(coefficients[number])});
  }
  sort_terms(result);
  return result;
}

struct Blocks {
  std::vector<Summand> summands;  ///< each is nonnegative at every solution
  bool one_is_positive = false;
};

Blocks read_blocks(const Goal& goal, const Step& step, std::size_t variables) {
  FieldReader atoms(step, "atoms"), bases(step, "bases"), ranks(step, "ranks"), factors(step, "factors");
  require(step.numbers("units").size() <= max_blocks, "there are too many blocks");
  Blocks blocks;
  std::size_t terms = 0;
  for (const Rational& unit : step.numbers("units")) {
    Summand summand;
    summand.factors.push_back(goal.graph().constant(unit));
    bool vanishes = false, positive = unit.sign() > 0;
    for (std::size_t left = atoms.index(max_atoms_in_block + 1); left > 0; --left) {
      const Atom& atom = goal.atoms()[atoms.index(goal.atoms().size())];
      require(atom.relation != Relation::nonzero, "an atom has no known sign");
      vanishes = vanishes || atom.relation == Relation::zero;
      positive = positive && atom.relation == Relation::positive;
      summand.factors.push_back(atom.term);
    }
    require(vanishes || unit.sign() >= 0, "only an equation may have a negative multiplier");
    const std::vector<PackedMonomial> basis = read_basis(bases, variables);
    const std::size_t rank = ranks.index(max_squares_basis + 1);
    summand.multiplier = sum_of_squares(basis, factors.take(basis.size() * rank), rank, goal.graph().deadline);
    terms += summand.multiplier.terms.size();
    if (terms > MonomialIndex::max_size) throw TooLarge("the sums of squares have too many terms");
    // A sum of squares that is a nonzero constant is positive.
    const bool constant = summand.multiplier.terms.size() == 1 && summand.multiplier.terms[0].monomial.degree() == 0;
    blocks.one_is_positive = blocks.one_is_positive || (positive && constant);
    blocks.summands.push_back(std::move(summand));
  }
  for (const FieldReader* reader : {&atoms, &bases, &ranks, &factors}) reader->finish();
  return blocks;
}

// The sum of w_a u^(2a), and the monomials a.
struct Margin {
  Summand summand;
  std::vector<PackedMonomial> basis;
};

Margin read_margin(const Step& step, std::size_t variables) {
  FieldReader reader(step, "margin");
  Margin margin;
  margin.basis = read_basis(reader, variables);
  reader.finish();
  const std::span<const Rational> weights = step.numbers("weights", margin.basis.size());
  margin.summand.multiplier.terms.clear();
  for (std::size_t i = 0; i < weights.size(); ++i) {
    require(weights[i].sign() > 0, "a weight of the margin is not positive");
    margin.summand.multiplier.terms.push_back({margin.basis[i] * margin.basis[i], weights[i]});
  }
  return margin;
}

// Checks condition 2. Returns the terms with W_c = 0 whose enclosures do not settle condition 1, in ascending order.
template <class T>
std::vector<PackedMonomial> absorb(const Series<T>& residual, const Margin& margin, Arithmetic<T> arithmetic,
                                   const Deadline& deadline) {
  std::vector<T> weights, capacities;
  for (const auto& term : margin.summand.multiplier.terms) weights.push_back(arithmetic.from(term.coefficient));
  MonomialIndex covered;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    deadline.check();
    const T doubled = weights[i] + weights[i];
    for (std::size_t j = 0; j <= i; ++j) {
      const std::size_t number = covered.number_of(margin.basis[i] * margin.basis[j]);
      if (number == capacities.size()) capacities.emplace_back();
      capacities[number] += (i == j ? weights[i] : doubled) * weights[j];
    }
  }
  std::vector<PackedMonomial> unsettled;
  T room = arithmetic.from(Rational(1));
  for (const auto& term : residual.terms) {
    if (const std::optional<std::uint32_t> number = covered.find(term.monomial)) {
      room -= square(term.coefficient) / capacities[*number];
    } else if (!term.monomial.is_square() || !certainly_nonpositive(term.coefficient)) {
      require(!certainly_positive(term.coefficient) && !certainly_negative(term.coefficient),
              "a term outside the margin does not cancel");
      unsettled.push_back(term.monomial);
    }
  }
  require(room.defined() && certainly_positive(room), "the residual exceeds the margin");
  return unsettled;
}

void require_cancellation(Graph& graph, const Frame& frame, std::span<const Summand> summands,
                          const std::vector<PackedMonomial>& monomials) {
  if (monomials.empty()) return;
  for (const auto& term : exact_sum(graph, frame, summands, monomials.back().degree() + 1).terms) {
    if (!std::binary_search(monomials.begin(), monomials.end(), term.monomial)) continue;
    require(term.monomial.is_square() && certain_sign(term.coefficient).value_or(1) <= 0,
            "a term outside the margin does not cancel");
  }
}

// If D holds a power of each variable, it vanishes only at the centre.
Goal at_centre(const Goal& goal, const Frame& frame, std::span<const PackedMonomial> basis) {
  Substitution centre;
  for (std::size_t i = 0; i < frame.coordinates.size(); ++i) {
    const auto is_power = [&](PackedMonomial monomial) { return monomial.exponent(i) == monomial.degree(); };
    require(std::any_of(basis.begin(), basis.end(), is_power), "nothing in the sum is strictly positive");
    centre.emplace(frame.coordinates[i], frame.centre[i]);
  }
  std::vector<Formula> conditions;
  for (const Atom& atom : goal.atoms()) conditions.push_back(atom.formula());
  return {goal.graph(), Formula::all(std::move(conditions)).substitute(centre)};
}

}  // namespace

std::vector<Expr> irrational_constants(const Goal& goal) {
  std::vector<Expr> constants = postorder(terms_of(goal.atoms()), is_leaf_term);
  std::erase_if(constants, [](Expr node) { return !node.is_constant() || node.op() == Op::constant; });
  return constants;
}

std::vector<Goal> squares_rule(const Goal& goal, const Step& step, Precision precision) {
  const Frame frame = read_frame(goal, step);
  const Margin margin = read_margin(step, frame.coordinates.size());
  Blocks blocks = read_blocks(goal, step, frame.coordinates.size());
  blocks.summands.push_back(margin.summand);

  const std::vector<PackedMonomial> unsettled = with_arithmetic(precision, [&](auto arithmetic) {
    return absorb(enclose_sum(frame, blocks.summands, arithmetic), margin, arithmetic, goal.graph().deadline);
  });
  require_cancellation(goal.graph(), frame, blocks.summands, unsettled);

  if (blocks.one_is_positive || (!margin.basis.empty() && margin.basis.front().degree() == 0)) return {};
  return {at_centre(goal, frame, margin.basis)};
}

}  // namespace basin
