#include "search/tactics/spectral.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <random>
#include <tuple>

#include "kernel/decision.hpp"
#include "kernel/rule.hpp"
#include "kernel/spectral/gram.hpp"
#include "language/document.hpp"
#include "linalg/exact.hpp"
#include "support/catch.hpp"

namespace basin {
namespace {

/// A claim in a constant c. It is true exactly up to `limit`, which is derived by hand; or from it on, if `is_upper`.
struct Example {
  std::string text;
  double limit = 0;
  double reach = 0.98;  ///< the share of the limit that must be proved
  bool is_upper = false;

  [[nodiscard]] double at(double share) const { return is_upper ? limit / share : limit * share; }
};

class Instance {
 public:
  Instance(const std::string& text, double c) : Instance(text, fmt::format("{:.9f}", c)) {}
  Instance(const std::string& text, const std::string& c)
      : document_(read_claim_text(fmt::format("let c = {}\n{}", c, text))),
        goal(obligations(document_.claims.back(), Verdict::proved).back()) {}

  /// By these methods alone.
  [[nodiscard]] Outcome attempt() const {
    Solver solver;
    for (int level = 0; level <= 3; ++level) {
      for (const auto tactic : {sharp_sphere_tactic, sharp_ball_tactic, spectral_tactic}) {
        try {
          if (Outcome outcome = tactic(solver, goal, {level}); outcome.decided()) return outcome;
        } catch (const Rejected&) {
          continue;
        }
      }
    }
    return {};
  }

  /// Empty if the step proves the goal.
  [[nodiscard]] std::string objection_to(const Step& step, int bits = 0) const {
    try {
      return rule_named(step.rule())(goal, step, {bits}).empty() ? "" : "there are subgoals";
    } catch (const Rejected& rejected) {
      return rejected.what();
    }
  }

  [[nodiscard]] bool accepts(const Step& step, int bits = 0) const { return objection_to(step, bits).empty(); }

 private:
  Document document_;

 public:
  const Goal goal;
};

/// The step with one field dropped, or scaled in one place or in all.
std::vector<Step> edits_of(const Step& step) {
  std::vector<Step> edits;
  for (const auto& [name, values] : step.fields()) {
    edits.push_back(Step(step).set(name, std::vector<Rational>()));
    for (const Rational& factor :
         {Rational(0), Rational(-1), Rational(1, 2), Rational(49, 50), Rational(51, 50), Rational(3)}) {
      std::vector<Rational> all = values;
      for (std::size_t i = 0; i < values.size(); ++i) {
        std::vector<Rational> one = values;
        one[i] = all[i] = values[i] * factor;
        if (i < 2) edits.push_back(Step(step).set(name, one));
      }
      edits.push_back(Step(step).set(name, all));
    }
  }
  return edits;
}

/// Proved near the limit, also in replay; 1% past it, neither the search nor any edit of that proof succeeds.
Step check(const Example& example) {
  CAPTURE(example.text);
  const Instance holds(example.text, example.at(example.reach)), fails(example.text, example.at(1.01));
  const Outcome outcome = holds.attempt();
  REQUIRE(outcome.proof);
  const Step& step = outcome.proof->step();
  CHECK(holds.accepts(step, 128));
  CHECK_FALSE(fails.attempt().proof);
  CHECK_FALSE(fails.accepts(step));
  CHECK_FALSE(fails.accepts(step, 128));
  for (const Step& edited : edits_of(step)) REQUIRE_FALSE(fails.accepts(edited));
  return step;
}

bool is_refuted(const Example& example) {
  return Instance(example.text, example.at(1.01)).attempt().witness.has_value();
}

// The rows are orthonormal and A @ x is all ones, so each limit is attained along a row, with t = -1/4 or 1/4.
const std::string wells = R"(
let A = [[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]] / 2
let x = [2, 0, 0, 0]
def g(z) = sum(((A @ z)^2 - (A @ x)^2)^2) / 4
var z[4] in ball(x, 1/4)
let h = z - x
let d = grad(g, z)
)";
constexpr double least_secant = 2 - 0.75 + 0.0625, greatest_secant = 2 + 0.75 + 0.0625;
constexpr double best_alpha = least_secant - 0.1 * least_secant * least_secant;

TEST_CASE("correlation of a ridge sum is decided near its true constant, however it is spelled", "[spectral]") {
  for (const std::string claim :
       {"correlated(d, z, x, c, 0.1, 0)", "correlated(A.T @ ((A @ z)^3 - A @ z), z, x, c, 0.1, 0)",
        "c*sqnorm(x - z) + dot(d, d)/10 <= dot(d, z) - dot(x, d)",
        "dot(d, h) >= c*(sqnorm(z) - 2*dot(z, x) + 4) + norm(d)^2/10", "contracts(d, z, x, 0.2, c, 0)",
        "correlated(sqrt(2)*d, z, x, sqrt(2)*c, 0.1/sqrt(2), 0)"}) {
    const Example example{wells + "claim a: " + claim, best_alpha};
    check(example);
    CHECK(is_refuted(example));
  }
}

TEST_CASE("claims on norms and on values of a ridge sum", "[spectral]") {
  check({wells + "claim a: dot(d, h) >= c*sqnorm(h)", least_secant});
  check({wells + "claim a: norm(d) >= c*norm(h)", least_secant});
  check({wells + "claim a: norm(d) <= c*norm(h)", greatest_secant, 0.98, true});
  check({wells + "claim a: g(z) - g(x) >= c*sqnorm(h)", 1.75 * 1.75 / 4});
  check({wells + "claim a: g(z) <= c*sqnorm(h)", 2.25 * 2.25 / 4, 0.98, true});
  check({wells + "claim a: sqnorm(d) >= 2*c*g(z)", 2 * 0.75 * 0.75, 0.95});
}

TEST_CASE("quadratic forms of a Hessian on a sphere", "[spectral]") {
  const std::string text = wells + "var u[4] in sphere()\nlet form = dot(u, A.T @ ((3*(A @ z)^2 - 1) * (A @ u)))\n";
  const Example convex{text + "claim a: form >= c*sqnorm(u)", 3 * 0.75 * 0.75 - 1};
  check(convex);
  CHECK(is_refuted(convex));
  check({text + "claim a: form < c", 3 * 1.25 * 1.25 - 1, 0.98, true});
  check({text + "claim a: sum((3*(A @ z)^2 - 1) * (A @ u)^2) >= c", convex.limit});
}

TEST_CASE("an error in the direction is paid for by eps, or by an assumption", "[spectral]") {
  // For d = 2 h + e the slack is least at |h| = |e| / (2 (2 - alpha)), where it is eps - |e|^2 / (4 (2 - alpha)).
  const std::string start = "var z[4] in ball(zeros(4), 1)\n";
  check({start + "var e[4] in ball(zeros(4), 0.1)\nclaim a: correlated(2*z + e, z, zeros(4), 1, 0, c)", 0.0025, 0.98,
         true});
  check({start + "claim a: correlated(2*z + ones(4)/20, z, zeros(4), 1, 0, c)", 0.0025, 0.98, true});
  check({wells + "var e[4]\nassume norm(e) <= norm(h)/4\nclaim a: dot(d + e, h) >= c*sqnorm(h)", least_secant - 0.25});
  check({wells + "claim a: dot(d, h) >= c*sqnorm(h) - 1/16", least_secant + 1, 0.97});
}

TEST_CASE("a direction that does not vanish at the optimum is not correlated without eps", "[spectral]") {
  CHECK_FALSE(Instance(wells + "claim a: correlated(d + [1e-40, 0, 0, 0], z, x, c, 0.1, 0)", 0.5).attempt().proof);
  CHECK_FALSE(Instance(wells + "claim a: correlated(d, z, x, c, 0.1, -1e-40)", 0.5).attempt().proof);
  CHECK_FALSE(Instance(wells + "claim a: dot(d, h) > c*sqnorm(h)", 0.5).attempt().proof);
}

TEST_CASE("a coefficient past the range of rationals proves nothing", "[spectral]") {
  const Step step = check({wells + "claim a: 2*sqnorm(h) >= c*sqrt(2)*sqnorm(h)", std::sqrt(2)});
  CHECK_FALSE(Instance(wells + "claim a: 2*sqnorm(h) + (c - exp(1e6))*sqnorm(h) >= 0", 1).accepts(step));
  CHECK_FALSE(Instance(wells + "claim a: 2*sqnorm(h) >= c*exp(1e6)*sqnorm(h)", 1).accepts(step));
}

TEST_CASE("boxes, off-centre balls and the whole space", "[spectral]") {
  const std::string claim = "claim a: dot(z^3 - z, z - 1) >= c*sqnorm(z - 1)";
  check({"var z[5] in [0.75, 3]\n" + claim, least_secant});
  check({"var z[4] in ball([1.25, 1, 1, 1], 0.25)\nclaim a: dot(z^3 - z, z - 1) <= c*sqnorm(z - 1)", 3.75, 0.98, true});
  check({"var z[3]\nclaim a: norm(z + tanh(z)) <= c*norm(z)", 2, 0.98, true});
  check({"var z[3] in [-2, 2]\nclaim a: dot(z - relu(z - 1), z) >= c*sqnorm(z)", 0.5});
}

TEST_CASE("the gradient vanishes at a critical point under another spelling, and with an intercept", "[spectral]") {
  const std::string data = "let A = [[1, 2], [-1, 1], [2, -1], [0, 1]]\nlet y = [1, -1, -1, 1]\n";
  const std::string by_hand = data + R"(
def g(w) = sum(log(1 + exp(-y * (A @ w)))) + sqnorm(w)/2
let x = critical_point(g, zeros(2))
var z[2] in ball(x, 1/2)
claim a: correlated(c*z - A.T @ (y / (1 + exp(y * (A @ z)))), z, x, 0.9, 0.1, 0))";
  CHECK(Instance(by_hand, 1).attempt().proof);
  CHECK_FALSE(Instance(by_hand, 1.000000001).attempt().proof);
  const std::string intercept = data + R"(
def g(w) = sum(log(1 + exp(-y * (A @ w[:-1] + w[-1])))) + sqnorm(w)/2
let x = critical_point(g, zeros(3))
var z[3] in ball(x, 10)
claim a: correlated(grad(g, z), z, x, c, 0.1, 0))";
  CHECK(Instance(intercept, 0.89).attempt().proof);
}

TEST_CASE("fourth moments reach what secant ranges cannot", "[spectral]") {
  // Over these rows the mean of (a'u)^4 is 3 - 2 sum(u^4), at most 5/2; a single row reaches 4 (a'u)^2.
  const std::string rows = R"(
let A = [[1, 1, 1, 1], [1, 1, 1, -1], [1, 1, -1, 1], [1, 1, -1, -1], [1, -1, 1, 1], [1, -1, 1, -1], [1, -1, -1, 1], [1, -1, -1, -1]]
var z[4] in ball(zeros(4), 1)
)";
  CHECK(!check({rows + "claim a: dot(5*z - A.T @ (A @ z)^3 / 8, z) >= c*sqnorm(z)", 2.5, 0.95})
             .numbers("quartic")
             .empty());
  check({rows + "var w[4] in ball(zeros(4), 2)\nclaim a: dot(20*w - A.T @ (A @ w)^3 / 8, w) >= c*sqnorm(w)", 10, 0.95});
  check({rows + "var u[4] in sphere()\nclaim a: 5 - mean((A @ z)^2 * (A @ u)^2) >= c", 2.5, 0.9});
}

TEST_CASE("complex phase retrieval in real coordinates", "[spectral]") {
  // One measurement of each of two complex numbers, both 1. On the slice where both stay real, this is two wells.
  const std::string text = R"(
def modulus(z) = (eye(2) @ z[:2])^2 + (eye(2) @ z[2:])^2
def g(z) = sum((modulus(z) - 1)^2) / 4
let x = [1, 1, 0, 0]
var z[4] in ball(x, 1/4)
)";
  check({text + "assume z[2:] == 0\nclaim a: correlated(grad(g, z), z, x, c, 0, 0)", least_secant, 0.85});
  check({text + "claim a: norm(grad(g, z)) <= c*norm(z - x)", greatest_secant, 0.98, true});
}

TEST_CASE("matrix polynomials", "[spectral]") {
  // With |x| = 1 and s the cosine between h and x, <d, h> / |h|^2 = 1 + s^2 + 3 s |h| + |h|^2.
  const std::string rank_one = R"(
let x = [0.6, 0.8, 0, 0]
def g(z) = sqnorm(outer(z, z) - outer(x, x)) / 4
var z[4] in ball(x, 1/4)
)";
  const Example lower{rank_one + "claim a: correlated(grad(g, z), z, x, c, 0, 0)", 1 - 1.25 / 16, 0.75};
  check(lower);
  CHECK(is_refuted(lower));
  check({rank_one + "claim a: norm(grad(g, z)) <= c*norm(z - x)", greatest_secant, 0.98, true});
  check({rank_one + "claim a: g(z) <= c*sqnorm(z - x)", 2.25 * 2.25 / 4, 0.98, true});
  check({rank_one + "var u[4] in sphere()\nclaim a: dot(u, (outer(z, z) - outer(x, x)) @ u + 2*dot(z, u)*z) <= c",
         3 * 1.25 * 1.25 - 1, 0.98, true});

  const std::string rank_two = R"(
let X = [[3, 0], [0, 0.6], [0, 0.8], [0, 0]]
def g(U) = sqnorm(U @ U.T - X @ X.T) / 4
var U[4, 2] in ball(X, 1/4)
)";
  const std::string aligned = "assume X.T @ U == U.T @ X\n";
  check({rank_two + aligned + "claim a: correlated(grad(g, U), U, X, c, 0, 0)", lower.limit, 0.5});
  const std::string claim = "claim a: correlated(grad(g, U), U, X, c, 32/(425*9), 0)";
  CHECK(Instance(rank_two + aligned + claim, 0.25).attempt().proof);
  CHECK(Instance(rank_two + aligned + claim, 1).attempt().witness);
  CHECK(Instance(rank_two + claim, 0.25).attempt().witness);
}

// The slope at the atom is least along the first axis, where it is 5 - 4; the objective there is 8.
const std::string atoms = R"(
let X = [[5, 0, 0], [0, 5, 0], [0, 0, 5], [4, 0, -3]]
var q[3] in sphere()
)";
const double cap_sine = std::sqrt(1 - 0.999 * 0.999), cap_slope = 0.999 - 8 * cap_sine;
const double cap_limit = cap_slope * std::sqrt(1.999 / 2);

TEST_CASE("sharpness on a cap", "[spectral]") {
  const std::string plain = atoms + "def f(q) = sum(abs(X @ q))\nlet e = [0, 0, 1]\nassume q[2] >= 0.999\n";
  const std::string rotated = atoms + R"(
let Q = [[1, 2, 2], [2, 1, -2], [2, -2, 1]] / 3
def f(q) = sum(abs(q @ (Q @ X.T)))
let e = Q[:, 2]
assume sqnorm(q - e) <= 0.002
)";
  for (const std::string& start : {plain, rotated}) {
    const Example example{start + "var u in clarke(f, q)\nclaim a: sharp(tangent(q, u), q, e, c)", cap_limit};
    CHECK(check(example).rule() == "sharp_cap");
    CHECK(is_refuted(example));
    const Step cells = Step("sharp_cells")
                           .set("cells", 20'000)
                           .set("atom", start == plain ? std::vector<Rational>{0, 0, 1}
                                                       : std::vector<Rational>{{2, 3}, {-2, 3}, {1, 3}});
    CHECK(Instance(example.text, example.at(0.95)).accepts(cells, 128));
    CHECK_FALSE(Instance(example.text, example.at(1.01)).accepts(cells));
  }
  check({plain + "var v in tangent(q, clarke(f, q))\nclaim a: dot(v, q[2]*q - e) >= c*norm(q[:2])", cap_slope});
  check({plain + "claim a: f(q) - f(e) >= c*norm(q - e)", (cap_sine - 8 * 0.001) / std::sqrt(0.002)});
}

TEST_CASE("sharpness on a good set", "[spectral]") {
  // For the rows of the identity, with the last weighted by 1/2, the slope is least at the middle of a side of the set.
  const double cosine = std::sqrt(2.0 / 3), sine = std::sqrt(1.0 / 3);
  const Example example{R"(
def f(q) = sum(abs([[1, 0, 0], [0, 1, 0], [0, 0, 0.5]] @ q))
var q[3] in sphere()
assume q[2] > 0 and q[2]^2 >= 2*q[:2]^2
var u in clarke(f, q)
claim a: sharp(tangent(q, u), q, [0, 0, 1], c))",
                        (cosine - sine / 2) * std::sqrt((1 + cosine) / 2), 0.95};
  CHECK(check(example).rule() == "sharp_cells");
  CHECK(is_refuted(example));
}

TEST_CASE("sharpness on a ball", "[spectral]") {
  const std::string robust = wells + "def f(z) = sum(abs((A @ z)^2 - 1))\n";
  check({robust + "claim a: f(z) - f(x) >= c*norm(h)", 1.75});
  check({robust + "var v in clarke(f, z)\nclaim a: sharp(v, z, x, c)", 1.5});
  const std::string outlier = "let A = [[1, 0], [0, 1], [0.5, 0]]\nvar z[2] in ball(zeros(2), 1)\n";
  check({outlier + "claim a: norm1(A @ z - [0, 0, 5]) - 5 >= c*norm(z)", 0.5});
  check({outlier + "claim a: norm1(A @ z - [1e-3, 0, 5]) - 5 + 1.01e-3 >= c*norm(z)", 0.5});
  check({outlier + "claim a: norm1(z) - sqnorm(z)/2 >= c*norm(z)", 0.5});
  check({outlier + "claim a: sum(max(z, -3*z)) >= c*norm(z)", 1});
}

TEST_CASE("a constant of 0 takes the distance out of a claim, but not the method", "[spectral]") {
  CHECK(Instance(wells + "claim a: sum(abs((A @ z)^2 - 1)) >= c*norm(h)", 0).attempt().proof);
  CHECK(Instance(wells + "var w[4] in ball([2.1, 0, 0, 0], 0.2)\nclaim a: g(w) >= c*sqnorm(w - x)", 0).attempt().proof);
  const std::string cap = atoms + "def f(q) = sum(abs(X @ q))\nassume q[2] >= 0.999\nvar u in clarke(f, q)\n";
  CHECK(Instance(cap + "claim a: sharp(tangent(q, u), q, [0, 0, 1], c)", 0).attempt().proof);
}

TEST_CASE("the range of a quadratic form on a ball is proved to six digits", "[spectral]") {
  const std::string text =
      "var z[40] in ball(ones(40), 1/2)\nlet h = z - 1\n"
      "claim a: sqnorm([1 + i/39 for i in range(40)] * h) <= c";
  CHECK(Instance(text, 1.000001).attempt().proof);
  CHECK_FALSE(Instance(text, 0.999999).attempt().proof);
}

const std::string small = R"(
let A = [[1, 1], [0, 1], [1, 0]]
let B = [[0, 1], [1, 1], [1, -1]]
let I = [[1, 0], [0, 1]]
let J = [[1, 0], [0, -1]]
var y[2] in ball(zeros(2), 1)
var z[2] in ball(zeros(2), 1)
var off[2] in ball([2, 1], 0.1)
var U[2, 2] in ball(zeros(2, 2), 1)
def modulus(w) = (I @ w[:2])^2 + (I @ w[2:])^2
def ring(w) = sum((modulus(w) - 1)^2) / 4
let x = [1, 1, 0, 0]
var w[4] in ball(x, 1/4)
)";
const Step plain_step = Step("spectral").set("frame", 0).set("cells", 7).set("balance", 1);

TEST_CASE("one step proves each of these claims with one constant, and not with one that makes it false",
          "[spectral]") {
  const std::vector<std::array<std::string, 3>> claims = {
      {"let M = [[0, 1], [0, 0]]\nclaim a: sqnorm((M @ U).T - U.T @ M) <= c*sqnorm(U)", "2", "0.9"},
      {"claim a: norm(z) <= log(c)*norm(2*z)", "10", "0.1"},
      {"claim a: dot([[-1, 0, -1], [-1, -1, 0]] @ (A @ z)^3, z) >= c*sqnorm(z)", "-100", "-1"},
      {"claim a: dot((2*A.T + 2*B.T) @ ((A + B) @ z)^3, z) <= c*sqnorm(z)", "200", "95"},
      {"claim a: sum((A @ z - B @ z)^4) <= c*sqnorm(z)", "1000", "0.5"},
      {"claim a: dot(U @ U @ U, U) <= c*sqnorm(U)", "10", "0.9"},
      {"claim a: exp(3*sum(z)) - 1 - 3*sum(z) <= c*sqnorm(z)", "1e4", "60"},
      {"claim a: sum(z[[0 for i in range(64)]]^4) <= c*sqnorm(z)", "1e4", "63"},
      {"claim a: sqnorm(off - 1)^2 <= c*sqnorm(off - 1)", "100", "1.2"},
      {"claim a: dot(J.T @ (J @ off - [1, -1])^3, off - 1) <= c*sqnorm(off - 1)", "1.3", "1.2"},
      {"var v[2] in [-3, 3]\nassume v[::-1] <= [3, 1]\nclaim a: sum([0, 1]*v^4) <= c*sqnorm(v)", "10", "8"},
      {"let m = (I @ z)^2 + (J @ z)^2\nclaim a: dot(I.T @ (m*(I @ z)) + J.T @ (m*(J @ z)), z) <= c*sqnorm(z)", "4.1",
       "3.9"},
      {"claim a: dot(grad(ring, w), w - x) >= c*sqnorm(w - x)", "-0.2", "-0.007"},
      {"claim a: sqrt(2)*sqnorm(z) <= c*sqnorm(z)", "1.4142135624", "1.41421356237309504880"},
      {"var v[2] in [0, 1]\nclaim a: dot(exp(v) - exp(1/3 + c), v - 1/3) >= 0", "0", "1e-40"},
  };
  for (const auto& [text, holds, fails] : claims) {
    CAPTURE(text);
    CHECK(Instance(small + text, holds).accepts(plain_step));
    for (const int bits : {0, 128}) CHECK_FALSE(Instance(small + text, fails).accepts(plain_step, bits));
  }
}

TEST_CASE("a forged step for a false claim meets the condition that it breaks", "[spectral]") {
  using Numbers = std::vector<Rational>;
  const auto with = [](const char* field, const Numbers& values) { return Step(plain_step).set(field, values); };
  const Step on_ball = Step("sharp_ball").set("threshold", Rational(1, 100)).set("tilt", Numbers(2));
  const Step on_cap = Step("sharp_cap").set("atom", Numbers{0, 0, 1}).set("tilt", Numbers(3));
  const std::string wide = "var u[2]\nassume sqnorm(u) == 9\nclaim a: ";
  const std::string cap = atoms + "def f(q) = sum(abs(X @ q))\nlet e = [0, 0, 1]\nassume q[2] >= 0.999\nclaim a: ";
  const std::vector<std::tuple<std::string, Step, std::string>> forgeries = {
      {"claim a: 2*sqnorm(y) + 2*sqnorm(z) >= 1/2", with("multipliers", {-1}), "a multiplier is negative"},
      {"claim a: sqnorm(y) >= sqnorm(z)", with("multipliers", {0}), "a multiplier is too small to absorb its vector"},
      {"claim a: dot(y + z^3, y) >= -1/10", with("multipliers", {1}), "the inequality has no slack at the anchor"},
      {"claim a: sqnorm(y) + sum(z^3) >= 0", plain_step, "the noise enters other than through inner products"},
      {"claim a: sqnorm(z) >= 1/2", with("literals", {0}).set("weights", Rational(-3, 4)),
       "a literal cannot take its weight"},
      {"var v[2]\nassume v >= 1\nclaim a: sqnorm(v - 1) <= 0", with("equations", {0}).set("penalty", 2),
       "a literal is not an equation"},
      {"claim a: sqnorm(z + z^3) >= 2*sqnorm(z)", with("sectors", {-1, 10}),
       "a square is bounded from below by a tangent"},
      {"claim a: sqnorm([[1, 3], [-3, 1]] @ z + z[::-1]^3/1000) <= 2*sqnorm(z)", with("sectors", {{9, 10}, {11, 10}}),
       "the secant matrix is not shown to lie above the sector"},
      {"claim a: correlated(grad(ring, w), w, x, -0.002, 0.1, 0)", with("sectors", {{-1, 1000}, {10001, 1000}}),
       "the secant matrix is not shown to lie above the sector"},
      {"claim a: dot(sin(z), tanh(z)) <= sqnorm(z)/10", plain_step, "two different fields are multiplied"},
      {"claim a: sum(1/z) >= 0", plain_step, "a term may be undefined at the anchor"},
      {"claim a: dot(abs(z[::-1] - 1/2) - 1/2 + z[::-1], z) <= 0", plain_step,
       "a function may not be smooth on the region"},
      {"def step(v) = sum(abs(modulus(v) - 1))\nvar v[4] in ball(zeros(4), 2)\nclaim a: dot(grad(step, v), v) <= 0",
       plain_step, "a function of a modulus may be discontinuous"},
      {wide + "(1 + z[0]^2)*sqnorm(u)^2 <= 17*sqnorm(u)", plain_step, "the term is not a quadratic form"},
      {wide + "sum((1 + z^2)*u^4) <= 17*sqnorm(u)", plain_step, "the term is not a quadratic form"},
      {wide + "2*sum(cosh(u)) - 4 - dot(sinh(u), u) + dot(z^2*u, u) >= 0", plain_step,
       "the term is not a quadratic form"},
      {"var v[5] in [0, 1]\n" + wide + "sum(sin(v)) >= sum(sin(v))*exp(sqnorm(u))", plain_step,
       "the rows do not fit the variable"},
      {"let K = [[1, 1], [1, -1], [1, 1], [1, -1]]\nclaim a: dot(5*z - K.T @ (K @ z)^3 / 4, z) >= 3.2*sqnorm(z)",
       with("fourth_powers", Numbers(4, {1, 4})).set("quartic", Rational(3, 2)), "the quartic bound is not shown"},
      {"claim a: norm1(z) >= 2*norm(z)", Step(on_ball).set("scale", 1).set("quartic", -100),
       "the quartic bound is not shown"},
      {"claim a: norm1(z - [1e-3, 0]) - 1e-3 >= norm(z)/2", on_ball, "the inequality has no slack at the anchor"},
      // Put in as 0, the two logarithms would cancel, and so would the two quotients.
      {"assume z != 0\nclaim a: sum(abs(z) + log(abs(z)) - log(2*abs(z))) >= norm(z)/2", on_ball,
       "the function is not affine in its absolute value"},
      {"assume z > 0\nclaim a: sum(abs(z) + relu(z)/(z + abs(z)) - (z + abs(z))/relu(z)) >= norm(z)/2", on_ball,
       "a term may be undefined at the anchor"},
      {"claim a: norm1(z) > norm(z)/2", on_ball, "the last literal is not a strict inequality"},
      {"claim a: sum([1, 1, -9]*abs(A @ z - [0, 0, 1/2]) - [0, 0, 9]*(A @ z)) + 9/2 >= norm(z)/4", on_ball,
       "an absolute value has a negative weight"},
      {cap + "f(q) - f(e) > norm(q - e)/2", on_cap, "the last literal is not a strict inequality"},
      {cap + "f(q) - f(e) >= norm(q - e)/2 + 1e-40", on_cap, "the inequality is not one of sharpness"},
      {cap + "f(e) - f(q) >= 0", on_cap, "a coefficient has the wrong sign"},
      {cap + "f(q) - f(e) >= norm(q - [1e-40, 0, 1])/2", on_cap, "the inequality depends on more than inner products"},
      {cap + "f(q) - f(2*e) >= 0", Step(on_cap).set("atom", Numbers{0, 0, 2}), "the atom is not a unit vector"},
      {cap + "f(q) - f(e) >= 9*norm(q - e)", Step("sharp_cells").set("atom", Numbers{0, 0, 1}).set("cells", 9),
       "the claim is not suited to cells"},
  };
  for (const auto& [text, step, objection] : forgeries) {
    CAPTURE(text);
    CHECK(Instance(small + text, 0).objection_to(step) == objection);
  }
}

TEST_CASE("cells account for the rounding of rows", "[spectral]") {
  const std::string text = R"(
def f(q) = sum(abs([[-1/3, 0], [0, 0]] @ q))
var q[2] in sphere()
assume q[1] >= 1 - 1e-12
var u in clarke(f, q)
claim a: sharp(tangent(q, u), q, [0, 1], c))";
  const Step cells = Step("sharp_cells").set("atom", std::vector<Rational>{0, 1}).set("cells", 1000);
  CHECK(Instance(text, "1/3 - 1e-6").accepts(cells));
  CHECK_FALSE(Instance(text, "1/3 + 1e-9").accepts(cells));
}

TEST_CASE("a condition on a variable that the conclusion lacks gets no weight", "[spectral]") {
  const std::string text =
      "var z[3] in ball(0, 1)\nvar e[3] in ball(0, 1)\nvar x in [0, 1]\nassume sqnorm(e) <= x*sqnorm(z)\n"
      "claim a: dot(z + e, z) >= c*sqnorm(z)";
  CHECK_FALSE(Instance(text, 0.5).attempt().proof);
}

TEST_CASE("a Gram matrix computed in integers encloses the exact one tightly", "[spectral]") {
  constexpr std::size_t count = 5000, size = 7;
  std::mt19937 random(7);
  Matrix<double> rows(count, size);
  Matrix<Rational> exact(count, size), weighted(count, size);
  std::vector<BigInterval> weights;
  for (std::size_t i = 0; i < count; ++i) {
    const Rational weight(static_cast<int>(random() % 9) - 3, 3);
    weights.push_back(BigInterval::enclosing(weight, 128));
    for (std::size_t j = 0; j < size; ++j) {
      rows(i, j) = std::ldexp(static_cast<double>(random() % 2001) - 1000, -10 - 3 * static_cast<int>(j));
      exact(i, j) = Rational::from_double(rows(i, j));
      weighted(i, j) = weight * exact(i, j);
    }
  }
  const Matrix<Rational> expected = multiply(exact.view().transposed(), weighted.view());
  const Matrix<BigInterval> gram = spectral::gram_of(rows.view(), weights, {});
  for (std::size_t j = 0; j < size; ++j) {
    for (std::size_t k = 0; k < size; ++k) {
      CHECK(contains(gram(j, k), expected(j, k)));
      CHECK(gram(j, k).to_interval().radius() < 1e-13 * std::sqrt((expected(j, j) * expected(k, k)).to_double()));
    }
  }
}

TEST_CASE("differences of slices, sums over rows and a ball written out are read as matrices and balls", "[spectral]") {
  // The Laplacian of a path on 3 points has the greatest eigenvalue 3.
  check(
      {"def g(z) = sum(1 - cos(z[1:] - z[:-1]))\nvar z[3] in ball(zeros(3), 1)\n"
       "claim a: dot(grad(g, z), z) <= c*sqnorm(z)",
       3, 0.98, true});
  const std::string rows = R"(
let B = [[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]] / 2
let x = [2, 0, 0, 0]
def g(z) = sum((dot(a, z)^2 - (a @ x)^2)^2 for a in concat(B, -B)) / 8
var z[4]
assume sqnorm(z) - 4*dot(z, x/2) + 4 <= 1/16
)";
  check({rows + "claim a: correlated(grad(g, z), z, x, c, 0.1, 0)", best_alpha});
}

TEST_CASE("sharpness is read with the distance reversed, and with the inner product expanded", "[spectral]") {
  const std::string head = "let x = [1, 2, 3]\ndef f(z) = norm1(z - x)\nvar z[3] in ball(x, 1)\n";
  check({head + "claim a: f(z) >= c*norm(x - z)", 1});
  check({head + "var v in clarke(f, z)\nclaim a: dot(v, z) - dot(v, x) >= c*norm(x - z)", 1});
  check({head + "var v in clarke(f, z)\nclaim a: dot(v, x - z) <= -c*norm(z - x)", 1});
}

TEST_CASE("fourth moments of too many rows for one matrix are bounded group by group", "[spectral]") {
  // The claim holds up to c = 1. The quartic bound is 1/2 for all 2592 rows, and also for each of the two groups.
  const std::string text =
      "let A = reshape([eye(72) for k in range(36)], -1, 72)\nvar z[72] in ball(zeros(72), 1)\n"
      "claim a: norm1(A @ z)/36 >= c*norm(z)";
  Step step("sharp_ball");
  step.set("threshold", 0).set("tilt", std::vector<Rational>(72)).set("scale", 1);
  CHECK(Instance(text, 0.4).accepts(step.set("quartic", Rational(101, 100))));
  CHECK_FALSE(Instance(text, 0.4).accepts(step.set("quartic", Rational(99, 100))));
  CHECK_FALSE(Instance(text, 1.000001).accepts(step.set("quartic", Rational(499, 1000))));
}

}  // namespace
}  // namespace basin
