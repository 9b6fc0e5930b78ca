// Random search over directions, from a fixed seed. It only proposes.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace basin::clarke {

class Scatter {
 public:
  using Score = std::function<double(const std::vector<double>&)>;

  /// Entries between -1 and 1.
  [[nodiscard]] std::vector<double> vector(std::size_t size);
  /// A vector with such entries and a high score, by random steps of many lengths. The score need not be continuous.
  [[nodiscard]] std::vector<double> climb(std::size_t size, const Score& score);

 private:
  std::uint64_t state_ = 1;
};

}  // namespace basin::clarke
