#include "expr/block.hpp"

#include <bit>
#include <cmath>

#include "expr/expr.hpp"
#include "number/rounding.hpp"

namespace basin {

Block::Block(std::vector<double> values) : nearest_(std::move(values)) { compute_hash(); }

Block::Block(std::vector<Rational> values) {
  bool binary = true;
  nearest_.reserve(values.size());
  for (const Rational& value : values) {
    nearest_.push_back(value.to_double());
    binary = binary && std::isfinite(nearest_.back()) && Rational::from_double(nearest_.back()) == value;
  }
  if (!binary) exact_ = std::move(values);
  compute_hash();
}

Rational Block::operator[](std::size_t position) const {
  return is_binary() ? Rational::from_double(nearest_[position]) : exact_[position];
}

void Block::compute_hash() {
  const NearestRounding keeps_subnormals;
  for (double& value : nearest_) {
    if (value == 0) value = 0;  // -0.0 is the same number
    hash_ = combine_hash(hash_, std::bit_cast<std::uint64_t>(value));
  }
}

}  // namespace basin
