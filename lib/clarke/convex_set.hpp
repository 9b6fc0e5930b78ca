// Symbolic descriptions of nonempty compact convex sets. Making one computes nothing.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "expr/scalar_function.hpp"

namespace basin {

/// An immutable value, cheap to copy. Its expressions may mention variables. Constructors throw ShapeError.
class ConvexSet {
 public:
  enum class Kind {
    clarke,     ///< the Clarke subdifferential of `function()` at `point()`
    goldstein,  ///< the hull of those at all points within `radius()` of `point()`
    hull,       ///< of `points()`, which are listed along the first axis
    sum,        ///< the Minkowski sum of the two `parts()`
    multiple,   ///< `factor()` times the one part
    tangent,    ///< v - dot(q, v) * q for every v of the one part, where q is `point()`
  };

  [[nodiscard]] static ConvexSet clarke(const ScalarFunction& function, Expr point);
  [[nodiscard]] static ConvexSet goldstein(const ScalarFunction& function, Expr point, Expr radius);
  [[nodiscard]] static ConvexSet hull(Expr points);
  [[nodiscard]] static ConvexSet singleton(Expr element);
  [[nodiscard]] static ConvexSet sum(const ConvexSet& a, const ConvexSet& b);
  [[nodiscard]] static ConvexSet multiple(Expr factor, const ConvexSet& set);
  [[nodiscard]] static ConvexSet tangent(Expr point, const ConvexSet& set);

  [[nodiscard]] Kind kind() const { return contents_->kind; }
  /// Of each member.
  [[nodiscard]] const Shape& shape() const { return contents_->shape; }
  [[nodiscard]] Graph& graph() const;

  // Each of these belongs to the kinds that name it above.
  [[nodiscard]] ScalarFunction function() const { return {contents_->own[1], contents_->own[2]}; }
  [[nodiscard]] Expr point() const { return contents_->own[0]; }
  [[nodiscard]] Expr points() const { return contents_->own[0]; }
  [[nodiscard]] Expr factor() const { return contents_->own[0]; }
  [[nodiscard]] Expr radius() const { return contents_->own[3]; }
  [[nodiscard]] std::span<const ConvexSet> parts() const { return contents_->parts; }

  /// With `operands`, this determines the set: "tangent(clarke)".
  [[nodiscard]] std::string structure() const;
  /// Every expression that it depends on.
  [[nodiscard]] std::vector<Expr> operands() const;
  /// The same structure on other operands.
  [[nodiscard]] ConvexSet with_operands(std::span<const Expr> operands) const;
  /// The parameters of its functions.
  [[nodiscard]] std::vector<Expr> bound_variables() const;
  /// The other whole variables, ordered by name.
  [[nodiscard]] std::vector<Expr> free_variables() const;
  [[nodiscard]] bool is_constant() const { return free_variables().empty(); }

 private:
  struct Contents {
    Kind kind;
    Shape shape;
    std::vector<Expr> own;
    std::vector<ConvexSet> parts;
  };

  explicit ConvexSet(Contents contents) : contents_(std::make_shared<const Contents>(std::move(contents))) {}
  [[nodiscard]] std::vector<const ConvexSet*> preorder() const;
  ConvexSet taking_operands(std::span<const Expr>& rest) const;

  std::shared_ptr<const Contents> contents_;
};

/// v - dot(q, v) * q.
[[nodiscard]] Expr tangent_part(Expr q, Expr v);

}  // namespace basin
