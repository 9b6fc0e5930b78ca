// Reads a field of a step from start to end, where one number says how many follow.
#pragma once

#include "kernel/step.hpp"

namespace basin {

/// The step must outlive it. Each function throws Rejected for a field that does not fit.
class FieldReader {
 public:
  FieldReader(const Step& step, std::string_view field) : field_(field), rest_(step.numbers(field)) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  std::span<const Rational> take(std::size_t count) {
    if (count > rest_.size()) reject("is too short");
    const std::span<const Rational> taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  /// An integer from 0 to `limit` - 1.
  std::size_t index(std::size_t limit) {
    const std::optional<std::int64_t> value = take(1).front().to_integer();
    if (!value || *value < 0 || static_cast<std::size_t>(*value) >= limit) reject("has a number out of range");
    return static_cast<std::size_t>(*value);
  }

  void finish() const {
    if (!done()) reject("is too long");
  }

  [[noreturn]] void reject(const char* fault) const { throw Rejected("the field '" + field_ + "' " + fault); }

 private:
  std::string field_;
  std::span<const Rational> rest_;
};

}  // namespace basin
