// Rationals to and from exact text.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <ostream>

#include "number/detail/decimal.hpp"
#include "number/detail/gmp_view.hpp"
#include "number/rational.hpp"

namespace basin {
namespace {

constexpr std::size_t short_decimal_digits = 20;

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

int take_sign(std::string_view& text) {
  if (take(text, '-')) return -1;
  take(text, '+');
  return 1;
}

std::string_view take_digits(std::string_view& text) {
  const auto end = std::find_if(text.begin(), text.end(), [](char c) { return c < '0' || c > '9'; });
  const std::string_view digits(text.begin(), end);
  text.remove_prefix(digits.size());
  return digits;
}

// Nothing if there are no digits or too many.
std::optional<std::int64_t> small_integer(std::string_view digits) {
  std::int64_t value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc{}) return {};
  return value;
}

Rational integer(std::string_view digits) {
  const auto value = small_integer(digits);
  return value ? Rational(*value) : detail::integer_from_digits(std::string(digits));
}

std::optional<Rational> parse_unsigned(std::string_view text) {
  std::string digits(take_digits(text));
  if (take(text, '/')) {
    const std::string_view bottom = take_digits(text);
    if (digits.empty() || !text.empty() || bottom.find_first_not_of('0') == std::string_view::npos) return {};
    return integer(digits) / integer(bottom);
  }
  const std::string_view fraction = take(text, '.') ? take_digits(text) : std::string_view{};
  digits += fraction;
  int exponent = -static_cast<int>(fraction.size());
  if (take(text, 'e') || take(text, 'E')) {
    const int sign = take_sign(text);
    const auto written = small_integer(take_digits(text));
    if (!written || *written > Rational::max_decimal_exponent) return {};
    exponent += sign * static_cast<int>(*written);
  }
  if (digits.empty() || !text.empty()) return {};
  return integer(digits) * pow(Rational(10), exponent);
}

// Nothing if the expansion does not end, or is both long and longer than the fraction.
std::optional<std::string> as_short_decimal(const Rational& x, std::size_t fraction_length) {
  const detail::GmpView view(x);
  const auto twos = static_cast<int>(mpz_scan1(view.denominator(), 0));
  // If the denominator is 2^a 5^b, then b is at most half the bits of its odd part.
  const int places = std::max(twos, (static_cast<int>(mpz_sizeinbase(view.denominator(), 2)) - twos) / 2);
  if (places > 2 * Rational::max_decimal_exponent) return {};
  const Rational scaled = x * pow(Rational(10), places);
  if (!scaled.is_integer()) return {};
  const std::string digits = detail::digits_of(detail::GmpView(scaled).numerator());
  const std::size_t signs = x.sign() < 0 ? 1 : 0;
  const long exponent = static_cast<long>(digits.size() - signs) - 1 - places;
  if (std::abs(exponent) > Rational::max_decimal_exponent) return {};
  if (digits.find_last_not_of('0') + 1 - signs > std::max(short_decimal_digits, fraction_length)) return {};
  return detail::format_decimal(digits, exponent);
}

}  // namespace

std::string detail::digits_of(mpz_srcptr value) {
  std::string text(mpz_sizeinbase(value, 10) + 2, '\0');
  text.resize(std::strlen(mpz_get_str(text.data(), 10, value)));
  return text;
}

std::string detail::format_decimal(std::string digits, long exponent) {
  if (digits.starts_with('-')) return '-' + format_decimal(digits.substr(1), exponent);
  digits.erase(digits.find_last_not_of('0') + 1);
  const auto count = static_cast<long>(digits.size());
  if (exponent < -5 || exponent >= std::max(15L, count + 3)) {
    return fmt::format("{}{}{}e{}", digits[0], count > 1 ? "." : "", digits.substr(1), exponent);
  }
  if (exponent < 0) return fmt::format("0.{:0>{}}", digits, count - exponent - 1);
  if (exponent + 1 >= count) return fmt::format("{:0<{}}", digits, exponent + 1);
  return digits.insert(static_cast<std::size_t>(exponent + 1), 1, '.');
}

std::optional<Rational> Rational::parse(std::string_view text) {
  if (text.size() > max_text_length) return {};
  const int sign = take_sign(text);
  auto magnitude = parse_unsigned(text);
  if (magnitude && sign < 0) return -*magnitude;
  return magnitude;
}

std::string Rational::to_string() const {
  if (is_zero()) return "0";
  const detail::GmpView view(*this);
  std::string fraction = detail::digits_of(view.numerator());
  if (!is_integer()) fraction += '/' + detail::digits_of(view.denominator());
  return as_short_decimal(*this, fraction.size()).value_or(fraction);
}

std::ostream& operator<<(std::ostream& stream, const Rational& x) { return stream << x.to_string(); }

}  // namespace basin
