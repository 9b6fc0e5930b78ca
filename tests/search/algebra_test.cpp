// The rules of exact algebra and of structure: what they prove, and the steps that they must reject.
#include <algorithm>
#include <random>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "kernel/rules/algebra/combination.hpp"
#include "kernel/rules/algebra/kink.hpp"
#include "kernel/rules/algebra/univariate.hpp"
#include "kernel/rules/structure/inner_products.hpp"
#include "search/tactics/algebra.hpp"
#include "search/tactics/structure.hpp"
#include "support/catch.hpp"
#include "support/claims.hpp"

namespace basin {
namespace {

const std::string variables = R"(
var x
var y
var e
var p in [0, inf]
var q in [0, inf]
var t in [-1, 1]
var u[200]
var v[200]
var w[200]
var s[40] in [-3, 3]
var b[12] in ball(zeros(12), 2)
var unit[3] in sphere()
var X[3, 3]
let A = [[5, 4, 0], [4, 5, 0], [0, 0, 3]]
def wavy(z) = sum(z^2 + 3*sin(z)^2)
)";

// One condition on the variables above.
struct Example {
  explicit Example(const std::string& condition)
      : document(read_claim_text(variables + "claim example: " + condition)) {}

  [[nodiscard]] const Claim& claim() const { return document.claims.at(0); }
  [[nodiscard]] Goal goal() const { return obligations(claim(), Verdict::proved).back(); }

  Document document;
};

// Also replays the certificate.
void check_verdict(const std::string& condition, Verdict expected, const std::string& rule = "") {
  CAPTURE(condition, rule);
  const Trial trial(variables + "claim example: " + condition, 4);
  CHECK(name_of(trial.verdict()) == name_of(expected));
  if (trial.verdict() != expected) return;
  const std::vector<std::string> used = rules_used(trial.search.decision());
  CAPTURE(used);
  if (!rule.empty()) CHECK(std::find(used.begin(), used.end(), rule) != used.end());
  CHECK_NOTHROW(trial.replay(trial.text, trial.certificate));
}

void proves(const std::string& rule, const std::string& condition) { check_verdict(condition, Verdict::proved, rule); }
void refutes(const std::string& condition) { check_verdict(condition, Verdict::refuted); }

// The tactic is called directly, so that no counterexample gets there first.
void does_not_prove(decltype(Tactic::attempt) tactic, const std::string& condition) {
  CAPTURE(condition);
  const Example example(condition);
  Solver solver;
  for (int level = 0; level <= 1; ++level) CHECK_FALSE(tactic(solver, example.goal(), {level}).proof);
}

bool accepts(const std::string& condition, const Step& step) {
  try {
    const Example example(condition);
    const Reduction reduction(example.goal(), step);
    return true;
  } catch (const Rejected&) {
    return false;
  }
}

// Whether the step is accepted and none of its subgoals has a solution.
bool establishes(const std::string& condition, const Step& step) {
  const Example example(condition);
  return Solver().apply(example.goal(), step, {2}).proof.has_value();
}

// Makes random terms in two scalars and two vectors, and conditions that one chosen point meets with nothing to spare.
class Planter {
 public:
  explicit Planter(unsigned seed) : random_(seed) {
    for (const char* name : {"x", "y"}) scalars_.push_back(plant(graph_.variable(name)));
    for (const char* name : {"u", "v"}) vectors_.push_back(plant(graph_.variable(name, {4})));
  }

  Goal goal(bool with_vectors) {
    std::vector<Formula> conditions;
    for (std::size_t count = 2 + below(3); conditions.size() < count;) {
      const Expr term = scalar(2, with_vectors) - scalar(1, with_vectors), value = substitute(term, point_);
      if (!evaluate_(term)[0].defined() || term.is_constant()) continue;
      const auto relation = static_cast<Relation>(below(3));
      conditions.push_back(
          Formula::every_entry(term - value + Rational(relation == Relation::positive, 1000), relation));
    }
    return {graph_, Formula::all(conditions)};
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  Rational small() { return static_cast<int>(below(4)) - 1; }

  Expr plant(Expr variable) {
    std::vector<Expr> values;
    while (values.size() < variable.size()) values.push_back(graph_.constant(small()));
    point_.emplace(variable, stack(values, variable.shape()));
    evaluate_.bind(variable, std::vector(evaluate_(point_.at(variable))));
    return variable;
  }

  Expr vector() {
    const Expr one = vectors_[below(2)];
    return below(2) == 0 ? one : one - (below(3) == 0 ? scalars_[0] : scalars_[0] * vectors_[below(2)]);
  }

  Expr scalar(int depth, bool with_vectors) {
    if (depth == 0) return with_vectors && below(2) == 0 ? dot(vector(), vector()) : scalars_[below(2)] + small();
    constexpr Op operations[] = {Op::add, Op::subtract, Op::multiply, Op::divide, Op::max, Op::sign, Op::power,
                                 Op::abs, Op::sqrt,     Op::exp,      Op::log,    Op::sin, Op::tanh};
    const Op op = operations[below(std::size(operations))];
    const Expr first = scalar(depth - 1, with_vectors);
    return apply_operation(op, first, scalar(0, with_vectors), 2);
  }

  std::mt19937 random_;
  Graph graph_;
  std::vector<Expr> scalars_, vectors_;
  Substitution point_;
  Evaluator<BigInterval> evaluate_;
};

Step on_literal(const char* rule, int literal = 0) { return Step(rule).set("literal", Rational(literal)); }

}  // namespace

TEST_CASE("combinations prove inequalities that are tight on whole sets", "[algebra]") {
  proves("combination", "(p + q)/2 >= sqrt(p*q)");
  proves("combination", "x^4 + y^4 + 2 >= 4*x*y");
  proves("combination", "p^3 + q^3 >= p^2*q + p*q^2");
  proves("combination", "x >= 2 and y <= -2 implies y/x > y");
  proves("combination", "x < y implies exp(x) < exp(y)");
  proves("combination", "dot(unit, A @ unit) >= 1");
  proves("", "correlated(A @ unit, unit, 0, 9/10, 1/10, 0)");
  proves("combination", "sqrt(2)*x*y <= x^2 + y^2/2");
  proves("combination", "p*q <= p^3/3 + 2*q^1.5/3");
  proves("combination", "norm1(b) <= sqrt(12)*norm(b)");
  proves("", "log(1 + exp(x)) >= max(x, 0)");
  proves("", "abs(x + y) <= abs(x) + abs(y)");
  proves("", "e > 0 implies x*y <= x^2/(2*e) + e*y^2/2");
  proves("", "y == 2*x + e and e == 1 - x implies y - x >= 1");
}

TEST_CASE("no combination proves what is false by a hair", "[algebra]") {
  for (const char* condition :
       {"(p + q)/2 >= sqrt(p*q) + 1e-30", "(p + q)/2 > sqrt(p*q)", "x^4 + y^4 + 2 - 1e-30 >= 4*x*y",
        "dot(unit, A @ unit) >= 1 + 1e-30", "x <= y implies exp(x) < exp(y)", "x >= 1 and y <= -2 implies y/x > y",
        "abs(x + y) < abs(x) + abs(y)", "x^4 - 4*x^2 + 4 > 0", "exp(x) > 1 + x", "sqrt(p) > x implies p > x^2",
        "sqrt(p) > x*sqrt(q) implies p >= x^2*q", "x < y implies sin(x) < sin(y)"}) {
    does_not_prove(try_combination, condition);
  }
  does_not_prove(try_linear_combination, "x >= 1 and y >= x implies y > 1");
  does_not_prove(try_clearing_denominators, "x != 0 implies x + 1/x >= 2");
  does_not_prove(try_kinks, "abs(x) + abs(y) > abs(x - y)");
}

TEST_CASE("no method closes a goal with a planted solution", "[algebra][structure]") {
  constexpr unsigned trials = 100;
  for (unsigned seed = 0; seed < trials; ++seed) {
    Planter planter(seed);
    const Goal goal = planter.goal(seed % 3 == 0);
    CAPTURE(seed, to_string(goal.formula()));
    for (const auto tactic : {try_linear_combination, try_combination, try_algebra_on_pieces, try_elimination,
                              try_clearing_denominators, try_separation, try_inner_products}) {
      Solver solver;
      try {
        REQUIRE_FALSE(tactic(solver, goal, {0}).proof);
      } catch (const TooLarge&) {  // giving up is allowed
      }
    }
  }
}

TEST_CASE("every fact holds at sampled points", "[algebra]") {
  const Example example(
      "abs(x - y) + max(x, y*x) + 1/(1 + x^2) + sqrt(1 + y^2) + (1 + t)^(2/3) + exp(x) + log(2 + t) + sin(x*y) + "
      "cos(x*y) + sinh(y) + cosh(y) + tanh(x + t) + atan(y - t) + (x + t)^2 + "
      "sqrt(1 - t^2) + (2 + t)^(-2/3) + (x + y)^3 + cos(x) + tan(x) + tan(y) >= 0");
  const Goal goal = example.goal();
  const Facts facts(goal);
  REQUIRE(facts.all().size() > 40);
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    Point point;
    for (const Expr coordinate : goal.coordinates()) {
      point[coordinate] = Rational(static_cast<int>(random() % 17) - 8, coordinate.name() == "t" ? 8 : 3);
    }
    std::vector<BigInterval> values;
    for (const Expr symbol : facts.symbols()) {
      const Expr value = substitute(symbol, assign(goal.variables(), point));
      values.push_back(value.is_constant() ? enclose(value) : BigInterval::between(1e-9, 1e9));  // else a slope
    }
    for (const Fact& fact : facts.all()) {
      if (fact.origin == Fact::Origin::atom) continue;
      BigInterval total;
      for (const Polynomial::Term& term : fact.polynomial.terms()) {
        BigInterval product = BigInterval::enclosing(term.coefficient, 128);
        for (const std::size_t symbol : term.monomial.factors()) product *= values[symbol];
        total += product;
      }
      REQUIRE_FALSE(certainly_negative(total));
      REQUIRE((fact.relation != Relation::zero || contains(total, 0)));
      REQUIRE((fact.relation != Relation::positive || certainly_positive(total)));
    }
  }
}

TEST_CASE("the sides of a comparison are squared only if the lower one is nonnegative", "[algebra]") {
  const auto is_squared = [](const char* condition) {
    const Example example(condition);
    return Facts(example.goal(), {.squared = true}).all()[0].polynomial != Facts(example.goal()).all()[0].polynomial;
  };
  CHECK(is_squared("sqrt(x) < abs(y)"));
  CHECK_FALSE(is_squared("sqrt(x) < sin(y)"));
  CHECK_FALSE(is_squared("y == sqrt(x)"));
}

TEST_CASE("a combination needs positive weights, a strict summand and cancellation", "[algebra]") {
  const Polynomial one{Rational(1)}, x{Monomial::of(0)};
  const auto step = [](std::vector<Summand> summands) { return combination_step({2}, summands); };
  CHECK(accepts("x >= 1 implies x >= 0", step({{1, {0}, one}, {1, {1}, one}})));
  CHECK_FALSE(accepts("x >= 1 implies x >= 2", step({{1, {0}, one}, {1, {1}, one}})));
  CHECK_FALSE(accepts("x >= 1 implies x > 1", step({{1, {0}, one}, {1, {1}, one}})));
  CHECK_FALSE(accepts("x >= 1 implies x <= 0", step({{-1, {0}, one}, {1, {1}, one}, {-1, {}, one}})));
  CHECK_FALSE(accepts("x >= 1 implies x <= 0", step({{1, {1}, Polynomial()}})));
  CHECK_FALSE(accepts("x >= 1 implies x <= 0", step({{1, {99}, one}})));
  // The square of x is not strict, and x = 0 is a counterexample.
  CHECK_FALSE(accepts("x^2 > 0", step({{1, {0}, one}, {1, {}, x}})));
  CHECK_FALSE(accepts("x >= 1 implies x >= 0", step({{1, {0}, one}, {1, {1}, one}}).set("symbols", Rational(0))));
}

TEST_CASE("Sturm's theorem agrees with the signs of products of known factors", "[algebra]") {
  std::mt19937 random(2);
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  for (int trial = 0; trial < 150; ++trial) {
    Graph graph;
    const Expr x = graph.variable("x");
    std::vector<Formula> conditions;
    for (int count = 1 + below(3); count > 0; --count) {
      Expr product = (below(2) == 0 ? Rational(1) : Rational(-1)) * (square(x) + Rational(1 + below(2)));
      for (int factors = 1 + below(3); factors > 0; --factors)
        product = product * pow(x - Rational(below(5), 3), 1 + below(2));
      conditions.push_back(Formula::every_entry(product, static_cast<Relation>(below(3))));
    }
    const Goal goal(graph, Formula::all(conditions));
    bool solvable = false;
    for (int sixths = -1; sixths <= 9; ++sixths) {
      solvable = solvable || goal.formula().substitute({{x, graph.constant(Rational(sixths, 6))}}).is_true();
    }
    CAPTURE(to_string(goal.formula()));
    REQUIRE(solve_univariate(Facts(goal), 0, {}).has_value() == solvable);
  }
  const Step step = FactScope().step("univariate").set("symbol", Rational(0));
  CHECK(accepts("(x^2 - 2)^2 * (x^4 + x + 1) >= 0", step));
  CHECK_FALSE(accepts("(x^2 - 2)^2 * (x^4 + x + 1) > 0", step));
}

TEST_CASE("only an equation is solved, and only for an unknown that it is linear in", "[algebra]") {
  const Step step = Step("eliminate").set("atoms", Rational(0)).set("coordinates", Rational(0));
  CHECK(establishes("x == y^2 implies x >= 0", step));
  CHECK_FALSE(accepts("x <= y^2 implies x >= 0", step));
  CHECK_FALSE(accepts("x == y*x implies x >= 0", step));
  const Step whole = on_literal("eliminate").set("variable", Rational(0));
  CHECK(establishes("u == 2*v implies sqnorm(u) >= 4*sqnorm(v)", whole));
  CHECK_FALSE(accepts("u >= 2*v implies sqnorm(u) >= 4*sqnorm(v)", whole));
  refutes("0.1 <= t <= 0.2 and 3 <= x^2*(7 + t^3) - p*(1 + t)^3 <= 3 implies p <= 0.1 or p >= 0.11");
  refutes("y == 3*x + 1/7 and x^2 <= 1e-20 implies y != 1/7");
}

TEST_CASE("clearing a denominator keeps both of its signs", "[algebra]") {
  const Step step = Step("clear_denominator").set("denominator", Rational(0));
  CHECK(establishes("x < 0 implies x + 1/x <= -2", step));
  CHECK(establishes("x != 0 implies x^2 + 1/x^2 >= 2", step));
  CHECK_FALSE(establishes("x != 0 implies x + 1/x <= -2", step));
  CHECK_FALSE(accepts("x^2 >= 0", step));
}

TEST_CASE("kinks on one argument are split together", "[algebra]") {
  const Example example("abs(2 - 2*x) + max(x, 1) + relu(x - 1) + abs(y) >= 1");
  CHECK(kinks_of(example.goal()).size() == 2);
  const Step step = Step("kink").set("kink", Rational(0));
  CHECK(establishes("abs(2 - 2*x) <= 4*max(x, 1) - 2*x - 2", step));
  CHECK_FALSE(establishes("abs(2 - 2*x) < 4*max(x, 1) - 2*x - 2", step));
  CHECK_FALSE(accepts("x^2 >= 0", step));

  Graph graph;
  const Expr x = graph.variable("x");
  const Reduction cases(Goal(graph, is_positive(sign(x, graph.constant(2)) - Rational(1))), step);
  REQUIRE(cases.subgoals().size() == 3);
  CHECK(cases.subgoals()[0].formula().is_false());
  CHECK(cases.subgoals()[1].formula().is_false());
  CHECK(cases.subgoals()[2].formula() == is_zero(x));
}

TEST_CASE("inner products are handled without the entries of the vectors", "[structure]") {
  proves("", "e > 0 implies sqnorm(u + v) <= (1 + e)*sqnorm(u) + (1 + 1/e)*sqnorm(v)");
  proves("gram", "0 <= p <= 2*y and correlated(u, v, w, x, y, e) implies contracts(u, v, w, p, x, e)");
  proves("", "norm(u + v) <= norm(u) + norm(v)");
  proves("", "2*dot(u - v, w - v) == sqnorm(u - v) + sqnorm(w - v) - sqnorm(u - w)");
  proves("span", "mean(u)^2 <= mean(u^2)");
  proves("span", "(u[0] + u[7])^2 <= 2*sqnorm(u)");
  proves("", "sqnorm(outer(u, u) - outer(v, v)) >= (sqnorm(u) - sqnorm(v))^2");
  refutes("dot(u, v)^2 <= 0.999999*sqnorm(u)*sqnorm(v)");
  refutes("mean(u)^2 <= 0.999999*mean(u^2)");
  does_not_prove(try_inner_products, "sqnorm(u + v + w) <= (3 - 1e-30)*(sqnorm(u) + sqnorm(v) + sqnorm(w))");
  does_not_prove(try_inner_products,
                 "dot(u, v) == 0 and dot(v, w) == 0 and dot(u, w) == 0 implies sqnorm(u)*sqnorm(v)*sqnorm(w) <= 0");

  const Step first = Step("span").set("variables", Rational(0));
  CHECK_FALSE(accepts("sum(u^4) >= 1", first));
  CHECK_FALSE(accepts("sum(u * u * u) >= 1", first));
  CHECK_FALSE(accepts("dot(u, v) >= 1", first));
  CHECK_FALSE(accepts("dot(unit, A @ unit) >= 5", first));
  CHECK_FALSE(accepts("sqnorm(u - 1) >= 1", Step("gram").set("variables", Rational(0))));
}

TEST_CASE("a term has the same value in the coordinates of the span", "[structure]") {
  const Example example(
      "dot(outer(b, b - 1) @ [i for i in range(12)], 2*b + ones(12)/sqrt(2)) + sum(b^2 + b + 3) + b[3] + "
      "sqnorm(outer(b, ones(12)).T - outer(b, b)) / (1 + mean(b)^2) >= 0");
  const Goal goal = example.goal();
  const SpanReduction reduction = reduce_to_span(goal, Step("span").set("variables", Rational(0)));
  OrthogonalBasis basis = reduction.constants;
  REQUIRE(basis.vectors.size() == 3);
  std::vector<Rational> values;
  for (int i = 0; i < 12; ++i) values.emplace_back((i * i * 7) % 11 - 5, 3);
  std::vector<Rational> along = basis.coordinates(values);
  basis.extend(values);
  Graph& graph = goal.graph();
  std::vector<Expr> coordinates;
  for (const Rational& coordinate : along) coordinates.push_back(graph.constant(coordinate));
  coordinates.push_back(basis.coordinates(values).back() *
                        sqrt(graph.constant(basis.weights.back() / reduction.weight)));
  const Expr before =
      substitute(goal.literals().back().term(), {{goal.variables()[0], graph.data(Block(values), {12})}});
  const Expr after =
      substitute(reduction.goal.literals().back().term(), {{reduction.coordinates[0], stack(coordinates, {4})}});
  CHECK(is_subset(enclose(before - after, 256), BigInterval::between(-1e-50, 1e-50)));
}

TEST_CASE("a variable is put at zero only if the others can make up for it", "[structure]") {
  proves("shift", "norm(u - w) <= norm(u - v) + norm(v - w)");
  CHECK(accepts("sin(x - y) <= abs(2*y - 2*x)", Step("shift")));
  CHECK_FALSE(accepts("sin(x - y) <= abs(x + y)", Step("shift")));
  CHECK_FALSE(accepts("(x - y)*x >= 0", Step("shift")));
  CHECK_FALSE(accepts("(x - t)^2 <= 1", Step("shift")));
  CHECK_FALSE(accepts("sqnorm(u - x) <= 1", Step("shift")));
  CHECK_FALSE(accepts("sqnorm(u - v) >= v[0]", Step("shift")));
}

TEST_CASE("separable sums are bounded part by part", "[structure]") {
  proves("separate", "correlated(grad(wavy, s), s, zeros(40), 0.544, 0.0978, 0)");
  proves("separate", "correlated(grad(wavy, b), b, zeros(12), 0.544, 0.0978, 0.001)");
  proves("separate", "sum(s^4 - 4*s^2) >= -160");
  proves("separate", "sum(exp(b)) <= 24");
  proves("separate", "sum(s^2 - 2*s)*pi >= -40*pi");
  proves("separate", "norm1(u + v) <= norm1(u) + norm1(v)");
  does_not_prove(try_separation, "sum(s^4 - 4*s^2) >= -160 + 1e-30");
  does_not_prove(try_separation, "sum(s^4 - 2*s^2) > -40");

  const auto step = [](int multiplier, std::vector<Rational> bounds) {
    return Step("separate")
        .set("atoms", Rational(0))
        .set("multipliers", Rational(multiplier))
        .set("bounds", std::move(bounds))
        .set("strict", Rational(0));
  };
  CHECK(establishes("cos(x) + cos(y) <= 2", step(1, {1, 1})));
  CHECK_FALSE(establishes("cos(x) + cos(y) < 2", step(1, {1, 1})));
  CHECK_FALSE(establishes("cos(x) + cos(y) <= 1", step(1, {1, 1})));
  CHECK_FALSE(establishes("cos(x) + cos(y) <= 1", step(1, {1, 0})));
  CHECK_FALSE(accepts("cos(x) + cos(y) <= -2", step(-1, {1, 1})));
  CHECK_FALSE(accepts("1/x + 1/y <= 0", step(1, {0, 0}).set("anchor", std::vector<Rational>(2))));
  const Example twins("cos(x) + cos(y) <= 2");
  CHECK(Reduction(twins.goal(), step(1, {1, 1})).subgoals().size() == 1);
}

TEST_CASE("psd is decided for constant matrices", "[structure]") {
  proves("psd_exact", "psd(A - eye(3))");
  proves("psd_exact", "psd([[1, 5], [-5, 0]])");
  proves("psd_definite", "psd([[pi, sqrt(2)], [sqrt(2), exp(1)]])");
  proves("psd_definite", "psd(sqrt(2)*(6*eye(6) - outer(ones(6), ones(6))))");
  proves("psd_definite", "psd(eye(3) - outer([cos(1), sin(1), 0], [cos(1), sin(1), 0]))");
  proves("psd_direction", "not psd([[0, 1], [1, 0]])");
  proves("", "psd([[1, sqrt(2)], [sqrt(2), 2]])");
  refutes("psd(A - (1 + 1e-30)*eye(3))");
  refutes("psd([[1, sqrt(2)], [sqrt(2), 2 - 1e-30]])");
  refutes("psd([[0, 0], [0, -1]])");
  CHECK_THROWS_AS(Example("psd([[1, 2, 3], [4, 5, 6]])"), InputError);

  CHECK_FALSE(accepts("psd([[1, 3], [0, 1]])", on_literal("psd_exact")));
  CHECK_FALSE(accepts("psd([[1, 3], [0, 1]])", on_literal("psd_definite")));
  CHECK_FALSE(accepts("not psd(eye(2))", on_literal("psd_exact")));
  const auto singular = [](std::vector<Rational> null) {
    return on_literal("psd_definite").set("dropped", Rational(0)).set("null", std::move(null));
  };
  CHECK(accepts("psd([[1, 1], [1, 1]])", singular({1, -1})));
  CHECK_FALSE(accepts("psd([[0, 1], [1, 1]])", singular({1, -1})));
  CHECK_FALSE(accepts("psd([[-1, 0], [0, 1]])", singular({0, 0})));
  CHECK_FALSE(accepts("psd([[0, 3], [0, 1]])", singular({1, 0})));
}

TEST_CASE("psd of a matrix with variables is concluded and assumed", "[structure]") {
  proves("psd_minors", "psd([[1, t], [t, 1]])");
  proves("psd_vector", "psd(outer(b, b))");
  proves("psd_assumed", "psd(X) implies dot(unit, X @ unit) >= 0");
  proves("", "psd(X) implies trace(X) >= 0");
  refutes("psd([[1, 1.001*t], [1.001*t, 1]])");
  refutes("psd([[0, 0], [0, t]])");
  refutes("psd(X) implies X[0, 1] >= 0");
  CHECK_FALSE(
      accepts("psd([[1, t], [t, 1]])", on_literal("psd_direction", 2).set("direction", std::vector<Rational>(2, 1))));
}

TEST_CASE("norms with a factor that varies are compared by their squares", "[algebra]") {
  const Step step("square_sides");
  CHECK(establishes("norm(p*u) <= p*norm(u)", step));
  CHECK_FALSE(establishes("norm(p*u) <= (1 - 1e-30)*p*norm(u)", step));
  CHECK_FALSE(establishes("norm(p*u) < p*norm(u)", step));
  CHECK_FALSE(establishes("norm(t*u) <= t*norm(u)", step));
  CHECK_FALSE(establishes("norm(p*u) <= -p*norm(u)", step));
}

}  // namespace basin
