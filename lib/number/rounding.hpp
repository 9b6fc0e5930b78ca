// The floating-point state of the calling thread. No other part of the program changes it.
#pragma once

#include <cstdint>

namespace basin {

/// Sets a rounding mode and turns off flush-to-zero and denormals-are-zero, then restores the caller's state.
/// Cheap, and may be nested. The state belongs to one thread: every parallel task needs a guard of its own.
class RoundingGuard {
 public:
  RoundingGuard(const RoundingGuard&) = delete;
  RoundingGuard& operator=(const RoundingGuard&) = delete;

 protected:
  enum class Mode { nearest, upward };

  explicit RoundingGuard(Mode mode);
  ~RoundingGuard();

 private:
  alignas(8) std::uint32_t saved_[16];  // a control register, or a whole std::fenv_t
};

/// Arithmetic on Interval and Lanes needs one of these in scope, and throws std::logic_error without it.
class UpwardRounding : RoundingGuard {
 public:
  [[nodiscard]] UpwardRounding() : RoundingGuard(Mode::upward) {}

  /// Whether this thread rounds upward and keeps subnormal numbers.
  [[nodiscard]] static bool active();
};

/// For ordinary floating-point code inside the scope of an UpwardRounding.
class NearestRounding : RoundingGuard {
 public:
  [[nodiscard]] NearestRounding() : RoundingGuard(Mode::nearest) {}
};

}  // namespace basin
