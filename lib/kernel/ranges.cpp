#include "kernel/ranges.hpp"

#include <algorithm>
#include <limits>

#include "expr/evaluate.hpp"

namespace basin {
namespace {

constexpr int bits = 64;
constexpr double infinity = std::numeric_limits<double>::infinity();

BigInterval nonnegative() { return BigInterval::between(0, infinity, bits); }
BigInterval up_to(const BigInterval& x) { return x - nonnegative(); }
BigInterval symmetric(const BigInterval& x) { return hull(x, -x); }

void narrow(Range& range, const std::optional<Rational>& lower, const std::optional<Rational>& upper) {
  if (lower && (!range.lower || *lower > *range.lower)) range.lower = lower;
  if (upper && (!range.upper || *upper < *range.upper)) range.upper = upper;
}

/// Applies an atom of the form a * x + b with rational a and b. False if it has another form.
bool apply_exact_bound(const Atom& atom, ExprMap<Range>& ranges) {
  const std::vector<Addend> addends = addends_of(atom.term);
  if (addends.empty() || addends.size() > 2 || !addends.front().rest.is_coordinate()) return false;
  if (addends.size() == 2 && !addends.back().rest.is(1)) return false;
  const Rational& slope = addends.front().factor;
  const std::optional<Rational> root = addends.size() == 2 ? -addends.back().factor / slope : 0;
  const bool both = atom.relation == Relation::zero;
  narrow(ranges[addends.front().rest], both || slope.sign() > 0 ? root : std::nullopt,
         both || slope.sign() < 0 ? root : std::nullopt);
  return true;
}

/// Holds an operand wherever the node's value is in `value` and its other operand is in `other`.
BigInterval preimage(Expr node, bool first, const BigInterval& value, const BigInterval& other) {
  // clang-format off
  switch (node.op()) {
    case Op::add: return value - other;
    case Op::subtract: return first ? value + other : other - value;
    case Op::multiply: return contains(value, 0) && contains(other, 0) ? BigInterval::whole() : value / other;
    case Op::divide: return first ? value * other : contains(other, 0) ? BigInterval::whole() : other / value;
    case Op::power: return symmetric(node.index() == 2 ? sqrt(value) : pow(abs(value), BigInterval::enclosing({1, node.index()}, bits)));
    case Op::abs: return symmetric(value);
    case Op::sqrt: return square(value);
    case Op::max: return up_to(value);
    case Op::exp: return log(value);
    case Op::log: return exp(value);
    default: return BigInterval::whole();
  }
  // clang-format on
}

/// Evaluates the atom upward, then narrows each operand to what the value above it allows. Sound since at a solution
/// every node has a value, and that value is in every enclosure computed for it. False if one becomes empty.
bool propagate(const Atom& atom, const std::vector<Expr>& nodes, ExprMap<Range>& ranges) {
  ExprMap<BigInterval> values;
  for (const Expr node : nodes) {
    if (node.is_constant()) {
      values[node] = node.op() == Op::constant ? BigInterval::enclosing(node.value(), bits) : enclose(node, bits);
    } else if (node.is_coordinate()) {
      if (is_empty(ranges[node])) return false;
      values[node] = enclosing(ranges[node], bits);
    } else {
      values[node] =
          apply_operation(node.op(), values[node.operands().front()], values[node.operands().back()], node.index());
    }
  }
  const auto restrict_to = [&](Expr node, const BigInterval& allowed) {
    const auto common = intersect(values[node], allowed);
    if (common) values[node] = *common;
    return common.has_value();
  };
  if (!restrict_to(atom.term, atom.relation == Relation::zero ? BigInterval() : nonnegative())) return false;
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    if (node->is_coordinate()) narrow(ranges[*node], values[*node].exact_lower(), values[*node].exact_upper());
    if (node->is_constant() || node->is_coordinate()) continue;
    const Expr a = node->operands().front(), b = node->operands().back();
    if (!restrict_to(a, preimage(*node, true, values[*node], values[b]))) return false;
    if (is_binary(node->op()) && !restrict_to(b, preimage(*node, false, values[*node], values[a]))) return false;
  }
  return true;
}

}  // namespace

BigInterval enclosing(const Range& range, int precision) {
  if (range.is_bounded()) return BigInterval::enclosing(*range.lower, *range.upper, precision);
  if (range.lower) return BigInterval::enclosing(*range.lower, precision) + nonnegative();
  return range.upper ? up_to(BigInterval::enclosing(*range.upper, precision)) : BigInterval::whole(precision);
}

std::vector<Range> derive_ranges(std::span<const Atom> atoms, std::span<const Expr> coordinates) {
  ExprMap<Range> ranges;
  std::vector<std::pair<Atom, std::vector<Expr>>> others;
  for (const Atom& atom : atoms) {
    if (atom.relation == Relation::nonzero || apply_exact_bound(atom, ranges)) continue;
    others.emplace_back(
        atom, postorder({&atom.term, 1}, [](Expr node) { return node.is_constant() || node.is_coordinate(); }));
  }
  // Stated bounds stay as they are where they suffice: methods for tight claims rely on their exact ends.
  const ExprMap<Range> stated = ranges;
  const auto is_bounded = [&](Expr coordinate) { return ranges[coordinate].is_bounded(); };
  for (int pass = 0; pass < 4 && !std::all_of(coordinates.begin(), coordinates.end(), is_bounded); ++pass) {
    for (const auto& [atom, nodes] : others) {
      const bool is_long = nodes.size() > 16 * coordinates.size() + 16;
      if (is_long && pass < 2) continue;
      atom.term.graph().deadline.check();
      if (!propagate(atom, nodes, ranges)) return std::vector<Range>(coordinates.size(), Range{1, 0});
    }
  }
  std::vector<Range> result;
  for (const Expr coordinate : coordinates) {
    const auto known = stated.find(coordinate);
    result.push_back(known != stated.end() && known->second.is_bounded() ? known->second : ranges[coordinate]);
  }
  return result;
}

}  // namespace basin
