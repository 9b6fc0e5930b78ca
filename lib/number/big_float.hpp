// Storage for one end of a BigInterval: an MPFR number that keeps a short significand in place.
#pragma once

#include <cstdint>
#include <limits>

namespace basin {

class BigFloat {
 public:
  /// Every double fits.
  static constexpr int min_bits = 53;

  /// Zero.
  BigFloat() = default;
  BigFloat(const BigFloat& other) : fields_(other.fields_) {
    if (allocated()) duplicate_limbs();
  }
  BigFloat(BigFloat&& other) noexcept : fields_(other.fields_) {
    if (allocated()) other.fields_ = {};
  }
  BigFloat& operator=(BigFloat other) noexcept {
    if (allocated()) release_limbs();
    fields_ = other.fields_;
    other.fields_.bits = min_bits;
    return *this;
  }
  ~BigFloat() {
    if (allocated()) release_limbs();
  }

  [[nodiscard]] int bits() const { return fields_.bits; }

  /// Lends the number to MPFR. Defined for the sources of this folder only.
  struct Access;

 private:
  static constexpr int bits_in_place = 128;
  static constexpr long exponent_of_zero = std::numeric_limits<long>::min() + 1;  // as in <mpfr.h>

  struct Fields {
    int bits = min_bits;
    int sign = 1;
    long exponent = exponent_of_zero;
    union {
      alignas(8) unsigned char in_place[bits_in_place / 8] = {};
      void* on_heap;
    };
  };

  [[nodiscard]] bool allocated() const { return fields_.bits > bits_in_place; }
  void duplicate_limbs();
  void release_limbs() noexcept;

  Fields fields_;
};

}  // namespace basin
