#include "kernel/cover/model.hpp"

#include <algorithm>
#include <cmath>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "kernel/cover/kinked_term.hpp"
#include "kernel/ranges.hpp"

namespace basin {
namespace {

/// An equal term whose enclosure stays finite as u nears 0 in a product u log(u). That is at least 2 u - 2 sqrt(u),
/// since log(v) >= 1 - 1/v for v = sqrt(u).
Expr with_entropies_bounded(Expr term) {
  const auto bounded = [](Expr, Expr node) {
    for (std::size_t which = 0; which < 2 && node.op() == Op::multiply && !node.is_constant(); ++which) {
      const Expr u = node.operand(which), other = node.operand(1 - which);
      if (other.op() == Op::log && other.operand() == u) return max(node, 2 * (u - sqrt(u)));
    }
    return node;
  };
  return rewrite({&term, 1}, bounded).front();
}

/// The outputs that Enclosures describes.
///
/// With `tangents`, the Taylor form is that of a term above it. A closure only bounds an inequality from above.
std::vector<Expr> enclosure_terms(Expr term, int order, bool tangents, std::span<const Expr> expanded,
                                  std::span<const Expr> centres) {
  const KinkedTerm kinked(term);
  Substitution to_centre;
  for (std::size_t i = 0; i < expanded.size(); ++i) to_centre[expanded[i]] = centres[i];
  const Expr continuous = kinked.collected();
  if (order == 0) return kinked.revealed({with_entropies_bounded(continuous)});
  const Expr bounded = tangents ? kinked.above_by_tangents(expanded, to_centre) : continuous;
  const std::vector<Expr> slopes = gradient(bounded, expanded);
  std::vector<Expr> outputs{continuous, substitute(bounded, to_centre)};
  outputs.insert(outputs.end(), slopes.begin(), slopes.end());
  if (order == 2) {
    const std::vector<Expr> at_centre = substitute(slopes, to_centre);
    outputs.insert(outputs.end(), at_centre.begin(), at_centre.end());
    for (std::size_t i = 0; i < expanded.size(); ++i) {
      const std::vector<Expr> row = gradient(slopes[i], expanded.first(i + 1));
      outputs.insert(outputs.end(), row.begin(), row.end());
    }
  }
  return kinked.revealed(std::move(outputs));
}

}  // namespace

double expansion_point(const Interval& x) {
  if (x.is_finite()) {
    const UpwardRounding rounding;  // which covers run under, so it costs no switch
    return std::clamp(x.lower() / 2 + x.upper() / 2, x.lower(), x.upper());
  }
  return std::isfinite(x.lower()) ? x.lower() : std::isfinite(x.upper()) ? x.upper() : 0;
}

CoverModel::CoverModel(const Goal& goal, const Step& step)
    : orders_(step.indices("orders", 3)),
      expanded_(step.indices("expanded", goal.coordinates().size())),
      inputs_(goal.coordinates().begin(), goal.coordinates().end()) {
  for (const std::size_t which : step.indices("atoms", goal.atoms().size())) atoms_.push_back(goal.atoms()[which]);
  has_tangents_.resize(atoms_.size());
  for (const std::size_t which : step.indices("tangents", atoms_.size())) {
    require(atoms_[which].relation == Relation::positive || atoms_[which].relation == Relation::nonnegative,
            "tangents bound only an inequality");
    has_tangents_[which] = true;
  }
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
    tape = std::make_unique<Tape>(inputs_, enclosure_terms(atoms_[atom].term, order, has_tangents_[atom], expanded,
                                                           std::span(inputs_).subspan(root_.size())));
  }
  return *tape;
}

}  // namespace basin
