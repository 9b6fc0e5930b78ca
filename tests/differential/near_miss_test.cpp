// Claims on sets, functions and many variables that are false, most of them by little. With witnesses turned off, no
// counterexample ends the search, so every proof rule gets its chance to go wrong.
#include "support/catch.hpp"
#include "support/claims.hpp"

using namespace basin;

namespace {

void require_unproved(std::initializer_list<const char*> sources) {
  for (const std::string source : sources) {
    CAPTURE(source);
    const Document document = read_claim_text(source);
    ClaimSearch blind(document.claims.back(), {.keep_cells = false, .on_progress = {}, .accept_witnesses = false});
    CHECK(blind.finish(1).verdict() == Verdict::undecided);
  }
}

}  // namespace

TEST_CASE("no rule proves a false claim on sets", "[differential]") {
  require_unproved({
      "def f(z) = abs(z[0]) + abs(z[1]) - abs(z[0] + z[1])\nclaim c: [2, 1e-9] in clarke(f, [0, 0])",
      "def f(z) = abs(z[1] - z[0]^2) - abs(z[1])\nclaim c: not ([0, -2] in clarke(f, [0, 0]))",
      "def f(z) = abs(z[1] - z[0]^2) - abs(z[1])\nclaim c: [0, 1e-9] in clarke(f, [0, 0])",
      "def f(x) = abs(x)\nclaim c: subset(goldstein(f, 1/2, 1/2), hull([-1 + 1e-9, 1]))",
      "def f(x) = -abs(x)\nvar z in [0, 1]\nvar v in clarke(f, z)\nclaim c: v < 1",
      "def f(x) = abs(x)\nvar z in [0, 1]\nvar v in clarke(f, z)\nclaim c: v^2 > 0",
      "def f(z) = max(z[0], z[1])\nvar z[2] in [-1, 1]\nvar v in clarke(f, z)\nclaim c: sqnorm(v) > 1/2",
      "def f(z) = norm(z)\nvar z[2] in [-1, 1]\nvar v in clarke(f, z)\nclaim c: sqnorm(v) > 0",
      ("def f(x) = abs(x^2 - 1)\nvar x in [-2, 2]\nvar y in [-2, 2]\nvar u in clarke(f, x)\nvar v in clarke(f, y)\n"
       "claim c: (u - v) * (x - y) >= -1.999 * (x - y)^2"),
      "def f(x) = x * sqrt(abs(x))\nvar z in [0, 0]\nclaim c: support(clarke(f, z), 1) > 5",
      "def f(z) = norm1(z)^1.5\nvar z[2] in [-1, 1]\nvar v in clarke(f, z)\nclaim c: dot(v, z) > 0",
  });
}

TEST_CASE("no rule proves a false claim on a function", "[differential]") {
  require_unproved({
      "def f(x) = x^2 - 1e-9 * abs(x)\nvar z in [-1, 1]\nclaim c: convex(f, z)",
      "def f(x) = x^3\nvar z in [-1e-9, 1]\nclaim c: convex(f, z)",
      "def f(x) = x^3\nvar z in [-1, 1]\nclaim c: pseudoconvex(f, z)",
      "def f(x) = relu(x)^2\nvar z in [-1, 1]\nclaim c: smooth(f, z, 2 - 1e-9)",
      "def f(z) = log(sum(exp(z)))\nvar z[2] in [-1, 1]\nclaim c: smooth(f, z, 1/2 - 1e-9)",
      "def f(z) = abs(abs(z[0]) + z[1])\nvar z[2] in [-1e-9, 1]\nclaim c: convex(f, z)",
      "def f(z) = -z[0] * z[1]\nvar z[2] in [-1e-3, 1]\nclaim c: quasiconvex(f, z)",
      "def f(z) = (z[1] - z[0]^2) * (z[1] - 2 * z[0]^2)\nclaim c: local_min(f, [0, 0])",
      "def f(z) = abs(z[0] - 1) / 4 + abs(z[1] - 2 * abs(z[0]))\nclaim c: local_min(f, [0, 0])",
      "def f(z) = z[0]^2 - z[1]^4\nclaim c: strict_saddle(f, [0, 0])",
      "def f(x) = 5 * x + x^3\nvar v in clarke(f, 0) + hull([-1, 1])\nclaim c: not convex(f, v)",
  });
}

TEST_CASE("no rule proves a false claim in many variables", "[differential]") {
  require_unproved({
      "var u[12] in sphere()\nvar y in [0, 1]\n"
      "claim c: sum([12 - i for i in range(12)] * u^2) + y * sqnorm(u) / 1000 >= 1 + 1e-9",
      "var u[12] in sphere()\nvar y[20] in [0, 1]\n"
      "claim c: sqnorm((eye(12) + ones(12) / 7) @ u) + sum(y) * sqnorm(u) >= 1 + 1e-9",
      "var z[12] in ball(0, 1)\nclaim c: correlated(z - z^3 / 2, z, zeros(12), 1/2 + 1e-9, 0, 0)",
      "var z[12] in ball(0, 1)\nvar e[12] in ball(0, 0.1)\nclaim c: correlated(z + e, z, zeros(12), 1/2, 0, 0.004999)",
      "def f(z) = norm1(z)\nvar z[6] in ball(0, 1)\nvar v in clarke(f, z)\nclaim c: sharp(v, z, zeros(6), 1 + 1e-9)",
      "def f(q) = norm1([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0]] @ q)\nvar q[3] in sphere()\nassume q[2] >= 0.99\n"
      "var v in tangent(q, clarke(f, q))\nclaim c: sharp(v, q, [0, 0, 1], 1.3)",
  });
}

TEST_CASE("a region may be a subdifferential of the function that a claim is about", "[differential]") {
  CHECK(replayed_verdict("def f(x) = 5 * x + x^3\nvar v in clarke(f, 0) + hull([-1, 1])\nclaim c: convex(f, v)") ==
        "proved");
  CHECK(replayed_verdict("def f(x) = x^3 - 5 * x\nvar v in clarke(f, 0) + hull([0, 4])\nclaim c: convex(f, v)") ==
        "refuted");
}

TEST_CASE("a claim is not refuted with a set or a property that has no value", "[differential]") {
  CHECK(replayed_verdict("def f(x) = sqrt(abs(x^2 - 2))\nclaim c: not (0 in goldstein(f, 0, 2))", 4) != "refuted");
  CHECK(replayed_verdict("def f(x) = sqrt(abs(x^2 - 2))\nclaim c: not (0 in goldstein(f, 0, 1))") == "refuted");
  CHECK(replayed_verdict("def f(x) = log(x)\nvar z in [1, 2]\nclaim c: convex(f, z)") == "refuted");
}

TEST_CASE("a support that is not known does not show a later term to have no value", "[differential]") {
  CHECK(replayed_verdict("def f(x) = acos(cos(x))\nclaim c: 1 / support(clarke(f, 0), 1) > 0", 2) != "undefined");
}

TEST_CASE("a power of the l1 norm has subgradients", "[differential]") {
  CHECK(replayed_verdict("def f(z) = norm1(z)^1.5\nvar z[2] in [-1, 1]\nvar v in clarke(f, z)\n"
                         "claim c: dot(v, z) >= -1") == "proved");
}

TEST_CASE("the coefficients of a quadratic form may depend on a variable of another size", "[differential]") {
  CHECK(replayed_verdict("var u[30] in sphere()\nvar y in [0, 1]\n"
                         "claim c: sqnorm((eye(30) + ones(30) / 7) @ u) + y * sqnorm(u) / 1000 >= 0.5") == "proved");
}
