// The census of critical points, against known landscapes and against Newton's method from many starts.
#include "checks/landscape/landscape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <random>

#include "checks/prove/prove.hpp"
#include "expr/newton.hpp"
#include "language/document.hpp"
#include "support/catch.hpp"

namespace basin {
namespace {

Landscape survey(const std::string& text, std::size_t threads = 0) {
  LandscapeOptions options;
  options.function = "f";
  options.threads = threads;
  return survey_landscape(Source::from_text(text), options);
}

/// Of minima, saddles, maxima and degenerate places.
using Counts = std::array<int, 4>;

Counts counts_of(const Landscape& landscape) {
  Counts counts{};
  for (const CriticalPlace& point : landscape.points) ++counts.at(static_cast<std::size_t>(point.kind));
  return counts;
}

TEST_CASE("a complete census has the known counts", "[landscape]") {
  const std::vector<std::pair<std::string, Counts>> known = {
      {"def f(u) = -sum(u^4)\nvar u[5] in sphere()", {10, 200, 32, 0}},
      {"def f(u) = -sum(u^4)\nvar u[3] in sphere()\nassume u[0] >= u[1] >= u[2] >= 0", {1, 1, 1, 0}},
      {"def f(u) = -sum(u^4)\nvar u[3] in sphere()\nassume u[2] == 0.6", {4, 0, 4, 0}},
      {"def f(u) = sum(u^3)\nvar u[3] in sphere()", {4, 6, 4, 0}},
      {"def f(u) = u[0] + u[0]^2\nvar u[2] in sphere()", {2, 0, 2, 0}},
      {"def f(q) = sum(log(cosh(10*q)))\nvar q[2] in sphere()", {4, 0, 4, 0}},
      {"def f(u, v) = -u @ [[3, 1], [0, 1]] @ v\nvar u[2] in sphere()\nvar v[2] in sphere()", {2, 4, 2, 0}},
      {"def f(x, y) = (4 - 2.1*x^2 + x^4/3)*x^2 + x*y + (4*y^2 - 4)*y^2\nvar x in [-3, 3]\nvar y in [-2, 2]",
       {6, 7, 2, 0}},
      {"def f(z) = sum((z^2 - 1)^2)\nvar z[3] in [-1, 1]", {8, 18, 1, 0}},
      {"def f(z) = sum((z^2 - 1)^2)\nvar z[3] in [-1, 1 - 1e-30]", {1, 6, 1, 0}},
      {"def f(z) = sum((z^2 - 2)^2)\nvar z[2] in ball([0, 0], 2)", {4, 4, 1, 0}},
      {"def f(z) = sum((z^2 - 2)^2)\nvar z[2] in [-3, 3]\nassume z > 0", {1, 0, 0, 0}},
      {"def f(t) = -sum(cos(t[i] - t[i - 1]) for i in range(3))\nvar t[3] in [-3, 3.2]\nassume t[0] == 0",
       {1, 3, 2, 0}},
      {"def f(z) = z[0]^2 + z[1]^4\nvar z[2] in [-1, 2]", {0, 0, 0, 1}},
      {"def f(z) = sum(z)\nvar z[2] in [-1, 2]", {0, 0, 0, 0}},
  };
  for (const auto& [text, counts] : known) {
    CAPTURE(text);
    const Landscape landscape = survey(text);
    CHECK(landscape.complete);
    CHECK(counts_of(landscape) == counts);
  }
}

TEST_CASE("a region without an interior has no complete census", "[landscape]") {
  const std::string head = "def f(z) = sqnorm(z - [0.5, 0])\nvar z[2] in [-1, 1]\nassume ";
  for (const char* thin : {"z[0] <= z[1] <= z[0]", "z[0] == z[1] or z[0] == -z[1]", "z[0] == z[1] or z[0] >= 0.9",
                           "z[0] > 0 implies z[0] <= z[1] <= z[0]", "1 <= sqnorm(z) <= 1", "(z[0] - z[1])^2 <= 0"}) {
    CAPTURE(thin);
    CHECK_FALSE(survey(head + thin).complete);
  }
  for (const char* roomy : {"z[0] <= z[1] or z[0] >= 0.4", "z[0] == 2 or z[0] >= 0", "z[0] == 1", "sum(z) >= 3",
                            "sum(z) == 1 and sum(z) >= 1"}) {
    CAPTURE(roomy);
    CHECK(survey(head + roomy).complete);
  }
}

TEST_CASE("continua, kinks and close pairs are never passed over", "[landscape]") {
  const Landscape ring = survey("def f(z) = (sqnorm(z) - 1)^2\nvar z[2] in [-2, 2]");
  CHECK_FALSE(ring.complete);
  CHECK(counts_of(ring) == Counts{0, 0, 1, 1});
  CHECK(counts_of(survey("def f(x) = (x^2 - 1)^2/4 + 3*abs(x)/8\nvar x in [-2, 2]")) == Counts{2, 0, 2, 1});
  CHECK(counts_of(survey("def f(x) = abs(x) + 0.9*x\nvar x in [0, 2]")) == Counts{0, 0, 0, 1});
  CHECK(counts_of(survey("def f(z) = norm(z) + z[0]/2\nvar z[2] in [-1, 2]")) == Counts{0, 0, 0, 1});
  CHECK_FALSE(survey("def f(x) = x^3/3 - 1e-40*x\nvar x in [-1, 1]").complete);
  CHECK_FALSE(survey("def f(x) = x^4 - 1e-40*x^2\nvar x in [-1, 1]").complete);
}

TEST_CASE("minima are called global only if they are", "[landscape]") {
  const auto wells = [](const char* tilt) {
    return survey(fmt::format("def f(x) = (x^2 - 1)^2 + {}*x\nvar x in [-2, 2]", tilt));
  };
  CHECK(wells("0").all_minima_global == true);
  CHECK(wells("0").all_saddles_strict == true);
  CHECK(wells("1e-9").all_minima_global == false);
  CHECK(wells("1e-40").all_minima_global != true);
  CHECK(survey("def f(x) = x^3 - x\nvar x in [-3, 3]").all_minima_global == false);
  CHECK(survey("def f(x) = exp(1000) + x^3 - x\nvar x in [-3, 3]").all_minima_global != true);
  CHECK(survey("def f(z) = z[0]^3 - 3*z[0]*z[1]^2\nvar z[2] in [-1, 1]").all_saddles_strict == false);
}

TEST_CASE("a region that cannot be surveyed is refused", "[landscape]") {
  for (const char* text :
       {"def f(x) = x^2\nvar x", "def g(x) = x^2\nvar x in [0, 1]", "def f(x) = log(x)\nvar x in [0, 1]",
        "def f(x) = x^2\nvar x in [0, 1]\nvar y in [0, 2]", "def f(z) = z\nvar z[2] in [0, 1]",
        "def f(z) = z[0]\nvar z[2] in [0, 1]\nassume z[0]^3 == z[1]"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(survey(text), UsageError);
  }
}

TEST_CASE("a census does not depend on the number of threads", "[landscape]") {
  const std::string text = "def f(z) = sum(z^2 - 9*cos(5*z)) + z[0]*z[1]*z[2]/9\nvar z[3] in [-2, 2]";
  const Json one = to_json(survey(text, 1)), three = to_json(survey(text, 3));
  CHECK(one["points"].items().size() == 343);
  CHECK(one["points"].dump() == three["points"].dump());
  CHECK(one["boxes"].integer() == three["boxes"].integer());
}

TEST_CASE("a complete census of a random polynomial has every point that Newton's method finds", "[landscape]") {
  std::mt19937 random(11);
  std::uniform_real_distribution<double> coordinate(-2, 2);
  int complete = 0, found = 0;
  for (std::size_t trial = 0; trial < 30; ++trial) {
    const std::size_t size = 2 + trial % 2;
    std::string body = "sum(z^4)/4 - sqnorm(z)";
    for (int term = 0; term < 8; ++term) {
      body += fmt::format(" + {}/17", static_cast<int>(random() % 41) - 20);
      for (int factor = 0; factor <= term % 5; ++factor) body += fmt::format("*z[{}]", random() % size);
    }
    const std::string text = fmt::format("def f(z) = {}\nvar z[{}] in [-2, 2]", body, size);
    CAPTURE(text);
    const Landscape landscape = survey(text);
    if (!landscape.complete) continue;
    ++complete;
    const Document document = read_claim_text(text);
    const Expr z = document.variables.front().symbol;
    const SecondOrder derivatives({z, document.apply("f", {&z, 1}).expr});
    for (int start = 0; start < 30; ++start) {
      std::vector<double> guess(size);
      for (double& entry : guess) entry = coordinate(random);
      const auto limit = follow_newton(derivatives, guess);
      if (!limit ||
          std::any_of(limit->point.begin(), limit->point.end(), [](double x) { return std::abs(x) > 2 - 1e-9; }))
        continue;
      const auto is_it = [&](const CriticalPlace& place) {
        return std::equal(place.box.begin(), place.box.end(), limit->point.begin(),
                          [](const Interval& side, double x) { return std::abs(side.midpoint() - x) < 1e-7; });
      };
      ++found;
      REQUIRE(std::count_if(landscape.points.begin(), landscape.points.end(), is_it) == 1);
    }
  }
  CHECK(complete >= 29);
  CHECK(found > 400);
}

TEST_CASE("a refuted statement about a function comes with its points or its curve", "[landscape]") {
  const Json claims = to_json(prove(Source::from_text(R"(
def cubic(x) = x^3
def peano(z) = (z[1] - z[0]^2) * (z[1] - 2*z[0]^2)
var x in [-1, 1]
claim bent: convex(cubic, x)
claim lowest: local_min(peano, [0, 0])
)"),
                                    {}))["claims"];
  const auto number = [](const Json& text) { return Rational::parse(text.text()).value(); };
  const Json& segment = claims.items().at(0)["counterexamples"].items().at(0);
  CHECK(2 * pow(number(segment["between"]), 3) > pow(number(segment["from"]), 3) + pow(number(segment["to"]), 3));
  CHECK(number(claims.items().at(0)["witness"]["x"]) == number(segment["between"]));

  std::array<Rational, 2> z;
  for (const Json& term : claims.items().at(1)["counterexamples"].items().at(0)["curve"].items()) {
    const Rational power = pow(Rational(1, 1000), static_cast<int>(term["power"].integer()));
    for (std::size_t i = 0; i < z.size(); ++i) z.at(i) += power * number(term["move"].items().at(i));
  }
  CHECK((z[1] - square(z[0])) * (z[1] - 2 * square(z[0])) < 0);
}

}  // namespace
}  // namespace basin
