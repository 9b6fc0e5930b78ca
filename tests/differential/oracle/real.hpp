// A real number: exact while it is rational, and otherwise enclosed to 256 bits.
#pragma once

#include <memory>

#include "number/big_interval.hpp"

namespace basin::oracle {

/// A term certainly has no value.
struct NoValue {};
/// The oracle cannot tell, as for the sign of sqrt(2)^2 - 2.
struct Unknown {};

class Real {
 public:
  static constexpr int bits = 256;

  Real(Rational value = 0) : exact_(std::move(value)) {}
  Real(const BigInterval& range) {
    if (!range.defined() || !is_subset(range, BigInterval::between(-1e300, 1e300))) throw Unknown();
    exact_ = *range.exact_lower();
    if (exact_ != *range.exact_upper()) range_ = std::make_shared<BigInterval>(range);
  }

  [[nodiscard]] bool is_exact() const { return !range_; }
  /// The number itself, or the lower end of its enclosure.
  [[nodiscard]] const Rational& rational() const { return exact_; }
  [[nodiscard]] BigInterval range() const { return range_ ? *range_ : BigInterval::enclosing(exact_, bits); }

  [[nodiscard]] int sign() const {
    if (range_ && contains(*range_, 0)) throw Unknown();
    return exact_.sign();
  }

 private:
  Rational exact_;
  std::shared_ptr<const BigInterval> range_;
};

template <class Operation>
Real combine(const Real& a, const Real& b, Operation operation) {
  if (a.is_exact() && b.is_exact()) return operation(a.rational(), b.rational());
  return operation(a.range(), b.range());
}

}  // namespace basin::oracle
