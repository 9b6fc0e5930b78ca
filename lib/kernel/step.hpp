// One decision of a proof: the name of a rule, and the untrusted numbers that it needs.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "number/rational.hpp"

namespace basin {

/// A rule does not apply, or its numbers do not do what they should. The message says which condition failed.
class Rejected : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void require(bool condition, const char* otherwise) {
  if (!condition) throw Rejected(otherwise);
}

/// Holds decisions, never bounds to be believed. The field "bits" asks for that much precision, under any rule.
/// Rule and field names are lower-case words joined by '_'. Every reader throws Rejected for a value that does not fit.
class Step {
 public:
  using Field = std::pair<std::string, std::vector<Rational>>;

  explicit Step(std::string rule) : rule_(std::move(rule)) {}

  Step& set(std::string_view field, std::vector<Rational> values);
  Step& set(std::string_view field, const Rational& value) { return set(field, std::vector<Rational>{value}); }
  /// The exact values of finite doubles.
  Step& set_doubles(std::string_view field, std::span<const double> values);

  [[nodiscard]] const std::string& rule() const { return rule_; }
  [[nodiscard]] std::span<const Field> fields() const { return fields_; }

  /// Empty if the field is absent.
  [[nodiscard]] std::span<const Rational> numbers(std::string_view field) const;
  /// Exactly `count` of them.
  [[nodiscard]] std::span<const Rational> numbers(std::string_view field, std::size_t count) const;
  [[nodiscard]] const Rational& number(std::string_view field) const { return numbers(field, 1).front(); }
  /// Integers from 0 to `limit` - 1.
  [[nodiscard]] std::vector<std::size_t> indices(std::string_view field, std::size_t limit) const;
  [[nodiscard]] std::size_t index(std::string_view field, std::size_t limit) const;

 private:
  std::string rule_;
  std::vector<Field> fields_;
};

}  // namespace basin
