// Rewrites expressions in long vectors as expressions in their few coordinates along a basis.
#pragma once

#include <functional>
#include <vector>

#include "expr/transform.hpp"

namespace basin {

/// A basis of some vectors of one shape, seen through coordinates.
struct SpanFrame {
  Shape shape;
  /// The coordinates of each vector variable.
  Substitution variables;
  /// The coordinates of a constant array with rational entries; null for one that has others.
  std::function<Expr(Expr constant)> coordinates_of_constant;
  /// The inner products of the basis: a scalar (times the identity), a vector (a diagonal) or a matrix.
  Expr metric;
};

/// Follows linear combinations of the vectors, their outer products, and the sums of their entrywise products.
class SpanImage {
 public:
  explicit SpanImage(SpanFrame frame) : frame_(std::move(frame)) {}

  /// An equal expression that mentions the coordinates and not the vectors, defined wherever `expr` is.
  /// Null if the vectors enter `expr` otherwise than through inner products.
  [[nodiscard]] Expr operator()(Expr expr);

  /// The inner product of two vectors, given their coordinates.
  [[nodiscard]] Expr inner(Expr u, Expr v) const;
  /// The coordinates of the vectors whose inner products were needed so far.
  [[nodiscard]] const std::vector<std::pair<Expr, Expr>>& pairs() const { return pairs_; }

 private:
  struct Image {
    enum class Kind {
      unknown,
      plain,   ///< `expr` equals the node
      vector,  ///< `expr` holds the node's coordinates
      matrix,  ///< `expr` holds its coordinates along the outer products of the basis
      summed,  ///< `expr` is the sum of its entries
    };
    Kind kind = Kind::unknown;
    Expr expr;
  };

  Image translate(Expr node);
  Image add(Expr node, const Image& a, const Image& b);
  Image multiply(const Image& a, const Image& b);
  Image linear(const Image& image, int depth = 0);
  Image decompose(Expr plain, int depth);
  Expr total(const Image& image, const Shape& shape);
  [[nodiscard]] Expr lowered(Expr coordinates) const;

  SpanFrame frame_;
  ExprMap<Image> images_, decompositions_;
  std::vector<std::pair<Expr, Expr>> pairs_;
};

}  // namespace basin
