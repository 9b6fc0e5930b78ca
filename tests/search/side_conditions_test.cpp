// One case for each side condition of a proof rule. A search refutes a false claim before any rule can go wrong on it,
// so these steps are written by hand.
#include <algorithm>
#include <regex>

#include "kernel/cover/precise.hpp"
#include "support/catch.hpp"
#include "support/claims.hpp"

namespace basin {
namespace {

const std::string variables = R"(
var b
var c
var x in [-2, 2]
var s in [0, 1]
var u[5]
var v[5]
var w[2]
var X[2, 2]
var long[60]
var z[2] in [-2, 2]
var p[2] in [0.1, 3]
let o = [0, 0]
def jumps(t) = t*grad(abs, t)
)";

/// Semicolons end lines. The last line of `claim` is its condition, and `f = ` is short for `def f(t) = `.
struct Case {
  std::string claim, steps;
};

Document document_of(std::string claim) {
  claim.insert(claim.rfind(';') + 1, "claim example: ");
  std::replace(claim.begin(), claim.end(), ';', '\n');
  return read_claim_text(variables + (claim.starts_with("f = ") ? "def f(t)" + claim.substr(1) : claim));
}

/// Whether the steps lead to a verdict, with the search's help on subgoals. The field `literal` defaults to the last
/// one. Throws Rejected.
bool succeeds(const Case& example) {
  const Document document = document_of(example.claim);
  const Goal goal = obligations(document.claims.back(), Verdict::proved).back();
  const std::size_t end = example.steps.find("; ");
  Step step = parse_step(example.steps.substr(0, end));
  if (step.rule() == "cover") {
    replay_cover(goal, step, [&] { return parse_step(end == std::string::npos ? "" : example.steps.substr(end + 2)); });
    return true;
  }
  if (!step.numbers("values").empty()) return Exhibit(refutation_goal(document.claims.back()), step).subgoals().empty();
  if (step.rule() != "eliminate" && step.numbers("literal").empty()) step.set("literal", goal.literals().size() - 1);
  const Reduction reduction(goal, step);
  Solver solver;
  return std::all_of(reduction.subgoals().begin(), reduction.subgoals().end(),
                     [&](const Goal& subgoal) { return solver.decide(subgoal, 2).proof.has_value(); });
}

/// Each `{a|b}` is `a` in a true claim, which the steps must prove, and `b` in a false one.
void check_twins(std::initializer_list<Case> examples) {
  static const std::regex choice(R"(\{([^|]*)\|([^}]*)\})");
  for (const Case& example : examples) {
    const auto is_proved = [&](const char* side) {
      try {
        return succeeds(
            {std::regex_replace(example.claim, choice, side), std::regex_replace(example.steps, choice, side)});
      } catch (const Rejected&) {
        return false;
      }
    };
    CAPTURE(example.claim, example.steps);
    CHECK(is_proved("$1"));
    CHECK_FALSE(is_proved("$2"));
  }
}

struct Refusal {
  std::string claim, steps, reason;
};

void check_refusals(std::initializer_list<Refusal> examples) {
  for (const auto& [claim, steps, reason] : examples) {
    std::string given;
    try {
      succeeds({claim, steps});
    } catch (const Rejected& rejection) {
      given = rejection.what();
    }
    CAPTURE(claim, steps, reason, given);
    CHECK(given.find(reason) != std::string::npos);
  }
}

std::string counting_to(int limit) {
  std::string list = "0";
  for (int number = 1; number < limit; ++number) list += "," + std::to_string(number);
  return list;
}

// One box, closed at order 2 by the first atom with the weight 1.
const std::string one_box = "; cells codes=0,2,0,1,0,1065353216";

// In one variable: the first atom with the multiplier 1, and the margin 1 + x^2.
const std::string squares =
    "squares coordinates=0 centre=0 scale=1 leaders=0 margin=2,0,1,0 weights=1,1 units=1 atoms=1,0 bases=1,0 ranks=1 "
    "factors=1";

TEST_CASE("boxes hold every solution", "[side conditions]") {
  check_twins({
      {"b^2 + {1|0.25}*c^2 <= 1 implies b^2 + c^2 <= 2", "evaluate"},
      {"{1|0.25}*b^2 + c^2 <= 1 implies b^2 + c^2 <= 2", "evaluate"},
      {"(b/{1|2} - 1)^2 <= 1 implies b^3 <= 8", "evaluate"},
      {"sum(w^{2|4}) + dot([1, 2], w) <= 0 implies w[0]^3 <= 0.25", "evaluate"},
      {"b^{2|3} <= 1 implies b >= -1", "evaluate"},
      {"{w >= 0|not w < 0} implies w[0] >= 0", "evaluate"},
      {"{w >= 1|not w < 1} implies w[0] >= 0", "cover"},
      {"b {>=|!=} 0 implies b > -1", "cover"},
      {"x {<=|==} 3", "cover atoms=2 orders=2 expanded=0" + one_box},
      {"var y[3] in [-6, 6]; 1.45*sqnorm(y) - 0.45*sum(y)^2 - sum(y) >= {-7.51|-7.49}",
       "cover atoms=6 orders=2 expanded=0,1,2" + one_box},
      {"grad(abs, x)/100 + x*(1 - x) <= {0.261|0.259}", "cover atoms=2 orders=2 expanded=0" + one_box},
  });
  const std::string crossing = "crossing equations=0 inverse=1/2 ";
  check_refusals({
      {"x < 1", "cover atoms=2 orders=0; evaluate", "the boxes end"},
      {"x < 1", "cover atoms=2", "needs an order"},
      {"x < 1", "cover atoms=2 orders=1 expanded=0,0", "must ascend"},
      {"var y in [1, 1]; exp(y) < 1", "cover atoms=2 orders=0; cells codes=1", "too small to split"},
      {"b < 1", "evaluate values=2", "a witness needs"},
      {"b^2 != 1", crossing + "values=1 radii=-0.1", "a radius is negative"},
      {"b^2 != 1", crossing + "values=1 radii=0", "one moving coordinate for each"},
      {"b^2 != -1/2", crossing + "values=1 radii=0.8", "not shown to hold a solution"},
      {"b + jumps(b) != 2", crossing + "values=1 radii=0.1", "discontinuous"},
      {"log(b) != 0", crossing + "values=1 radii=2", "may be undefined"},
      {"b^2 != 1 or psd(b*eye(2))", crossing + "values=1 radii=0.1", "on the whole box"},
  });
}

TEST_CASE("a split into cases leaves out none", "[side conditions]") {
  check_twins({
      {"b*c == 0 implies {b*c^2|b} == 0", "cases literal=0"},
      {"b*c == 0 implies {b*c^2|c} == 0", "cases literal=0"},
      {"w[1] >= 0 {and w[0] >= 0|} implies w >= 0", "cases"},
      {"relu(-b) {>=|<=} 0", "kink kink=0"},
      {"abs(b) {>=|>} 0", "kink kink=0"},
      {"(sqnorm(u) - 1)^2 {>=|>} 0", "core frame=0 radius=1"},
      {"(sqnorm(u) - 1.0001)^2 {>=|>} 0", "core frame=0 radius=1"},
      {"(b - 0.5)^2 {>=|>} 0", "ray start=1 leftward=0"},
      {"b >= 0 implies 2*norm(u) <= (b + {2|1.99})*norm(u)", "square_sides"},
      {"x^2*({3|1} + x) >= 0", "radial moving=0 order=2"},
      {"exp(s) <= 1 + s + s^2/2 + s^3/{2|6}", "radial moving=0 order=1"},
      {"x^2 + sqrt(6)*x >= sqrt({2|2 + 1e-40})*sqrt(3)*x", "radial moving=0 order=2"},
      {"b >= 0 and c >= 1/2 implies b + c^2*(c - 1)^2 {>=|>} 0", "radial moving=0,1 order=1 active=0 pivots=0"},
  });
  const std::string radial = "radial moving=0 order=1 ";
  check_refusals({
      {"w != 0 implies w[0]*w[1] > 0", "cases literal=0", "no alternatives"},
      {"sqnorm(u) == 0", "core frame=0 radius=1", "not a scalar inequality"},
      {"sqnorm(u - sqrt(-pi)) > 0", "core frame=0 radius=1", "may be undefined"},
      {"b > c", "ray start=1 leftward=0", "one scalar"},
      {"b == 0", "ray start=1 leftward=0", "not an inequality"},
      {"abs(b) > 0", "ray start=1 leftward=0 exponential=0", "has a kink"},
      {"sqrt(b) > c*sqrt(c)", "square_sides", "two roots"},
      {"b > 0", "somewhere", "another kind"},
      {"b > 0", "radial order=1", "too few or too many"},
      {"b > 0", "radial moving=0,0 order=1", "moves twice"},
      {"b > 0", "radial moving=0 order=0", "must be positive"},
      {"b > 0", radial + "rows=0 factors=1", "needs an anchor"},
      {"b > 0", radial + "rows=0 factors=1 anchors=2", "an anchor moves"},
      {"b > 0", radial + "rows=0 factors=1 anchors=2 radicands=-1", "may be undefined"},
      {"b > 0", radial + "active=0", "needs a pivot"},
      {"b^2 <= 1 implies b < 2", radial + "active=0 pivots=0", "not independent"},
      {"b >= 0 implies b == 0", radial + "active=0 pivots=0", "has no sign"},
  });
}

TEST_CASE("algebra is exact", "[side conditions]") {
  const std::string combination = "combination degree=3 squared=0 weights=1,1 ";
  check_twins({
      {"b^{2|3} + 1 > 0", combination + "fact_counts=1,0 facts=0 term_counts=1,1 coefficients=1,1 degrees=0,0"},
      {"{b^4 + 3|b^3 - 3*b^2 - 3*b - 3} != 0", "univariate degree=9 squared=0 symbol=0"},
      {"b^2 + {0.01|-0.01} > 0", squares},
      {"b^2 + 1 + (sqrt({2|2 + 1e-60})*sqrt(3) - sqrt(6))*b^3 > 0", squares},
  });
  check_refusals({
      {"b > 0", combination, "'fact_counts' is too short"},
      {"b > 0", combination + "fact_counts=0,0 term_counts=1,1 coefficients=1 degrees=0,0",
       "'coefficients' is too short"},
      {"b == 1 implies convex(exp, x)", "eliminate literal=2 variable=0", "variables of its own"},
      {"b*c == 1 implies b > 0", "eliminate literal=0 variable=0", "cannot be solved"},
      {"w == b implies b > 0", "eliminate literal=0 variable=0", "cannot be solved"},
      {"b == 1 implies b > 0", "eliminate atoms=0", "needs one coordinate"},
      {"sum(long) > 0", "squares coordinates=" + counting_to(31), "too many coordinates"},
      {"b > 0", "squares coordinates=0,0", "listed twice"},
      {"b > 0", squares + " units=" + counting_to(1001), "too many blocks"},
      {"b^2 > sqrt(-pi)", squares + " anchors=3", "the centre may be undefined"},
      {"b^2 > sqrt(-pi)", squares, "a constant may be undefined"},
      {"b > c", squares, "does not list"},
      {"b^16 > 0", squares, "exponent is too large"},
  });
}

TEST_CASE("structure is used only where it is present", "[side conditions]") {
  const std::string separate = "separate atoms=0 multipliers=1 ";
  check_twins({
      {"log(6) {>=|>} log(2) + log(3)", separate + "strict=1"},
      {"cos(b) + cos(c) <= {2|1.99}", separate + "strict=0 bounds=0,0 anchor=0,0"},
      {"sqnorm(u) {>=|>} 0", "gram variables=0"},
      {"dot(u, v)^2 {<=|<} sqnorm(u)*sqnorm(v)", "gram variables=0,1"},
      {"let M = outer(u, v) + outer(u, u); sqnorm(M.T - M) {>=|<=} 0", "span variables=0,1"},
      {"psd([[x^2 {|- 1e-9}, 0], [0, 1]])", "psd_vector"},
      {"psd([{1|(1 - 2*min(i, 1))}*exp(b)*eye(9)[i] for i in range(9)])", "psd_vector"},
      {"not psd([[{-1e-9|0}, 0], [0, 1]])", "psd_direction direction=1,0"},
      {"psd(X) implies dot(w, X @ w) {>=|>} 0", "psd_assumed literal=0 factor=0"},
      {"psd([[1, b], [b, c]]) implies c >= {1|1.01}*b^2", "psd_assumed literal=0 factor=1"},
  });
  const auto rolled = [](int count) {
    return "prod(dot(long, roll(range(60), k)) for k in range(" + std::to_string(count) + ")) > 0";
  };
  check_refusals({
      {"b > 0", "separate", "not from 1 to 16"},
      {"b > 0", separate + "shared=0,0", "do not ascend"},
      {"sqnorm(u) > 0", "span", "not from 1 to 24"},
      {"dot(u, v) > 0", "span variables=0,0", "do not ascend"},
      {"sqnorm(u) > sqnorm(w)", "span variables=0,1", "of one shape"},
      {rolled(13), "span variables=0", "too many dimensions"},
      {rolled(50), "span variables=0", "too many constant vectors"},
      {"b > 0", "psd_exact", "not about psd"},
      {"psd(X)", "psd_definite", "not constant"},
      {"psd(outer([1, pi], [1, pi]))", "psd_definite known=0", "too many null vectors"},
      {"psd([[1, 0], [0, sqrt(-pi)]])", "psd_definite", "may be undefined"},
      {"psd(b*eye(5))", "psd_minors", "too large"},
      {"psd(b*eye(65)) implies b > 0", "psd_assumed literal=0 factor=1", "too large"},
  });
}

TEST_CASE("the mean value theorem needs the whole segment", "[side conditions]") {
  const std::string points = "mean_value moving=0 fixed=1 order=", monotone = " implies (f(b) - f(c))*(b - c) >= 0";
  check_twins({
      {"f = t^2 - {0|0.01}*abs(t); f(b) >= f(c) + grad(f, c)*(b - c)", points + "2"},
      {"f = t^3 - {0|2}*t; b^2 == 1 and c^2 == 1" + monotone, points + "1"},
      {"f = t - grad(abs, t); b {>|!=} 0 and c {>|!=} 0" + monotone, points + "1"},
      {"f = -1/t; b >= 1 and c {>= 1|<= -1}" + monotone, points + "1"},
  });
  check_refusals({
      {"b >= c", points + "1", "not an inner product"},
      {"(b*c - c^2)*(b - c) >= 0", points + "1", "not a difference"},
      {"b >= sum(u)", points + "1", "of one shape"},
  });
  // The points with some entry at least 0 are no convex set, so only the direction and the form are left.
  const Document document = document_of("not u < 0 and not v < 0 implies dot(u^3 - v^3, u - v) >= 0");
  const Reduction reduction(obligations(document.claims.back(), Verdict::proved).back(), parse_step(points + "1"));
  CHECK(reduction.subgoals().back().literals().size() == 2);
  // Nor is a ball with a hole, where a logarithm that cancels has no value. The form is negative only in the hole.
  const Document holed = document_of(
      "f = t^3 - 2*t; def g(t) = log(t^2 - 0.9) + t^2 + (t^2 - log(t^2 - 0.9)); assume b^2 >= 1 and c^2 >= 1;"
      "g(b) <= 4 and g(c) <= 4" +
      monotone);
  const Reduction across(obligations(holed.claims.back(), Verdict::proved).back(), parse_step(points + "1"));
  CHECK(across.subgoals().back().literals().size() == 1);
}

TEST_CASE("convexity is composed only in the ways that keep it", "[side conditions]") {
  const std::string composed = "convex_addends addends=0";
  check_twins({
      {"f = t[0]^2/{t[1]|(1 + t[1]^2)}; convex(f, p)", composed},
      {"f = {t[0]|(t[0]^2 + 0.01)}*log({t[0]|t[0]^2 + 0.01}); convex(f, p)", composed},
      {"f = 1/(5 {-|+} t^2); convex(f, x)", composed},
      {"f = sinh(t + {2|1.99}); convex(f, x)", composed},
      {"f = -(t - {2|1.99})^3; convex(f, x)", composed},
      {"f = cosh(t^2 - {0|0.01}); convex(f, x)", composed},
      {"f = 0.5^({t|t^2}); convex(f, x)", composed},
  });
}

TEST_CASE("curvature counts at corners, at roots and in every direction", "[side conditions]") {
  check_twins({
      {"f = max(t, {0.01|-0.01})^2; convex(f, x)", "curvature"},
      {"f = {sqrt(t^2 + 2*t + 2)|-sqrt(t^2 + 2*t + 1)}; convex(f, x)", "curvature"},
      {"f = -t^2; smooth(f, x, {2|1.99})", "curvature"},
      {"f = t[0]*t[1]; assume z[1] == 0; smooth(f, z, {1|0.99})", "curvature"},
      {"f = log(sum(exp({t|-t^2}))); convex(f, z)", "curvature softmax=1"},
      {"f = {sqnorm(t) +|} t[0]*t[1]; convex(f, z)", "curvature pivots=1"},
      {"f = {|-}t[1]^2; var y[2] in [0, [{1|0}, 1]]; convex(f, y)", "curvature strict=0,1 inner=0.5,0.5"},
      {"f = norm(t^2 - 1); weakly_convex(f, z, {2|1.995})", "dual_norm addend=0"},
      {"f = t^2; not smooth(f, x, {-5|5})", "segment from=0 to=1"},
      {"f = {-relu(t + 1)^2|relu(t)^2}; not pseudoconvex(f, x)", "segment from=-1 to=0"},
      {"f = {-t^2|-abs(t)}; not pseudoconvex(f, s)", "segment from=0 to=1"},
  });
  check_refusals({
      {"smooth(exp, x, 1)", "convex_addends addends=0", "is for convexity"},
      {"smooth(norm, z, 1)", "dual_norm addend=0", "is for convexity"},
      {"smooth(exp, x, 1)", "curvature strict=0 inner=0", "on the whole region"},
      {"smooth(exp, x, 1)", "midpoints", "do not settle"},
      {"convex(exp, x)", "curvature pivots=1", "a few variables"},
      {"convex(jumps, x)", "curvature", "discontinuous"},
      {"convex(jumps, x)", "midpoints", "discontinuous"},
      {"assume z[0] == 0; convex(norm, z)", "curvature strict=2 inner=0,0", "only an inequality"},
      {"assume x^3 >= 0; convex(exp, x)", "curvature strict=2 inner=1", "not concave"},
      {"not pseudoconvex(sqrt, s)", "segment from=0 to=1", "not shown to be defined"},
  });
}

TEST_CASE("a set with a dent or a gap is not convex", "[side conditions]") {
  check_twins({
      {"assume 1 {>=|==} sqnorm(z); convex_set(z)", "convex_conditions"},
      {"assume z[0] {>=|!=} 0; convex_set(z)", "convex_conditions"},
      {"assume {|not} (z in hull([[0, 0], [1, 0], [0, 1]])); convex_set(z)", "convex_conditions"},
      {"assume z[1] >= z[0]^2 - {0|0.01}*abs(z[0]); convex_set(z)", "convex_conditions centre=0,1"},
      {"assume z[1] >= 1.9 + 10*{z[0]|(z[0]^2 - 1/4)}^2; convex_set(z)", "convex_conditions centre=0,{2|100}"},
  });
  check_refusals({
      {"convex(sin, x)", "convex_conditions", "convexity of a set"},
      {"assume x^2 != 1; convex_set(x)", "convex_conditions", "not an inequality"},
      {"assume jumps(x) <= 1; convex_set(x)", "convex_conditions centre=0", "discontinuous"},
  });
}

TEST_CASE("quasiconvexity needs every part, and pseudoconvexity every slope", "[side conditions]") {
  const std::string parts = "quasiconvex_parts direction=1 level=1";
  check_twins({
      {"f = {t + t^3|relu(t) - relu(-t)^2}; pseudoconvex(f, x)", "valley direction=1"},
      {"f = -(t - {1.01|1})^2; pseudoconvex(f, s)", "monotone_outer inner=0 direction=1"},
      {"f = (t^2 + 1)/(t {+|-} 3); quasiconvex(f, x)", parts},
      {"f = (1 {+|-} t^2)/(t + 3); quasiconvex(f, x)", parts},
      {"f = -t[0]*t[1]; var y[2] in [{0.01|0}, 1]; pseudoconvex(f, y)", parts},
      {"f = max(t - 9, {|-}t^2); quasiconvex(f, x)", parts},
      {"f = t^2 - {0|0.01}*abs(t); quasiconvex(f, x)", "level_curvature"},
  });
  check_refusals({
      {"convex(sin, x)", "valley direction=1", "is for quasiconvexity"},
      {"quasiconvex(jumps, x)", "valley direction=1", "discontinuous"},
      {"quasiconvex(sin, x)", "valley direction=0", "1 or -1"},
      {"quasiconvex(sin, x)", "valley floor=2,-2", "reversed"},
      {"quasiconvex(norm, z)", "valley direction=1", "one variable"},
      {"pseudoconvex(sin, s)", "valley direction=1 strict=0 inner=0.5", "at the ends too"},
      {"quasiconvex(norm, z)", "monotone_outer inner=0 direction=1", "must be a scalar"},
      {"f = t + sin(t); quasiconvex(f, x)", "monotone_outer inner=1 direction=1", "more than the inner one"},
      {"f = min(t, -t^3); quasiconvex(f, x)", parts, "is a minimum"},
      {"f = t + sin(t); quasiconvex(f, x)", parts, "not a maximum"},
  });
}

TEST_CASE("a local minimum is decided by terms that are known", "[side conditions]") {
  const std::string right = "descent_curve order=4 exponents=1 moves=1", left = right + " moves=-1";
  const std::string downhill = "downhill radius=1/2 direction=", form = "leading_form exponents=1 moves=1 ";
  check_twins({
      {"f = t^2 + {0|1e-30}*t; local_min(f, 0)", "second_derivatives radius=1"},
      {"f = t^4/4 - 2*t; def g(t) = (t - 1)^2; local_min({f|g}, critical_point(f, 1))", "definite_hessian radius=0.1"},
      {"f = {-t^2|t^4}; not local_min(f, 0)", downhill + "1"},
      {"f = t + 0*sqrt(t + {1|0}); not local_min(f, 0)", downhill + "1"},
      {"f = t[0]^2 - t[1]^2 + {1|0}*t[1]; not strict_saddle(f, o)", downhill + "0,1"},
      {"f = t[0]^6 + t[1]^2 + {0|2.01}*t[0]^3*t[1]; local_min(f, o)",
       "leading_form order=6 weights=1,3 exponents=1,0,0,1 moves=1,0,0,1"},
      {"f = {1.01|0.99}*abs(t[0]) + abs(t[1] - 2*abs(t[0])) - t[1]/2; local_min(f, o)",
       "kink_multipliers multipliers=0,0 penalty=0"},
      {"f = t + 0*sqrt({1|0} + t^9); not local_min(f, 0)", left},
      {"f = t - 2*t^{1|1.5}; not local_min(f, 0)", right},
      {"f = sqrt(t^2 + t^5) - t - t^{3|4}/4; not local_min(f, 0)", right},
      {"f = cos(t) + {0.49|0.51}*t^2; not local_min(f, 0)", right},
  });
  check_refusals({
      {"f = t^2 + 0*sqrt(t); local_min(f, 0)", "definite_hessian radius=0.1", "not shown to be positive definite"},
      {"f = t^2 - t^4; local_min(f, 0)", "definite_hessian radius=1", "not shown to be positive definite"},
      {"local_min(cosh, 0)", "definite_hessian radius=1 symmetries=0", "a matrix and a vector"},
      {"local_min(cosh, b)", "definite_hessian radius=1", "must be constant"},
      {"not local_min(cosh, 0)", "definite_hessian radius=1", "proves a minimum"},
      {"not local_min(cosh, 0)", "second_derivatives radius=1", "cannot deny"},
      {"strict_saddle(cosh, 0)", "neighbourhood radius=1", "is for local minima"},
      {"local_min(cosh, b)", form + "order=2 weights=1", "must be constant"},
      {"local_min(cosh, 0)", form + "order=2 weights=0", "must be positive"},
      {"local_min(cosh, 0)", form + "order=2 weights=1 moves=0", "not invertible"},
      {"local_min(cos, 0)", form + "order=2 weights=1", "is not positive"},
      {"local_min(abs, 0)", form + "order=2 weights=1", "has a kink"},
      {"local_min(sqrt, 0)", form + "order=2 weights=1", "a root has no series"},
      {"local_min(asin, 1)", form + "order=2 weights=1", "not shown to be analytic"},
      {"f = t^2 + grad(abs, t^9); local_min(f, 0)", form + "order=2 weights=1", "has a kink"},
      {"f = t + 0*log(2 + grad(abs, 1e-9 + t) + grad(abs, t^9)); not local_min(f, 0)", left, "is not known"},
      {"not local_min(cosh, 0)", right + " exponents=0", "must fix the point"},
      {"not local_min(jumps, 0)", right, "discontinuous"},
      {"local_min(sqrt, 0)", "kink_multipliers penalty=0", "Lipschitz"},
      {"f = abs(t[0]) + t[1]; local_min(f, o)", "kink_multipliers multipliers=0 penalty=0", "no multipliers"},
  });
}

}  // namespace
}  // namespace basin
