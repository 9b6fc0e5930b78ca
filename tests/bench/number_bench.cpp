// Interval operations over arrays, as ratios to Boost.Interval and Arb in the same run.
#include <arb.h>
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <boost/numeric/interval.hpp>
#include <map>
#include <random>
#include <vector>

#include "number/big_interval.hpp"
#include "number/lanes.hpp"

namespace basin {
namespace {

constexpr std::size_t count = 1 << 14;

/// Boost's own arithmetic, with the rounding mode set once.
using BoostInterval = boost::numeric::interval_lib::unprotect<boost::numeric::interval<double>>::type;

std::vector<Interval> intervals(double least, unsigned seed) {
  std::mt19937_64 engine(seed);
  std::uniform_real_distribution<> place(least, 8), width(0, 1e-3);
  std::vector<Interval> all(count);
  for (Interval& x : all) {
    const double lower = place(engine);
    x = Interval::between(lower, lower + width(engine));
  }
  return all;
}

template <class Number, int bits>
std::vector<Number> converted(const std::vector<Interval>& all) {
  std::vector<Number> result(std::is_same_v<Number, Lanes> ? count / Lanes::width : count);
  for (std::size_t i = 0; i < count; ++i) {
    if constexpr (std::is_same_v<Number, Lanes>) {
      result[i / Lanes::width].set(i % Lanes::width, all[i]);
    } else if constexpr (std::is_same_v<Number, BigInterval>) {
      result[i] = BigInterval::from(all[i], bits) * BigInterval::pi(bits);  // fills the significand
    } else if constexpr (std::is_same_v<Number, BoostInterval>) {
      result[i] = BoostInterval(all[i].lower(), all[i].upper());
    } else {
      result[i] = all[i];
    }
  }
  return result;
}

template <class Number, int bits = 53, class Operation>
void add_case(const std::string& name, double least, Operation operation) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    const auto x = converted<Number, bits>(intervals(least, 1)), y = converted<Number, bits>(intervals(least, 2));
    auto results = x;
    const UpwardRounding rounding;
    // A search never repeats its boxes. Without the shift, a branch predictor learns every sign in the arrays.
    const std::size_t mask = x.size() - 1;
    std::size_t shift = 0;
    for ([[maybe_unused]] auto iteration : state) {
      ++shift;
      for (std::size_t i = 0; i < x.size(); ++i) {
        std::destroy_at(&results[i]);
        new (&results[i]) Number(operation(x[i], y[(i + shift) & mask]));  // in place, as the peers write theirs
      }
      benchmark::DoNotOptimize(results.data());
      benchmark::ClobberMemory();
    }
  });
}

void add_arb_case(const std::string& name, double least, void (*function)(arb_ptr, arb_srcptr, slong)) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    arb_ptr balls = _arb_vec_init(2 * count);
    const std::vector<Interval> all = intervals(least, 1);
    for (std::size_t i = 0; i < count; ++i) {
      arb_set_d(balls + i, all[i].midpoint());
      mag_set_d(arb_radref(balls + i), all[i].radius());
    }
    for ([[maybe_unused]] auto iteration : state) {
      for (std::size_t i = 0; i < count; ++i) function(balls + count + i, balls + i, 53);
    }
    _arb_vec_clear(balls, 2 * count);
  });
}

template <class Operation>
void add_arithmetic(const std::string& name, double least, Operation operation) {
  add_case<BoostInterval>(name + "/peer", least, operation);
  add_case<Lanes>(name + "/Lanes", least, operation);
  add_case<Interval>(name + "/Interval", least, operation);
  add_case<BigInterval, 64>(name + "/BigInterval64", least, operation);
  add_case<BigInterval, 128>(name + "/BigInterval128", least, operation);
}

template <class Operation>
void add_function(const std::string& name, double least, void (*peer)(arb_ptr, arb_srcptr, slong),
                  Operation operation) {
  add_arb_case(name + "/peer", least, peer);
  add_case<Lanes>(name + "/Lanes", least, operation);
  add_case<Interval>(name + "/Interval", least, operation);
}

/// Prints CPU time per interval, and the speed relative to the peer of the same operation.
class RatioReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context&) override {
    fmt::print("Peers: Boost.Interval for add, mul and div; Arb at 53 bits for the rest.\n");
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const std::string name = run.benchmark_name();
      const double time = nanoseconds_[name] = run.GetAdjustedCPUTime() / count;
      const auto peer = nanoseconds_.find(name.substr(0, name.find('/')) + "/peer");
      fmt::print("{:30}{:8.2f} ns", name, time);
      if (peer != nanoseconds_.end()) fmt::print("{:8.2f} x peer", peer->second / time);
      fmt::print("\n");
    }
  }

 private:
  std::map<std::string, double> nanoseconds_;
};

}  // namespace
}  // namespace basin

int main(int argc, char** argv) {
  using namespace basin;
  add_arithmetic("add", -8, [](const auto& x, const auto& y) { return x + y; });
  add_arithmetic("mul", -8, [](const auto& x, const auto& y) { return x * y; });
  add_arithmetic("mul_positive", 0.01, [](const auto& x, const auto& y) { return x * y; });
  add_arithmetic("div", 0.01, [](const auto& x, const auto& y) { return x / y; });
  add_function("exp", -8, arb_exp, [](const auto& x, const auto&) { return exp(x); });
  add_function("log", 0.01, arb_log, [](const auto& x, const auto&) { return log(x); });
  add_function("sin", -8, arb_sin, [](const auto& x, const auto&) { return sin(x); });
  add_function("tanh", -8, arb_tanh, [](const auto& x, const auto&) { return tanh(x); });
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
}
