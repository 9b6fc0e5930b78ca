#include "expr/deadline.hpp"

#include <algorithm>

namespace basin {

Deadline Deadline::within(double seconds) const {
  constexpr double ten_years = 3e8;  // keeps the clock's count from overflowing
  const std::chrono::duration<double> span(std::min(seconds, ten_years));
  return {std::min(end, Clock::now() + std::chrono::duration_cast<Clock::duration>(span)), cancel};
}

double Deadline::seconds_left() const { return std::chrono::duration<double>(end - Clock::now()).count(); }

}  // namespace basin
