// A digest that tells one input from another. Certificates store it, so its definition must never change.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "language/data_file.hpp"

namespace basin {

/// 64-bit FNV-1a. It guards against a mix-up, not against forgery: a certificate is replayed in any case.
class Fingerprint {
 public:
  void add(std::uint64_t number) {
    for (int shift = 0; shift < 64; shift += 8) add_byte(static_cast<unsigned char>(number >> shift));
  }

  void add(std::string_view word) {
    add(std::uint64_t{word.size()});
    for (const char byte : word) add_byte(static_cast<unsigned char>(byte));
  }

  void add(const DataArray& array) {
    for (const std::size_t extent : array.shape.extents()) add(std::uint64_t{extent});
    add(array.block->hash());
    // That hash sees only the nearest doubles, which tell short fractions apart and no others.
    for (std::size_t i = 0; !array.block->is_binary() && i < array.block->size(); ++i) {
      if (const Rational entry = (*array.block)[i]; entry.bit_size() > 48) add(entry.to_string());
    }
  }

  /// 16 hexadecimal digits.
  [[nodiscard]] std::string text() const {
    std::string digits;
    for (int shift = 60; shift >= 0; shift -= 4) digits += "0123456789abcdef"[(state_ >> shift) & 15U];
    return digits;
  }

 private:
  void add_byte(unsigned char byte) { state_ = (state_ ^ byte) * 0x100000001b3U; }

  std::uint64_t state_ = 0xcbf29ce484222325U;
};

}  // namespace basin
