#include "clarke/convex_set.hpp"

#include <algorithm>
#include <array>

#include "expr/build.hpp"
#include "expr/transform.hpp"

namespace basin {
namespace {

void require_same_shape(const Shape& a, const Shape& b, const char* what) {
  if (a != b) throw ShapeError(std::string(what) + ": one is " + a.describe() + " and the other " + b.describe());
}

void require_scalar(Expr expr, const char* what) {
  if (!expr.shape().is_scalar()) {
    throw ShapeError(std::string(what) + " must be a scalar, but is " + expr.shape().describe());
  }
}

void require_applicable(const ScalarFunction& function, Expr point) {
  require_scalar(function.body, "the value of a function with a subdifferential");
  require_same_shape(function.parameter.shape(), point.shape(), "the parameter and the point differ in shape");
}

}  // namespace

Expr tangent_part(Expr q, Expr v) { return v - dot(q, v) * q; }

ConvexSet ConvexSet::clarke(const ScalarFunction& function, Expr point) {
  require_applicable(function, point);
  return ConvexSet({Kind::clarke, point.shape(), {point, function.parameter, function.body}, {}});
}

ConvexSet ConvexSet::goldstein(const ScalarFunction& function, Expr point, Expr radius) {
  require_applicable(function, point);
  require_scalar(radius, "the radius");
  return ConvexSet({Kind::goldstein, point.shape(), {point, function.parameter, function.body, radius}, {}});
}

ConvexSet ConvexSet::hull(Expr points) {
  if (points.shape().is_scalar() || points.size() == 0) throw ShapeError("hull needs a list of one or more points");
  return ConvexSet({Kind::hull, Shape(points.shape().extents().subspan(1)), {points}, {}});
}

ConvexSet ConvexSet::singleton(Expr element) {
  return ConvexSet({Kind::hull, element.shape(), {reshape(element, {1, element.size()})}, {}});
}

ConvexSet ConvexSet::sum(const ConvexSet& a, const ConvexSet& b) {
  require_same_shape(a.shape(), b.shape(), "cannot add sets whose members differ in shape");
  return ConvexSet({Kind::sum, a.shape(), {}, {a, b}});
}

ConvexSet ConvexSet::multiple(Expr factor, const ConvexSet& set) {
  require_scalar(factor, "the factor of a set");
  return ConvexSet({Kind::multiple, set.shape(), {factor}, {set}});
}

ConvexSet ConvexSet::tangent(Expr point, const ConvexSet& set) {
  require_same_shape(point.shape(), set.shape(), "the point and the set's members differ in shape");
  return ConvexSet({Kind::tangent, set.shape(), {point}, {set}});
}

std::string ConvexSet::structure() const {
  constexpr std::array names = {"clarke", "goldstein", "hull", "sum", "multiple", "tangent"};
  std::string text = names.at(static_cast<std::size_t>(kind()));
  if (parts().empty()) return text;
  for (const ConvexSet& part : parts()) text += (&part == parts().data() ? "(" : ", ") + part.structure();
  return text + ")";
}

std::vector<const ConvexSet*> ConvexSet::preorder() const {
  std::vector<const ConvexSet*> found, pending = {this};
  while (!pending.empty()) {
    found.push_back(pending.back());
    pending.pop_back();
    for (auto part = found.back()->parts().rbegin(); part != found.back()->parts().rend(); ++part)
      pending.push_back(&*part);
  }
  return found;
}

Graph& ConvexSet::graph() const {
  return contents_->own.empty() ? parts().back().graph() : contents_->own.front().graph();
}

std::vector<Expr> ConvexSet::operands() const {
  std::vector<Expr> all;
  for (const ConvexSet* set : preorder()) all.insert(all.end(), set->contents_->own.begin(), set->contents_->own.end());
  return all;
}

ConvexSet ConvexSet::with_operands(std::span<const Expr> operands) const { return taking_operands(operands); }

ConvexSet ConvexSet::taking_operands(std::span<const Expr>& rest) const {
  const std::span<const Expr> own = rest.first(contents_->own.size());
  rest = rest.subspan(own.size());
  Contents copy{kind(), shape(), {own.begin(), own.end()}, {}};
  for (const ConvexSet& part : parts()) copy.parts.push_back(part.taking_operands(rest));
  return ConvexSet(std::move(copy));
}

std::vector<Expr> ConvexSet::bound_variables() const {
  std::vector<Expr> all;
  for (const ConvexSet* set : preorder()) {
    if (set->kind() != Kind::clarke && set->kind() != Kind::goldstein) continue;
    if (std::find(all.begin(), all.end(), set->function().parameter) == all.end())
      all.push_back(set->function().parameter);
  }
  return all;
}

std::vector<Expr> ConvexSet::free_variables() const {
  const std::vector<Expr> bound = bound_variables();
  std::vector<Expr> free = variables_of(operands());
  std::erase_if(free, [&](Expr variable) { return std::find(bound.begin(), bound.end(), variable) != bound.end(); });
  return free;
}

}  // namespace basin
