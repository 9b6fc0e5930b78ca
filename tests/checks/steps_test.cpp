#include <fmt/core.h>

#include <random>

#include "checks/audit/audit.hpp"
#include "checks/bound/bound.hpp"
#include "checks/fit/fit.hpp"
#include "checks/fit/frontier.hpp"
#include "checks/run/run.hpp"
#include "checks/verify/verify.hpp"
#include "linalg/precise.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace basin {
namespace {

Rational number(const char* text) { return Rational::parse(text).value(); }
bool holds(const Range& range, const Rational& value) {
  return range.lower.value() <= value && value <= range.upper.value();
}

/// mu = 1 and L = 9 around (1/3, 1/7). Its correlation holds with equality everywhere.
const Source quadratic = Source::from_text(R"(
let x = [1/3, 1/7]
let alpha = 9/10
var z[2] in ball(x, 1)
claim regular: correlated([1, 9]*(z - x), z, x, alpha, 1/10, 0)
)");

RunOptions steps_from(const std::string& from, const std::string& eta, std::size_t steps) {
  RunOptions options;
  options.from = from;
  options.eta = eta;
  options.steps = steps;
  return options;
}

RunResult run_log(const std::string& claim, const std::string& rows, const std::string& eta) {
  const Scratch scratch;
  RunOptions options;
  options.log = scratch.write("log.csv", rows);
  options.eta = eta;
  return run(Source::from_text(claim), options);
}

FitOptions fitting(const std::string& name, bool maximises, const Rational& low, const Rational& high) {
  FitOptions options;
  options.name = name;
  options.maximises = maximises;
  options.low = low;
  options.high = high;
  return options;
}

TEST_CASE("a run encloses the exact distance without losing precision", "[run]") {
  const RunResult result = run(quadratic, steps_from("x + [1/2, 1/2]", "1/10", 3000));
  CHECK(result.verdict == Verdict::proved);
  CHECK(contains(*result.distance2, (pow(Rational(81, 100), 3000) + pow(Rational(1, 100), 3000)) / 4));
  CHECK(is_accurate(*result.distance2));
  CHECK(result.bits == 128);
  CHECK(result.trace.size() <= 2049);
}

TEST_CASE("runs of random linear maps agree with rational arithmetic", "[run]") {
  std::mt19937 random(7);
  const auto draw = [&] { return Rational(static_cast<int>(random() % 41) - 20, 7); };
  for (int trial = 0; trial < 25; ++trial) {
    const Rational a = draw() + 2, b = draw(), c = draw(), d = draw() + 2, eta(1, 6), alpha(1, 2), beta(1, 20);
    Rational x = draw() / 5, y = draw() / 5;
    const std::string text =
        fmt::format("var z[2] in [-1, 1]\nclaim c: correlated([[{}, {}], [{}, {}]] @ (z - 1/3), z, 1/3, 1/2, 1/20, 0)",
                    a.to_string(), b.to_string(), c.to_string(), d.to_string());
    const RunResult result = run(Source::from_text(text),
                                 steps_from(fmt::format("1/3 + [{}, {}]", x.to_string(), y.to_string()), "1/6", 250));
    std::optional<std::size_t> violation, left;
    for (std::size_t t = 0; t <= 250; ++t) {
      if (!left && max(abs(x + Rational(1, 3)), abs(y + Rational(1, 3))) > 1) left = t;
      if (t == 250) break;
      const Rational u = a * x + b * y, v = c * x + d * y, before = x * x + y * y;
      const bool is_correlated = u * x + v * y >= alpha * before + beta * (u * u + v * v);
      x -= eta * u;
      y -= eta * v;
      if (!violation && (!is_correlated || x * x + y * y > (1 - 2 * alpha * eta) * before)) violation = t;
    }
    CAPTURE(text);
    CHECK((result.violation ? std::optional(result.violation->step) : std::nullopt) == violation);
    CHECK(result.in_region.failed == left);
    CHECK(contains(*result.distance2, x * x + y * y));
    CHECK(is_accurate(*result.distance2));
  }
}

TEST_CASE("a run sees a step that fails by a hair", "[run]") {
  RunOptions options = steps_from("x + [1/2, 1/2]", "1/5", 50);
  CHECK(run(quadratic, options).verdict == Verdict::proved);
  options.eta = "1/5 + 1e-60";
  CHECK(run(quadratic, options).one_step.failed == 0U);
  options.eta = "1/10";
  options.overrides = {{"alpha", "9/10 + 1e-60"}};
  CHECK(run(quadratic, options).correlated.failed == 0U);
}

TEST_CASE("a run stops where the iterates diverge or leave the domain", "[run]") {
  const RunResult cubic =
      run(Source::from_text("var z\nclaim c: correlated(z^3, z, 0, 0, 1, 0)"), steps_from("3", "1", 1'000'000));
  CHECK(cubic.verdict == Verdict::refuted);
  CHECK(cubic.stopped.find("diverge") != std::string::npos);
  const RunResult reached = run(Source::from_text("var z\nclaim c: correlated(z*(z - 1/3)/(z - 1/3), z, 0, 0, 1, 0)"),
                                steps_from("3", "2/3", 10));
  CHECK(reached.verdict == Verdict::undefined);
  CHECK(reached.steps == 2);
}

TEST_CASE("a run stops where its direction has no value, whatever is assumed", "[run]") {
  for (const char* rest :
       {"assume z > 0\nclaim c: correlated(grad(abs, z), z, 0, 0, 0, 1)",
        "var y\nassume y > 0\nclaim c: sharp(grad(abs, z), z, 0, 1)",
        "assume z > 0\nclaim c: correlated(z/z, z, 0, 0, 0, 1)",
        "def f(t) = t + 0*log(t)\nassume z > 0\nvar v in clarke(f, z)\nclaim c: sharp(v, z, 0, 1)"}) {
    CAPTURE(rest);
    const RunResult result = run(Source::from_text(std::string("var z\n") + rest), steps_from("1", "1/2", 5));
    CHECK(result.verdict == Verdict::undefined);
    CHECK(result.steps == 2);
  }
}

TEST_CASE("a run follows a Goldstein set only if its function is defined on every ball", "[run]") {
  const auto follow = [](const std::string& body, const std::string& point) {
    return run(Source::from_text(fmt::format("var z[1]\ndef f(t) = sum({})\nvar v in goldstein(f, {}, 2)\n"
                                             "claim c: sharp(z + 0*v + v, z, 0, 0)",
                                             body, point)),
               steps_from("[1]", "1/10", 2));
  };
  for (const char* point : {"z", "z[0]"}) {
    CHECK_THROWS_WITH(follow("log(t)", point), Catch::Matchers::EndsWith("would follow anyway"));
    CHECK(follow("abs(t) + log(1 + t^2)", point).verdict == Verdict::proved);
  }
}

TEST_CASE("a log or an update stops where a term of its checks has no value", "[run]") {
  const std::string rows = "1\n0.5\n0\n0\n";
  RunOptions update = steps_from("1", "1", 5);
  update.update = "down";
  for (const std::string claim : {"claim c: correlated(z, z, 0, 0*log(z), 0, 0)", "claim c: sharp(z, z, 0, 0*log(z))",
                                  "def at(k) = correlated(z, z, 0, 0, 0, k*z/z)\nclaim c: at(1)"}) {
    CAPTURE(claim);
    const std::string text = "var z\ndef down(x) = x - 1/2\n" + claim;
    for (const RunResult& result : {run_log(text, rows, "1"), run(Source::from_text(text), update)}) {
      CHECK(result.steps == 2);
      CHECK(result.verdict != Verdict::proved);
    }
  }
  // The claim's own direction plays no part.
  for (const std::string claim : {"correlated(grad(abs, z), z, 0, 0, 0, 1)", "sharp(grad(abs, z), z, 0, 0)"}) {
    CHECK(run_log("var z\nclaim c: " + claim, rows, "1").verdict == Verdict::proved);
    CHECK(run_log("var z\nclaim c: " + claim, rows, "t/t").verdict == Verdict::undefined);
  }
  update.from = "-2";
  CHECK(run(Source::from_text("var z\nassume z > 0\nvar v in clarke(log, z)\ndef down(x) = x - v\n"
                              "claim c: correlated(z, z, 0, 0, 0, 99)"),
            update)
            .verdict == Verdict::undefined);
}

TEST_CASE("near the optimum a run still reads the region at the iterate", "[run]") {
  // The assumption's term is the next iterate itself.
  const Source rising = Source::from_text("var z\nassume z - (z - 1)/2 > 0\nclaim c: correlated(z - 1, z, 1, 0, 0, 0)");
  const RunResult result = run(rising, steps_from("0", "1/2", 200));
  CHECK(!result.in_region.failed);
  CHECK(contains(*result.distance2, pow(Rational(1, 4), 200)));
}

TEST_CASE("a run is in the region only if it is known to be", "[run]") {
  const Source moving =
      Source::from_text("var r in [0, 1]\nvar z in [-r, r]\nclaim c: correlated(z, z, 0, 1/2, 1/2, 0)");
  RunOptions options = steps_from("5", "1/10", 3);
  CHECK_THROWS_WITH(run(moving, options), Catch::Matchers::EndsWith("--choose r=EXPR"));
  options.choices = {{"r", "1"}};
  CHECK(run(moving, options).in_region.failed == 0U);
  const std::string open_ball = "var z[2]\nassume sqnorm(z - [1, 0]) < 1\nclaim c: correlated(z, z, [0, 0], 0, 0, 0)";
  CHECK(run_log(open_ball, "0,0\n0,0\n", "1").in_region.failed == 0U);
}

TEST_CASE("an iterate does not meet an assumption that has no value there", "[run]") {
  const std::string claim = "claim c: correlated(1, z, 0, 0, 0, 1)\n", assumption = "assume z/z > 0\n";
  const std::string text = "var z\n" + assumption + claim;
  RunOptions options = steps_from("1", "1/2", 2);
  CHECK(run(Source::from_text(text), options).in_region.undecided == 2U);
  CHECK(!run(Source::from_text("var z\n" + claim + assumption), options).in_region.undecided);
  CHECK(run_log(text, "1\n0\n-1\n", "1").in_region.undecided == 1U);
  CHECK(!run_log(text, "1\n0.5\n-1\n", "1").in_region.undecided);
  options.update = "next";
  options.steps = 3;
  CHECK(run(Source::from_text("def next(x) = x - 1/2\n" + text), options).in_region.undecided == 2U);
}

TEST_CASE("a run follows subgradients", "[run]") {
  const std::string frame = "\nvar x in [-2, 2]\nvar v in clarke(f, x)\nclaim c: sharp(v, x, 1, 1/2)";
  const RunResult polyak = run(Source::from_text("def f(x) = abs(x^2 - 1)" + frame), steps_from("5/4", "f(x)/v^2", 2));
  CHECK(contains(*polyak.distance2, Rational(1, 3280 * 3280)));
  // The step is 0/0 at the minimum, where the method rests.
  const RunResult rests = run(Source::from_text("def f(x) = abs(x - 1)" + frame), steps_from("1/3", "f(x)/v^2", 5));
  CHECK(rests.verdict == Verdict::proved);
  CHECK(certainly_zero(*rests.distance2));
  // With kinks of both signs the chain rule is not to be trusted.
  const RunResult mixed =
      run(Source::from_text("def f(x) = abs(x + abs(x)) - abs(sin(x))" + frame), steps_from("0", "1/10", 5));
  CHECK(mixed.verdict == Verdict::undecided);
  CHECK(mixed.steps == 0);

  const Source sphere = Source::from_text(
      "def f(q) = abs(q[0] - q[1]) + abs(q[0] + 2*q[1])\nvar q[3] in sphere()\nvar u in clarke(f, q)\n"
      "claim c: sharp(tangent(q, u), q, [0, 0, 1], 1/4)");
  const RunResult normalised = run(sphere, steps_from("[1, 1, 4]/sqrt(18)", "0.9^t/10", 100));
  CHECK(normalised.verdict == Verdict::proved);
  CHECK(!normalised.in_region.failed);
  CHECK(!normalised.in_region.undecided);
}

TEST_CASE("a projected run writes its table", "[run]") {
  const Scratch scratch;
  RunOptions options = steps_from("1", "3", 2);
  options.projection = RunOptions::Projection::always;
  options.table = scratch.folder() / "steps.csv";
  const RunResult result = run(Source::from_text("var z in [-1/2, 1]\nclaim c: correlated(z, z, 0, 0, 1, 0)"), options);
  CHECK(result.one_step.failed == 1U);
  CHECK(scratch.read("steps.csv") ==
        "t,distance2_lo,distance2_hi,bound,in_region,iterated,eta,slack_lo,slack_hi,correlated,one_step\n"
        "0,1,1,1,yes,yes,3,0,0,yes,yes\n1,0.25,0.25,1,yes,yes,3,0,0,yes,no\n2,1,1,1,yes,yes,,,,,\n");
}

TEST_CASE("a log is judged exactly, and rounding is told from a bug", "[run]") {
  const std::string halving = "var z in [-1, 1]\nclaim c: correlated(z, z, 0, 1/2, 1/2, 0)";
  CHECK(run_log(halving, "0.3\n0.27\n0.243\n", "0.1").verdict == Verdict::proved);
  CHECK(run_log(halving, "3e-320\n2.7e-320\n2.43e-320\n", "0.1").verdict == Verdict::proved);

  const RunResult rounded = run_log(halving, "0.333333\n0.3\n0.27\n", "0.1");
  CHECK(rounded.correlated.failed == 0U);
  CHECK(!rounded.log->first_real_violation);
  CHECK(run_log(halving, "0.3\n0.27\n0.2430000000000000000000001\n", "0.1").correlated.failed == 1U);

  const RunResult flipped = run_log(halving, "0.912345\n1.003579\n1.103937\n", "0.1");
  CHECK(flipped.log->first_real_violation == 0U);
  CHECK(flipped.in_region.failed == 1U);
  CHECK(std::abs(flipped.log->first_departure->scale + 1) < 1e-4);

  for (const char* bad : {"1,2\n3,4\n", "1\nnan\n", "1\n", ""})
    CHECK_THROWS_AS(run_log(halving, bad, "0.1"), InputError);
}

TEST_CASE("a multiprecision product with doubles is exact before its last rounding", "[run]") {
  std::mt19937 random(3);
  const auto draw = [&](int spread) {
    return std::ldexp(static_cast<double>(random()) * random() - 0x1p62, static_cast<int>(random() % spread) - spread);
  };
  for (const int spread : {1, 70, 1130}) {
    Matrix<double> a(11, 40);
    for (double& entry : a.data()) entry = random() % 5 == 0 ? 0 : draw(spread);
    std::vector<BigInterval> x;
    for (std::size_t k = 0; k < a.cols(); ++k) {
      const Rational value = Rational::from_double(draw(100)) / 3;
      x.push_back(k % 7 == 0 ? BigInterval()
                             : BigInterval::enclosing(value, value + (k % 3 == 0 ? abs(value) : 0), 200));
    }
    const std::vector<BigInterval> product = enclose_product(MidRadView(a), std::span<const BigInterval>(x));
    for (std::size_t i = 0; i < a.rows(); ++i) {
      Rational lower, upper;
      for (std::size_t k = 0; k < a.cols(); ++k) {
        const Rational factor = Rational::from_double(a(i, k));
        lower += min(factor * *x[k].exact_lower(), factor * *x[k].exact_upper());
        upper += max(factor * *x[k].exact_lower(), factor * *x[k].exact_upper());
      }
      const Rational excess = (upper - lower) / 1000;
      CHECK(is_subset(BigInterval::enclosing(lower, upper, 4000), product[i]));
      CHECK(is_subset(product[i], BigInterval::enclosing(lower - excess, upper + excess, 200)));
    }
  }
}

TEST_CASE("a fit brackets the threshold in a few trials, and its certificate replays", "[fit]") {
  const Scratch scratch;
  FitOptions options = fitting("alpha", true, 0, 100);
  options.certificate = scratch.folder() / "fit.cert";
  const Bracket bracket = fit(quadratic, options).bracket;
  CHECK(bracket.proved == Rational(9, 10));
  CHECK(holds({Rational(9, 10), number("0.909")}, *bracket.refuted()));
  CHECK(bracket.trials <= 3);
  const VerifyResult replay = verify(quadratic, options.certificate);
  REQUIRE(replay.accepted);
  REQUIRE(replay.established.size() == 2);
  CHECK(replay.established[0].overrides == Overrides{{"alpha", "0.9"}});
  CHECK(replay.established[1].verdict == Verdict::refuted);
}

TEST_CASE("a fit assumes nothing about how claims depend on the constant", "[fit]") {
  const Source radius = Source::from_text("let r = 1\nvar z[2] in ball([0, 0], r)\nclaim c: z[0] + z[1] <= 1");
  const Bracket root = fit(radius, fitting("r", true, 0, 10)).bracket;
  CHECK(root.is_closed);
  CHECK(holds({square(*root.proved), square(*root.refuted())}, Rational(1, 2)));

  const Source window = Source::from_text("let c = 0\nvar x in [0, 1]\nclaim c: abs(c - 5) + x <= 2");
  const Bracket inside = fit(window, fitting("c", false, 0, 10)).bracket;
  CHECK(inside.is_closed);
  CHECK(holds({inside.refuted(), inside.proved}, 4));
  CHECK(!fit(window, fitting("c", true, 7, 10)).bracket.proved);
  CHECK(!fit(window, fitting("c", true, 4, 5)).bracket.failed);
  CHECK_THROWS_AS(fit(window, fitting("x", true, 0, 1)), UsageError);
}

TEST_CASE("the frontier lies around the exact one", "[fit]") {
  const FrontierResult result = frontier(quadratic);
  REQUIRE(result.is_complete);
  for (const FrontierPoint& point : result.points) {
    CAPTURE(point.beta);
    CHECK(holds({point.alpha.proved, point.alpha.refuted()}, min(1 - point.beta, 9 - 81 * point.beta)));
  }
  CHECK(holds({Rational(16, 25), number("0.66")}, result.best->rate));
}

TEST_CASE("a bound encloses both extremes, or names the fault", "[bound]") {
  const Scratch scratch;
  const Source box = Source::from_text("var x in [-1, 2]\nvar w");
  BoundOptions options;
  options.expression = "x^3 - 3*x/4";
  options.certificate = scratch.folder() / "bound.cert";
  const BoundResult result = bound(box, options);
  CHECK(holds(result.min.value, Rational(-1, 4)));
  CHECK(holds(result.max.value, Rational(13, 2)));
  CHECK(*result.max.value.upper - *result.max.value.lower <= options.tolerance);
  CHECK(verify(box, options.certificate).established.size() == 4);
  options.expression = "1/x";
  CHECK(bound(box, options).fault->verdict == Verdict::undefined);
  options.expression = "w^2";
  CHECK(!bound(box, options).max.value.upper);
}

TEST_CASE("an audit tells covered, stable and unsafe steps apart", "[audit]") {
  const Scratch scratch;
  AuditOptions options;
  options.certificate = scratch.folder() / "audit.cert";
  for (const char* text : {"0.1", "0.2", "0.2000000001", "2/9", "0.2222222223"}) {
    options.eta = text;
    const Rational eta = number(text);
    const AuditResult result = audit(quadratic, options);
    CAPTURE(text);
    CHECK(holds(result.stable_eta, Rational(2, 9)));
    CHECK(holds(result.step->rate, max(square(1 - eta), square(1 - 9 * eta))));
    CHECK(result.step->is_covered == (eta <= Rational(1, 5)));
    CHECK(result.step->stable.evidence.has_value() == (eta > Rational(2, 9)));
    CHECK(result.step->invariant.verdict == (eta > Rational(2, 9) ? Verdict::refuted : Verdict::proved));
    CHECK(verify(quadratic, options.certificate).accepted);
  }
}

TEST_CASE("an audit proves nothing of a direction that has no value somewhere", "[audit]") {
  AuditOptions options;
  options.eta = "1/2";
  // Each direction simplifies to z, for which every statement would be true.
  for (const std::string claim : {"claim c: correlated(z*(z - 1/3)/(z - 1/3), z, 0, 1/2, 1/2, 0)",
                                  "def at(k) = correlated(z + 0*log(z + k), z, 0, 1/2, 1/2, 0)\nclaim c: at(1)",
                                  "claim c: correlated(z + 0/(z^3 + z - 1), z, 0, 1/2, 1/2, 0)"}) {
    CAPTURE(claim);
    const AuditResult result = audit(Source::from_text("var z in ball(0, 1)\n" + claim), options);
    CHECK(result.claim.verdict != Verdict::proved);
    CHECK(result.step->invariant.verdict != Verdict::proved);
    CHECK(result.step->stable.verdict != Verdict::proved);
    CHECK(!result.step->is_guaranteed);
    CHECK(!result.step->true_steps);
  }
}

StepAudit audit_step(const std::string& text, const std::string& eta) {
  AuditOptions options;
  options.eta = eta;
  return audit(Source::from_text(text), options).step.value();
}

TEST_CASE("an audit heeds what other variables ask of the point", "[audit]") {
  // Both allow z in [0, 1], which a step of over 1 leaves.
  for (const std::string region : {"var z\nvar y in [0, 1]\nassume z == y", "var z in [-9, 1]\nvar y in [0, z]"}) {
    CAPTURE(region);
    const std::string text = region + "\nclaim c: correlated(abs(z), z, 0, 1/4, 3/4, 0)";
    CHECK(audit_step(text, "1").is_guaranteed);
    CHECK(audit_step(text, "1.000000001").invariant.verdict != Verdict::proved);
  }
  for (const std::string noise : {"var d[2] in ball(z, norm(z)/10)", "var d[2]\nassume sqnorm(d - z) <= sqnorm(z)/100",
                                  "var e[2]\nassume sqnorm(e) <= sqnorm(z)/100\nlet d = z + e"}) {
    CAPTURE(noise);
    CHECK(audit_step("var z[2] in ball(0, 1)\n" + noise + "\nclaim c: correlated(d, z, 0, 1/4, 1/4, 0)", "1/2")
              .is_guaranteed);
  }
  // A variable below the claim does not restrict it.
  const StepAudit later = audit_step(
      "var z in [-1, 1]\nclaim c: correlated(max(z, 0) + 4*min(z, 0), z, 0, 1/2, 1/8, 0)\nvar y in [0, z]", "1");
  CHECK(holds(later.rate, 9));
  CHECK(later.invariant.verdict == Verdict::refuted);
}

TEST_CASE("an audit guarantees nothing of an optimum that runs away", "[audit]") {
  const StepAudit chase = audit_step("var z\nclaim c: correlated(-1, z, z + 1, 1/2, 1/2, 0)", "1/2");
  CHECK(!chase.is_guaranteed);
  CHECK(!chase.true_steps);
  CHECK(audit_step("var z[2]\nclaim c: correlated([0, z[1]], z, [z[0], 0], 1/2, 1/2, 0)", "1/2").is_guaranteed);
}

TEST_CASE("an audit reads the claim where it stands", "[audit]") {
  AuditOptions options;
  options.eta = "3/2";
  const AuditResult result = audit(Source::from_text("let k = 7\nvar z in [0, 1]\n"
                                                     "def at(k) = correlated(k*abs(z), z, 0, 1/4, 3/4, 0)\n"
                                                     "claim c: at(1)\nassume z <= 0"),
                                   options);
  CHECK(holds(result.stable_eta, 2));
  CHECK(result.step->is_covered);
  CHECK(!result.step->is_guaranteed);
  CHECK_THROWS_AS(audit(Source::from_text("claim c: 1 > 0")), InputError);
}

}  // namespace
}  // namespace basin
