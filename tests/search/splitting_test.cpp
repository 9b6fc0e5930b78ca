// The hunt, branch and bound, and tight points.
#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <random>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "kernel/cover/kinked_term.hpp"
#include "search/tactics/advisor.hpp"
#include "support/catch.hpp"
#include "support/claims.hpp"

using namespace basin;

namespace {

std::string number(std::mt19937& random) { return fmt::format("({}/8)", static_cast<int>(random() % 17) - 8); }

// Defined everywhere, in x and y.
std::string random_term(std::mt19937& random, int depth) {
  if (depth == 0) return fmt::format("({}*x + {}*y + {})", number(random), number(random), number(random));
  constexpr const char* forms[] = {"({0} + {1})",         "({0} * {1})",      "sin({0})",      "cos({0})",
                                   "tanh({0})",           "abs({0})",         "max({0}, {1})", "exp({0}/4)",
                                   "atan({0})",           "({0})^2",          "({0} - {1})",   "log(1 + ({0})^2)",
                                   "({0}/(2 + ({1})^2))", "sqrt(1 + ({0})^2)"};
  const std::string a = random_term(random, depth - 1), b = random_term(random, depth - 1);
  return fmt::format(fmt::runtime(forms[random() % std::size(forms)]), a, b);
}

// With splitting alone, so that no counterexample gets in first.
bool cover_closes(const Goal& goal, bool tangents) {
  std::vector<Rational> atoms, expanded;
  for (std::size_t i = 0; i < goal.atoms().size(); ++i) atoms.emplace_back(i);
  for (std::size_t i = 0; i < goal.coordinates().size(); ++i) expanded.emplace_back(i);
  Step step("cover");
  step.set("atoms", atoms).set("orders", std::vector<Rational>(atoms.size(), 2)).set("expanded", expanded);
  if (tangents) step.set("tangents", atoms.back());
  Cover cover(goal, step, false);
  while (!cover.proof() && !cover.is_stuck() && cover.boxes_examined() < 3000) cover.advance(LagrangianAdvisor(false));
  return cover.proof().has_value();
}

Goal last_goal(const Document& document) { return obligations(document.claims.back(), Verdict::proved).back(); }

bool cover_closes(const std::string& text, bool tangents = false) {
  return cover_closes(last_goal(read_claim_text(text)), tangents);
}

// Whether the step is accepted and none of its subgoals has a solution.
bool establishes(const std::string& text, const Step& step) {
  const Document document = read_claim_text(text);
  return Solver().apply(last_goal(document), step, {2}).proof.has_value();
}

}  // namespace

TEST_CASE("a claim that is false by 1e-13 at a known point is never proved", "[search]") {
  std::mt19937 random(5);
  int closed_with_slack = 0;
  for (int trial = 0; trial < 60; ++trial) {
    // The bowl makes (a, b) the minimum, or close to it; at times that lies on the boundary of the disc.
    const std::string a = number(random), b = number(random), shift = trial % 3 == 0 ? "3/5, 4/5" : "1/7, 0";
    const std::string head = fmt::format(
        "var x\nvar y\nassume sqnorm([x, y] - [{1}, {2}] - [{3}]) <= 1\ndef f(x, y) = {0}\n"
        "claim c: (f(x, y) - f({1}, {2}))^2 + sqnorm([x - {1}, y - {2}]) + (x - {1})*(y - {2}) >= ",
        random_term(random, 3), a, b, shift);
    CAPTURE(head);
    REQUIRE_FALSE(cover_closes(head + "1e-13"));
    REQUIRE(replayed_verdict(head + "1e-13", 2) != "proved");
    closed_with_slack += cover_closes(head + "-1e-6") ? 1 : 0;
  }
  REQUIRE(closed_with_slack >= 55);
}

TEST_CASE("a tight claim is proved, and not once it is false by a hair", "[search]") {
  std::mt19937 random(6);
  for (int trial = 0; trial < 12; ++trial) {
    // By construction the best constant is 1, and it is approached at the optimum along h[1] = 0.
    const std::string head = fmt::format(
        "let p = [{}, {}]\nvar z[2] in ball(p, 1/2)\nlet h = z - p\ndef w(x, y) = {}\n"
        "let f = sinh(h[0])^2 + (exp(h[1]) - 1)^2*(2 + tanh(w(z[0], z[1]))^2)\nclaim c: f >= ",
        number(random), number(random), random_term(random, 1));
    CAPTURE(head);
    REQUIRE(replayed_verdict(head + "0.9*sqnorm(h)") == "proved");
    for (const char* right : {"1.000001*sqnorm(h)", "0.9*sqnorm(h) + 1e-30", "0.9*sqnorm(h) + 1e-30*h[1]",
                              "0.9*sqnorm(h) + relu(1e-30 - 1e30*sqnorm(h - [1e-16, 0]))"}) {
      CAPTURE(right);
      REQUIRE(replayed_verdict(head + right, 1) != "proved");
    }
  }
}

TEST_CASE("points of equality are found wherever they are", "[search]") {
  const std::string head =
      "var x in [-2, 2]\nvar y in [-2, 2]\nvar t in [0, pi/2]\nvar w\nvar z[3] in ball(zeros(3), 1)\nclaim c: ";
  for (const char* claim :
       {"cos(x) >= 1 - x^2/2", "sin(t) >= 2*t/pi", "exp(w) >= 1 + w", "exp(x - 1/3) >= x + 2/3",
        "(x^2 - 2)^2*exp(y) + y^2 + y*(x^2 - 2)/10 >= 0", "sin(z[0]) + z[1]^2/4 <= sin(1)",
        "log(sum(exp(z))) >= log(3) + mean(z)", "cosh(y) >= cosh(x) + sinh(x)*(y - x) + (y - x)^2/4"}) {
    CAPTURE(claim);
    CHECK(replayed_verdict(head + claim) == "proved");
    CHECK(replayed_verdict(
              head + claim + (std::string(claim).find(">=") != std::string::npos ? " + 1e-30" : " - 1e-30"), 3) !=
          "proved");
  }
}

TEST_CASE("every subgradient is covered across a kink", "[search]") {
  // The best constant is approached at x, and is near 0.95.
  const std::string head =
      "let A = [[1, 0, 1], [0, 1, -1], [2, 1, 0], [1, -1, 2], [0, 2, 1], [-1, 1, 2]]\nlet x = [1, 1/2, 1/4]\n"
      "def f(z) = mean(abs((A @ z)^2 - (A @ x)^2))\nvar z[3] in ball(x, 0.1)\nvar v in clarke(f, z)\nclaim c: ";
  CHECK(replayed_verdict(head + "sharp(v, z, x, 0.8)") == "proved");
  CHECK(replayed_verdict(head + "sharp(v, z, x, 0.96)") == "refuted");
}

TEST_CASE("each verdict comes with its evidence", "[search]") {
  const std::string head = "var x in [0, 2]\nvar q[3] in sphere()\nvar w\nclaim c: ";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"1/(3*x - 1)^2 > 0", "undefined"},
      {"1/(exp(x) - 2) != 0", "undefined"},
      {"1/(q[0] - q[1] - 1/7) != 0", "undefined"},
      {"x > 0 implies log(x) < 1", "proved"},
      {"sqrt(x^2 - 2*x + 1) <= 1", "proved"},
      {"q[0] + q[1] + q[2] <= 1.732", "refuted"},
      {"w^2 - 1e30*w + 1 > 0", "refuted"},
      {"exp(x - 1) >= x + 1e-100", "refuted"},
      {"exp(x - 1) >= x - 1e-100", "proved"},
      {"exp(-1e11*(x - 0.3137)^2) < 1/2", "refuted"},
      {"1e17*(x - 0.00000000000000001) + 2 >= 0.999", "proved"},
  };
  for (const auto& [claim, verdict] : cases) {
    CAPTURE(claim);
    CHECK(replayed_verdict(head + claim) == verdict);
  }
  CHECK(replayed_verdict("var x in [0, 1]\nassume exp(x) >= 3\nclaim c: x > 5") == "vacuous");

  const Trial on_sphere(head + "q[0] + q[1] + q[2] <= 1.7");
  Rational length;
  for (const auto& [coordinate, value] : on_sphere.search.decision().witness()->point()) {
    length += square(value);
    CHECK(value.bit_size() < 30);
  }
  CHECK(length == 1);
}

TEST_CASE("a certificate does not depend on the number of threads", "[search]") {
  const std::string text =
      "var z[3] in [-2, 2]\nclaim c: sin(z[0]*z[1]) * cos(z[1]*z[2]) * atan(z[2]) <= sin(z[0]*z[1]*1.01) * "
      "cos(z[1]*z[2]) * atan(z[2]*0.99) + 0.06";
  const auto certificate_on = [&](int threads) {
    return tbb::task_arena(threads).execute([&] { return Trial(text, 8).certificate; });
  };
  const std::string certificate = certificate_on(1);
  REQUIRE(certificate.starts_with("claim proved"));
  REQUIRE(certificate.size() > 20'000);
  CHECK(certificate == certificate_on(2));
}

TEST_CASE("the tangents of kinks lie above a term, and touch it at the centre", "[search]") {
  std::mt19937 random(7);
  Graph graph;
  const std::vector<Expr> point{graph.variable("x"), graph.variable("y")};
  const auto constant = [&] { return graph.constant(Rational(static_cast<int>(random() % 9) - 4, 2)); };
  const auto smooth = [&] {
    Expr total = constant();
    for (const Expr part : {point[0], point[1], point[0] * point[1]}) total = total + constant() * part;
    return total;
  };
  const auto kinked = [&](const auto& self, int depth) -> Expr {
    if (depth == 0) return smooth();
    const Expr a = self(self, depth - 1), b = self(self, random() % 2 == 0 ? 0 : depth - 1), weight = constant();
    const Expr forms[] = {abs(a), max(a, b), sign(a, graph.constant(Rational(1, 3))) * b, a + b};
    return weight * forms[random() % 4] + b;
  };
  int strictly_above = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const Expr term = kinked(kinked, 2);
    const Substitution centre{{point[0], constant() + Rational(1, 97)}, {point[1], constant() + Rational(1, 89)}};
    const KinkedTerm prepared(term);
    const Expr gap = prepared.revealed({prepared.above_by_tangents(point, centre)}).front() - term;
    REQUIRE(exact_value(substitute(gap, centre)) >= Rational(0));
    if (postorder(term).size() < 30) CHECK(exact_value(substitute(gap, centre)) == Rational(0));
    for (int sample = 0; sample < 6; ++sample) {
      const Rational excess = exact_value(substitute(gap, {{point[0], constant()}, {point[1], constant()}})).value();
      REQUIRE(excess >= 0);
      strictly_above += excess > 0 ? 1 : 0;
    }
  }
  CHECK(strictly_above > 200);
}

TEST_CASE("tangents close a box around many kinks, and not once the claim is false by a hair", "[search]") {
  // The least value is 5/3, at the point (1/3, 1/3).
  const std::string head =
      "var x in [-1, 1]\nvar y in [-1, 1]\n"
      "claim c: 2*abs(x - y) + max(3*x - 1, 1 - 3*y) + abs(x + y - 2/3) + abs(x/2 - 1/6) - abs(x - 2)/8 + 15/8 >= 5/3";
  CHECK(cover_closes(head + " - 1e-13", true));
  CHECK_FALSE(cover_closes(head + " + 1e-13", true));
  CHECK_THROWS_AS(cover_closes("var x in [-1, 1]\nclaim c: abs(x) != 1/2", true), Rejected);
}

TEST_CASE("eigenvalue bounds near the optimum join splitting further out", "[search]") {
  const std::string head = R"(
let A = [[1, 0.5], [-1, 1.5], [0.5, -2], [2, 1], [-0.5, -1], [3, -1]]
def g(w) = mean(relu(1 - A @ w)^2) + sqnorm(w)/10
let x = critical_point(g, zeros(2))
var z[2] in ball(x, 2)
claim c: )";
  const Trial trial(head + "correlated(grad(g, z), z, x, 0.3, 0.1, 0)");
  REQUIRE(trial.verdict() == Verdict::proved);
  trial.replay(trial.text, trial.certificate);
  // These fail only on the sphere between the two parts, and only at the centre.
  const std::string ball = "var z[2] in ball([1, 2], 1)\nlet h = z - [1, 2]\nclaim c: ";
  const Step step = Step("core").set("frame", 0).set("radius", Rational(1, 2));
  CHECK(establishes(ball + "(sqnorm(h) - 1/4)^2 + sqnorm(h)/1e30 >= 0", step));
  CHECK_FALSE(establishes(ball + "(sqnorm(h) - 1/4)^2 >= sqnorm(h)/1e30", step));
  CHECK_FALSE(establishes(ball + "sqnorm(h) > 0", step));
}

TEST_CASE("claims on a half-line or the whole line", "[search]") {
  const std::string head = "var x\nvar t in [0, inf]\nclaim c: ";
  for (const char* claim : {"t*exp(-t) <= exp(-1)", "t^5*exp(-t) <= 21.06", "exp(x) >= 1 + x + x^2/2 + x^3/6",
                            "cosh(x) <= exp(x^2/2)", "(2*x + 3*sin(2*x))^2 >= (x^2 + 3*sin(x)^2)/16"}) {
    CAPTURE(claim);
    CHECK(replayed_verdict(head + claim) == "proved");
  }
  // Each fails somewhere on the ray: far out, at its start, by a hair, or past a pole.
  for (const char* claim : {"t^2*exp(-t/1e9) <= 1e17", "exp(t) > 1 + t", "exp(t - 5) >= t - 4 + 1e-30",
                            "t != 3 implies exp(-t) + 1/(t - 3) <= 2", "t^2*(sin(t) + 1 - 1e-30) >= -1"}) {
    CAPTURE(claim);
    for (const int leftward : {0, 1}) {
      const Step step = Step("ray").set("leftward", leftward).set("start", 0);
      CHECK_FALSE(establishes(head + claim, step));
      for (const int exponential : {0, 1})
        CHECK_FALSE(establishes(head + claim, Step(step).set("exponential", exponential)));
    }
  }
  CHECK(establishes(head + "exp(t) >= 1 + t", Step("ray").set("leftward", 0).set("start", 0).set("exponential", 0)));
}

TEST_CASE("a term with a limit at an excluded point is bounded up to that point", "[search]") {
  const std::string head = "var x in [-1, 1]\nvar t in [0, 1]\nclaim c: ";
  for (const char* claim : {"t > 0 implies t*log(t) >= -0.36788", "x != 0 implies sin(x)/x >= 0.84147",
                            "0 < t < 1 implies -t*log(t) - (1 - t)*log(1 - t) <= 0.69315"}) {
    CAPTURE(claim);
    CHECK(replayed_verdict(head + claim) == "proved");
  }
  CHECK_FALSE(cover_closes(head + "t > 0 implies t*log(t) >= -exp(-1) + 1e-13"));
  // On this range the least value is -6.9078e-5, at its right end.
  const std::string near = "var t in [0, 1e-5]\nclaim c: t > 0 implies 0.6*t*log(t) >= ";
  CHECK(cover_closes(near + "-6.9078e-5"));
  CHECK_FALSE(cover_closes(near + "-6.9077e-5"));
}

TEST_CASE("a kink away from a sharp minimum counts once it is crossed", "[search]") {
  // The best constant is 3/4, at (1, 0).
  const std::string head =
      "var z[2] in ball([0, 0], 1)\nclaim c: abs(z[0]) + abs(z[1] + z[0]*z[1]/4) - relu(z[0]^2 - 1/2)/2 >= ";
  CHECK(replayed_verdict(head + "0.74*norm(z)") == "proved");
  Step step("radial");
  step.set("moving", std::vector<Rational>{0, 1}).set("order", 1);
  CHECK(establishes(head + "0.74*norm(z)", step));
  CHECK_FALSE(establishes(head + "(3/4 + 1e-12)*norm(z)", step));
}
