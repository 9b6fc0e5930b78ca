// When to stop: at a time limit, or on request.
#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <stdexcept>

namespace basin {

/// Unwinds a computation whose deadline has passed. Only the command that set the deadline catches it.
class Interrupted : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
};

/// A computation would pass a limit on size. The message is meant for the user.
class TooLarge : public std::length_error {
 public:
  using std::length_error::length_error;
};

/// Cheap to copy and to ask, from any thread. The default never expires.
struct Deadline {
  using Clock = std::chrono::steady_clock;

  Clock::time_point end = Clock::time_point::max();
  const std::atomic<bool>* cancel = nullptr;

  /// The same deadline, but no later than `seconds` from now.
  [[nodiscard]] Deadline within(double seconds) const;
  [[nodiscard]] double seconds_left() const;
  [[nodiscard]] bool cancelled() const { return cancel != nullptr && cancel->load(std::memory_order_relaxed); }
  [[nodiscard]] bool expired() const { return cancelled() || Clock::now() >= end; }
  /// Every loop that can run for over a few milliseconds calls this.
  void check() const {
    if (expired()) throw Interrupted();
  }
};

}  // namespace basin
