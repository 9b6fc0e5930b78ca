#include "kernel/cover/model.hpp"

#include <algorithm>
#include <cmath>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/singularities.hpp"
#include "kernel/ranges.hpp"

namespace basin {
namespace {

/// The term with each of `signs` written once, times its coefficient, in the addends that are affine in them. Otherwise
/// a sign that ranges over [-1, 1] would count in full at each occurrence, even where its coefficient is zero.
Expr collect_signs(Expr term, const std::vector<Expr>& signs) {
  Graph& graph = term.graph();
  Substitution to_zero;
  for (const Expr sign : signs) to_zero[sign] = graph.constant(0);
  const auto collected = [&](Expr part) {
    std::vector<Expr> products = gradient(part, signs);
    for (std::size_t i = 0; i < signs.size(); ++i) products[i] = signs[i] * products[i];
    return substitute(part, to_zero) + sum(graph, products);
  };
  if (is_affine(term, signs)) return collected(term);
  std::vector<Expr> affine, others;
  for (const auto& [factor, rest] : addends_of(term))
    (is_affine(rest, signs) ? affine : others).push_back(factor * rest);
  return collected(sum(graph, affine)) + sum(graph, others);
}

/// The outputs that Enclosures describes.
///
/// A term with signs is F(x, s(x)) for a continuous F. Its Taylor form is that of F in x, with each s standing for
/// every value that it takes on the box: so the signs are hidden while differentiating and while moving to the centre.
/// Each comes back as the unsimplified max(s, s). As a plain sign it could cancel against one that differentiation
/// brought in, which stands for the value at another point.
std::vector<Expr> enclosure_terms(Expr term, int order, std::span<const Expr> expanded, std::span<const Expr> centres) {
  Substitution hide, reveal, to_centre;
  std::vector<Expr> signs;
  for (const Expr node : postorder(term)) {
    if (node.op() != Op::sign) continue;
    const Expr stand_in = term.graph().variable("#sign" + std::to_string(hide.size()));
    hide[node] = stand_in;
    reveal[stand_in] = term.graph().make(Op::max, {}, node, node);
    signs.push_back(stand_in);
  }
  for (std::size_t i = 0; i < expanded.size(); ++i) to_centre[expanded[i]] = centres[i];
  const Expr continuous = signs.empty() ? term : collect_signs(substitute(term, hide), signs);
  if (order == 0) return {signs.empty() ? term : substitute(continuous, reveal)};
  const std::vector<Expr> slopes = gradient(continuous, expanded);
  std::vector<Expr> outputs{continuous, substitute(continuous, to_centre)};
  outputs.insert(outputs.end(), slopes.begin(), slopes.end());
  if (order == 2) {
    const std::vector<Expr> at_centre = substitute(slopes, to_centre);
    outputs.insert(outputs.end(), at_centre.begin(), at_centre.end());
    for (std::size_t i = 0; i < expanded.size(); ++i) {
      const std::vector<Expr> row = gradient(slopes[i], expanded.first(i + 1));
      outputs.insert(outputs.end(), row.begin(), row.end());
    }
  }
  return hide.empty() ? outputs : substitute(outputs, reveal);
}

}  // namespace

double expansion_point(const Interval& x) {
  if (x.is_finite()) {
    const NearestRounding rounding;
    return std::clamp(x.lower() / 2 + x.upper() / 2, x.lower(), x.upper());
  }
  return std::isfinite(x.lower()) ? x.lower() : std::isfinite(x.upper()) ? x.upper() : 0;
}

CoverModel::CoverModel(const Goal& goal, const Step& step)
    : orders_(step.indices("orders", 3)),
      expanded_(step.indices("expanded", goal.coordinates().size())),
      inputs_(goal.coordinates().begin(), goal.coordinates().end()) {
  for (const std::size_t which : step.indices("atoms", goal.atoms().size())) atoms_.push_back(goal.atoms()[which]);
  require(orders_.size() == atoms_.size() && atoms_.size() < 65'536, "each atom needs an order");
  require(std::adjacent_find(expanded_.begin(), expanded_.end(), std::greater_equal()) == expanded_.end(),
          "the expanded coordinates must ascend");
  for (std::size_t i = 0; i < expanded_.size(); ++i)
    inputs_.push_back(goal.graph().variable("#centre" + std::to_string(i)));
  for (const Range& range : goal.ranges()) {
    is_empty_ = is_empty_ || basin::is_empty(range);
    root_.push_back(basin::is_empty(range) ? Interval() : enclosing(range, 64).to_interval());
  }
  tapes_.resize(atoms_.size());
}

const Tape& CoverModel::tape(std::size_t atom, int order) {
  std::unique_ptr<Tape>& tape = tapes_[atom][order];
  if (!tape) {
    std::vector<Expr> expanded;
    for (const std::size_t which : expanded_) expanded.push_back(inputs_[which]);
    tape = std::make_unique<Tape>(
        inputs_, enclosure_terms(atoms_[atom].term, order, expanded, std::span(inputs_).subspan(root_.size())));
  }
  return *tape;
}

}  // namespace basin
