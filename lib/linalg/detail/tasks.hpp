// How this folder uses threads.
#pragma once

#include <cstddef>
#include <functional>

namespace basin::detail {

void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& task);

/// The guard for tasks on integers and MPFR, which need none.
struct AnyRounding {
  AnyRounding() {}  // user-provided, so that an unused guard draws no warning
};

/// Calls `task(i)` for each i < count under a `Rounding` guard, on threads if the total of `operations` repays them.
/// Callers cut their work by its shape alone and give each task its own output, so threads never change a result.
template <class Rounding, class Task>
void for_each_task(std::size_t count, std::size_t operations, const Task& task) {
  constexpr std::size_t worth_threads = std::size_t{1} << 20;
  const auto guarded = [&task](std::size_t index) {
    const Rounding rounding;
    task(index);
  };
  if (count > 1 && operations >= worth_threads) return run_in_parallel(count, guarded);
  for (std::size_t index = 0; index < count; ++index) guarded(index);
}

/// A range 0..total cut into pieces of `length`, the last perhaps shorter.
struct Pieces {
  std::size_t total, length;

  [[nodiscard]] std::size_t count() const { return (total + length - 1) / length; }
  [[nodiscard]] std::size_t start(std::size_t piece) const { return piece * length; }
  [[nodiscard]] std::size_t end(std::size_t piece) const { return start(piece) + size(piece); }
  [[nodiscard]] std::size_t size(std::size_t piece) const {
    return total - start(piece) < length ? total - start(piece) : length;
  }
};

}  // namespace basin::detail
