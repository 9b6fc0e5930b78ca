// Statements about functions: verdicts at the edge of truth, and steps that the kernel must reject.
#include <fmt/core.h>

#include <random>

#include "expr/evaluate.hpp"
#include "support/catch.hpp"
#include "support/claims.hpp"

namespace basin {
namespace {

const std::string variables = R"(
var x in [-2, 2]
var s in [0, 1]
var a in [-1, 1]
var z[2] in [-2, 2]
var p[2] in [0.1, 3]
var v[3]
let o = [0, 0]
)";

std::string text_of(const std::string& body, const std::string& claim) {
  return fmt::format("{}def f(t) = {}\nclaim example: {}", variables, body, claim);
}

struct Example {
  const char *body, *true_claim, *false_claim;
};

void check_all(std::initializer_list<Example> examples) {
  for (const Example& example : examples) {
    CAPTURE(example.body);
    if (example.true_claim != nullptr) CHECK(replayed_verdict(text_of(example.body, example.true_claim)) == "proved");
    if (example.false_claim != nullptr)
      CHECK(replayed_verdict(text_of(example.body, example.false_claim)) == "refuted");
  }
}

/// Whether the step leads to a proof of the claim, whose conclusion is one predicate or its negation.
bool proves(const std::string& body, const std::string& claim, Step step) {
  const Document document = read_claim_text(text_of(body, claim));
  const Goal goal = obligations(document.claims.back(), Verdict::proved).back();
  return Solver().apply(goal, step.set("literal", goal.literals().size() - 1), {2}).proof.has_value();
}

using Numbers = std::vector<Rational>;

TEST_CASE("a hole in a region is not hidden by a later region that avoids it", "[functions]") {
  const std::string start = "var z in [-1, 1]\nvar y in [0, z - 0.5]\nassume ", end = "\nclaim c: convex_set(z)";
  CHECK(replayed_verdict(start + "log(z + 2) > 0.1" + end, 3) == "proved");
  CHECK(replayed_verdict(start + "log(z^2 - 0.01) > -90" + end, 3) != "proved");
}

TEST_CASE("a modulus is proved at its best value and refuted just past it", "[functions]") {
  check_all({
      {"t^2", "strongly_convex(f, x, 2)", "strongly_convex(f, x, 2 + 1e-30)"},
      {"t^2", "smooth(f, x, 2)", "smooth(f, x, 2 - 1e-30)"},
      {"abs(t^2 - 1)", "weakly_convex(f, x, 2)", "weakly_convex(f, x, 2 - 1e-12)"},
      {"t^1.5", "strongly_convex(f, s, 0.75)", "strongly_convex(f, s, 0.7501)"},
      {"t^2/2 - relu(abs(t) - 1)^2/2", "smooth(f, x, 1) and convex(f, x)", "smooth(f, x, 0.9999)"},
      {"norm(t) + sqnorm(t)", "strongly_convex(f, v, 2)", "strongly_convex(f, v, 2.001)"},
      {"log(sum(exp(t)))", "smooth(f, v, 0.5) and convex(f, v)", "smooth(f, v, 0.49)"},
      {"100*(t[1] - t[0]^2)^2 + (1 - t[0])^2", "weakly_convex(f, z, 800)", "weakly_convex(f, z, 790)"},
      {"t^4 + a*t^2", "a >= 0 implies convex(f, x)", "convex(f, x)"},
  });
}

TEST_CASE("kinks and roots count, unless they are on the boundary", "[functions]") {
  check_all({
      {"-abs(t)", "convex(f, s)", "weakly_convex(f, x, 1e6)"},
      {"t^2 - 1e-9*abs(t - 0.3)", nullptr, "convex(f, x)"},
      {"abs(t)", "pseudoconvex(f, x)", "smooth(f, x, 1e6)"},
      {"-norm(t)", "not convex(f, v)", "weakly_convex(f, v, 1000)"},
      {"norm(outer(t, t) - [[1, 0], [0, 0]])", "weakly_convex(f, z, 2.1)", "weakly_convex(f, z, 1.9)"},
      {"-sqrt(t[0]*t[1])", "convex(f, p)", "strongly_convex(f, p, 0.1)"},
      {"-t[0]^0.6*t[1]^0.41", "quasiconvex(f, p)", "convex(f, p)"},
  });
  CHECK(replayed_verdict(text_of("-log(t)", "convex(f, s)")) == "undefined");
  for (const char* guarded : {"x > 0 implies convex(f, x)", "x > 0 implies not convex(f, x)"})
    CHECK(replayed_verdict(text_of("t^2 + 0*log(t)", guarded)) == "undefined");
  CHECK(replayed_verdict(text_of("t^2 + 0*log(t)", "x > 2 implies convex(f, x)")) == "proved");
}

TEST_CASE("quasiconvexity and pseudoconvexity are told apart", "[functions]") {
  check_all({
      {"t^3", "quasiconvex(f, x)", "pseudoconvex(f, x)"},
      {"t^3 + 1e-9*t", "pseudoconvex(f, x)", "convex(f, x)"},
      {"t^3 - 1e-6*t", nullptr, "quasiconvex(f, x)"},
      {"2*t + sin(2*t)", "quasiconvex(f, x)", "pseudoconvex(f, x)"},
      {"min(abs(t), 1)", "quasiconvex(f, x)", "pseudoconvex(f, x)"},
      {"t^2 + 3*sin(t)^2", "pseudoconvex(f, x)", "convex(f, x)"},
      {"1 - exp(-sqnorm(t))", "pseudoconvex(f, v)", "convex(f, v)"},
      {"(t[0] + 1) / (t[0] + t[1])", "pseudoconvex(f, p)", "convex(f, p)"},
      {"t[0]*t[1]", nullptr, "quasiconvex(f, p)"},
  });
}

TEST_CASE("a region is convex, or a property on it is undefined", "[functions]") {
  const auto oval = [](const char* size) {
    return fmt::format("var z[2] in [-3, 3]\nassume (sqnorm(z) + 1)^2 - 4*z[0]^2 <= {}^4\nclaim c: convex_set(z)",
                       size);
  };
  // Cassini's oval is convex from sqrt(2) on.
  CHECK(replayed_verdict(oval("1.45")) == "proved");
  CHECK(replayed_verdict(oval("1.38")) == "refuted");
  CHECK(replayed_verdict("var z[2] in [0, 3]\nassume z[0]*z[1] >= 1\nclaim c: convex_set(z)") == "proved");
  CHECK(replayed_verdict("var x\nassume x^2 >= 1\nclaim c: smooth(sin, x, 1)") == "undefined");
  const std::string on_line = "var z[2]\nassume sum(z) == 1\ndef f(t) = t[0]^2 - t[1]^2/2\nclaim c: ";
  CHECK(replayed_verdict(on_line + "strongly_convex(f, z, 0.5)") == "proved");
  CHECK(replayed_verdict(on_line + "strongly_convex(f, z, 0.51)") == "refuted");
  CHECK_THROWS_AS(read_claim_text("var u[2] in sphere()\nclaim c: convex(norm, u)"), InputError);
}

TEST_CASE("local minima are decided past the Hessian", "[functions]") {
  const char *minimum = "local_min(f, o)", *saddle = "strict_saddle(f, o)";
  check_all({
      {"sqnorm(t) + 1e-40*t[0]", nullptr, minimum},
      {"t[0]^2 + t[1]^4 - 1e-30*t[1]^2", saddle, minimum},
      {"(t[1] - t[0]^2)*(t[1] - 2*t[0]^2)", nullptr, minimum},
      {"(t[1] - sin(t[0]))^2 + t[0]^8", minimum, saddle},
      {"(t[1] - sin(t[0]))^2 - t[0]^8", nullptr, minimum},
      {"(t[1]^2 - t[0]^3)^2 - t[0]^7", nullptr, minimum},
      {"t[0]^4 + t[1]^4 - 1.99*t[0]^2*t[1]^2 - t[0]^5", minimum, nullptr},
      {"t[0]^4 + t[1]^4 - 2.01*t[0]^2*t[1]^2", nullptr, minimum},
      {"sqnorm(t @ t.T - diag([4, 1, 0.25]))", "local_min(f, [[2, 0], [0, 1], [0, 0]])",
       "local_min(f, [[2, 0], [0, 0], [0, 0.5]])"},
      {"t^4 + a*t^2", "a < 0 implies strict_saddle(f, 0)", "local_min(f, 0)"},
  });
}

TEST_CASE("local minima are decided at kinks", "[functions]") {
  const char* minimum = "local_min(f, o)";
  check_all({
      {"abs(t[0] - 1)/4 + abs(t[1] - 2*abs(t[0]))", nullptr, minimum},
      {"abs(t[1] - t[0]^2) + 1e-9*t[1]", minimum, nullptr},
      {"abs(t[1] - t[0]^2) - 1e-9*t[1]", nullptr, minimum},
      {"norm(t) + 0.6*t[0] + 0.7999999*t[1]", minimum, nullptr},
      {"norm(t) + 0.6*t[0] + 0.8000001*t[1]", nullptr, minimum},
      {"abs(t[0]) + t[1]^3", nullptr, minimum},
      {"relu(t) - t^2", nullptr, "local_min(f, 0)"},
      {"sum(t) + abs(sqnorm(t) - 1)", "local_min(f, -[1, 1]/sqrt(2))", "local_min(f, [1, 1]/sqrt(2))"},
  });
}

TEST_CASE("no step proves a false statement about a function", "[functions]") {
  const Rational tiny(1, 1024);
  CHECK(proves("t^2 + abs(t)", "convex(f, x)", Step("convex_addends").set("addends", Numbers{0, 1})));
  CHECK_FALSE(proves("t^2 - abs(t)", "convex(f, x)", Step("convex_addends").set("addends", Numbers{0, 1})));
  CHECK_FALSE(proves("t^2 - abs(t)", "convex(f, x)", Step("curvature")));
  CHECK_FALSE(proves("t^2 - abs(t)", "convex(f, x)", Step("midpoints")));
  CHECK_FALSE(proves("sqnorm(t) - norm(t)", "weakly_convex(f, z, 1e9)", Step("curvature")));
  CHECK_FALSE(proves("t^2 - abs(t)", "convex(f, x)", Step("curvature").set("strict", 0).set("inner", -2)));
  CHECK_FALSE(proves("sqnorm(t) + 2.01*t[0]*t[1]", "convex(f, z)", Step("curvature").set("pivots", 1)));
  CHECK_FALSE(proves("log(sum(exp(t)))", "smooth(f, z, 0.49)", Step("curvature").set("softmax", 1)));
  CHECK_FALSE(proves("-norm(t)", "convex(f, z)", Step("dual_norm").set("addend", 0)));
  CHECK_FALSE(proves("norm(t^2 - 1)", "convex(f, z)", Step("dual_norm").set("addend", 0)));
  CHECK_FALSE(proves("-t^2", "quasiconvex(f, x)", Step("convexity_suffices")));
  CHECK_FALSE(proves("-t^2", "quasiconvex(f, x)", Step("level_curvature")));
  CHECK_FALSE(proves("-abs(t)", "quasiconvex(f, x)", Step("level_curvature")));
  CHECK_FALSE(proves("t^3", "pseudoconvex(f, x)", Step("valley").set("direction", 1)));
  CHECK_FALSE(proves("(t^2 - 1)^2", "quasiconvex(f, x)", Step("valley").set("floor", Numbers{-1, 1})));
  for (const int direction : {1, -1}) {
    CHECK_FALSE(
        proves("(t^2 - 1)^2", "quasiconvex(f, x)", Step("monotone_outer").set("inner", 1).set("direction", direction)));
    for (const int level : {1, -1}) {
      const Step parts = Step("quasiconvex_parts").set("direction", direction).set("level", level);
      CHECK_FALSE(proves("t[0]*t[1]", "quasiconvex(f, p)", parts));
      CHECK_FALSE(proves("1/(1 + t^2)", "quasiconvex(f, x)", parts));
    }
  }
  CHECK(proves("t^3", "not convex(f, x)", Step("segment").set("from", -2).set("to", 0)));
  CHECK_FALSE(proves("t^3", "not convex(f, s)", Step("segment").set("from", -2).set("to", 0)));
  CHECK_FALSE(proves("abs(t)", "not pseudoconvex(f, x)", Step("segment").set("from", 0).set("to", 1)));

  const Step definite = Step("definite_hessian").set("radius", tiny);
  CHECK(proves("t^2", "local_min(f, 0)", definite));
  CHECK_FALSE(proves("t^2", "local_min(f, 1e-30)", definite));
  CHECK_FALSE(proves("t^2 - abs(t)", "local_min(f, 0)", definite));
  CHECK_FALSE(
      proves("t[0]^2 + t[1]^3", "local_min(f, o)", Step(definite).set("symmetries", Numbers{0, 0, 0, 0, 0, 1})));
  CHECK_FALSE(proves("t^3", "local_min(f, 0)", Step("second_derivatives").set("radius", tiny)));
  CHECK_FALSE(proves("t^3", "strict_saddle(f, 0)", Step("second_derivatives").set("radius", tiny).set("direction", 1)));
  CHECK_FALSE(proves("t^3", "local_min(f, 0)", Step("neighbourhood").set("radius", 0)));
  CHECK_FALSE(proves("abs(t) - t^2", "not local_min(f, 0)", Step("downhill").set("radius", tiny).set("direction", 1)));

  const auto form = [](Numbers moves) {
    return Step("leading_form")
        .set("order", 4)
        .set("weights", Numbers{1, 2})
        .set("exponents", Numbers{1, 0, 0, 1})
        .set("moves", std::move(moves));
  };
  CHECK(proves("t[0]^4 + t[1]^2", "local_min(f, o)", form({1, 0, 0, 1})));
  CHECK_FALSE(proves("(t[1] - t[0]^2)*(t[1] - 2*t[0]^2)", "local_min(f, o)", form({1, 0, 0, 1})));
  CHECK_FALSE(proves("t[0]^4 + t[0]^3 + t[1]^2", "local_min(f, o)", form({1, 0, 0, 1})));

  const Step left = Step("descent_curve").set("order", 4).set("exponents", 1).set("moves", -1);
  CHECK(proves("t", "not local_min(f, 0)", left));
  CHECK_FALSE(proves("t + 0*sqrt(t)", "not local_min(f, 0)", left));
  CHECK_FALSE(proves("t^2 + t^3", "not local_min(f, 0)", left));
  for (const int multiplier : {-1, 0, 1}) {
    const Step step = Step("kink_multipliers").set("multipliers", multiplier).set("penalty", 100);
    CHECK_FALSE(proves("abs(t) + t - t^2", "local_min(f, 0)", step));
    CHECK_FALSE(proves("abs(t[1] - t[0]^2) - t[0]^2", "local_min(f, o)", step));
  }
}

TEST_CASE("a random composition that is proved convex lies below its chords", "[functions]") {
  std::mt19937 random(7);
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[random() % choices.size()];
  };
  const std::function<std::string(int)> term = [&](int depth) -> std::string {
    if (depth == 0) return pick({"t[0]", "t[1]", "(t[0] - t[1])", "(1 - t[0])", "2"});
    const std::string a = term(depth - 1), b = term(static_cast<int>(random() % depth));
    return fmt::format(fmt::runtime(pick({"({0} + {1})", "({0} - {1})", "({0} * {1})", "max({0}, {1})", "min({0}, {1})",
                                          "abs({0})", "({0})^2", "({0})^3", "exp({0}/4)", "sqrt(abs({0}))",
                                          "log(1 + abs({0}))", "({0} / (1 + abs({1})))", "tanh({0})"})),
                       a, b);
  };
  int proved = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const std::string body = term(1 + trial % 3);
    const Trial claim(text_of(body, "convex(f, p)"), 0);
    if (claim.verdict() != Verdict::proved) continue;
    ++proved;
    const Expr p = claim.document.find_variable("p")->symbol, value = claim.document.apply("f", {&p, 1}).expr;
    Evaluator<double> evaluate;
    const auto at = [&](double first, double second) {
      evaluate.bind(p, {first, second});
      return evaluate(value).front();
    };
    std::uniform_real_distribution<double> coordinate(0.1, 3);
    double worst = 0;
    for (int sample = 0; sample < 300; ++sample) {
      const double a = coordinate(random), b = coordinate(random), c = coordinate(random), d = coordinate(random);
      const double chord = (at(a, b) + at(c, d)) / 2;
      worst = std::max(worst, (at((a + c) / 2, (b + d) / 2) - chord) / (1 + std::abs(chord)));
    }
    CAPTURE(body);
    CHECK(worst < 1e-12);
  }
  CHECK(proved > 15);
}

TEST_CASE("a critical point is one exact point at every precision", "[functions]") {
  const Document document = read_claim_text("def f(t) = t^4/4 - 2*t\nlet root = critical_point(f, 1)");
  const Expr root = document.value_of("root")->expr;
  REQUIRE(root.op() == Op::implicit);
  for (const int bits : {64, 256, 2048}) {
    const BigInterval value = root.implicit().enclose(bits).front();
    CHECK(pow(*value.exact_lower(), 3) < 2);
    CHECK(pow(*value.exact_upper(), 3) > 2);
    CHECK(*value.exact_upper() - *value.exact_lower() < ldexp(1, 4 - bits));
  }
  check_all({
      {"sqnorm(3*t - [1, 0.123456789])", "critical_point(f, o) == [1, 0.123456789]/3", nullptr},
      {"(t - 1/3 - 1e-30)^2", "critical_point(f, 0) > 1/3", "critical_point(f, 0) == 1/3"},
      {"t^4/4 - t^2", "critical_point(f, 1.4) == sqrt(2)", "local_min(f, 1.41421356237309505)"},
      {"cos(t) + 1e-30*pi*t", "critical_point(f, 3) < pi", "critical_point(f, 3) == pi"},
      {"log(cosh(t - 1))", "critical_point(f, 3) == 1", nullptr},
      {"sqnorm(outer(t, t) - [[2, 1, 0], [1, 1, 0], [0, 0, 0.1]])", "critical_point(f, [1.4, 0.85, 0.01])[2] == 0",
       "local_min(f, critical_point(f, [0.3, -0.5, 0]))"},
  });
  for (const char* body : {"exp(t)", "(t - 1)^4", "abs(t) + t^2", "t^2 + 0*sqrt(t)", "(t - a)^2"}) {
    CAPTURE(body);
    CHECK_THROWS_AS(read_claim_text(text_of(body, "critical_point(f, 0.5) < 9")), InputError);
  }
}

TEST_CASE("a kink in a branch that is switched off leaves the gradient defined", "[functions]") {
  check_all({
      {"max(t)", "grad(f, [3, 1, 1]) == [1, 0, 0]", "grad(f, [1, 3, 1]) == [1, 0, 0]"},
      {"relu(relu(t) - 1)", "grad(f, 0) == 0", nullptr},
      {"relu(relu(t) - 1e-30)", "grad(f, 0) == 0", nullptr},
      {"max(t[0] + 5, abs(t[1]))", "grad(f, z) == [1, 0]", nullptr},
      {"t^2/2 - relu(abs(t - 1) - 2)^2/2 - t/2", "critical_point(f, 1) == 1/2", nullptr},
  });
  for (const auto& [body, claim] : {std::pair("max(t)", "grad(f, [1, 1, 1])[0] >= 0"),
                                    {"max(t)", "grad(f, [1, 1 + 1e-30, 1 + 1e-30])[0] >= 0"},
                                    {"relu(relu(t) + 1e-30)", "grad(f, 0) >= 0"},
                                    {"relu(relu(t))", "grad(f, 0) >= 0"},
                                    {"max(t[0] + 2, abs(t[1]))", "grad(f, z)[0] >= 0"}}) {
    CAPTURE(body, claim);
    CHECK(replayed_verdict(text_of(body, claim)) == "undefined");
  }
}

TEST_CASE("many kinks with no corner are smooth, and others are not", "[functions]") {
  const std::string huber =
      "def f(z) = sum(z^2/2 - relu(abs(z) + b)^2/2)\nvar z[70] in [-3, 3]\nclaim c: smooth(f, z, 1.01)";
  CHECK(replayed_verdict("let b = -1\n" + huber) == "proved");
  CHECK(Trial("let b = 1e-30\n" + huber, 0).verdict() != Verdict::proved);
}

TEST_CASE("a monotone outer function is found under a factor", "[functions]") {
  CHECK(replayed_verdict("def f(z) = 3 - exp(-(2 * z[0] - 1)^2) / 2\nvar z[2] in [0, 1]\nclaim c: quasiconvex(f, z)",
                         1) == "proved");
}

TEST_CASE("an inner sum is found among other addends", "[functions]") {
  check_all({
      {"(t[0] + t[1])^3 + t[0] + t[1]", "pseudoconvex(f, z)", "convex(f, z)"},
      {"3*t[0] + atan(t[0] - 2*t[1] + 1) - 6*t[1]", "pseudoconvex(f, z)", nullptr},
      {"(t[0] + t[1])^3 + t[0] + 1.1*t[1]", nullptr, "quasiconvex(f, z)"},
  });
  for (int inner = 0; inner < 8; ++inner) {
    const Step step = Step("monotone_outer").set("inner", inner).set("direction", 1);
    CHECK_FALSE(proves("(t[0] + t[1])^3 + t[0] + (1 + 1e-30)*t[1]", "quasiconvex(f, z)", step));
    CHECK_FALSE(proves("(t[0] + t[1])^3 - 1e-30*t[0] - 1e-30*t[1]", "quasiconvex(f, z)", step));
  }
}

}  // namespace
}  // namespace basin
