// Rationals, conversions and printing, and the known traps of the libraries underneath.
#include <gmpxx.h>
#include <mpfr.h>

#include <cfenv>
#include <thread>

#include "number/big_interval.hpp"
#include "number/lanes.hpp"
#include "number/plain.hpp"
#include "sampler.hpp"
#include "support/catch.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace basin::testing {
namespace {

using Strings = std::pair<std::string, std::string>;

Rational q(std::string_view text) { return Rational::parse(text).value(); }
Interval point(double x) { return Interval::exactly(x); }

mpq_class in_gmp(const Rational& x) {
  const auto digits = [](Rational n) {
    mpz_class result = 0, place = 1;
    for (; n != 0 && n != -1; n = floor(n / 1024), place *= 1024) {
      result += place * (n - floor(n / 1024) * 1024).to_integer().value();
    }
    return n == 0 ? result : mpz_class(result - place);
  };
  return {digits(x.numerator()), digits(x.denominator())};
}

bool strictly_around(const Interval& x, const Rational& value) {
  return *x.exact_lower() < value && value < *x.exact_upper() && std::nextafter(x.lower(), infinity) == x.upper();
}

static_assert(!std::is_constructible_v<Rational, double> && !std::is_constructible_v<Interval, unsigned>);
static_assert(!std::totally_ordered<Interval> && !std::totally_ordered<BigInterval>);
static_assert(std::is_trivial_v<Lanes> && std::is_trivially_copyable_v<Interval>);

}  // namespace

TEST_CASE("rational arithmetic agrees with GMP where machine integers overflow", "[number]") {
  Sampler sample;
  for (int trial = 0; trial < scaled_trials(2000); ++trial) {
    const Rational x = sample.rational(), y = sample.rational();
    const mpq_class a = in_gmp(x), b = in_gmp(y);
    CAPTURE(x, y);
    REQUIRE((in_gmp(x + y) == a + b && in_gmp(x - y) == a - b && in_gmp(x * y) == a * b));
    REQUIRE((y.is_zero() || in_gmp(x / y) == a / b));
    REQUIRE(((x < y) == (a < b) && (x == y) == (a == b)));
    REQUIRE((x + y - y == x && (x + y - y).hash() == x.hash()));
    REQUIRE((floor(x) <= x && x < floor(x) + 1 && ceil(x) - 1 < x && x <= ceil(x)));
    REQUIRE((q(x.to_string()) == x && exact_root(pow(x, 3), 3) == x && pow(x, 3) == x * x * x));
  }
}

TEST_CASE("rationals at the edges of machine integers", "[number]") {
  constexpr auto least = std::numeric_limits<std::int64_t>::min();
  CHECK(Rational(least) == q("-9223372036854775808"));
  CHECK(Rational(least).to_integer() == least);
  CHECK_FALSE((-Rational(least)).to_integer());
  CHECK(Rational(least, -2) == q("4611686018427387904"));
  CHECK(Rational(~std::uint64_t{0}) == q("18446744073709551615"));
  CHECK(Rational(1, -2) < 0);
  CHECK(Rational(1, 6) - Rational(1, 6) == 0);
  CHECK((gcd(-12, 18) == 6 && lcm(-4, 6) == 12 && gcd(q("1e30"), q("6e20")) == q("2e20")));
  CHECK((pow(Rational(-2, 3), -3) == Rational(-27, 8) && pow(Rational(0), 0) == 1 && pow(Rational(-1), 1 << 30) == 1));
  CHECK((exact_root(q("4/9"), 2) == q("2/3") && !exact_root(q("4/7"), 2) && !exact_root(-4, 2)));
  CHECK_THROWS_AS(Rational(1, 0), std::domain_error);
  CHECK_THROWS_AS(pow(Rational(0), -1), std::domain_error);
  CHECK_THROWS_AS(pow(Rational(10), 1 << 30), std::length_error);
  CHECK_THROWS_AS(gcd(Rational(1, 2), 2), std::domain_error);
  CHECK_THROWS_AS(Rational::from_double(infinity), std::domain_error);
}

TEST_CASE("text is read and written exactly", "[number]") {
  CHECK((q("0.1") == Rational(1, 10) && q("+1E-3") == Rational(1, 1000) && q(".5") == Rational(1, 2) && q("2.") == 2));
  CHECK((q("010") == 10 && q("-010/030") == Rational(-1, 3) && q("0100000000000000000000") == q("1e20")));
  for (const char* text :
       {"",      ".",     "-",    "e3", "1e", "1e+", "1/0", "1/-2", "1/",       "/2",
        "1.5/2", "1/2e3", "0x10", " 1", "1 ", "--1", "nan", "inf",  "1e100001", "1e99999999999999999999"}) {
    CAPTURE(text);
    CHECK_FALSE(Rational::parse(text));
  }
  CHECK_FALSE(Rational::parse(std::string(Rational::max_text_length + 1, '1')));
  for (const char* text : {"0", "-7", "1200", "0.25", "-0.0009765625", "1e-30", "-2.5e40", "1/3", "-22/7", "123.456",
                           "123456789012345678901234567890", "1/1267650600228229401496703205376", "1e-100000"}) {
    CHECK(q(text).to_string() == text);
  }
  CHECK(q(pow(Rational(10), -100001).to_string()) == pow(Rational(10), -100001));
}

TEST_CASE("rationals are rounded in the direction asked", "[number]") {
  CHECK(to_decimal(Rational(1, 3), 3, Round::up) == "0.334");
  CHECK(to_decimal(Rational(-1, 3), 3, Round::down) == "-0.334");
  CHECK(to_decimal(q("9.996"), 3) == "10");
  CHECK(to_decimal(q("2.54e-458"), 2, Round::down) == "2.5e-458");
  CHECK(round_to_bits(Rational(1, 3), 4) == Rational(11, 32));
  CHECK(round_to_bits(Rational(1, 3), 4, Round::down) == Rational(5, 16));
  CHECK(simplest_between(q("3.1415"), q("3.1416")) == Rational(333, 106));
  CHECK(shortest_decimal_between(q("-0.1299"), q("-0.1201")) == q("-0.125"));
  CHECK(shortest_decimal_between(q("99.9999"), q("100.00001")) == 100);
  CHECK_THROWS_AS(simplest_between(2, 1), std::domain_error);
  Sampler sample;
  for (int trial = 0; trial < scaled_trials(300); ++trial) {
    const Rational lower(sample.below(2000) - 1000, 97), upper = lower + Rational(sample.below(30), 501);
    int denominator = 1;
    while (ceil(lower * denominator) > upper * denominator) ++denominator;
    const Rational simplest = simplest_between(lower, upper), decimal = shortest_decimal_between(lower, upper);
    REQUIRE((lower <= simplest && simplest <= upper && simplest.denominator() == denominator));
    REQUIRE((lower <= decimal && decimal <= upper));
  }
}

TEST_CASE("conversions are outward and tight in every rounding mode", "[number]") {
  Sampler sample;
  for (int trial = 0; trial < scaled_trials(2000); ++trial) {
    const Rational value = ldexp(sample.rational(), trial % 3 == 0 ? sample.below(2000) - 1150 : 0);
    const Interval x = sample.interval();
    const double number = sample.number(), member = sample.member(x), nearest = value.to_double();
    std::fesetround(std::array{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}[trial % 4]);
    const Interval around = Interval::enclosing(value);
    const bool same_nearest = value.to_double() == nearest && Rational::from_double(number).to_double() == number;
    const double middle = x.midpoint(), radius = x.radius();
    const auto [lower, upper] = to_strings(around, 5);
    std::fesetround(FE_TONEAREST);
    CAPTURE(value, x);
    REQUIRE(same_nearest);
    REQUIRE((strictly_around(around, value) || (around.exact_lower() == value && around.exact_upper() == value)));
    REQUIRE((q(lower) <= value && value <= q(upper)));
    REQUIRE((contains(x, Rational::from_double(middle)) && std::abs(member - middle) <= radius));
    const BigInterval big = BigInterval::from(x, 300);
    REQUIRE((same(big.to_interval(), x) && big.exact_lower() == x.exact_lower()));
    REQUIRE((is_subset(centre(big), big) && centre(big).is_finite()));
    REQUIRE((same(lower_end(big).to_interval(), lower_end(x)) && same(upper_end(big).to_interval(), upper_end(x))));
  }
}

TEST_CASE("the optimiser does not turn constant intervals into points", "[number]") {
  const double one = 1, three = 3, to_nearest = one / three;
  const UpwardRounding rounding;
  CHECK(strictly_around(point(one) / point(three), Rational(1, 3)));
  CHECK(contains(point(one) / point(three), Rational::from_double(to_nearest)));
  CHECK(strictly_around(point(41) * point(0.1), 41 * Rational::from_double(0.1)));
  CHECK(strictly_around(point(1) + point(1e-20), 1 + Rational::from_double(1e-20)));
  CHECK((square(*sqrt(point(2)).exact_lower()) < 2 && square(*sqrt(point(2)).exact_upper()) > 2));
}

TEST_CASE("bad ends are refused, and domain errors are not hidden", "[number]") {
  CHECK_THROWS_AS(point(not_a_number), std::domain_error);
  CHECK_THROWS_AS(BigInterval::exactly(infinity), std::domain_error);
  CHECK_THROWS_AS(Interval::between(2, 1), std::domain_error);
  CHECK_THROWS_AS(Interval::enclosing(1 + q("1e-40"), 1), std::domain_error);
  CHECK_THROWS_AS(BigInterval::pi(1 << 30), std::length_error);
  const UpwardRounding rounding;
  CHECK(same(sqrt(Interval::between(-1, 4)), Interval::unchecked(0, 2, false)));
  CHECK(same(point(0) / Interval::between(-1, 1), Interval::unchecked(0, 0, false)));
  CHECK(same(point(1) / Interval::between(0, 2), Interval::unchecked(0.5, infinity, false)));
  CHECK(same(log(Interval::between(0, 1)), Interval::unchecked(-infinity, 0, false)));
  CHECK(same(point(0) * Interval::whole(), point(0)));
  CHECK((exp(point(1000)).defined() && pow(point(1e-200), -2).defined()));
  CHECK(same(pow(point(-1), std::numeric_limits<int>::min()), point(1)));
  const Lanes product =
      Lanes::broadcast(Interval::between(-infinity, 0)) * Lanes::broadcast(Interval::between(-2, infinity));
  CHECK(same(square(product).get(0), Interval::between(0, infinity)));
  CHECK((product.defined() && !sqrt(product).defined()));
}

TEST_CASE("exact values stay points, and natural ranges hold", "[number]") {
  const UpwardRounding rounding;
  for (const Interval& zero : {sin(point(0)), tan(point(0)), asin(point(0)), acos(point(1)), atan(point(0)),
                               log(point(1)), tanh(point(0)), sinh(point(0)), pow(point(0), point(2))}) {
    CHECK(same(zero, point(0)));
  }
  for (const Interval& one : {exp(point(0)), cos(point(0)), cosh(point(0)), pow(point(1), point(0.3))}) {
    CHECK(same(one, point(1)));
  }
  CHECK((exp(point(-800)).lower() == 0 && tanh(point(19)).upper() == 1 && cosh(point(1e-9)).lower() == 1));
  CHECK((sin(Interval::pi() * point(0.5)).upper() == 1 && cos(point(1e-9)).upper() == 1));
}

TEST_CASE("hulls, intersections and signs look at the bounds", "[number]") {
  const Interval x = Interval::between(0, 2), y = Interval::unchecked(2, 3, false);
  const BigInterval big_x = BigInterval::from(x, 64), big_y = BigInterval::from(y, 200);
  CHECK((same(hull(x, y), Interval::unchecked(0, 3, false)) && same(hull(big_x, big_y).to_interval(), hull(x, y))));
  CHECK(same(intersect(x, y).value(), Interval::unchecked(2, 2, false)));
  CHECK(same(intersect(big_x, big_y).value().to_interval(), Interval::unchecked(2, 2, false)));
  CHECK((!intersect(x, -y) && !intersect(big_x, -big_y)));
  CHECK((certainly_nonnegative(x) && !certainly_positive(x) && !certainly_zero(x) && certainly_negative(-y)));
  CHECK((contains(x, 2) && !contains(x, 2 + q("1e-400")) && !contains(big_x, q("-1e-400"))));
  const UpwardRounding rounding;
  CHECK(same(hull(Lanes::broadcast(x), Lanes::broadcast(y)).get(31), hull(x, y)));
}

TEST_CASE("a BigInterval carries its own precision", "[number]") {
  REQUIRE(mpfr_buildopt_tls_p());
  for (const int bits : {53, 64, 128, 129, 4096, 65536}) {
    const BigInterval one = BigInterval::exactly(1), third = one / BigInterval::exactly(3, bits);
    CHECK((third.bits() == bits && contains(third, Rational(1, 3)) && (third * BigInterval()).bits() == bits));
    CHECK(*third.exact_upper() - *third.exact_lower() == ldexp(Rational(1), -bits - 1));
    const BigInterval error = sin(BigInterval::pi(bits) * third / BigInterval::exactly(2)) - BigInterval::exactly(0.5);
    CHECK((contains(error, 0) && *error.exact_upper() - *error.exact_lower() < ldexp(Rational(1), 4 - bits)));
    CHECK(is_subset(third, third.with_bits(60)));
    BigInterval copy = third, moved = std::move(copy);
    copy = moved;
    moved += copy;
    CHECK((contains(moved, Rational(2, 3)) && !contains(copy, Rational(2, 3))));
  }
  CHECK(same(BigInterval::pi(200).to_interval(), Interval::pi()));
}

TEST_CASE("huge exponents cost no memory, and print outward", "[number]") {
  const BigInterval huge = exp(BigInterval::exactly(1e11, 64)), tiny = exp(BigInterval::exactly(-1e8, 64));
  CHECK((huge.defined() && !huge.exact_upper() && huge.exact_lower() == ldexp(Rational(1), 1 << 18)));
  CHECK((tiny.exact_lower() == Rational(0) && tiny.exact_upper() == ldexp(Rational(1), -(1 << 18))));
  CHECK(((-tiny).exact_upper() == Rational(0) && !(-lower_end(huge)).exact_lower()));
  CHECK(same(sin(lower_end(huge)).to_interval(), Interval::between(-1, 1)));
  CHECK(to_strings(tiny, 2) == Strings("6.4e-43429449", "6.5e-43429449"));
  CHECK(to_strings(-Interval::pi(), 3) == Strings("-3.15", "-3.14"));
  CHECK(to_strings(Interval::between(0, infinity), 3) == Strings("0", "inf"));
}

TEST_CASE("guards nest, belong to one thread, and cannot be forgotten", "[number]") {
  CHECK_THROWS_AS(point(1) + point(1), std::logic_error);
  CHECK_THROWS_AS(exp(Lanes{}), std::logic_error);
  {
    const UpwardRounding outer;
    {
      const NearestRounding inner;
      CHECK_FALSE(UpwardRounding::active());
      bool upward_in_thread = false;
      std::thread([&] {
        const UpwardRounding own;
        upward_in_thread = UpwardRounding::active();
      }).join();
      CHECK((upward_in_thread && !UpwardRounding::active()));
    }
    CHECK(UpwardRounding::active());
  }
  CHECK_FALSE(UpwardRounding::active());
}

#if defined(__x86_64__)
TEST_CASE("flush-to-zero left on by another library changes nothing", "[number]") {
  constexpr unsigned flush_bits = 0x8040;
  const Rational smallest = ldexp(Rational(1), -1074);
  const NearestRounding restore;
  _mm_setcsr(_mm_getcsr() | flush_bits);
  CHECK(Interval::enclosing(smallest / 2).exact_upper() == smallest);
  CHECK(BigInterval::exactly(0x1p-1074).exact_lower() == smallest);
  CHECK_FALSE(certainly_nonnegative(point(-0x1p-1074)));
  {
    const UpwardRounding rounding;
    CHECK((point(1e-200) * point(1e-200)).exact_upper() == smallest);
  }
  CHECK((_mm_getcsr() & flush_bits) == flush_bits);
}
#endif

TEST_CASE("plain doubles are NaN where intervals are undefined", "[number]") {
  for (const double undefined : {log(0.0), pow(0.0, -1), pow(-8.0, 2.0), pow(0.0, 0.0), pow(not_a_number, 0), jump(0.0),
                                 max(not_a_number, 1.0), min(1.0, not_a_number), sign(not_a_number, 0.0)}) {
    CHECK(std::isnan(undefined));
  }
  CHECK((pow(-2.0, -3) == -0.125 && pow(0.0, 0) == 1 && pow(4.0, 0.5) == 2 && square(3.0) == 9 && jump(2.0) == 0));
  CHECK((sign(-3.0, 0.5) == -1 && sign(0.0, 0.5) == 0.5 && max(1.0, 2.0) == 2 && min(1.0, 2.0) == 1));
}

}  // namespace basin::testing
