// Membership in subdifferentials with many active kinks, from the text of the claim to the checked verdict.
// The peer is the unverified linear program that a user would write for the chain rule's set.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <random>

#include "language/document.hpp"
#include "linalg/linear_program.hpp"
#include "search/claim_search.hpp"

namespace basin {
namespace {

using Rows = std::vector<std::vector<int>>;

Rows random_rows(std::size_t count, std::size_t size) {
  std::mt19937 random(1);
  Rows rows(count, std::vector<int>(size));
  for (std::vector<int>& row : rows) {
    for (int& entry : row) entry = static_cast<int>(random() % 2'000'001) - 1'000'000;
  }
  return rows;
}

std::string matrix_text(const Rows& rows) {
  std::string text;
  for (const std::vector<int>& row : rows) {
    text += text.empty() ? "[[" : "], [";
    for (const int& entry : row) text += fmt::format("{}{}e-6", &entry == row.data() ? "" : ", ", entry);
  }
  return text + "]]";
}

void prove(benchmark::State& state, const std::string& text) {
  while (state.KeepRunning()) {
    const Document document = read_claim_text(text);
    ClaimSearch search(document.claims.back(), {});
    if (search.finish(4).verdict() != Verdict::proved) state.SkipWithError("not proved");
  }
}

void l1_loss(benchmark::State& state) {
  prove(state, "let A = " + matrix_text(random_rows(1000, 50)) +
                   "\ndef f(z) = norm1(A @ z)\nclaim c: 50*ones(50) in clarke(f, zeros(50))");
}

void l1_loss_in_doubles(benchmark::State& state) {
  LinearProgram<double> program{{}, std::vector<double>(50, 50)};
  for (const std::vector<int>& row : random_rows(1000, 50)) {
    program.variables.push_back({{}, 0, -1, 1});
    for (std::size_t i = 0; i < row.size(); ++i) program.variables.back().column.push_back({i, row[i] * 1e-6});
  }
  while (state.KeepRunning()) {
    if (solve_linear_program(program).status != LinearStatus::optimal) state.SkipWithError("not solved");
  }
}

// Twenty neurons of both signs, with so many inputs.
void relu_network(benchmark::State& state) {
  prove(state, "let W = " + matrix_text(random_rows(20, static_cast<std::size_t>(state.range(0)))) + R"(
let a = W[0] + W[1]/3
def f(z) = dot([(-1)^i for i in range(20)], relu(W @ z))
claim c: (grad(f, a) + grad(f, -a) + grad(f, W[2]))/3 in clarke(f, 0*a))");
}

BENCHMARK(l1_loss)->Unit(benchmark::kMillisecond);
BENCHMARK(l1_loss_in_doubles)->Unit(benchmark::kMillisecond);
BENCHMARK(relu_network)->Arg(5)->Arg(10)->Arg(19)->Arg(30)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace basin

BENCHMARK_MAIN();
