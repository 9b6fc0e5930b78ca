// A JSON value, with the conventions of every command: an exact number is a string, and an enclosure a pair of them.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "expr/shape.hpp"
#include "number/rational.hpp"

namespace basin {

class BigInterval;
class Interval;
struct Range;

/// The default is null. An object keeps its fields in the order in which they were set.
class Json {
 public:
  enum class Kind { null, boolean, integer, real, string, list, object };

  Json();
  Json(const Json&);
  Json(Json&&) noexcept;
  Json& operator=(const Json&);
  Json& operator=(Json&&) noexcept;
  ~Json();

  template <std::integral Integer>
  Json(Integer value)
      : Json(std::same_as<Integer, bool> ? Kind::boolean : Kind::integer, static_cast<std::int64_t>(value)) {}
  /// For measurements, such as seconds. Never for a bound.
  Json(double value);
  Json(std::string text);
  Json(std::string_view text);
  Json(const char* text);
  Json(const Rational& exact);
  Json(std::vector<Json> items);
  template <class T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
  template <class T>
  Json(const std::vector<T>& items) : Json(std::vector<Json>(items.begin(), items.end())) {}

  [[nodiscard]] static Json list();
  [[nodiscard]] static Json object();
  /// Entries in storage order, as nested lists. A scalar is its one entry.
  [[nodiscard]] static Json nested(const Shape& shape, std::vector<Json> entries);
  /// ["lo", "hi"], rounded outward to `digits` significant digits. An infinite end is "-inf" or "inf".
  [[nodiscard]] static Json enclosure(const Range& range, int digits = 17);
  [[nodiscard]] static Json enclosure(const Interval& interval, int digits = 17);
  [[nodiscard]] static Json enclosure(const BigInterval& interval, int digits = 17);
  /// Nothing unless the text is JSON.
  [[nodiscard]] static std::optional<Json> parse(std::string_view text);

  /// Adds a field to an object, or replaces it.
  Json& set(std::string_view key, Json value);
  /// Appends to a list.
  Json& push(Json item);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool is_null() const { return kind_ == Kind::null; }
  // A value of another kind reads as false, 0 or empty.
  [[nodiscard]] bool boolean() const { return kind_ == Kind::boolean && integer_ != 0; }
  [[nodiscard]] std::int64_t integer() const { return integer_; }
  [[nodiscard]] double real() const { return kind_ == Kind::integer ? static_cast<double>(integer_) : real_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  /// Of a list; or the values of an object, in the order of its keys.
  [[nodiscard]] const std::vector<Json>& items() const { return items_; }
  [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }
  /// Null if there is no such field.
  [[nodiscard]] const Json& operator[](std::string_view key) const;

  /// On one line, unless `indent` is given. Bytes that are not UTF-8 become U+FFFD.
  [[nodiscard]] std::string dump(int indent = -1) const;

 private:
  Json(Kind kind, std::int64_t integer);

  Kind kind_ = Kind::null;
  std::int64_t integer_ = 0;
  double real_ = 0;
  std::string text_;
  std::vector<std::string> keys_;
  std::vector<Json> items_;
};

}  // namespace basin
