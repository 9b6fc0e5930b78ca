#include "kernel/rules/structure/mean_value.hpp"

#include "support/catch.hpp"
#include "support/claims.hpp"

namespace basin {
namespace {

/// Whether any step of the rule leaves only subgoals that are proved. No counterexample is looked for first.
bool rule_proves(const std::string& text) {
  const Document document = read_claim_text(text);
  const Goal goal = obligations(document.claims.back(), Verdict::proved).back();
  for (const int order : {1, 2}) {
    for (const int fixed : {0, 1}) {
      const Step step = Step("mean_value").set("fixed", fixed).set("moving", 1 - fixed).set("order", order);
      Solver solver({.keep_cells = false, .on_progress = {}, .accept_witnesses = false});
      if (solver.apply(goal, step, {2}).proof) return true;
    }
  }
  return false;
}

// The Hessian lies between 0 and 4, which it reaches at 0.
const std::string ridge = R"(
let A = diag([1 + i/19 for i in range(20)])
def f(z) = sum(log(cosh(A @ z)))
var z[20] in ball(zeros(20), 1)
var w[20] in ball(zeros(20), 1)
let change = grad(f, w) - grad(f, z)
)";

TEST_CASE("inequalities between two points are decided in many variables", "[mean_value]") {
  const std::string claim =
      GENERATE("norm(change) <= L*norm(w - z)", "dot(change, w - z) >= sqnorm(change)/L",
               "f(w) <= f(z) + dot(grad(f, z), w - z) + L/2*sqnorm(w - z)", "norm(w - z - 2/L*change) <= norm(w - z)");
  CAPTURE(claim);
  CHECK(replayed_verdict(ridge + "let L = 4.01\nclaim c: " + claim) == "proved");
  CHECK(replayed_verdict(ridge + "let L = 3.99\nclaim c: " + claim) == "refuted");
  CHECK_FALSE(rule_proves(ridge + "let L = 4 - 1e-12\nclaim c: " + claim));
}

TEST_CASE("the mean value rule keeps its side conditions", "[mean_value]") {
  const std::string unit = "var x in [-1, 1]\nvar y in [-1, 1]\nclaim c: ";
  CHECK(rule_proves(unit + "(x^3 + x - y^3 - y)*(x - y) >= (x - y)^2"));
  CHECK(rule_proves(unit + "(2*x + abs(x) - 2*y - abs(y))*(x - y) >= (x - y)^2/2"));
  CHECK(rule_proves(unit + "exp(y) >= exp(x) + exp(x)*(y - x)"));

  const std::string claim = GENERATE_COPY(
      // Equality where the points meet; a value or a slope that does not vanish there.
      unit + "(x^3 + x - y^3 - y)*(x - y) > 0", unit + "exp(y) >= exp(x) + exp(x)*(y - x) + 1e-30",
      unit + "exp(y) >= exp(x) + (exp(x) + 1e-30)*(y - x)", unit + "(x - y + 1e-30)*(x - y) >= 0",
      // A pole, a jump or a corner between the points.
      unit + "(1/y - 1/x)*(x - y) >= 0",
      std::string("var x in [-1, 1]\nvar y in [-1, 1]\ndef f(t) = t^2 - abs(t)\n"
                  "claim c: (grad(f, x) - grad(f, y))*(x - y) >= 0"),
      // The slope of a circle is never small, and yet it closes.
      std::string("var x in [0, 7]\nvar y in [0, 7]\n"
                  "claim c: (cos(x) - cos(y))^2 + (sin(x) - sin(y))^2 >= (x - y)^2/2"),
      // Regions that the segment leaves.
      std::string("var x in [2, 3]\nvar y in [0, 1]\nclaim c: (x^2 - y^2)*(x - y) >= 4*(x - y)^2"),
      std::string("var x in [-2, 2]\nvar y in [-2, 2]\nassume x^2 >= 1 and y^2 >= 1\n"
                  "claim c: (x^3 - y^3)*(x - y) >= 2*(x - y)^2"),
      std::string("var x[2] in sphere()\nvar y[2] in sphere()\n"
                  "claim c: dot((sqnorm(x) - 1)*x - (sqnorm(y) - 1)*y + x^3 - y^3, x - y) >= 0.6*sqnorm(x - y)"));
  CAPTURE(claim);
  CHECK_FALSE(rule_proves(claim));
}

}  // namespace
}  // namespace basin
