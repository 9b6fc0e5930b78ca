#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "expr/evaluate.hpp"
#include "kernel/rules/sets/fields.hpp"
#include "kernel/rules/sets/rules.hpp"
#include "support/catch.hpp"
#include "support/claims.hpp"

namespace basin {
namespace {

const std::string definitions = R"(
def l3(z) = sum(abs(z)^3)^(1/3)
def largest(z) = max(abs(z))
def lasso(z) = norm(z) + norm1(z)
def groups(z) = norm(z[:2]) + 2*norm(z[2:]) + sqnorm(z - [0.3, 0.4, 0.6, 0.8])
def difference(z) = norm1(z) - norm(z)
def form(z) = sqrt(z[0]^2 + z[0]*z[1] + z[1]^2)
def irrational(z) = exp(z[0] + 1)*abs(z[1]) + sin(1 + z[0]) + abs(z[0] + z[1])
def orthant(z) = norm(relu(z))
def cubic(z) = abs(z[1] - z[0]^3) - abs(z[1]) + abs(z[0])
def nested(z) = abs(abs(z[0]) + z[1])
def diamond(z) = abs(z[0]) + abs(z[1]) - abs(z[0] + z[1])
def three(z) = max(z[0], z[1], -z[0] - z[1])
def robust(x) = abs(x^2 - 1)
def inessential(x) = min(abs(x), 2*abs(x))
def logistic(x) = abs(x) + log(1 + exp(x))
def tilted(x) = abs(x) + x^3/3 - 3*x
def wave(x) = abs(sin(2*x))
def mixed(z) = norm(z - [5, 5]) + (z[0]^2)^0.75
def tower(z) = sqrt(norm(z[:2])^3 + z[2]^2)
def cancelling(z) = abs(z[1]) - abs(z[0]^2 + 3*abs(z[0])*abs(z[0])^0.25 - 4.8*abs(z[0])^1.25 - z[1]) + abs(z[0])
def same(x) = relu(x^3)^(1/3) - relu(-x^3)^(1/3)
def root(x) = sqrt(abs(x))
def hidden(x) = sqrt(x)^2
let o = [0, 0]
var x in [-2, 2]
var y in [-2, 2]
var z[2] in [-1, 1]
var w[2] in [-1, 1]
)";

using Cases = std::vector<std::pair<std::string, std::string>>;

void check_verdicts(const std::string& declarations, const Cases& cases) {
  for (const auto& [condition, verdict] : cases) {
    CAPTURE(declarations, condition);
    CHECK(replayed_verdict(definitions + declarations + "\nclaim c: " + condition, 4) == verdict);
  }
}

// The goal of a claim, and the number of its first literal about a set.
struct Obligation {
  explicit Obligation(const std::string& text)
      : document(read_claim_text(definitions + text)),
        goal(obligations(document.claims.back(), Verdict::proved).back()) {
    while (!goal.literals()[literal].is_predicate()) ++literal;
  }

  [[nodiscard]] Reduction apply(Step step) const { return {goal, step.set("literal", literal)}; }

  Document document;
  Goal goal;
  std::size_t literal = 0;
};

}  // namespace

TEST_CASE("membership is decided to a hair", "[sets]") {
  check_verdicts("", {{"[1.6, 1.8] in clarke(lasso, o)", "proved"},
                      {"[1.6, 1.8 + 1e-30] in clarke(lasso, o)", "refuted"},
                      {"0 in clarke(groups, zeros(4))", "proved"},
                      {"[0, 0, 1e-20, 0] in clarke(groups, zeros(4))", "refuted"},
                      {"[1, 1]/sqrt(2) in clarke(norm, o)", "proved"},
                      {"[1, 1/2] in clarke(form, o)", "proved"},
                      {"[1, 0.4999] in clarke(form, o)", "refuted"},
                      {"[0.62, 0.62] in clarke(l3, o)", "proved"},
                      {"[0.63, 0.63] in clarke(l3, o)", "refuted"},
                      {"[cos(1), 1] in clarke(irrational, o)", "proved"},
                      {"[cos(1) + 1, exp(1) + 1] in clarke(irrational, o)", "proved"},
                      {"[cos(1) + 1, exp(1) + 1 + 1e-30] in clarke(irrational, o)", "refuted"},
                      {"ones(40)/40 in clarke(max, zeros(40))", "proved"}});
}

TEST_CASE("between an inner and an outer set, only what follows is answered", "[sets]") {
  check_verdicts("", {{"[0.4, 0.4] in clarke(difference, o)", "proved"},
                      {"[0.8, 0.8] in clarke(difference, o)", "refuted"},
                      {"[0.6, 0.8] in clarke(orthant, o)", "proved"},
                      {"[-0.1, 0.1] in clarke(orthant, o)", "refuted"},
                      {"support(clarke(difference, o), [1, 1]) <= 2", "undecided"}});
}

TEST_CASE("fractional powers in a wall are not read as power series", "[sets]") {
  // The curve is z[0]^2 - 1.8 |z[0]|^1.25, which lies below the axis although its formal second derivative is 2.
  CHECK(replayed_verdict(definitions + "claim c: [0, 2] in clarke(cancelling, o)", 2) != "proved");
  CHECK(replayed_verdict(definitions + "claim c: [0, -2] in clarke(cancelling, o)", 2) != "refuted");
  // The gap between these two curves opens like |x|^1.65 - x^2, although it curves down along the axis.
  const std::string gap = R"(
def gap(z) = abs(z[1] - abs(z[0])^1.5) - abs(abs(z[0])^1.5 + abs(z[1])^1.1 - z[0]^2 - z[1]) + abs(z[0]) + abs(z[1])
claim c: [1, 3] in clarke(gap, o))";
  CHECK(replayed_verdict(definitions + gap, 2) != "refuted");
  check_verdicts("def flat(z) = abs(z[1]) - abs(z[0]^2 - abs(z[0])^2.5 - z[1]) + abs(z[0])",
                 {{"clarke(flat, o) == hull([[1, 0], [-1, 0], [1, 2], [-1, 2]])", "proved"}});
}

TEST_CASE("the formula for a subgradient has a value where a norm within a norm vanishes", "[sets]") {
  const Obligation nested("var p[3] in [-1, 1]\nvar u in clarke(tower, p)\nclaim c: sqnorm(p[:2]) + u[0]^2 > 0");
  const Step step = Step("member_multipliers").set("literal", nested.literal).set("hull", 1);
  const Expr member = set_rules::eliminate_member(nested.goal, step).members.front();
  Evaluator<Interval> evaluate;
  evaluate.bind(variables_of(member), {});
  for (const Interval& entry : evaluate(member)) CHECK(entry.defined());
}

TEST_CASE("sets are compared and measured", "[sets]") {
  check_verdicts("", {{"subset(clarke(norm, zeros(30)), clarke(norm1, zeros(30)))", "proved"},
                      {"subset(clarke(norm1, o), sqrt(2)*clarke(norm, o))", "proved"},
                      {"subset(clarke(norm1, o), 1.41421356237*clarke(norm, o))", "refuted"},
                      {"subset(clarke(norm1, zeros(40)), 0.999*clarke(norm1, zeros(40)))", "refuted"},
                      {"clarke(lasso, zeros(20)) == clarke(norm1, zeros(20)) + clarke(norm, zeros(20))", "proved"},
                      {"clarke(cubic, o) == hull([[1, 0], [-1, 0], [1, -2], [-1, 2]])", "proved"},
                      {"hausdorff(clarke(norm1, o), clarke(norm, o)) == sqrt(2) - 1", "proved"},
                      {"support(clarke(lasso, o), [3, -4]) == 12", "proved"},
                      {"mean(clarke(abs, i) for i in range(4)) == hull([1/2, 1])", "proved"},
                      {"support(clarke(abs, x), x) == abs(x)", "proved"},
                      {"goldstein(norm1, [3, 4], 5 - 1e-20) == hull([[1, 1], [-1, 1], [1, -1]])", "proved"},
                      {"goldstein(norm1, [3, 4], 5) == clarke(norm1, o)", "proved"},
                      {"goldstein(largest, [1, 0], 3/4) == hull([[1, 0], [0, 1], [0, -1]])", "proved"},
                      {"2.81 in goldstein(robust, 0.9, 1/2)", "refuted"},
                      {"subset(clarke(norm1, z), clarke(norm1, o))", "proved"},
                      {"x in clarke(abs, 0)", "refuted"}});
}

TEST_CASE("a function that is not locally Lipschitz has no subdifferential", "[sets]") {
  check_verdicts("", {{"0 in clarke(root, 0)", "undefined"},
                      {"1 in clarke(hidden, 0)", "undefined"},
                      {"support(clarke(root, 0), 1) > 0", "undefined"},
                      {"1 in goldstein(root, 1, 1)", "undefined"},
                      {"clarke(root, 4) == hull([1/4])", "proved"}});
  check_verdicts("var u in clarke(root, x)", {{"u*x >= 0", "undefined"}});
}

TEST_CASE("a claim about every subgradient covers the kinks, and no more", "[sets]") {
  check_verdicts("var u in clarke(inessential, x)", {{"abs(u) <= 1", "proved"}});
  check_verdicts("var u in clarke(diamond, z)", {{"norm1(u) <= 2", "proved"}, {"norm1(u) < 2", "refuted"}});
  check_verdicts("var u in clarke(nested, z)",
                 {{"sqnorm(u) <= 2", "proved"}, {"abs(u[0]) <= abs(u[1]) + 1/2", "refuted"}});
  check_verdicts("var u in clarke(three, z)",
                 {{"sharp(u, z, o, 0.44)", "proved"}, {"sharp(u, z, o, 0.45)", "refuted"}});
  check_verdicts("var u in clarke(norm, z)", {{"sharp(u, z, o, 1)", "proved"}, {"norm(u) >= 1/2", "refuted"}});
  check_verdicts("var u in clarke(mixed, z)", {{"z[0] != 0 or u[0] >= 0", "refuted"}, {"norm(u) <= 3", "proved"}});
  check_verdicts("var u in clarke(robust, x)",
                 {{"x < 1 or u > -1.99", "refuted"}, {"u == 0 implies (x == 0 or x^2 == 1)", "proved"}});
  check_verdicts("var u in goldstein(abs, x, 1/2)",
                 {{"x > 1/2 implies u == 1", "proved"}, {"x >= 1/2 implies u == 1", "refuted"}});
  check_verdicts("var u in clarke(lasso, z)\nvar v in clarke(lasso, w)", {{"dot(u - v, z - w) >= 0", "proved"}});
}

TEST_CASE("monotonicity is decided at its exact constant", "[sets]") {
  check_verdicts("var u in clarke(wave, x)\nvar v in clarke(wave, y)",
                 {{"(u - v)*(x - y) >= -4*(x - y)^2", "proved"}, {"(u - v)*(x - y) >= -3.99*(x - y)^2", "refuted"}});
}

TEST_CASE("a counterexample may be irrational", "[sets]") {
  check_verdicts("var u in clarke(logistic, x)", {{"u <= 1.8", "refuted"}, {"u <= 1.9", "proved"}});
  check_verdicts("assume 1 <= x", {{"not (0 in clarke(tilted, x))", "refuted"}});
}

TEST_CASE("a certificate for a true membership or inclusion fails for one that is false by a hair", "[sets]") {
  for (const auto& [before, after] : Cases{{"[1, 1", "] in clarke(diamond, o)"},
                                           {"subset(hull([o, [3/5, 4/5", "]]), clarke(norm, o))"},
                                           {"subset(clarke(norm, o)*(1", "), clarke(norm1, o))"}}) {
    const Trial trial(definitions + "claim c: " + before + after);
    REQUIRE(trial.verdict() == Verdict::proved);
    CHECK_THROWS_AS(trial.replay(definitions + "claim c: " + before + " + 1e-40" + after, trial.certificate), Rejected);
  }
}

TEST_CASE("steps that would miss a subgradient are rejected", "[sets]") {
  const Obligation between("var u in clarke(nested, z)\nclaim c: abs(u[0]) <= abs(u[1]) + 1/2");
  CHECK_THROWS_AS(between.apply(Step("member_multipliers").set("hull", 0)), Rejected);
  CHECK_THROWS_AS(between.apply(Step("member_branches")), Rejected);
  CHECK_THROWS_AS(between.apply(Step("monotone").set("toward", 1)), Rejected);
  CHECK(between.apply(Step("member_multipliers").set("hull", 2)).subgoals().size() == 1);
  CHECK_THROWS_AS(Obligation("var u in clarke(nested, o)\nclaim c: sqnorm(u) >= 1").apply(Step("member_corners")),
                  Rejected);

  // On the edge of the box, a subgradient depends on what lies outside it.
  const Obligation edge("var u in clarke(wave, x)\nclaim c: wave(y) >= wave(x) + u*(y - x)");
  const Step toward = Step("monotone").set("toward", 2).set("modulus", 0).set("upper", 3);
  CHECK_THROWS_WITH(edge.apply(Step(toward).set("lower", -2)), "a point may not be inside the box");
  CHECK(edge.apply(Step(toward).set("lower", -3)).subgoals().size() == 2);

  const Obligation touching("claim c: not ([1, 1] in clarke(diamond, o))");
  CHECK_THROWS_AS(touching.apply(Step("member_direction").set("direction", std::vector<Rational>{1, 1})), Rejected);
  CHECK_THROWS_AS(
      touching.apply(
          Step("member_nearby").set("direction", std::vector<Rational>{1, 1}).set("radius", 1).set("margin", 0)),
      Rejected);
  CHECK_THROWS_AS(touching.apply(Step("member_weights")), Rejected);
}

TEST_CASE("a step for a false claim is rejected, or leaves a subgoal with a solution", "[sets]") {
  using Numbers = std::vector<Rational>;
  const auto toward = [](const Numbers& direction) { return Step("member_direction").set("direction", direction); };
  const auto example = [](const Numbers& selection) { return Step("subset_example").set("selection", selection); };
  const Step at_zero = Step("isolate").set("values", 0).set("values_lengths", 1);
  Step vertex("subset_vertices");
  set_rules::set_weights(vertex, std::vector<clarke::Weights>{{{}, {1, 0}, {}}});
  // Only bounds on this set are known. It holds 0.4 times each vector of signs, and lies in the unit square.
  const std::string open = "let S = clarke(difference, o)\nvar u in S\nclaim c: ";
  const std::string strip = "hull([[-9, -9], [-9, 9], [0.3, -9], [0.3, 9]])";
  const std::vector<std::pair<std::string, Step>> forgeries = {
      {open + "not [0.4, 0.4] in S", toward({1, 1})},
      {open + "not [-0.4, -0.4] in S", toward({-1, -1})},
      {open + "u[0] <= 0.3", Step("member_corners")},
      {open + "u[0] >= -0.3", Step("member_corners")},
      {open + "u[0] <= 0.3", Step("member_inequalities")},
      {open + "u[0] >= -0.3", Step("member_inequalities")},
      {open + "subset(S, " + strip + ")", Step("subset_facets")},
      {open + "subset(-S, " + strip + ")", Step("subset_facets")},
      {open + "not subset(S, clarke(norm1, o))", example({1, 0, 1, 1})},
      {open + "not subset(S, clarke(norm1, o))", example({1, 1, -1, 0})},
      {"claim c: subset(hull([[2, 0]]), clarke(norm1, o))", vertex},
      {"claim c: not 2.8 in goldstein(robust, 0.9, 1/2)", toward({1}).set("nearby", 1)},
      {"assume x == 0\nvar u in clarke(same, x)\nclaim c: u != 1", Step("member_multipliers").set("hull", 0)},
      {"assume x == 0\nclaim c: 0 in clarke(same, x)", Step("member_support")},
      {"claim c: x^2/10 - 2 in clarke(abs, x)", Step("member_support")},
      {"var u in clarke(abs, x)\nclaim c: u != 0", at_zero},
      {"var u in clarke(abs, x)\nclaim c: x*u <= 1", at_zero},
  };
  for (const auto& [text, step] : forgeries) {
    CAPTURE(text, step.rule());
    const Obligation obligation(text);
    try {
      const Reduction reduction = obligation.apply(step);
      CHECK(std::any_of(reduction.subgoals().begin(), reduction.subgoals().end(),
                        [](const Goal& subgoal) { return Solver().decide(subgoal, 4).witness.has_value(); }));
    } catch (const Rejected& rejected) {
      CHECK(rejected.what() != std::string("the literal is of another kind"));
    }
  }
}

TEST_CASE("the rules for sets check what they assume of a function", "[sets]") {
  const Obligation pair("var u in clarke(abs, x)\nvar v in clarke(logistic, y)\nclaim c: (u - v)*(x - y) >= 0");
  CHECK_THROWS_WITH(pair.apply(Step("monotone").set("partner", pair.goal.literals().size() - 2)),
                    "the functions differ");
  const Obligation pole("def pole(t) = 1/t^2\nvar u in clarke(pole, x)\nclaim c: pole(y) >= pole(x) + u*(y - x)");
  CHECK_THROWS_WITH(pole.apply(Step("monotone").set("toward", 2).set("modulus", 0)),
                    "the function may be undefined on the box");
  const Obligation bump("def bump(t) = abs(sin(t))^1.5\nclaim c: not 0 in clarke(bump, 0)");
  CHECK_THROWS_WITH(bump.apply(Step("member_nearby").set("direction", 1).set("radius", 1).set("margin", 1)),
                    "a root may vanish on an open set");

  const ConvexSet& set = bump.goal.literals()[bump.literal].predicate_as<Membership>()->set;
  const Goal lipschitz(set.graph(), Formula::holds(std::make_shared<LocallyLipschitz>(set.function(), set.point())));
  CHECK_THROWS_WITH(Reduction(lipschitz, Step("lipschitz").set("literal", 0)), "no ray shows an infinite slope");

  // At 0 the slope of `nested` along this direction is 0, and the support is 2.
  CHECK_THROWS_AS(Obligation("claim c: support(clarke(nested, z), [1, -1]) >= 0"), InputError);

  // This function is 0, but two of its branches have the slopes 1 and -1 and are taken at 0.
  const Obligation flat("def flat(t) = relu(-abs(sin(t)))\nvar u in clarke(flat, x)\nclaim c: abs(u) < 1/2");
  for (const int branch : {0, 1, 2, 3}) {
    const Step step = Step("point").set("literal", flat.literal).set("branch", branch);
    CHECK_FALSE(Solver().decide(set_rules::on_branch(flat.goal, step), 2).witness);
  }
}

TEST_CASE("a witness needs a true member", "[sets]") {
  const Obligation bounded("var u in clarke(logistic, x)\nclaim c: u <= 1.6");
  const auto exhibit = [&](const Rational& coefficient) {
    Step step("member");
    step.set("values", std::vector<Rational>{0, 0}).set("literals", bounded.literal);
    set_rules::set_lists(step, "hints", {{}});
    set_rules::set_lists(step, "selections", {{coefficient}});
    return Exhibit(bounded.goal, step);
  };
  CHECK_THROWS_WITH(exhibit(1), "a condition does not hold at the point");
  CHECK_THROWS_WITH(exhibit(2), "the numbers name no member of the set");

  const Obligation huge("def steep(t) = exp(1e6)*t\nvar u in clarke(steep, x)\nclaim c: u <= 1");
  Step step = Step("member").set("values", std::vector<Rational>{0, 0}).set("literals", huge.literal);
  set_rules::set_lists(step, "hints", {{}});
  set_rules::set_lists(step, "selections", {{}});
  CHECK_THROWS_WITH(Exhibit(huge.goal, step), "a member has no value, or too large a one");
}

TEST_CASE("a kink is seen to be active through a maximum of irrational constants", "[sets]") {
  const std::string head = "def g(u) = min(sigmoid(u), sigmoid(-2))\ndef f(u) = relu(g(u) - g(0)) + sinh(u)\n";
  CHECK(replayed_verdict(head + "claim c: support(clarke(f, 0), 2) == 2") == "proved");
  CHECK(replayed_verdict(head + "claim c: support(clarke(f, 0), 2) > 2") == "refuted");
  CHECK(replayed_verdict("claim c: abs(1 - exp(1)) == 1 - exp(1)") == "refuted");
}

TEST_CASE("a kink that may be active leaves a support undecided, and is no input error", "[sets]") {
  // The argument of the kink is 0 by Machin's formula, so the claim is false.
  CHECK(replayed_verdict("def f(u) = abs(u + 4 * atan(1/5) - atan(1/239) - pi / 4)\n"
                         "claim c: support(clarke(f, 0), 1) < 1",
                         1) != "proved");
}

TEST_CASE("convexity bounds the product of a subgradient with a step", "[sets]") {
  const std::string head = "var p[4] in [-1, 1]\nvar u in clarke(largest, p)\n";
  check_verdicts(head, {{"sharp(u, p, zeros(4), 1/2)", "proved"}, {"sharp(u, p, zeros(4), 0.501)", "refuted"}});
  const auto establishes = [](const std::string& text, const Rational& scale) {
    const Obligation obligation(text);
    const Step step = Step("member_pairing").set("literal", obligation.literal).set("scale", scale);
    return Solver().apply(obligation.goal, step, {2}).proof.has_value();
  };
  const std::string tilted = "var u in clarke(tilted, x)\nclaim c: ", convex = "var u in clarke(three, z)\nclaim c: ";
  CHECK(establishes(tilted + "u*x >= abs(x) + x^3 - 3*x", 1));
  CHECK(establishes(convex + "2*dot(u, z) >= 2*three(z)", 2));
  for (const Rational& scale : {Rational(1), Rational(2), Rational(-1), Rational(1, 2)}) {
    CHECK_FALSE(establishes(tilted + "u*x >= (1 + 1e-30)*abs(x) + x^3 - 3*x", scale));
    CHECK_FALSE(establishes(convex + "dot(u, z) > three(z)", scale));
    CHECK_FALSE(establishes(convex + "dot(u, z) - sqnorm(u)/1e30 >= three(z)", scale));
    CHECK_FALSE(establishes(convex + "dot(u, z) <= 0", scale));
  }
}

TEST_CASE("an irrational subgradient refutes a claim that has cases or hazards", "[sets]") {
  const std::string text = "def f(x) = sqrt(x^2 + 1)\nvar x in [1, 2]\nvar u in clarke(f, x)\nclaim c: ";
  CHECK(replayed_verdict(text + "u*(x + 5) >= 100") == "refuted");
  CHECK(replayed_verdict(text + "u >= 0 and u*(x + 5) >= 100") == "refuted");
}

TEST_CASE("a norm that expands to a plain root has no formula for its support where it vanishes", "[sets]") {
  const std::string head = "var p in [0, 1]\ndef f(t) = norm([t, sqrt(p)])\nvar x in [-1, 1]\n";
  // The support is 1 at p = 0, and 0 elsewhere.
  const std::string claim = "claim c: x == 0 implies support(clarke(f, x), 1) <= 0.5";
  CHECK(replayed_verdict(head + claim, 1) != "proved");
  CHECK(replayed_verdict(head + "assume p >= 0.1\n" + claim, 2) == "proved");
}

TEST_CASE("a gradient that cancels leaves holes along its kink", "[sets]") {
  const std::string head = "def g(t) = abs(t[0])*abs(t[1])\ndef f(t) = t[0] + 0*grad(g, t)[0]\n";
  CHECK(replayed_verdict(head + "claim c: [1, 0] in clarke(f, [0, 0])", 1) != "proved");
  CHECK(replayed_verdict(head + "claim c: [1, 0] in clarke(f, [1, 1])") == "proved");
  const std::string wide = "def g(t) = sum(abs(t)*t[::-1])\ndef f(t) = t[0] + 0*grad(g, t)[0]\n";
  CHECK(replayed_verdict(wide + "claim c: eye(40)[0] in clarke(f, zeros(40))", 1) != "proved");
  CHECK(replayed_verdict(wide + "claim c: eye(40)[0] in clarke(f, ones(40))") == "proved");
}

TEST_CASE("a norm in which a pole cancels is not convex on the whole space", "[sets]") {
  const std::string head =
      "def f(t) = sqrt(t^2 + log(t) + t^4 - log(t))\n"
      "var p in [1, 2]\nvar q in [-2, -1]\nvar u in clarke(f, p)\n";
  CHECK(replayed_verdict(head + "claim c: u*(p - q) >= 100", 1) != "proved");
  const Obligation obligation(head + "claim c: u*(p + 5) >= 100");
  CHECK_THROWS_AS(Reduction(obligation.goal, Step("member_pairing").set("literal", obligation.literal).set("scale", 1)),
                  Rejected);
}

}  // namespace basin
