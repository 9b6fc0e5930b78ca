// Linear algebra on one thread, as ratios to plain Eigen and to Arb in the same run.
#include <arb_mat.h>
#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <tbb/global_control.h>

#include <map>

#include "linalg/dense.hpp"
#include "linalg/exact.hpp"
#include "linalg/linear_program.hpp"
#include "linalg/precise.hpp"
#include "linalg/random_matrices.hpp"
#include "support/instruction_sets.hpp"

namespace basin {
namespace {

using testing::RandomMatrices;
using Program = LinearProgram<Rational>;

constexpr std::size_t size = 1000;

/// `work` says whether it got the expected answer.
template <class Work>
void add_case(const std::string& name, Work work) {
  benchmark::RegisterBenchmark(name.c_str(), [work](benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) {
      if (!work()) throw std::logic_error("a benchmark got the wrong answer");
    }
  })->Unit(benchmark::kMillisecond);
}

class ArbMatrix {
 public:
  explicit ArbMatrix(const Matrix<double>& a) {
    arb_mat_init(entries_, static_cast<slong>(a.rows()), static_cast<slong>(a.cols()));
    for (std::size_t i = 0; i < a.data().size(); ++i) arb_set_d(entries_->entries + i, a.data()[i]);
  }
  ArbMatrix(const ArbMatrix&) = delete;
  ArbMatrix& operator=(const ArbMatrix&) = delete;
  ~ArbMatrix() { arb_mat_clear(entries_); }

  arb_mat_struct* get() { return entries_; }

 private:
  arb_mat_t entries_;
};

void add_products(RandomMatrices& random) {
  static const MidRad a{random.reals(size, size), Matrix<double>(size, size, 1e-15)};
  static const MidRad b{random.reals(size, size), a.rad};
  static ArbMatrix left(a.mid), right(b.mid), result(a.mid);
  add_case("product/verified", [] { return enclose_product(a.mid, b.mid).rad(0, 0) < 1e-9; });
  add_case("product/verified_with_radii", [] { return enclose_product(a, b).rad(0, 0) < 1e-9; });
  for (const InstructionSet set : supported_instruction_sets()) {
    add_case(fmt::format("product/eigen_{}", name_of(set)), [set] {
      const testing::OnInstructionSet chosen(set);
      return multiply(a.mid, b.mid)(0, 0) != 0;
    });
  }
  add_case("product/arb_mat_mul", [] {
    arb_mat_mul(result.get(), left.get(), right.get(), 53);
    return arb_is_finite(arb_mat_entry(result.get(), 0, 0)) != 0;
  });
}

void add_definiteness(RandomMatrices& random) {
  static const Matrix<double> a = [&] {
    Matrix<double> gram = weighted_gram(random.reals(size, size), std::vector<double>(size, 1.0 / size));
    for (std::size_t i = 0; i < size; ++i) gram(i, i) += 20;  // with much less, Arb's balls blow up and it stops early
    return gram;
  }();
  static const MidRad wide{a, Matrix<double>(size, size, 1e-9)};
  static ArbMatrix balls(a), factor(a);
  add_case("definiteness/verified", [] { return certainly_positive_definite(a); });
  add_case("definiteness/verified_with_radii", [] { return certainly_positive_definite(wide); });
  add_case("definiteness/plain_cholesky", [] { return cholesky(a).has_value(); });
  add_case("definiteness/arb_mat_cho", [] { return arb_mat_cho(factor.get(), balls.get(), 53) != 0; });
  add_case("greatest_eigenvalue/verified", [] { return enclose_greatest_eigenvalue(a).radius() < 1e-6; });
  add_case("greatest_eigenvalue/eigen", [] { return symmetric_eigenvalues(a).back() > 20; });
}

void add_tall_data(RandomMatrices& random) {
  static const Matrix<double> a = random.reals(20 * size, size), weights = random.reals(20 * size, 1);
  static const std::vector<Interval> enclosed = to_intervals(weights).data();
  add_case("gram_20000x1000/verified", [] { return enclose_weighted_gram(a, enclosed)(0, 0).radius() < 1e-6; });
  add_case("gram_20000x1000/plain", [] { return weighted_gram(a, weights.data())(0, 0) != 0; });
  add_case("apply_20000x1000/verified",
           [] { return enclose_product(a.view().transposed(), enclosed)[0].radius() < 1e-6; });
  add_case("apply_20000x1000/plain", [] { return multiply(a.view().transposed(), weights.data())[0] != 0; });
}

void add_replay(RandomMatrices& random) {
  static const Matrix<double> a = random.reals(2000, 100);
  static const std::vector<BigInterval> weights(a.rows(), BigInterval::pi(128));
  static const auto gram = enclose_weighted_gram(a.view().block(0, 0, 150, 100), std::span(weights).first(150));
  static const auto exact = testing::exactly(weighted_gram(random.reals(90, 60), std::vector<double>(90, 1)));
  add_case("gram_2000x100/128_bits", [] { return enclose_weighted_gram(a, weights)(0, 0).is_finite(); });
  add_case("definiteness_100/128_bits", [] { return certainly_positive_definite(gram); });
  add_case("least_eigenvalue_100/128_bits", [] { return certainly_positive(enclose_least_eigenvalue(gram)); });
  add_case("semidefiniteness_60/exact", [] { return decide_semidefinite(exact).rank == 60; });
}

void add_program(const std::string& name, const Program& program, LinearStatus expected) {
  add_case(name, [program, expected] { return solve_linear_program(program).status == expected; });
}

void add_zonotopes(RandomMatrices& random) {
  const auto generators = testing::exactly(random.reals(1000, 50));
  const Rational hair = ldexp(Rational(1), -100);
  add_program("zonotope_50x1000/inside", testing::zonotope_membership(generators, Rational(9, 10)),
              LinearStatus::optimal);
  add_program("zonotope_50x1000/vertex", testing::zonotope_membership(generators, 1), LinearStatus::optimal);
  add_program("zonotope_50x1000/hair_outside", testing::zonotope_membership(generators, 1 + hair),
              LinearStatus::infeasible);
}

/// The right side is the sum of the first `support` columns: the fewer, the more degenerate.
void add_sparse_program(RandomMatrices& random, std::size_t support) {
  Program program{std::vector<Program::Variable>(3000), std::vector<Rational>(300)};
  for (std::size_t j = 0; j < program.variables.size(); ++j) {
    auto& variable = program.variables[j];
    variable.lower = 0;
    variable.cost = random.integer(0, 5);
    for (int k = 0; k < 6; ++k) {
      const auto& entry = variable.column.emplace_back(Program::Entry{random.size(0, 299), random.integer(-4, 4)});
      if (j < support) program.right_side[entry.row] += entry.value;
    }
  }
  add_program(fmt::format("sparse_300x3000/support_{}", support), program, LinearStatus::optimal);
}

/// Prints each time as a multiple of the `verified` one of its group.
class MultipleReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context&) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const std::string name = run.benchmark_name();
      const double time = milliseconds_[name] = run.GetAdjustedCPUTime();
      const auto ours = milliseconds_.find(name.substr(0, name.find('/')) + "/verified");
      fmt::print("{:36}{:10.1f} ms{}\n", name, time,
                 ours == milliseconds_.end() ? "" : fmt::format("{:10.2f} x verified", time / ours->second));
    }
  }

 private:
  std::map<std::string, double> milliseconds_;
};

}  // namespace
}  // namespace basin

int main(int argc, char** argv) {
  using namespace basin;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  RandomMatrices random(1);
  add_products(random);
  add_definiteness(random);
  add_tall_data(random);
  add_replay(random);
  add_zonotopes(random);
  for (const std::size_t support : {20, 600}) add_sparse_program(random, support);
  MultipleReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
}
