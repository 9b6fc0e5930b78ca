#include "linalg/exact.hpp"

#include "linalg/linear_program.hpp"
#include "linalg/random_matrices.hpp"
#include "linalg/simplex/basis.hpp"
#include "support/catch.hpp"

using namespace basin;
using namespace basin::testing;

namespace {

using Program = LinearProgram<Rational>;
using Solution = LinearSolution<Rational>;

bool all_zero(const std::vector<Rational>& x) { return x == std::vector<Rational>(x.size()); }

Rational dot(const std::vector<Rational>& x, const std::vector<Rational>& y) {
  REQUIRE(x.size() == y.size());
  return plain_product(as_column<Rational>(x).transposed(), as_column<Rational>(y))(0, 0);
}

std::vector<Rational> image(const Program& program, const std::vector<Rational>& x) {
  std::vector<Rational> result(program.right_side.size());
  for (std::size_t j = 0; j < program.variables.size(); ++j) {
    for (const auto& entry : program.variables[j].column) result[entry.row] += entry.value * x.at(j);
  }
  return result;
}

/// The minimum of weight c'x + y'(b - A x) within the bounds, if it is finite.
std::optional<Rational> dual_bound(const Program& program, const std::vector<Rational>& y, int weight) {
  Rational bound = dot(y, program.right_side);
  for (const auto& variable : program.variables) {
    Rational slope = variable.cost * weight;
    for (const auto& entry : variable.column) slope -= entry.value * y[entry.row];
    if (slope.is_zero()) continue;
    const auto& end = slope > 0 ? variable.lower : variable.upper;
    if (!end) return std::nullopt;
    bound += slope * *end;
  }
  return bound;
}

/// Each status comes with its own proof, so no second solver is needed.
bool proves_its_status(const Program& program, const Solution& solution) {
  if (solution.status == LinearStatus::stopped) return false;
  if (solution.status == LinearStatus::infeasible) return dual_bound(program, solution.dual, 0).value_or(0) > 0;
  const bool unbounded = solution.status == LinearStatus::unbounded;
  std::vector<Rational> costs;
  for (std::size_t j = 0; j < program.variables.size(); ++j) {
    const auto& variable = program.variables[j];
    costs.push_back(variable.cost);
    if (variable.lower && (solution.primal[j] < *variable.lower || (unbounded && solution.ray[j] < 0))) return false;
    if (variable.upper && (solution.primal[j] > *variable.upper || (unbounded && solution.ray[j] > 0))) return false;
  }
  if (image(program, solution.primal) != program.right_side || dot(costs, solution.primal) != solution.objective)
    return false;
  if (unbounded) return all_zero(image(program, solution.ray)) && dot(costs, solution.ray) < 0;
  return dual_bound(program, solution.dual, 1) == solution.objective;
}

Program random_program(RandomMatrices& random) {
  Program program;
  program.right_side = random.fractions(random.size(0, 5), 1, 1, 3).data();
  program.variables.resize(random.size(0, 9));
  for (auto& variable : program.variables) {
    const int rows = static_cast<int>(program.right_side.size());
    for (int k = 0; k < rows; ++k)
      variable.column.push_back({random.size(0, rows - 1), random.fractions(1, 1, 2, 3)(0, 0)});
    variable.cost = random.fractions(1, 1, 2, 2)(0, 0);
    if (random.integer(0, 3) > 0) variable.lower = random.integer(-1, 0);
    if (random.integer(0, 1) > 0) variable.upper = Rational(random.integer(0, 3), 2);
  }
  return program;
}

}  // namespace

TEST_CASE("rank, null space, solutions and inverses agree with the construction", "[exact]") {
  RandomMatrices random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const std::size_t inner = random.size(0, 4), rows = inner + random.size(0, 2), cols = inner + random.size(0, 2);
    auto left = random.fractions(rows, inner, 1, 3), right = random.fractions(inner, cols, 1, 3);
    for (std::size_t k = 0; k < inner; ++k)
      left(rows - 1 - k, k) = right(k, cols - 1 - k) = 9;  // dominant, so of full rank
    const auto a = plain_product(left, right);
    REQUIRE(multiply(left, right).data() == a.data());
    REQUIRE(rank(a) == inner);
    const auto basis = null_space(a);
    REQUIRE((basis.rows() == cols - inner && rank(basis) == cols - inner));
    REQUIRE(all_zero(plain_product(a, basis.transposed()).data()));
    auto b = plain_product(a, random.fractions(cols, 1, 5, 3)).data();
    REQUIRE(multiply(a, solve(a, b).value()) == b);
    if (rows > inner) REQUIRE_FALSE(solve(a, null_space(a.view().transposed()).row(0)));
    if (rows != cols) continue;
    const auto inverted = inverse(a);
    REQUIRE(inverted.has_value() == (rows == inner));
    if (inverted) REQUIRE(plain_product(a, *inverted).data() == Matrix<Rational>::identity(rows).data());
  }
}

TEST_CASE("semidefiniteness comes with its rank or a negative direction", "[exact]") {
  RandomMatrices random(2);
  const auto is_refuted = [](const Matrix<Rational>& m) {
    const auto answer = decide_semidefinite(m);
    return !answer.positive_semidefinite && dot(answer.negative_direction, multiply(m, answer.negative_direction)) < 0;
  };
  for (int trial = 0; trial < 500; ++trial) {
    const std::size_t n = random.size(2, 7);
    const auto factor = random.fractions(random.size(0, 7), n, 1, 2);
    auto m = plain_gram(factor, std::vector<Rational>(factor.rows(), Rational(1, 3)));
    const auto answer = decide_semidefinite(m);
    REQUIRE((answer.positive_semidefinite && answer.rank == rank(factor)));
    if (answer.rank == n) continue;
    const auto flat = null_space(factor);  // any entry that meets this direction can tip the form below zero
    const std::size_t i = random.size(0, static_cast<int>(n) - 1), j = random.size(0, static_cast<int>(n) - 1);
    if (flat(0, i).is_zero()) continue;
    m(i, j) -= ldexp(Rational((flat(0, i) * flat(0, j)).sign() < 0 ? -1 : 1), -200);
    if (!flat(0, j).is_zero() || m(j, j).is_zero()) REQUIRE(is_refuted(m));
  }
  REQUIRE(is_refuted(Matrix<Rational>::from_rows({{1, 1, 1}, {1, 1, 2}, {1, 2, 900}})));
  REQUIRE(decide_semidefinite(Matrix<Rational>::from_rows({{0, 1}, {-1, 0}})).positive_semidefinite);
}

TEST_CASE("every answer to a linear program proves itself, from any starting basis", "[linear program]") {
  RandomMatrices random(3);
  int seen[4] = {};
  for (int trial = 0; trial < 2000; ++trial) {
    CAPTURE(trial);
    const Program program = random_program(random);
    const Solution solution = solve_linear_program(program);
    REQUIRE(proves_its_status(program, solution));
    ++seen[static_cast<int>(solution.status)];

    const int n = static_cast<int>(program.variables.size());
    simplex::Basis start{{}, std::vector<bool>(n, trial % 2 == 0)};
    for (std::size_t i = 0; i < program.right_side.size(); ++i) {
      start.basic.push_back(n > 0 && random.integer(0, 1) == 0 ? random.size(0, n - 1) : n + i);
    }
    REQUIRE(proves_its_status(program, simplex::solve_exactly(
                                           program, [] { return false; }, start)));

    LinearProgram<double> rounded;  // times 6, every entry is an integer
    for (const Rational& value : program.right_side) rounded.right_side.push_back((6 * value).to_double());
    for (const auto& variable : program.variables) {
      auto& copy = rounded.variables.emplace_back();
      for (const auto& entry : variable.column) copy.column.push_back({entry.row, (6 * entry.value).to_double()});
      copy.cost = variable.cost.to_double();
      if (variable.lower) copy.lower = variable.lower->to_double();
      if (variable.upper) copy.upper = variable.upper->to_double();
    }
    const auto approximate = solve_linear_program(rounded);
    REQUIRE(approximate.status == solution.status);
    if (solution.status == LinearStatus::optimal)
      REQUIRE(std::abs(approximate.objective - solution.objective.to_double()) < 1e-7);
  }
  REQUIRE(std::min({seen[0], seen[1], seen[2]}) > 100);
}

TEST_CASE("membership in a zonotope is decided by a hair", "[linear program]") {
  RandomMatrices random(4);
  const auto generators = exactly(random.reals(120, 12));
  const Rational hair = ldexp(Rational(1), -100);
  for (const Rational& stretch : {Rational(1, 2), 1 - hair, Rational(1), 1 + hair, Rational(2)}) {
    const Program program = zonotope_membership(generators, stretch);
    const Solution solution = solve_linear_program(program);
    REQUIRE(solution.status == (stretch <= 1 ? LinearStatus::optimal : LinearStatus::infeasible));
    REQUIRE(proves_its_status(program, solution));
  }
}

TEST_CASE("linear programs beyond doubles, stopped or malformed", "[linear program]") {
  Program program{{{{{0, ldexp(Rational(1), 5000)}}, 1, 0, {}}, {{{0, ldexp(Rational(1), -5000)}}, -1, 0, {}}}, {1}};
  const Solution solution = solve_linear_program(program);
  REQUIRE(solution.objective == -ldexp(Rational(1), 5000));
  REQUIRE(proves_its_status(program, solution));
  REQUIRE(solve_linear_program(program, [] { return true; }).status == LinearStatus::stopped);
  program.variables[0].upper = -1;
  REQUIRE(solve_linear_program(program).status == LinearStatus::infeasible);
  program.variables[0].column[0].row = 1;
  REQUIRE_THROWS_AS(solve_linear_program(program), std::invalid_argument);
}
