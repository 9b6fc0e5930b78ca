// Hand-made steps for the core rules: each that is wrong by a hair must be rejected.
#include <algorithm>
#include <sstream>

#include "expr/build.hpp"
#include "expr/map_leaves.hpp"
#include "kernel/certificate.hpp"
#include "kernel/cover/cell.hpp"
#include "kernel/ranges.hpp"
#include "kernel/rules/structure/shift.hpp"
#include "language/document.hpp"
#include "support/catch.hpp"

using namespace basin;

namespace {

bool accepts(const std::string& text, Verdict verdict, const std::string& steps) {
  const Document document = read_claim_text(text);
  std::istringstream stream(steps);
  CertificateReader reader(stream);
  try {
    reader.replay(document.claims.back(), verdict);
  } catch (const Rejected& rejection) {
    REQUIRE(std::string(rejection.what()).starts_with("line "));
    return false;
  }
  return reader.at_end();
}

bool proves(const std::string& text, const std::string& steps) { return accepts(text, Verdict::proved, steps); }
bool refutes(const std::string& text, const std::string& steps) { return accepts(text, Verdict::refuted, steps); }

// The bits of the singles 1 and -1.
const std::string one = "1065353216", minus_one = "3212836864";

}  // namespace

TEST_CASE("evaluation, identities and cases", "[kernel]") {
  const std::string x = "var x in [0, 1]\nclaim c: ";
  CHECK(proves(x + "exp(x) >= 1", "evaluate"));
  CHECK_FALSE(proves(x + "exp(x) > 1", "evaluate"));
  CHECK_FALSE(proves(x + "exp(x) >= 1 + 1e-30", "evaluate"));
  CHECK_FALSE(proves(x + "exp(x) >= 1", ""));
  CHECK_FALSE(proves(x + "exp(x) >= 1", "trust_me"));
  CHECK(proves(x + "sin(x)^2 + cos(x)^2 >= 1", "identity literal=2"));
  CHECK_FALSE(proves(x + "sin(x)^2 + cos(x)^2 > 1", "identity literal=2"));
  CHECK_FALSE(proves(x + "sin(x)^2 + cos(x)^2 >= 1", "identity literal=3"));
  CHECK(proves(x + "-1 <= x <= 2", "cases literal=2\nevaluate\nevaluate"));
  CHECK_FALSE(proves(x + "-1 <= x <= 2", "cases literal=2\nevaluate"));
  CHECK_FALSE(proves(x + "-1 <= x < 1", "cases literal=2\nevaluate\nevaluate"));
  CHECK_FALSE(proves(x + "x <= -1", "cases literal=2"));
  // The hazard needs a proof of its own, even though the term cancels.
  CHECK_FALSE(proves(x + "x/x == 1", "evaluate\nevaluate"));
}

TEST_CASE("a cover closes a box only with a valid bound, and needs every box", "[kernel]") {
  const std::string x = "var x in [0, 1]\nclaim c: ", cover = "cover atoms=2 orders=2 expanded=0\ncells codes=";
  const std::string curved = "0,2,0,1,0," + one;
  CHECK(proves(x + "x^2 - x >= -1/4", cover + curved));
  CHECK_FALSE(proves(x + "x^2 - x > -1/4", cover + curved));
  CHECK_FALSE(proves(x + "x^2 - x >= -1/4 + 1e-15", cover + curved));
  CHECK_FALSE(proves(x + "x^2 - x >= -1/4", cover + "0,1,0,1,0," + one));
  CHECK(proves(x + "x^2 - x >= -1/4", cover + "1," + curved + "," + curved));
  CHECK_FALSE(proves(x + "x^2 - x >= -1/4", cover + "1," + curved));
  CHECK_FALSE(proves(x + "x^2 - x >= -1/4", cover + curved + "," + curved));
  CHECK_FALSE(proves(x + "x^2 - x >= -1/4", cover + "2," + curved + "," + curved));
  CHECK_FALSE(proves(x + "x^2 >= 5", cover + "0,2,0,1,0," + minus_one));
  CHECK_FALSE(proves(x + "x^2 >= 5", cover + "0,2,0,0"));
  // At the centre both have slope 0, and they have no curvature away from the kink.
  CHECK_FALSE(proves(x + "abs(x - 1/2) <= 1/10", cover + curved));
  CHECK_FALSE(proves(x + "relu(x - 3/4) <= 1/10", cover + curved));
  // A coordinate that is not expanded still ranges over its whole interval.
  CHECK_FALSE(proves(x + "x^2 <= 1/2", "cover atoms=2 orders=2 expanded=\ncells codes=" + curved));
}

TEST_CASE("a sign in a term does not cancel against the slope of a kink", "[kernel]") {
  // The term is 1 to the right of 0 and -1 to the left. The box has its centre at 1.
  const std::string x = "def f(x) = abs(x)\nvar x in [-1, 3]\nassume x != 0\nclaim c: abs(x) + (1 - x)*grad(f, x) > ";
  const std::string steps = "evaluate\ncover atoms=3 orders=1 expanded=0\ncells codes=0,1,0,1,0," + one;
  CHECK(proves(x + "-10", steps));
  CHECK_FALSE(proves(x + "0", steps));
}

TEST_CASE("a sign is not put at 0 in a term that merely has a constant slope in it", "[kernel]") {
  // The left side is -log(2). With the sign at 0 it would be log(0) - log(0), which cancels.
  const std::string x = "def f(x) = abs(x)\nvar x in [1, 2]\nclaim c: log(grad(f, x)) - log(2*grad(f, x)) >= ";
  const std::string steps = "evaluate\nevaluate\nevaluate\ncover atoms=2 orders=0 expanded=\ncells codes=0,0,0,1,0,0";
  CHECK(proves(x + "-0.7*x", steps));
  CHECK_FALSE(proves(x + "-0.69*x", steps));
}

TEST_CASE("a condition with a constant slope can still leave a hole in a set", "[kernel]") {
  // The second assumption has no value at 0. Taken for affine, it would hide that point from the first.
  const std::string text =
      "var z in [-1, 1]\nassume z^2 > 0\nassume log(z^2) - log(2*z^2) + 1 >= 0\nclaim c: convex_set(z)";
  const std::string sturm = "univariate degree=31 squared=0 symbol=0\n";
  CHECK_FALSE(proves(text, sturm + "convex_conditions literal=4\nlevel_curvature literal=0\n" + sturm));
}

TEST_CASE("data that agree to double precision are not taken for the same", "[kernel]") {
  const std::string start =
      "let A = evaluated(normal(30, 12)/3)\nlet B = evaluated(A + 1e-25*A)\nvar z[12] in ball(0, 1)\n"
      "claim c: sqnorm(A @ z) + sum((A @ z)^4) >= 0.01*sqnorm(z)";
  const std::string step = "spectral frame=0 cells=7 balance=1 multipliers=";
  CHECK(proves(start, step));
  CHECK_FALSE(proves(start + " + 1e30*(sqnorm(B @ z) - sqnorm(A @ z))", step));
}

TEST_CASE("a witness does not choose the place of a hazard that it must avoid", "[kernel]") {
  const Document document =
      read_claim_text("def f(t) = grad(abs, t) + log(t + 1)\nvar x in [-2, 2]\nclaim c: x > 0 implies convex(f, x)");
  const Claim& claim = document.claims.back();
  std::size_t bound = 0;
  for (std::size_t hazard = 0; hazard < claim.hazards.size(); ++hazard) {
    const Goal goal = undefinedness_goal(claim, hazard);
    static_cast<void>(map_leaves(goal.formula(), [&](const Formula& leaf) {
      for (const Expr variable : leaf.is_predicate() ? leaf.predicate().bound_variables() : std::vector<Expr>()) {
        ++bound;
        CHECK(std::count(goal.variables().begin(), goal.variables().end(), variable) == 0);
      }
      return leaf;
    }));
  }
  CHECK(bound > 0);
  CHECK(refutation_goal(claim).variables().size() == 1);
}

TEST_CASE("evidence counts only for the goal that it is about", "[kernel]") {
  const Document document = read_claim_text("var x in [0, 1]\nclaim right: x < 2\nclaim wrong: x < 1");
  const Claim &right = document.claims[0], &wrong = document.claims[1];
  const Proof proof = Reduction(obligations(right, Verdict::proved).back(), Step("evaluate")).close();
  CHECK(Decision(right, Verdict::proved, {proof}).verdict() == Verdict::proved);
  CHECK_THROWS_AS(Decision(wrong, Verdict::proved, {proof}), Rejected);
  CHECK_THROWS_AS(Decision(right, Verdict::proved, {}), Rejected);
  CHECK_THROWS_AS(obligations(right, Verdict::refuted), Rejected);

  const Witness witness = Exhibit(refutation_goal(wrong), parse_step("point values=1")).close();
  CHECK(Decision(wrong, witness).verdict() == Verdict::refuted);
  CHECK_THROWS_AS(Decision(right, witness), Rejected);
  CHECK_THROWS_WITH(Decision(wrong, witness, 0), "the claim has no such hazard");
}

TEST_CASE("a comparison does not hold where its term has no value", "[kernel]") {
  Graph graph;
  const Goal goal(graph, is_nonnegative(1 / graph.variable("x")));
  CHECK_NOTHROW(Exhibit(goal, parse_step("point values=1")));
  CHECK_THROWS_AS(Exhibit(goal, parse_step("point values=0")), Rejected);
}

TEST_CASE("the radial rule does not reuse the name of a remainder", "[kernel]") {
  Graph graph;
  const Goal goal(graph, is_positive(sin(graph.variable("x")) - graph.variable("between#distance#1.0")));
  CHECK_THROWS_WITH(Reduction(goal, parse_step("radial moving=1 order=1")), "a new name is taken");
}

TEST_CASE("a gradient is undefined only where it is shown to be", "[kernel]") {
  const std::string at_zero = "hazard index=0\npoint values=0";
  CHECK(accepts("def f(t) = sqrt(abs(t))\nvar x\nclaim c: grad(f, x) > 0", Verdict::undefined, at_zero));
  CHECK_FALSE(accepts("def f(t) = t*sqrt(abs(t))\nvar x\nclaim c: grad(f, x) > 0", Verdict::undefined, at_zero));
  CHECK(accepts("def f(t) = exp(t[0])\nvar z[2]\nclaim c: 1/grad(f, z) > 0", Verdict::undefined, at_zero + ",0"));
}

TEST_CASE("a shift keeps a term defined even if it cancels", "[kernel]") {
  const Document document = read_claim_text("var x\nvar y\nvar z\nclaim c: (y + log(x)) - (z + log(x)) >= 0");
  const Goal goal = obligations(document.claims.back(), Verdict::proved).back();
  CHECK(redundant_variables(goal) == std::vector<std::size_t>{2});
}

TEST_CASE("an assumption and a later region do not hide each other's poles", "[kernel]") {
  const std::string text = "var x in [-1, 1]\nassume 1/x > 0\nvar y in [0, 1/x]\nclaim c: y >= 0";
  CHECK(accepts(text, Verdict::undefined, "hazard index=0\npoint values=0"));
}

TEST_CASE("in_region is guarded by the conditions that it tests, and by no others", "[kernel]") {
  const std::string text =
      "var x in [-2, 2]\nvar y in [0.1, 1]\nassume x > y\nassume log(x) < 5\nclaim c: in_region(x, -x)";
  CHECK(accepts(text, Verdict::undefined, "hazard index=1\npoint values=1,1/2"));
  CHECK(refutes("var x in [1, 2]\nassume 1/x > 0\nclaim c: in_region(x, 0)", "point values=1"));
  CHECK(refutes("var x in [0, 1]\nvar y in [1, 2]\nassume log(x + y) < 5\nclaim c: in_region(x, -1)",
                "point values=1,1"));
}

TEST_CASE("a term is not called undefined on the strength of a doubtful gradient", "[kernel]") {
  // The function is x, but the chain rule gives 1/2 at 0.
  const std::string text = "def f(x) = relu(relu(x)) - relu(relu(-x))\nvar x\nclaim c: 1/(grad(f, x) - 1/2) > 0";
  CHECK_FALSE(accepts(text, Verdict::undefined, "hazard index=0\npoint values=0"));
  CHECK_FALSE(accepts(text, Verdict::undefined, "hazard index=1\npoint values=0"));
}

TEST_CASE("an exponent that is an integer in disguise allows a negative base", "[kernel]") {
  CHECK(proves("claim c: (-2)^log2(4) == 4", "evaluate"));
  CHECK(accepts("claim c: (-2)^log2(5) == 4", Verdict::undefined, "hazard index=0\npoint"));
  CHECK(accepts("claim c: (-2)^(log2(4) + 1e-60) == 4", Verdict::undefined, "hazard index=0\npoint"));
}

TEST_CASE("a statement about a region does not capture a parameter within that region", "[kernel]") {
  const std::string text = "def f(x) = x^4 - x^2\nvar z in [-1, 1]\n";
  for (const char* rest :
       {"assume local_min(f, z)\nclaim c: convex(f, z)", "assume z in clarke(f, z)\nclaim c: convex(f, z)",
        "assume convex_set(z) or z > 0\nclaim c: convex_set(z)"}) {
    const Document document = read_claim_text(text + rest);
    const std::vector<Expr> bound = document.claims.back().conclusion.predicate().bound_variables();
    CHECK(std::count(bound.begin(), bound.end(), bound.front()) == 1);
  }
}

TEST_CASE("a split point lies inside, whatever the rounding mode", "[kernel]") {
  constexpr double inf = std::numeric_limits<double>::infinity();
  for (const Interval& x :
       {Interval::between(0.1, 0.7), Interval::between(-inf, 3), Interval::between(-inf, -3), Interval::whole(),
        Interval::between(3, 1e300), Interval::between(-1e308, 1.7e308), Interval::between(0, inf)}) {
    const double point = split_point(x);
    const UpwardRounding rounding;
    CHECK(can_split(x));
    CHECK(split_point(x) == point);
  }
}

TEST_CASE("ranges hold the region, and little more", "[kernel]") {
  const Document document =
      read_claim_text("var z[2] in ball([1, -2], 3)\nvar t\nassume abs(t - z[0]) <= 1\nclaim c: t < 9");
  const Goal goal = obligations(document.claims.back(), Verdict::vacuous).back();
  const std::vector<std::pair<int, int>> expected{{-3, 5}, {-2, 4}, {-5, 1}};
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CHECK(goal.ranges()[i].lower == expected[i].first);
    CHECK(goal.ranges()[i].upper == expected[i].second);
  }
}

TEST_CASE("the radial rule needs the centre, both sides and the rest", "[kernel]") {
  const std::string x = "var x in [-1, 1]\nclaim c: ", radial = "radial moving=0 order=2",
                    all = "\nevaluate\nevaluate\nevaluate";
  CHECK(proves(x + "2*x^2 >= x^3", radial + all));
  CHECK_FALSE(proves(x + "2*x^2 > x^3", radial + all));
  CHECK_FALSE(proves(x + "2*x^2 >= x^3 + 1e-30", radial + all));
  CHECK_FALSE(proves(x + "2*x^2 >= x^3 + 1e-30*x", radial + all));
  CHECK_FALSE(proves(x + "2*x^2 >= x^3 - 1e-30*x", radial + all));
  CHECK_FALSE(proves(x + "0.999*x^2 >= x^3", radial + all));
  CHECK_FALSE(proves(x + "0.999*x^2 >= x^3", radial + " radius=1/2" + all));
  CHECK_FALSE(proves(x + "0.999*x^2 >= x^3", radial + " radius=1/2" + all + "\nevaluate"));
  CHECK_FALSE(proves(x + "2*x^2 >= x^3", "radial moving=0,0 order=2" + all + "\nevaluate\nevaluate"));
  // The centre may not be the moving coordinate itself.
  CHECK_FALSE(proves(x + "x^2 >= 1/2", radial + " rows=0 anchors=2 factors=1" + all));
  // Beyond a kink that does not sit at the centre, the other branch counts.
  CHECK_FALSE(proves(x + "x^2 >= 4*relu(x - 1/2)", radial + all));
  // At x = 1 the bound has a negative multiplier here.
  CHECK_FALSE(proves(x + "x >= 1", radial + " rows=0 anchors=0 factors=1 active=1 pivots=0" + all));
}

TEST_CASE("a witness lies exactly in the region and fails the claim", "[kernel]") {
  const std::string q = "var q[2] in sphere()\nclaim c: q[0] < 3/5";
  CHECK(refutes(q, "point values=3/5,4/5"));
  CHECK_FALSE(refutes(q, "point values=0.6,0.800000000000000000000000000001"));
  CHECK_FALSE(refutes(q, "point values=0,1"));
  CHECK_FALSE(refutes(q, "point values=3/5"));
  CHECK_FALSE(refutes("var x in [0, 1]\nclaim c: x/x == 2", "point values=0"));
  CHECK(accepts("var x in [0, 1]\nclaim c: x/x == 2", Verdict::undefined, "hazard index=0\npoint values=0"));
  CHECK_FALSE(accepts("var x in [0, 1]\nclaim c: x/x == 2", Verdict::undefined, "hazard index=0\npoint values=1e-400"));

  const std::string crossing = "crossing values=1.414 radii=0.001 equations=0 inverse=0.35";
  CHECK(refutes("var x in [0, 2]\nclaim c: x^2 != 2", crossing));
  CHECK_FALSE(refutes("var x in [0, 2]\nclaim c: x^2 != 2.003", crossing));
  CHECK_FALSE(refutes("var x in [0, 1.4142]\nclaim c: x^2 != 2", crossing));
  CHECK_FALSE(refutes("var x in [0, 2]\nclaim c: x^2 != 3", "crossing values=1.414 radii=0.001 equations=0 inverse=0"));
}
