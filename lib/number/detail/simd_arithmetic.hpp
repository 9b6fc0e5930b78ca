// The algebraic operations on one SIMD vector of intervals, under upward rounding.
// Highway includes this once per instruction set, through lanes.cpp, so it has no include guard.

namespace basin::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, Lanes::width>;
using Vector = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;

/// The intervals [-negated_lower, upper]. Neither field is ever -inf or NaN.
struct Range {
  Vector negated_lower;
  Vector upper;
};

HWY_INLINE Vector all(double value) { return hn::Set(Tag(), value); }
HWY_INLINE Vector infinity() { return all(std::numeric_limits<double>::infinity()); }
HWY_INLINE Vector lower(Range x) { return Neg(x.negated_lower); }
HWY_INLINE Range point(Vector x) { return {Neg(x), x}; }
HWY_INLINE Range whole() { return {infinity(), infinity()}; }

HWY_INLINE Range select(Mask condition, Range yes, Range no) {
  return {IfThenElse(condition, yes.negated_lower, no.negated_lower), IfThenElse(condition, yes.upper, no.upper)};
}

HWY_INLINE Mask positive(Range x) { return x.negated_lower < all(0); }
HWY_INLINE Mask negative(Range x) { return x.upper < all(0); }
HWY_INLINE Mask nonnegative(Range x) { return x.negated_lower <= all(0); }
HWY_INLINE Mask nonpositive(Range x) { return x.upper <= all(0); }
HWY_INLINE Mask nonzero(Range x) { return Or(positive(x), negative(x)); }
HWY_INLINE Mask divisible(Range, Range y) { return nonzero(y); }

HWY_INLINE Range negate(Range x) { return {x.upper, x.negated_lower}; }
HWY_INLINE Range add(Range x, Range y) { return {x.negated_lower + y.negated_lower, x.upper + y.upper}; }
HWY_INLINE Range subtract(Range x, Range y) { return add(x, negate(y)); }
HWY_INLINE Range scale(Range x, Vector positive_factor) {
  return {x.negated_lower * positive_factor, x.upper * positive_factor};
}

HWY_INLINE Range maximum(Range x, Range y) { return {Min(x.negated_lower, y.negated_lower), Max(x.upper, y.upper)}; }
HWY_INLINE Range minimum(Range x, Range y) { return {Max(x.negated_lower, y.negated_lower), Min(x.upper, y.upper)}; }
HWY_INLINE Range hull(Range x, Range y) { return {Max(x.negated_lower, y.negated_lower), Max(x.upper, y.upper)}; }
HWY_INLINE Range absolute(Range x) { return maximum(maximum(x, negate(x)), point(all(0))); }

// An infinite end stands for large real numbers, so 0 * inf is 0. Max would keep or drop its NaN by position.
template <bool unbounded>
HWY_INLINE Vector product(Vector x, Vector y) {
  const Vector result = x * y;
  if constexpr (unbounded) return IfThenElseZero(result == result, result);  // NOLINT(misc-redundant-expression)
  return result;
}

template <bool unbounded>
HWY_INLINE Vector largest_product(Range x, Range y) {
  return Max(Max(product<unbounded>(x.negated_lower, y.negated_lower), product<unbounded>(x.upper, y.upper)),
             Max(product<unbounded>(x.negated_lower, Neg(y.upper)), product<unbounded>(x.upper, lower(y))));
}

HWY_INLINE Range multiply(Range x, Range y) {
  const Vector widths = (x.negated_lower + x.upper) + (y.negated_lower + y.upper);
  if (HWY_LIKELY(AllTrue(Tag(), widths < infinity()))) {
    return {largest_product<false>(negate(x), y), largest_product<false>(x, y)};
  }
  return {largest_product<true>(negate(x), y), largest_product<true>(x, y)};
}

// The largest top / t over the nonzero members t of y, whose upper end is positive. No case divides 0 by 0, nor
// infinity by infinity; Abs keeps a lower end of -0 from turning the sign.
HWY_INLINE Vector largest_quotient(Vector top, Range y) {
  return top / IfThenElse(top > all(0), Abs(y.negated_lower), y.upper);
}

HWY_INLINE Range divide(Range x, Range y) {
  const Mask turn = nonpositive(y);
  const Range top = select(turn, negate(x), x), bottom = select(turn, negate(y), y);
  const Range quotient = {largest_quotient(top.negated_lower, bottom), largest_quotient(top.upper, bottom)};
  const Mask bounded = Or(nonnegative(bottom), And(nonnegative(x), nonpositive(x)));
  return select(AndNot(nonpositive(bottom), bounded), quotient, whole());
}

// For powers of one nonnegative base, where 0 never meets infinity.
HWY_INLINE Range multiply_powers(Range x, Range y) { return {x.negated_lower * lower(y), x.upper * y.upper}; }

HWY_INLINE Range square(Range x) { return multiply_powers(absolute(x), absolute(x)); }

HWY_INLINE Range power_of_nonnegative(Range base, unsigned exponent) {
  Range result = exponent % 2 != 0 ? base : point(all(1));
  while ((exponent /= 2) > 0) {
    base = multiply_powers(base, base);
    if (exponent % 2 != 0) result = multiply_powers(base, result);
  }
  return result;
}

/// An upper bound on an odd function at x, from an enclosure of it at |x|.
HWY_INLINE Vector odd_upper(Vector x, Range at_magnitude) {
  return IfThenElse(x < all(0), at_magnitude.negated_lower, at_magnitude.upper);
}

HWY_INLINE Range power(Range x, unsigned exponent) {
  if (exponent % 2 == 0) return power_of_nonnegative(absolute(x), exponent);
  return {odd_upper(x.negated_lower, power_of_nonnegative(point(Abs(x.negated_lower)), exponent)),
          odd_upper(x.upper, power_of_nonnegative(point(Abs(x.upper)), exponent))};
}

// A root rounded up is exact just when its square, rounded up, comes back. If not, the double below it is a lower
// bound.
HWY_INLINE Range square_root(Range x) {
  const Vector least = Max(lower(x), all(0)), root = Sqrt(least);
  const Vector negated_lower = Neg(root) * IfThenElse(root * root == least, all(1), all(1 - 0x1p-53));
  return select(negative(x), whole(), {negated_lower, Sqrt(Abs(x.upper))});
}

// The largest value of sign(t), where `at_zero` is its largest at 0.
HWY_INLINE Vector largest_sign(Range t, Vector at_zero) {
  const Vector away_from_zero = IfThenElse(nonpositive(t), all(-1), all(1));
  const Vector with_zero = IfThenElse(And(nonnegative(t), nonpositive(t)), at_zero, Max(at_zero, away_from_zero));
  return IfThenElse(nonzero(t), away_from_zero, with_zero);
}

HWY_INLINE Range sign(Range t, Range at_zero) {
  return {largest_sign(negate(t), at_zero.negated_lower), largest_sign(t, at_zero.upper)};
}

HWY_INLINE Range jump(Range) { return point(all(0)); }

}  // namespace basin::HWY_NAMESPACE
