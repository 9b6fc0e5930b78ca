// Keeps the optimiser from evaluating floating-point operations under a rounding mode of its own choice.
#pragma once

namespace basin::detail {

/// The same value, which the compiler can no longer fold, reuse or move across a call.
inline double opaque(double value) {
#if defined(__x86_64__)
  asm volatile("" : "+x"(value));
#elif defined(__aarch64__)
  asm volatile("" : "+w"(value));
#else
  asm volatile("" : "+m"(value));
#endif
  return value;
}

/// One addition: far cheaper than reading the control register.
inline bool rounds_upward() { return opaque(opaque(1.0) + 0x1p-60) > 1.0; }

[[noreturn]] void reject_rounding_mode();

/// A forgotten guard would give bounds that are wrong by one unit, which no test of the caller is likely to see.
inline void require_upward_rounding() {
  if (!rounds_upward()) reject_rounding_mode();
}

}  // namespace basin::detail
