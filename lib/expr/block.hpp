// A dense array of exact constants, such as a data file.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "number/rational.hpp"

namespace basin {

class Block {
 public:
  /// The doubles are the exact values, and must be finite.
  explicit Block(std::vector<double> values);
  explicit Block(std::vector<Rational> values);

  [[nodiscard]] std::size_t size() const { return nearest_.size(); }
  [[nodiscard]] Rational operator[](std::size_t position) const;

  /// The nearest double to each entry: the entry itself if `is_binary()`.
  [[nodiscard]] std::span<const double> nearest() const { return nearest_; }
  [[nodiscard]] bool is_binary() const { return exact_.empty(); }
  /// Depends on the values only, and is the same on every machine.
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

  bool operator==(const Block&) const = default;

 private:
  void compute_hash();

  std::uint64_t hash_ = 0;
  std::vector<double> nearest_;
  std::vector<Rational> exact_;
};

}  // namespace basin
