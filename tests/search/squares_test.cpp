#include "kernel/rules/squares.hpp"

#include <fmt/core.h>

#include <random>

#include "kernel/decision.hpp"
#include "language/document.hpp"
#include "search/squares/gram_solver.hpp"
#include "search/tactics/squares.hpp"
#include "support/catch.hpp"

using namespace basin;

namespace {

using Numbers = std::vector<Rational>;

// The goal of the last claim in some text.
struct Statement {
  explicit Statement(const std::string& text)
      : document(read_claim_text(text)), goal(obligations(document.claims.back(), Verdict::proved).back()) {}

  // With this method alone.
  [[nodiscard]] Outcome attempt(int levels) const {
    Solver solver;
    Outcome outcome = Outcome::needs_effort();
    for (int level = 0; level < levels && outcome.unfinished; ++level) outcome = squares_tactic(solver, goal, {level});
    return outcome;
  }

  // Whether the step proves the goal outright, which must not depend on the arithmetic.
  [[nodiscard]] bool accepts(const Step& step) const {
    const auto accepts_with = [&](int bits) {
      try {
        return squares_rule(goal, step, {bits}).empty();
      } catch (const Rejected&) {
        return false;
      }
    };
    const bool accepted = accepts_with(128);
    REQUIRE(accepts_with(0) == accepted);
    return accepted;
  }

  Document document;
  Goal goal;
};

bool is_proved(const std::string& text) {
  const Statement statement(text);
  const Outcome outcome = statement.attempt(6);
  if (outcome.proof) REQUIRE_NOTHROW(squares_rule(statement.goal, outcome.proof->step(), {256}));
  return outcome.proof.has_value();
}

// On the unit ball about a random p, f / |h|^2 is least at h = -(2, 3, 6) / 7, where it is exactly 1/2.
std::string random_tight_function(std::mt19937& random) {
  const auto number = [&] { return fmt::format("0.{}{}", random(), random()); };
  return fmt::format(
      "let p = [{}, -{}, {}]\nvar z[3] in ball(p, 1)\nlet h = z - p\nlet r = sqnorm(h)\n"
      "let f = r*(1 + dot([2, 3, 6], h)/14 + {}*(1 - r)^2) + {}*(3*h[0] - 2*h[1])^2*h[2]^2\n",
      number(), number(), number(), number(), number());
}

// In one variable x: the last atom with the multiplier 1, and the margin 1 + x^2.
Step plain_step(const Goal& goal) {
  Step step("squares");
  step.set("coordinates", 0).set("centre", 0).set("scale", 1).set("leaders", 0);
  step.set("margin", {2, 0, 1, 0}).set("weights", Numbers{1, 1});
  step.set("units", 1).set("atoms", Numbers{1, goal.atoms().size() - 1});
  step.set("bases", Numbers{1, 0}).set("ranks", 1).set("factors", 1);
  return step;
}

// The same, with the margin x^2 / 2.
Step tight_step(const Goal& goal) { return plain_step(goal).set("margin", {1, 1, 0}).set("weights", Rational(1, 2)); }

}  // namespace

TEST_CASE("sums of squares prove polynomial claims of every supported kind", "[squares]") {
  const std::string cubic = "def g(v) = sqnorm(v) + sum(v^4)/10 + v[0]*v[1]*v[2]/3\nvar z[3] in ball(zeros(3), 1)\n";
  const std::vector<std::string> claims = {
      cubic + "claim c: correlated(grad(g, z), z, zeros(3), 0.8, 0.2, 0)",
      cubic + "claim c: contracts(grad(g, z), z, zeros(3), 0.4, 0.8, 1e-30)",
      cubic + "var e[3] in ball(zeros(3), 0.1)\nclaim c: correlated(grad(g, z) + e, z, zeros(3), 0.5, 0.1, 0.01)",
      cubic + "var w[3] in ball(zeros(3), 1)\nclaim c: dot(grad(g, z) - grad(g, w), z - w) >= 1.5*sqnorm(z - w)",
      cubic + "var v[3]\nclaim c: dot(v, hess(g, z) @ v) >= 1.5*sqnorm(v)",
      cubic + "claim c: g(z) + 1e-30 > 0",
      cubic + "claim c: 0.6*z[0] + 0.8*z[1] + z[2]^3/5 <= 1",
      "var w[4]\nclaim c: sum(w^4) >= 3*w[0]*w[1]*w[2]*w[3]",
      "var w[3]\nclaim c: w[0]^2 + w[1]^4 + w[2]^6 >= w[0]*w[1]^2 + w[0]*w[2]^3/2",
      "var b[4] in [-1, 2]\nclaim c: sum(b^4) - 4*sum(b)/27 + 4/27 + (b[0] - b[1])^2*b[2]^2 >= 0",
      "var b[3] in [-1, 2]\nclaim c: sum(b) + (b[0] + 1)*(b[1] + 1)*b[2]/10 >= -3",
      "var b[3] in [-1, 2]\nlet h = b - sqrt(2)\nclaim c: pi*sqnorm(h) + h[0]*h[1]*b[2] >= 0",
      "var b[3] in [-1e6, 1e6]\nclaim c: sum(b^4) + sum(b^2) >= b[0]*b[1]*b[2]",
      "var q[4] in sphere()\nclaim c: sum(q^4) >= 0.249",
      "var s[3] in [0, inf]\nassume sum(s) <= 1\nclaim c: s[0]*s[1]*s[2] <= 0.0371",
      R"(def g(z) = sqnorm(outer(z, z) - [[2, 1, 1], [1, 1, 1], [1, 1, 3]])/4
         let x = critical_point(g, [1.1, 0.8, 1.5])
         var z[3] in ball(x, norm(x)/10)
         claim c: g(z) - g(x) >= sqnorm(z - x)/2)",
      R"(var x in [-2, 2]
         var y in [-2, 2]
         let a = 1 + (x + y + 1)^2*(19 - 14*x + 3*x^2 - 14*y + 6*x*y + 3*y^2)
         claim c: a*(30 + (2*x - 3*y)^2*(18 - 32*x + 12*x^2 + 48*y - 36*x*y + 27*y^2)) >= 3)",
  };
  for (const std::string& text : claims) {
    CAPTURE(text);
    CHECK(is_proved(text));
  }
}

TEST_CASE("a tight claim is proved just inside its best constant, and never when false by a hair", "[squares]") {
  std::mt19937 random(Catch::rngSeed());
  for (int trial = 0; trial < 6; ++trial) {
    const std::string setting = random_tight_function(random) + "claim c: ";
    CAPTURE(setting);
    const Statement inside(setting + "f >= 0.499*r");
    const Outcome outcome = inside.attempt(6);
    REQUIRE(outcome.proof);
    CHECK(inside.accepts(outcome.proof->step()));
    for (const char* hair : {"f >= 0.5000005*r", "f >= 0.499*r + 1e-30", "f >= 0.499*r + 1e-30*h[1]", "f > 0.499*r"}) {
      CAPTURE(hair);
      const Statement beyond(setting + hair);
      CHECK_FALSE(beyond.attempt(2).proof);
      CHECK_FALSE(beyond.accepts(outcome.proof->step()));
    }
  }
}

TEST_CASE("a violation of 1e-30 beside an irrational optimum is not proved away", "[squares]") {
  const std::string setting =
      "def g(z) = sqnorm(outer(z, z) - [[2, 1], [1, 1]])/4\nlet x = critical_point(g, [1.4, 0.85])\n"
      "var z[2] in ball(x, 0.1)\nclaim c: dot(grad(g, z), z - x) >= sqnorm(z - x)";
  CHECK(is_proved(setting));
  CHECK_FALSE(is_proved(setting + " + 1e-30*(z[0] - x[0])"));
  CHECK_FALSE(is_proved(setting + " + 1e-30"));
}

TEST_CASE("an edited sum of squares is rejected", "[squares]") {
  std::mt19937 random(1);
  const Statement statement(random_tight_function(random) + "claim c: f >= 0.499*r");
  const Outcome outcome = statement.attempt(6);
  REQUIRE(outcome.proof);
  const Step& step = outcome.proof->step();
  for (const auto& field : step.fields()) {
    CAPTURE(field.first);
    Numbers shorter = field.second, longer = field.second, changed = field.second;
    shorter.pop_back();
    longer.emplace_back(1);
    changed.front() = 3 * changed.front() + 100;
    for (const auto& values : {shorter, longer, changed}) {
      CHECK_FALSE(statement.accepts(Step(step).set(field.first, values)));
    }
  }
}

TEST_CASE("the margin absorbs a residual up to the Cauchy-Schwarz bound", "[squares]") {
  // The residual is b x, and its capacity is 2.
  const Statement within("var x\nclaim c: x^2 + 1.4142*x + 1 > 0"), past("var x\nclaim c: x^2 + 1.4143*x + 1 > 0");
  CHECK(within.accepts(plain_step(within.goal)));
  CHECK_FALSE(past.accepts(plain_step(past.goal)));
  // Outside the margin, only a square of the right sign may remain.
  for (const auto& [extra, harmless] : {std::pair("+ x^4", true), {"- 1e-30*x^4", false}, {"+ 1e-30*x^3", false}}) {
    const Statement statement(std::string("var x\nclaim c: x^2 + 1 ") + extra + " > 0");
    CHECK(statement.accepts(plain_step(statement.goal)) == harmless);
  }
}

TEST_CASE("each side condition of a sum of squares is enforced", "[squares]") {
  SECTION("a strict claim leaves the centre to be checked") {
    const Statement weak("var x\nclaim c: x^2 + x^4 >= 0"), strict("var x\nclaim c: x^2 + x^4 > 0");
    CHECK(weak.accepts(tight_step(weak.goal).set("weights", 1)));
    const std::vector<Goal> subgoals = squares_rule(strict.goal, tight_step(strict.goal).set("weights", 1), {});
    REQUIRE(subgoals.size() == 1);
    CHECK(subgoals[0].formula().is_true());
  }
  SECTION("an empty sum proves nothing") {
    const Statement wrong("var x\nclaim c: x^2 + x >= 0");
    const Step empty = plain_step(wrong.goal).set("margin", 0).set("weights", Numbers{});
    CHECK_THROWS_AS(squares_rule(wrong.goal, Step(empty).set("units", 0), {}), Rejected);
    CHECK_THROWS_AS(squares_rule(wrong.goal, Step(empty).set("factors", 0), {}), Rejected);
  }
  SECTION("signs") {
    const Statement wrong("var x\nclaim c: -x^2 - 1 >= 0"), unequal("var x\nclaim c: -x^2 - 1 == 0");
    CHECK_FALSE(wrong.accepts(plain_step(wrong.goal).set("units", -1)));
    CHECK_FALSE(wrong.accepts(plain_step(wrong.goal).set("weights", Numbers{-1, -1})));
    for (const int unit : {-1, 1}) CHECK_FALSE(unequal.accepts(plain_step(unequal.goal).set("units", unit)));
  }
  SECTION("the change of variables reaches every point") {
    const Statement wrong("var x\nclaim c: 1 - x^2 >= 0");
    CHECK_FALSE(wrong.accepts(plain_step(wrong.goal).set("margin", Numbers{1, 0}).set("weights", 1).set("scale", 0)));
    const Statement two("var x\nvar y\nclaim c: 1 - (x - y)^2 >= 0");
    Step step = plain_step(two.goal).set("margin", Numbers{1, 0}).set("weights", 1);
    step.set("coordinates", Numbers{0, 1}).set("centre", Numbers{0, 0});
    step.set("scale", Numbers{1, 1}).set("leaders", Numbers{1, 0});
    CHECK_FALSE(two.accepts(step));
  }
  SECTION("a factor cannot overflow") {
    const Statement right("var x\nclaim c: x^2 + x + 1 > 0");
    for (const int bits : {squares_factor_bits - 1, squares_factor_bits}) {
      Step step = plain_step(right.goal).set("factors", ldexp(Rational(1), bits));
      CHECK(right.accepts(step.set("units", ldexp(Rational(1), -2 * bits))) == (bits < squares_factor_bits));
    }
  }
  SECTION("atoms are polynomials") {
    const Statement quotient("var x in [1, 2]\nclaim c: x^2 + 1/x > 0"), sine("var x\nclaim c: x^2 + 2*sin(x) + 1 > 0");
    CHECK_FALSE(quotient.accepts(plain_step(quotient.goal)));
    CHECK_FALSE(sine.accepts(plain_step(sine.goal)));
  }
}

TEST_CASE("both solvers tell a sum of squares from a polynomial with a negative value", "[squares]") {
  using squares::GramSolver;
  const PackedMonomial one, x = PackedMonomial::of(0);
  const std::vector<squares::Series<double>> constraints = {{{{one, 1}}}};
  for (const double height : {3.1, 2.9}) {
    // x^4 - 4 x is least at 1, where it is -3.
    const squares::Series<double> slack{{{one, height}, {x, -4}, {x * x * x * x, 1}}};
    const auto program = squares::make_gram_program(slack, constraints, {1}, 2, {});
    REQUIRE(program);
    for (const auto& solver : {make_low_rank_solver(*program), make_interior_point_solver(*program, {})}) {
      GramSolver::Status status = GramSolver::Status::running;
      while (status == GramSolver::Status::running) status = solver->iterate(0.5);
      REQUIRE(status == (height > 3 ? GramSolver::Status::solved : GramSolver::Status::infeasible));
      if (height < 3) CHECK(std::abs(program->point_of(solver->dual()).value().front() - 1) < 0.1);
    }
  }
}
