#include "clarke/scatter.hpp"

#include <algorithm>
#include <cmath>

#include "expr/expr.hpp"

namespace basin::clarke {

std::vector<double> Scatter::vector(std::size_t size) {
  std::vector<double> v(size);
  for (double& entry : v) {
    state_ = combine_hash(state_, 1);
    entry = std::ldexp(static_cast<double>(state_ >> 43), -20) - 1;
  }
  return v;
}

std::vector<double> Scatter::climb(std::size_t size, const Score& score) {
  constexpr int lengths = 6;
  const int steps = 300 + 40 * static_cast<int>(std::min<std::size_t>(size, 30));
  std::vector<double> best = vector(size);
  double best_score = score(best);
  for (int step = 0; step < steps; ++step) {
    std::vector<double> trial = vector(size);
    const int scale = 1 - step % lengths - (4 * step > 3 * steps ? lengths : 0);
    for (std::size_t i = 0; i < size; ++i) trial[i] = std::clamp(best[i] + std::ldexp(trial[i], scale), -1.0, 1.0);
    const double trial_score = score(trial);
    if (trial_score < best_score || std::isnan(trial_score)) continue;
    best = std::move(trial);
    best_score = trial_score;
  }
  return best;
}

}  // namespace basin::clarke
