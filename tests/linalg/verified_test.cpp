#include "linalg/verified.hpp"

#include <cfenv>
#include <type_traits>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "linalg/exact.hpp"
#include "linalg/precise.hpp"
#include "linalg/random_matrices.hpp"
#include "support/catch.hpp"

using namespace basin;
using namespace basin::testing;

namespace {

template <class I>
constexpr int bits = std::is_same_v<I, Interval> ? 53 : 128;

Rational two_to(int exponent) { return ldexp(Rational(1), exponent); }

template <class I>
Matrix<I> enclose(const Matrix<Rational>& a, const Rational& radius = 0) {
  return map_entries(a, [&](const Rational& x) {
    if constexpr (std::is_same_v<I, Interval>) {
      return Interval::enclosing(x - radius, x + radius);
    } else {
      return BigInterval::enclosing(x - radius, x + radius, bits<I>);
    }
  });
}

/// A corner of the box of this radius around A.
Matrix<Rational> corner(const Matrix<Rational>& a, const Rational& radius, RandomMatrices& random) {
  return map_entries(a, [&](const Rational& x) { return random.integer(0, 1) == 0 ? x - radius : x + radius; });
}

template <class I>
bool encloses(const I& x, const Rational& value, const Rational& width) {
  return x.defined() && x.is_finite() && contains(x, value) && *x.exact_upper() - *x.exact_lower() <= width;
}

template <class I>
bool encloses(const std::vector<I>& x, const std::vector<Rational>& values, const Rational& width) {
  return std::equal(x.begin(), x.end(), values.begin(), values.end(),
                    [&](const I& entry, const Rational& value) { return encloses(entry, value, width); });
}

std::vector<Rational> spectrum_from(const Rational& least, std::size_t n) {
  std::vector<Rational> values{least};
  for (std::size_t i = 1; i < n; ++i) values.push_back(1 + Rational(i) / n);
  return values;
}

/// A rounding mode, and flush-to-zero as a library built with -ffast-math leaves it.
class ForeignState {
 public:
  explicit ForeignState(int mode) {
    std::fegetenv(&saved_);
    std::fesetround(mode);
#ifdef __SSE2__
    _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
  }
  ~ForeignState() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

}  // namespace

TEMPLATE_TEST_CASE("products contain the exact product of members, tightly", "[verified]", Interval, BigInterval) {
  RandomMatrices random(1);
  for (const std::size_t n : {1, 3, 18}) {
    for (const Rational& radius : {Rational(0), two_to(-40), Rational(1, 8)}) {
      CAPTURE(n, radius);
      const auto a = random.fractions(n + 2, n, 3, 7), b = random.fractions(n, n + 1, 3, 7);
      const auto w = random.fractions(n + 2, 1, 3, 7);
      const auto member = corner(a, radius, random);
      const Rational width = 80 * (n + 2) * (radius + n * two_to(2 - bits<TestType>));
      const auto left = enclose<TestType>(a, radius);
      REQUIRE(encloses(enclose_product(left, enclose<TestType>(b, radius)).data(),
                       plain_product(member, corner(b, radius, random)).data(), width));
      const auto weights = enclose<TestType>(w, radius).data();
      const auto weight_member = corner(w, radius, random);
      REQUIRE(encloses(enclose_product(left.view().transposed(), weights),
                       plain_product(member.view().transposed(), weight_member).data(), width));
      REQUIRE(encloses(enclose_weighted_gram(left, weights).data(), plain_gram(member, weight_member.data()).data(),
                       width));
    }
  }
}

TEMPLATE_TEST_CASE("radii hold where every error has the same sign", "[verified]", Interval, BigInterval) {
  for (const double radius : {0x1p-35, 0.25}) {
    const MidRad a{Matrix<double>(1100, 4, 1), Matrix<double>(1100, 4, radius)};
    const auto weights = enclose<TestType>(Matrix<Rational>(1100, 1, 1), Rational::from_double(radius)).data();
    const Rational top = 1 + Rational::from_double(radius);
    REQUIRE(contains(enclose_weighted_gram(a, weights)(1, 0), 1100 * pow(top, 3)));
    REQUIRE(contains(enclose_product(MidRadView(a).transposed(), weights)[0], 1100 * pow(top, 2)));
    REQUIRE(contains(to_intervals(enclose_product(MidRadView(a).transposed(), a))(1, 0), 1100 * pow(top, 2)));
  }
}

TEST_CASE("products of doubles hold in any state of the caller, through underflow", "[verified]") {
  RandomMatrices random(2);
  const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  const int exponents[][2] = {{0, 0}, {-535, -535}, {-1060, 200}, {200, -1060}};
  for (std::size_t trial = 0; trial < 8; ++trial) {
    const int left = exponents[trial % 4][0], right = exponents[trial % 4][1], mode = modes[(trial + trial / 4) % 4];
    const auto a = random.reals(1100, 4, left), x = random.reals(1100, 1, right);
    const auto weights = to_intervals(x).data();
    MidRad product;
    Matrix<Interval> gram;
    std::vector<Interval> image;
    int mode_after = 0;
    {
      const ForeignState state(mode);
      product = enclose_product(a.view().transposed(), x);
      image = enclose_product(a.view().transposed(), weights);
      gram = enclose_weighted_gram(a, weights);
      mode_after = std::fegetround();
    }
    CAPTURE(trial);
    REQUIRE(mode_after == mode);
    const auto expected = plain_product(exactly(a).transposed(), exactly(x)).data();
    REQUIRE(encloses(to_intervals(product).data(), expected, two_to(left + right - 30) + two_to(-788)));
    REQUIRE(encloses(image, expected, two_to(left + right - 30) + two_to(-788)));
    REQUIRE(encloses(gram.data(), plain_gram(exactly(a), exactly(x).data()).data(),
                     two_to(2 * left + right - 30) + two_to(-350)));
  }
}

TEST_CASE("an addition that rounding swallows stays inside the radius", "[verified]") {
  Matrix<double> row(1, 5000, 0x1p-54);
  row(0, 0) = 1;
  const auto sum = to_intervals(enclose_product(row, Matrix<double>(5000, 1, 1)));
  REQUIRE(encloses(sum(0, 0), 1 + 4999 * two_to(-54), two_to(-38)));
}

TEMPLATE_TEST_CASE("what is not finite or not defined proves nothing", "[verified]", Interval, BigInterval) {
  for (const std::size_t n : {2, 70}) {
    const auto ones = enclose<TestType>(Matrix<Rational>(n, 1, 1)).data();
    for (const auto& bad : {TestType::whole(), TestType::exactly(0).with_defined(false)}) {
      auto a = enclose<TestType>(Matrix<Rational>::identity(n));
      a(0, n - 1) = bad;
      REQUIRE_FALSE(certainly_positive_definite(a));
      REQUIRE_FALSE(enclose_solution(a, ones));
      REQUIRE(certain_inertia(a).positive < n);
      for (const auto& x : {enclose_least_eigenvalue(a), enclose_operator_norm(a), enclose_product(a, ones)[0],
                            enclose_product(a, a)(0, n - 1), enclose_weighted_gram(a, ones)(n - 1, n - 1)}) {
        REQUIRE_FALSE((x.defined() && x.is_finite()));
      }
    }
    for (const double bad : {std::nan(""), HUGE_VAL}) {
      auto a = Matrix<double>::identity(n);
      a(0, n - 1) = bad;
      REQUIRE_FALSE(certainly_positive_definite(a));
      REQUIRE_FALSE(enclose_product(a, ones)[0].defined());
      REQUIRE_FALSE(enclose_weighted_gram(a, ones)(n - 1, 0).defined());
      REQUIRE_FALSE(enclose_greatest_eigenvalue(a).is_finite());
    }
    const Matrix<double> huge(n, n, 1e308);
    REQUIRE(contains(to_intervals(enclose_product(huge, huge))(0, 0), n * square(Rational::from_double(1e308))));
    REQUIRE(contains(enclose_greatest_eigenvalue(huge), n * Rational::from_double(1e308)));
  }
}

TEMPLATE_TEST_CASE("definiteness is decided up to a hair and never past it", "[verified]", Interval, BigInterval) {
  RandomMatrices random(3);
  const Rational hair = two_to(17 - bits<TestType>);
  for (const std::size_t n : {1, 2, 5, 30, 100}) {
    CAPTURE(n);
    for (const Rational& least : {hair, Rational(0), -hair * hair}) {
      auto a = with_eigenvalues(spectrum_from(least, n), random);
      REQUIRE(certainly_positive_definite(enclose<TestType>(a)) == (least > 0));
      for (std::size_t i = 0; i < n; ++i) {
        for (std::size_t j = 0; j < n; ++j) a(i, j) *= two_to(static_cast<int>(i % 3 + j % 3) * 200 - 400);
      }
      REQUIRE(certainly_positive_definite(enclose<TestType>(a)) == (least > 0));
    }
  }
  for (int trial = 0; trial < 300; ++trial) {  // singular, with entries that need no rounding
    const std::size_t n = random.size(2, 7);
    const auto singular = plain_gram(random.fractions(n - 1, n, 999), std::vector<Rational>(n, two_to(-trial * 7 / 2)));
    REQUIRE_FALSE(certainly_positive_definite(enclose<TestType>(singular)));
  }
  REQUIRE_FALSE(certainly_positive_definite(enclose<TestType>(Matrix<Rational>(2, 2, 2))));
  REQUIRE_FALSE(certainly_positive_definite(enclose<TestType>(Matrix<Rational>::from_rows({{1, 2}, {0, 1}}))));
  REQUIRE(certainly_positive_definite(enclose<TestType>(Matrix<Rational>::from_rows({{1, 9}, {-9, 1}}))));
  REQUIRE(certainly_positive_definite(Matrix<TestType>()));
  const auto identity = Matrix<Rational>::identity(8);  // less 1/8 in every entry, it is singular
  REQUIRE_FALSE(certainly_positive_definite(enclose<TestType>(identity, Rational(1, 8))));
  REQUIRE(certainly_positive_definite(enclose<TestType>(identity, Rational(1, 8) - hair)));
}

TEMPLATE_TEST_CASE("eigenvalues and norms enclose a known spectrum", "[verified]", Interval, BigInterval) {
  RandomMatrices random(4);
  const Rational width = two_to(19 - bits<TestType>);
  for (const std::size_t n : {2, 9, 66}) {
    CAPTURE(n);
    const auto values = spectrum_from(Rational(-7, 3), n);
    const auto a = enclose<TestType>(with_eigenvalues(values, random));
    REQUIRE(encloses(enclose_least_eigenvalue(a), values.front(), width));
    REQUIRE(encloses(enclose_greatest_eigenvalue(a), values.back(), width));
    REQUIRE(encloses(enclose_operator_norm(a), Rational(7, 3), width));
  }
  const auto wide = enclose<TestType>(Matrix<Rational>(4, 9, 1), Rational(1, 4));
  REQUIRE(encloses(enclose_operator_norm(wide), Rational(15, 2), 3 + width));
  REQUIRE(encloses(enclose_operator_norm(wide), Rational(9, 2), 3 + width));
  REQUIRE(encloses(enclose_greatest_eigenvalue(wide.view().block(0, 0, 4, 4)), 5, 2 + width));
  REQUIRE(encloses(enclose_least_eigenvalue(enclose<TestType>(Matrix<Rational>::identity(3))), 1, 0));
  REQUIRE(encloses(enclose_operator_norm(Matrix<TestType>(3, 2)), 0, 0));
}

TEMPLATE_TEST_CASE("inertia counts only certain signs", "[verified]", Interval, BigInterval) {
  RandomMatrices random(5);
  const Rational hair = two_to(20 - bits<TestType>);
  const auto counts = [](const Matrix<TestType>& a) {
    const Inertia inertia = certain_inertia(a);
    return std::vector<int>{static_cast<int>(inertia.negative), static_cast<int>(inertia.positive)};
  };
  for (int trial = 0; trial < 20; ++trial) {
    const auto a = with_eigenvalues({-2, -hair, 0, 0, hair, 2 * hair, 1, 3}, random);
    REQUIRE(counts(enclose<TestType>(a)) == std::vector{2, 4});
    REQUIRE(counts(enclose<TestType>(a, Rational(1, 100))) == std::vector{1, 2});
  }
  REQUIRE(counts(enclose<TestType>(Matrix<Rational>::from_rows({{0, 1, 0}, {1, 0, 0}, {0, 0, 0}}))) ==
          std::vector{1, 1});
}

TEMPLATE_TEST_CASE("solutions are enclosed, and singular members are noticed", "[verified]", Interval, BigInterval) {
  RandomMatrices random(6);
  for (const std::size_t n : {1, 4, 20}) {
    for (const Rational& radius : {Rational(0), two_to(-20)}) {
      auto a = random.fractions(n, n, 9, 7);
      a(0, 0) += 20;
      const auto b = random.fractions(n, 1, 9, 7);
      const auto x = enclose_solution(enclose<TestType>(a, radius), enclose<TestType>(b, radius).data());
      const auto expected = solve(corner(a, radius, random), corner(b, radius, random).data()).value();
      REQUIRE(encloses(x.value(), expected, 20000 * (radius + two_to(6 - bits<TestType>))));
    }
  }
  const std::vector<TestType> zeros(3);
  REQUIRE_FALSE(enclose_solution(enclose<TestType>(with_eigenvalues({0, 1, 2}, random)), zeros));
  REQUIRE_FALSE(enclose_solution(enclose<TestType>(Matrix<Rational>::identity(3), Rational(1, 3)), zeros));
}

TEST_CASE("more precision decides the Hilbert matrix that doubles cannot", "[verified]") {
  Matrix<Rational> hilbert(18, 18);
  for (int i = 0; i < 18; ++i) {
    for (int j = 0; j < 18; ++j) hilbert(i, j) = Rational(1, i + j + 1);
  }
  const Matrix<Rational> ones(18, 1, 1);
  REQUIRE_FALSE(certainly_positive_definite(enclose<Interval>(hilbert)));
  REQUIRE(certainly_positive_definite(enclose<BigInterval>(hilbert)));
  const auto x =
      enclose_solution(enclose<BigInterval>(hilbert), enclose<BigInterval>(plain_product(hilbert, ones)).data());
  REQUIRE(encloses(x.value(), ones.data(), two_to(-30)));
}
