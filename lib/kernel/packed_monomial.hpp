// Monomials in one machine integer, for dense polynomials whose products have millions of pairs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "expr/deadline.hpp"

namespace basin {

/// Four bits for each exponent, below the degree. So monomials sort by degree, and a product is a sum.
class PackedMonomial {
 public:
  static constexpr std::size_t max_variables = 30;
  static constexpr std::size_t max_degree = 15;

  /// 1.
  PackedMonomial() = default;
  /// Throws TooLarge past the limits above, as does a product.
  [[nodiscard]] static PackedMonomial of(std::size_t variable) {
    if (variable >= max_variables) throw TooLarge("a dense polynomial has too many variables");
    return PackedMonomial(Bits{1} << degree_shift | Bits{1} << (4 * variable));
  }

  [[nodiscard]] std::size_t degree() const { return static_cast<std::size_t>(bits_ >> degree_shift); }
  [[nodiscard]] std::size_t exponent(std::size_t variable) const {
    return static_cast<std::size_t>(bits_ >> (4 * variable)) & 15U;
  }
  [[nodiscard]] bool is_square() const {
    constexpr Bits lowest_bits = ((Bits{1} << degree_shift) - 1) / 15;
    return (bits_ & lowest_bits) == 0;
  }
  [[nodiscard]] std::size_t hash() const {
    const std::uint64_t folded =
        static_cast<std::uint64_t>(bits_) + static_cast<std::uint64_t>(bits_ >> 64) * 0x9e3779b97f4a7c15U;
    return static_cast<std::size_t>(((folded ^ (folded >> 31)) * 0xbf58476d1ce4e5b9U) >> 32);
  }

  /// No exponent exceeds the degree, so none can carry into its neighbour.
  friend PackedMonomial operator*(PackedMonomial a, PackedMonomial b) {
    const PackedMonomial product(a.bits_ + b.bits_);
    if (product.degree() > max_degree) throw TooLarge("a dense polynomial has too high a degree");
    return product;
  }
  friend bool operator==(PackedMonomial a, PackedMonomial b) { return a.bits_ == b.bits_; }
  friend bool operator<(PackedMonomial a, PackedMonomial b) { return a.bits_ < b.bits_; }

 private:
  using Bits = __uint128_t;
  static constexpr std::size_t degree_shift = 4 * max_variables;

  explicit PackedMonomial(Bits bits) : bits_(bits) {}

  Bits bits_ = 0;
};

/// Numbers monomials 0, 1, ... as they are met.
class MonomialIndex {
 public:
  static constexpr std::size_t max_size = 4'000'000;

  /// Adds the monomial if it is new. Throws TooLarge past `max_size`.
  std::uint32_t number_of(PackedMonomial monomial) {
    std::uint32_t& slot = slots_[slot_of(monomial)];
    if (slot != vacant) return slot;
    const auto number = static_cast<std::uint32_t>(size());
    slot = number;
    monomials_.push_back(monomial);
    if (4 * size() > slots_.size()) grow();
    return number;
  }

  [[nodiscard]] std::optional<std::uint32_t> find(PackedMonomial monomial) const {
    const std::uint32_t number = slots_[slot_of(monomial)];
    return number == vacant ? std::nullopt : std::optional(number);
  }

  [[nodiscard]] std::size_t size() const { return monomials_.size(); }
  [[nodiscard]] PackedMonomial operator[](std::size_t number) const { return monomials_[number]; }

 private:
  static constexpr std::uint32_t vacant = 0xffffffffU;

  [[nodiscard]] std::size_t slot_of(PackedMonomial monomial) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = monomial.hash() & mask;
    while (slots_[slot] != vacant && monomials_[slots_[slot]] != monomial) slot = (slot + 1) & mask;
    return slot;
  }

  void grow() {
    if (size() > max_size) throw TooLarge("a dense polynomial has too many terms");
    slots_.assign(4 * slots_.size(), vacant);
    for (std::uint32_t number = 0; number < size(); ++number) slots_[slot_of(monomials_[number])] = number;
  }

  std::vector<PackedMonomial> monomials_;
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(64, vacant);
};

}  // namespace basin
