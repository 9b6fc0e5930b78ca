// The three interval types against MPFR at points, against each other, and against the IEEE 1788 vectors.
#include <mpfr.h>

#include <bit>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <sstream>

#include "number/big_interval.hpp"
#include "number/lanes.hpp"
#include "sampler.hpp"
#include "support/catch.hpp"
#include "support/instruction_sets.hpp"

namespace basin::testing {
namespace {

constexpr double largest = std::numeric_limits<double>::max();

struct Operation {
  std::string name;  // as in the IEEE 1788 vectors
  int arity;
  double ulps;  // how many doubles an end of Interval or Lanes may lie beyond the tightest one
  std::function<void(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t)> oracle;  // NaN where undefined
  std::function<Interval(const Interval&, const Interval&)> scalar;
  std::function<BigInterval(const BigInterval&, const BigInterval&)> big;
  std::function<Lanes(const Lanes&, const Lanes&)> lanes;
};

template <class Oracle, class Function>
Operation binary(const char* name, double ulps, Oracle oracle, Function function) {
  return {name, 2, ulps, oracle, function, function, function};
}

template <class Function>
Operation unary(const char* name, double ulps, int (*oracle)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), Function function) {
  Operation operation = binary(
      name, ulps, [oracle](mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr, mpfr_rnd_t to) { oracle(r, x, to); }, function);
  operation.arity = 1;
  return operation;
}

void divide_oracle(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t to) {
  if (!mpfr_zero_p(y)) mpfr_div(r, x, y, to);
}

void power_oracle(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t to) {
  if (mpfr_sgn(x) > 0 || (mpfr_zero_p(x) && mpfr_sgn(y) > 0)) mpfr_pow(r, x, y, to);
}

void sign_oracle(mpfr_ptr r, mpfr_srcptr t, mpfr_srcptr at_zero, mpfr_rnd_t to) {
  mpfr_zero_p(t) ? mpfr_set(r, at_zero, to) : mpfr_set_si(r, mpfr_sgn(t), to);
}

int log_oracle(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t to) { return mpfr_sgn(x) > 0 ? mpfr_log(r, x, to) : 0; }
int jump_oracle(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t to) { return mpfr_zero_p(x) ? 0 : mpfr_set_si(r, 0, to); }

Operation integer_power(int exponent) {
  const auto oracle = [exponent](mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr, mpfr_rnd_t to) {
    if (exponent >= 0 || !mpfr_zero_p(x)) mpfr_pow_si(r, x, exponent, to);
  };
  Operation operation = binary("pown", (exponent < 0 ? -4.0 : 2.0) * exponent, oracle,
                               [exponent](const auto& x, const auto&) { return pow(x, exponent); });
  operation.arity = 1;
  return operation;
}

#define OF(expression) [](const auto& x, [[maybe_unused]] const auto& y) { return expression; }

// The distances are those that docs/arithmetic.md states.
const std::vector<Operation>& operations() {
  static const std::vector<Operation> all = {binary("add", 0, mpfr_add, OF(x + y)),
                                             binary("sub", 0, mpfr_sub, OF(x - y)),
                                             binary("mul", 0, mpfr_mul, OF(x * y)),
                                             binary("div", 0, divide_oracle, OF(x / y)),
                                             binary("max", 0, mpfr_max, OF(max(x, y))),
                                             binary("min", 0, mpfr_min, OF(min(x, y))),
                                             binary("sign", 0, sign_oracle, OF(sign(x, y))),
                                             binary("pow", 12, power_oracle, OF(pow(x, y))),
                                             unary("neg", 0, mpfr_neg, OF(-x)),
                                             unary("sqr", 0, mpfr_sqr, OF(square(x))),
                                             unary("sqrt", 0, mpfr_sqrt, OF(sqrt(x))),
                                             unary("abs", 0, mpfr_abs, OF(abs(x))),
                                             unary("jump", 0, jump_oracle, OF(jump(x))),
                                             unary("exp", 4, mpfr_exp, OF(exp(x))),
                                             unary("log", 6, log_oracle, OF(log(x))),
                                             unary("sin", 8, mpfr_sin, OF(sin(x))),
                                             unary("cos", 8, mpfr_cos, OF(cos(x))),
                                             unary("sinh", 12, mpfr_sinh, OF(sinh(x))),
                                             unary("cosh", 6, mpfr_cosh, OF(cosh(x))),
                                             unary("tanh", 12, mpfr_tanh, OF(tanh(x))),
                                             unary("tan", 16, mpfr_tan, OF(tan(x))),
                                             unary("asin", 20, mpfr_asin, OF(asin(x))),
                                             unary("acos", 20, mpfr_acos, OF(acos(x))),
                                             unary("atan", 12, mpfr_atan, OF(atan(x))),
                                             integer_power(0),
                                             integer_power(3),
                                             integer_power(6),
                                             integer_power(-2),
                                             integer_power(-5)};
  return all;
}

const Operation* find_operation(const std::string& name) {
  const auto found = std::find_if(operations().begin(), operations().end(), [&](auto& o) { return o.name == name; });
  return found == operations().end() ? nullptr : &*found;
}

/// The tightest enclosure of the value at a point, straight from MPFR.
Interval value_at(const Operation& operation, double a, double b) {
  const NearestRounding rounding;
  MPFR_DECL_INIT(x, 53);
  MPFR_DECL_INIT(y, 53);
  MPFR_DECL_INIT(lower, 53);
  MPFR_DECL_INIT(upper, 53);
  mpfr_set_d(x, a, MPFR_RNDN);
  mpfr_set_d(y, b, MPFR_RNDN);
  operation.oracle(lower, x, y, MPFR_RNDD);
  operation.oracle(upper, x, y, MPFR_RNDU);
  if (mpfr_nan_p(lower)) return operation.name == "jump" ? Interval().with_defined(false) : Interval::undefined();
  return Interval::between(mpfr_get_d(lower, MPFR_RNDD), mpfr_get_d(upper, MPFR_RNDU));
}

std::int64_t rank(double x) { return std::bit_cast<std::int64_t>(std::abs(x)) * (x < 0 ? -1 : 1); }

bool near(const Operation& operation, double end, double tightest) {
  // A real power magnifies the error of its logarithm. A sine close to 0 keeps the absolute error of its reduction.
  const double size = std::clamp(std::abs(tightest), 0x1p-1074, largest);
  const double ulps = operation.ulps * (operation.name == "pow" ? 1 + std::abs(std::log(size)) : 1);
  if ((operation.name == "sin" || operation.name == "cos") && std::abs(end - tightest) <= 0x1p-82) return true;
  if (operation.name == "tan" && std::abs(end - tightest) <= 0x1p-82 * (1 + size * size) && std::isfinite(tightest))
    return true;
  return rank(end) >= rank(tightest) - static_cast<std::int64_t>(ulps) &&
         rank(end) <= rank(tightest) + static_cast<std::int64_t>(ulps);
}

bool encloses_closely(const Operation& operation, const Interval& result, const Interval& tightest) {
  return is_subset(tightest, result) && result.defined() == tightest.defined() &&
         near(operation, result.lower(), tightest.lower()) && near(operation, result.upper(), tightest.upper());
}

Interval on_big(const Operation& operation, const Interval& x, const Interval& y, int bits) {
  return operation.big(BigInterval::from(x, bits), BigInterval::from(y, bits)).to_interval();
}

void require_tight(const Operation& operation, const Interval& x, const Interval& y, const Interval& tightest) {
  const Interval scalar = operation.scalar(x, y), big = on_big(operation, x, y, 128);
  Lanes xs{}, ys{};
  xs.set(5, x);
  ys.set(5, y);
  const Interval lane = operation.lanes(xs, ys).get(5);
  if (encloses_closely(operation, scalar, tightest) && same(lane, scalar) && same(big, tightest)) return;
  FAIL(operation.name << " of " << x << ", " << y << " is " << tightest << "\nInterval: " << scalar
                      << "\nLanes: " << lane << "\nBigInterval: " << big);
}

// "[1.0, 0x1p4]_com": whether it is defined is read from the decoration. Nothing for the empty set and "[nai]".
std::optional<Interval> read_interval(std::istream& line) {
  const NearestRounding rounding;
  std::string ends, decoration;
  std::getline(line >> std::ws, ends, ']');
  if (line.peek() == '_') line >> decoration;
  const std::size_t comma = ends.find(',');
  if (comma == std::string::npos && ends != "[entire") return {};
  const Interval bounds = comma == std::string::npos ? Interval::whole()
                                                     : Interval::between(std::strtod(&ends[1], nullptr),
                                                                         std::strtod(&ends[comma + 1], nullptr));
  return bounds.with_defined(!decoration.starts_with("_trv"));
}

// Returns whether the line is a vector that we can express: our intervals are never empty.
bool check_vector(const std::string& text) {
  std::istringstream line(text);
  std::string name, equals;
  line >> name;
  const Operation* known = find_operation(name == "recip" ? "div" : name);
  if (known == nullptr) return false;
  const std::optional<Interval> x = name == "recip" ? Interval::exactly(1) : read_interval(line);
  const std::optional<Interval> y = known->arity == 2 && name != "sign" ? read_interval(line) : Interval();
  int exponent = 0;
  if (name == "pown") line >> exponent;
  if (!x || !y) return false;
  INFO(text);
  REQUIRE(((line >> equals) && equals == "="));
  const Operation operation = name == "pown" ? integer_power(exponent) : *known;
  Interval expected = read_interval(line).value_or(Interval::undefined());
  const bool says_if_defined = text.find("]_") != std::string::npos || !expected.defined();
  if (!says_if_defined) expected = expected.with_defined(on_big(operation, *x, *y, 64).defined());
  require_tight(operation, *x, *y, expected);
  return true;
}

}  // namespace

TEST_CASE("every type encloses the value at a point closely", "[number]") {
  const UpwardRounding rounding;
  Sampler sample;
  for (const Operation& operation : operations()) {
    for (int trial = 0; trial < scaled_trials(operation.ulps > 0 ? 4000 : 400); ++trial) {
      const double a = sample.number(), b = sample.number();
      require_tight(operation, Interval::exactly(a), Interval::exactly(b), value_at(operation, a, b));
    }
    SUCCEED(operation.name);
  }
}

TEST_CASE("a result contains the value at every member, and is defined only if all are", "[number]") {
  const UpwardRounding rounding;
  Sampler sample;
  for (const Operation& operation : operations()) {
    for (int trial = 0; trial < scaled_trials(600); ++trial) {
      const Interval x = sample.interval(), y = sample.interval(), result = on_big(operation, x, y, 200);
      require_tight(operation, x, y, result);
      for (int member = 0; member < 4; ++member) {
        const double a = sample.member(x), b = sample.member(y);
        const Interval value = value_at(operation, a, b);
        if (value.defined() ? is_subset(value, result) : !result.defined()) continue;
        FAIL(operation.name << " of " << x << ", " << y << " misses " << value << " at " << a << ", " << b);
      }
    }
    SUCCEED(operation.name);
  }
}

TEST_CASE("each lane of each instruction set gives the bits of Interval", "[number]") {
  const UpwardRounding rounding;
  Sampler sample;
  for (const Operation& operation : operations()) {
    for (int trial = 0; trial < scaled_trials(20); ++trial) {
      Lanes x, y, expected;
      for (std::size_t lane = 0; lane < Lanes::width; ++lane) {
        x.set(lane, sample.interval().with_defined(sample.below(8) != 0));
        y.set(lane, sample.interval().with_defined(sample.below(8) != 0));
        expected.set(lane, operation.scalar(x.get(lane), y.get(lane)));
        const bool operands_defined = x.defined(lane) && (operation.arity == 1 || y.defined(lane));
        if (!operands_defined) {
          REQUIRE_FALSE((expected.defined(lane) || on_big(operation, x.get(lane), y.get(lane), 64).defined()));
        }
      }
      for (const InstructionSet set : supported_instruction_sets()) {
        const testing::OnInstructionSet chosen(set);
        const Lanes result = operation.lanes(x, y);
        const Interval single = operation.scalar(x.get(0), y.get(0));
        REQUIRE(same(single, expected.get(0)));
        for (std::size_t lane = 0; lane < Lanes::width; ++lane) {
          if (same(result.get(lane), expected.get(lane))) continue;
          FAIL(name_of(set) << ": " << operation.name << " of " << x.get(lane) << ", " << y.get(lane) << " gave "
                            << result.get(lane) << ", not " << expected.get(lane));
        }
      }
    }
  }
}

// For `sum = x + y`, g++ 12 passes a return slot that is only as aligned as the stack, whatever alignas says.
[[gnu::noinline]] void assign_sum(Lanes& sum, const Lanes& x, const Lanes& y) { sum = x + y; }

[[gnu::noinline]] void assign_sum_below(std::size_t bytes, Lanes& sum, const Lanes& x, const Lanes& y) {
  void* const padding = __builtin_alloca(bytes);
  assign_sum(sum, x, y);
  asm volatile("" : : "r"(padding) : "memory");
}

TEST_CASE("a result of Lanes is assigned at any depth of the stack", "[number]") {
  const UpwardRounding rounding;
  const Lanes x = Lanes::broadcast(Interval::exactly(1)), y = Lanes::broadcast(Interval::exactly(2));
  for (const InstructionSet set : supported_instruction_sets()) {
    for (std::size_t bytes = 16; bytes <= alignof(Lanes); bytes += 16) {
      CAPTURE(name_of(set), bytes);
      Lanes sum{};
      const testing::OnInstructionSet chosen(set);
      assign_sum_below(bytes, sum, x, y);
      for (std::size_t lane = 0; lane < Lanes::width; ++lane) REQUIRE(same(sum.get(lane), Interval::exactly(3)));
    }
  }
}

TEST_CASE("the IEEE 1788 vectors hold for every type", "[number]") {
  const char* folder = std::getenv("BASIN_PUBLIC_DATA");
  if (folder == nullptr) {
    WARN("skipped: set BASIN_PUBLIC_DATA to a folder that holds itf1788/libieeep1788_elem.itl");
    return;
  }
  std::ifstream file(std::string(folder) + "/itf1788/libieeep1788_elem.itl");
  REQUIRE(file.is_open());
  const UpwardRounding rounding;
  int checked = 0;
  for (std::string line; std::getline(file, line);) checked += check_vector(line) ? 1 : 0;
  REQUIRE(checked == 2509);
}

}  // namespace basin::testing
