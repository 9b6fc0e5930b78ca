#include "number/rounding.hpp"

#include <stdexcept>

#include "number/detail/barrier.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#else
#include <cfenv>
#include <cstring>
#endif

namespace basin {

#if defined(__x86_64__)

// Doubles live in SSE registers, so MXCSR is all that matters. The x87 unit, whose mode printf and strtod obey, is
// left alone. The register is slow, so a nested guard only reads it once.
namespace {
constexpr std::uint32_t status_bits = 0x3F;
constexpr std::uint32_t all_exceptions_masked = 0x1F80;
constexpr std::uint32_t round_upward = 0x4000;
}  // namespace

RoundingGuard::RoundingGuard(Mode mode) {
  const std::uint32_t current = _mm_getcsr();
  const std::uint32_t wanted = all_exceptions_masked | (mode == Mode::upward ? round_upward : 0);
  saved_[0] = current & ~status_bits;
  saved_[1] = wanted;
  if (saved_[0] != wanted) _mm_setcsr(wanted | (current & status_bits));
}

RoundingGuard::~RoundingGuard() {
  if (saved_[0] != saved_[1]) _mm_setcsr(saved_[0] | (_mm_getcsr() & status_bits));
}

#else

RoundingGuard::RoundingGuard(Mode mode) {
  std::fenv_t caller;
  static_assert(sizeof caller <= sizeof saved_);
  std::fegetenv(&caller);
  std::memcpy(saved_, &caller, sizeof caller);
  std::fesetenv(FE_DFL_ENV);  // the only standard way to turn off flush-to-zero
  std::fesetround(mode == Mode::upward ? FE_UPWARD : FE_TONEAREST);
}

RoundingGuard::~RoundingGuard() {
  std::fenv_t caller;
  std::memcpy(&caller, saved_, sizeof caller);
  std::fesetenv(&caller);
}

#endif

bool UpwardRounding::active() {
  const double subnormal = detail::opaque(detail::opaque(0x1p-1022) * 0.5);
  return detail::rounds_upward() && subnormal > 0;
}

void detail::reject_rounding_mode() { throw std::logic_error("interval arithmetic needs an UpwardRounding in scope"); }

}  // namespace basin
