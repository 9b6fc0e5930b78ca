#include "kernel/step.hpp"

#include <fmt/core.h>

namespace basin {

Step& Step::set(std::string_view field, std::vector<Rational> values) {
  std::erase_if(fields_, [&](const Field& known) { return known.first == field; });
  fields_.emplace_back(field, std::move(values));
  return *this;
}

Step& Step::set_doubles(std::string_view field, std::span<const double> values) {
  std::vector<Rational> exact;
  exact.reserve(values.size());
  for (const double value : values) {
    require(value - value == 0, "a proposed number is not finite");
    exact.push_back(Rational::from_double(value));
  }
  return set(field, std::move(exact));
}

std::span<const Rational> Step::numbers(std::string_view field) const {
  for (const auto& [name, values] : fields_) {
    if (name == field) return values;
  }
  return {};
}

std::span<const Rational> Step::numbers(std::string_view field, std::size_t count) const {
  const auto values = numbers(field);
  if (values.size() != count) throw Rejected(fmt::format("'{}' has {} numbers, not {}", field, values.size(), count));
  return values;
}

std::vector<std::size_t> Step::indices(std::string_view field, std::size_t limit) const {
  std::vector<std::size_t> result;
  for (const Rational& value : numbers(field)) {
    const auto integer = value.to_integer();
    if (!integer || *integer < 0 || static_cast<std::size_t>(*integer) >= limit) {
      throw Rejected(fmt::format("'{}' needs whole numbers below {}", field, limit));
    }
    result.push_back(static_cast<std::size_t>(*integer));
  }
  return result;
}

std::size_t Step::index(std::string_view field, std::size_t limit) const {
  static_cast<void>(numbers(field, 1));
  return indices(field, limit).front();
}

}  // namespace basin
