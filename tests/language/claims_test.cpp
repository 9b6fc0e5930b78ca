#include <fmt/core.h>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "reading.hpp"
#include "support/catch.hpp"

namespace basin::testing {
namespace {

const std::string arrays = "let A = [[1, 2, 3], [4, 5, 6]]\nlet u = [1, -2, 3]\n";

TEST_CASE("expressions have the values that NumPy gives them", "[language]") {
  const Table table{{"0.1 + .2 + 2. + 010 + 1e-3", "12301/1000"},
                    {"-2^2 + 2^-1 + 2**3**2", "508.5"},
                    {"0^0", "1"},
                    {"8/2/2 - 1 - 1", "0"},
                    {"(-1)^(10^30 + 1)", "-1"},
                    {"8^(2/3)", "4"},
                    {"(-2)^[1, 2, -1]", "[-2, 4, -0.5]"},
                    {"(-2)^u[2]", "-8"},
                    {"[-7 // 2, -7 % 3, floor(-0.5), ceil(0.5)]", "[-4, 2, -1, 1]"},
                    {"A[1]", "[4, 5, 6]"},
                    {"A[:, -1]", "[3, 6]"},
                    {"A.T[2, 0]", "3"},
                    {"u[::-1]", "[3, -2, 1]"},
                    {"u[-2:100]", "[-2, 3]"},
                    {"A[1:, ::2]", "[[4, 6]]"},
                    {"A[:, [2, 0]]", "[[3, 1], [6, 4]]"},
                    {"u[:, None] * [1, 2]", "[[1, 2], [-2, -4], [3, 6]]"},
                    {"A @ u", "[6, 12]"},
                    {"[1, 1] @ A", "[5, 7, 9]"},
                    {"sum(A, axis=0)", "[5, 7, 9]"},
                    {"mean(A, axis=-1)", "[2, 5]"},
                    {"max(A, axis=1)", "[3, 6]"},
                    {"[min(u), max(u), prod(u), norm1(u), norminf(u), len(A), mean(A)]", "[-2, 3, -6, 6, 3, 2, 3.5]"},
                    {"max(u, 0, -u - 1)", "[1, 1, 3]"},
                    {"norm([[3, 4], [0, 1]], axis=1)", "[5, 1]"},
                    {"clip(u, 0, 2)", "[1, 0, 2]"},
                    {"reshape(A, -1, 2)", "[[1, 2], [3, 4], [5, 6]]"},
                    {"concat(u, 7)", "[1, -2, 3, 7]"},
                    {"concat(A, [[0], [9]], axis=1)[1]", "[4, 5, 6, 9]"},
                    {"roll(u, 1)", "[3, 1, -2]"},
                    {"roll(u, -4)", "[-2, 3, 1]"},
                    {"diag(A)", "[1, 5]"},
                    {"diag([2, 3]) + eye(2) + ones(2, 2)", "[[4, 1], [1, 5]]"},
                    {"trace(A @ A.T)", "91"},
                    {"[i for i in range(9, 0, -3)]", "[9, 6, 3]"},
                    {"sum(i*j for i in range(4) for j in range(i) if j != 1)", "6"},
                    {"sum(1 for i in range(0))", "0"},
                    {"sum(row for row in A)", "[5, 7, 9]"},
                    {"mean(x^2 for x in u)", "14/3"},
                    {"[1 if i == 1 else 1/(i - 1) for i in range(3)]", "[-1, 1, 1]"},
                    {"range(3)", "[0, 1, 2]"},
                    {"3 − 2 × u[1]² + u .^ 2 .* 2 ./ 2", "[-4, -1, 4]"}};
  for (const auto& row : table) {
    CAPTURE(row.first);
    const Document document = read_claim_text(arrays);
    const Expr found = document.expression(row.first).expr;
    const Expr expected = document.expression(row.second).expr;
    REQUIRE(found.shape() == expected.shape());
    REQUIRE(exact_values(found).has_value());
    CHECK(exact_values(found) == exact_values(expected));
  }
}

TEST_CASE("conditions are about every entry, and implies binds loosest", "[language]") {
  const Table table{{"u != [1, 0, 0]", "false"},
                    {"not u == [1, 0, 0]", "true"},
                    {"1 < 2 < 2", "false"},
                    {"1 > 2 and 1 > 2 implies 1 > 2", "true"},
                    {"1 > 2 implies 1 > 2 implies 1 > 2", "true"},
                    {"1 < 2 or 1 < 2 and 2 < 1", "true"},
                    {"any(x < 0 for x in u) and not all(x > 0 for x in u)", "true"},
                    {"u in [-2, 3] and u not in ball(0, 3) and [0.6, 0.8] in sphere()", "true"},
                    {"1 ≤ 1 ∧ 2 ≠ 3 ⇒ π ≥ 4;", "false"}};
  for (const auto& row : table) {
    CAPTURE(row.first);
    CHECK(at(arrays + "claim c: " + row.first) == row.second);
  }
}

TEST_CASE("a def sees the names above it, and its arguments hide them", "[language]") {
  CHECK(at("def f(x) = sum(x)\nlet sum = 3\nlet x = 5\nclaim sum: f([sum, x]) == 8") == "true");
  CHECK(at("def twice(f, x) = f(f(x))\ndef g(x) = x^2 + 1\nclaim c: twice(g, 1) == 5") == "true");
  CHECK(at("\xEF\xBB\xBFlet α₁ = 2\r\n\r\nclaim c: (α₁ # two\r\n == 2)\r\n") == "true");
}

TEST_CASE("simplification never hides a partial operation", "[language]") {
  for (const char* term :
       {"x/x", "0*log(x)", "log(x)^0", "x^-2", "x^(-1/2)", "sqrt(x - 1)^2", "exp(log(x))", "x^x", "0*tan(x + pi/2)",
        "0*acos(x - 1.5)", "[1, 1/x][0]", "1/0 + x", "0*[x, 1]^[-1, 1]", "0*[x, 1]^[x, x]"}) {
    CAPTURE(term);
    CHECK(at(fmt::format("var x\nclaim c: {} < 9", term), {0}) == "undefined");
  }
  CHECK(at("var x\nclaim c: x^0.5 + asin(x + 1) + x^(x + 1) < 9", {0}) == "true");
}

TEST_CASE("hazards that cannot occur leave nothing to prove", "[language]") {
  const Document document = read_claim_text(
      "var z[3]\nclaim c: norm(z) + sqrt(z[0]^2 + abs(z[1]))/3 + sum(log(1 + exp(z)) + log(cosh(z))) + 1/norm([1, 2]) "
      "> 0\n"
      "claim twice: 1/z + 2/z^2 > 0");
  CHECK(document.claims[0].hazards.empty());
  REQUIRE(document.claims[1].hazards.size() == 1);
  CHECK(document.claims[1].hazards[0].possible.kind() == Formula::Kind::some_entry);
  CHECK(document.claims[1].hazards[0].term == "1/z");
}

TEST_CASE("premises and earlier assumptions guard a term", "[language]") {
  const std::string nested = "var x\nclaim c: x > 0 implies (x != 1 implies 1/log(x) != 0)";
  for (const int x : {0, 1, 2}) CHECK(at(nested, {x}) == "true");
  CHECK(at("var x\nlet y = 1/x\nclaim c: x != 0 implies y != 0", {0}) == "true");
  CHECK(at("var x\nlet y = 1/x\nclaim c: (x != 0 implies y != 0) and y != 1", {0}) == "undefined");
  CHECK(at("var x\nlet y = 1/x\nclaim c: x == 0", {0}) == "true");
  CHECK(at("var x\nassume x != 0\nassume 1/x > 0\nclaim c: x > 0", {0}) == "outside");
  CHECK(at("var x\nassume 1/x > 0\nassume x != 0\nclaim c: x > 0", {0}) == "undefined");
}

TEST_CASE("a claim has the variables that it mentions or that restrict them", "[language]") {
  CHECK(at("var x\nvar y\nclaim c: x - x == 0") == "has 1 coordinates");
  CHECK(at("var x\nvar y\nassume y > 0\nclaim c: x > 0") == "has 2 coordinates");
  CHECK(at("var x\nvar y in [0, x]\nclaim c: x >= 0", {-1, 0}) == "outside");
  CHECK(at("var x\nvar w in ball(x, 1)\nvar y in [0, w]\nclaim c: x >= -1") == "has 3 coordinates");
  CHECK(at("var x\nvar y in [x - 1, x + 1]\nvar w in ball(x, 1)\nclaim c: x >= 0", {-1}) == "false");
}

TEST_CASE("a region that can be empty restricts through other regions", "[language]") {
  const Document document = read_claim_text(
      "var x\nvar u\nvar w\nvar idle in ball(x, 1)\nvar m in ball(x, 1)\nvar y in [u, m]\nvar t in [0, u]\n"
      "var s in [0, w]\nclaim c: x > 0");
  std::string names;
  for (const Variable& variable : document.claims[0].variables) names += variable.symbol.name();
  CHECK(names == "xumyt");
}

TEST_CASE("regions become constraints", "[language]") {
  const std::string box = "var z[2] in [[0, -inf], [inf, 1]]\nclaim c: z == z";
  CHECK(at(box, {1000, -1000}) == "true");
  CHECK(at(box, {-1, 0}) == "outside");
  CHECK(at(box, {0, 2}) == "outside");
  CHECK(at("var W[2, 2] in [[0, -inf], 1]\nclaim c: W == W", {0, -5, -1, 0}) == "outside");
  CHECK(at("var W[2, 2] in [[0, -inf], 1]\nclaim c: W == W", {0, -5, 1, -5}) == "true");
  CHECK(at("var r\nvar x in ball(0, r)\nclaim c: x == x", {-1, 0}) == "outside");
  CHECK(at("var q[2] in sphere()\nclaim c: q > 0", {Rational(3, 5), Rational(4, 5)}) == "true");
}

TEST_CASE("a region does not hide the points where it has no meaning", "[language]") {
  const std::string region = "var x in [-1, 1]\nvar y in [0, sqrt(x)]\n";
  CHECK(at(region + "claim c: y <= 1", {-1, 0}) == "undefined");
  CHECK(at(region + "claim c: y <= 1", {-2, 0}) == "outside");
  CHECK(at(region + "assume x >= 0\nclaim c: y <= 1", {-1, 0}) == "outside");
}

TEST_CASE("the named inequalities are their definitions", "[language]") {
  const Document document = read_claim_text(
      "var z[2]\nvar d[2]\nlet s = [1, 2]\nlet good = correlated(d, z, s, 2, 3, 5)\nclaim a: good\n"
      "claim b: dot(d, z - s) >= 2*sqnorm(z - s) + 3*sqnorm(d) - 5\n"
      "claim c: contracts(d, z, s, 2, 3, 5)\nclaim d: sqnorm(z - 2*d - s) <= (1 - 2*3*2)*sqnorm(z - s) + 2*2*5\n"
      "claim e: sharp(d, z, s, 2)\nclaim f: dot(d, z - s) >= 2*norm(z - s)\nclaim g: not good");
  for (const std::size_t i : {0, 2, 4}) CHECK(document.claims[i].conclusion == document.claims[i + 1].conclusion);
  REQUIRE(document.claims[0].correlation);
  CHECK(document.claims[0].correlation->beta.is(3));
  CHECK(document.claims[0].comparisons.at(0).right_text == "2*sqnorm(z - s) + 3*sqnorm(d) - 5");
  CHECK_FALSE(document.find_claim("g")->correlation);
}

std::string gradient_at(const std::string& body, const std::string& expected, const std::vector<Rational>& point,
                        const std::string& derivative = "grad") {
  return at(fmt::format("def f(z) = {}\nvar z{}\nclaim c: {}(f, z) == {}", body,
                        point.size() == 1 ? "" : fmt::format("[{}]", point.size()), derivative, expected),
            point);
}

TEST_CASE("grad is defined where there is one subgradient", "[language]") {
  for (const char* smooth : {"z*abs(z)", "relu(z)^2", "abs(z)^1.5", "relu(z) - relu(-z) - z", "z*relu(z)"}) {
    CAPTURE(smooth);
    CHECK(gradient_at(smooth, "0", {0}) == "true");
  }
  for (const char* rough : {"abs(z)", "max(z, 2*z)", "sqrt(abs(z))", "sqrt(z)", "z^(1/3)", "acos(1 - z)", "z/z"}) {
    CAPTURE(rough);
    CHECK(gradient_at(rough, "0", {0}) == "undefined");
  }
  for (const char* rough : {"norm(z)", "norm1(z)", "abs(abs(z[0]) - abs(z[1]))", "max(z)"}) {
    CAPTURE(rough);
    CHECK(gradient_at(rough, "0", {0, 0}) == "undefined");
  }
  CHECK(gradient_at("norm(z)^3", "0", {0, 0}) == "true");
  CHECK(gradient_at("norm1([[1, 1], [0, 0]] @ z)", "[1, 1]", {1, 0}) == "true");
  CHECK(gradient_at("sum(roll(z, 1) * abs(z))", "0", {0, 1}) == "undefined");
  std::vector<Rational> wide(40, 1);
  wide[0] = 0;
  CHECK(gradient_at("dot(range(40), abs(z))", "range(40)", wide) == "true");
  wide[1] = 0;
  CHECK(gradient_at("dot(range(40), abs(z))", "range(40)", wide) == "undefined");
}

TEST_CASE("losses that are smooth across their kinks leave nothing to prove", "[language]") {
  for (const char* loss :
       {"min(abs(t), 1)*abs(t) - min(abs(t), 1)^2/2", "t^2/2 - relu(abs(t) - 1)^2/2", "t*abs(t)", "max(0, 1 - t)^2"}) {
    CAPTURE(loss);
    const std::string text =
        "def h(t) = {}\ndef f(z) = sum(h([[1, 2], [3, 4], [5, 7]] @ z - 1))\nvar x\nvar z[2]\n"
        "claim c: grad(h, x) < 1 and grad(f, z) < 1";
    CHECK(read_claim_text(fmt::format(fmt::runtime(text), loss)).claims[0].hazards.empty());
  }
}

TEST_CASE("hess is defined where the gradient has a derivative", "[language]") {
  CHECK(gradient_at("z^2*abs(z) + z^2", "2", {0}, "hess") == "true");
  CHECK(gradient_at("relu(z)^3", "0", {0}, "hess") == "true");
  CHECK(gradient_at("relu(z)^2", "1", {0}, "hess") == "undefined");
  CHECK(gradient_at("z*abs(z)", "0", {0}, "hess") == "undefined");
  CHECK(gradient_at("abs(z)", "0", {0}, "hess") == "undefined");
  CHECK(gradient_at("z[0]^2*abs(z[1])", "0", {0, 0}, "hess") == "in doubt");
}

TEST_CASE("nested gradients keep their parameters apart", "[language]") {
  CHECK(at("var x\ndef f(t) = x*t^2\ndef g(x) = x*grad(f, x)\nclaim c: grad(g, x) == 4*x^2", {3}) == "true");
  CHECK(at("def f(x) = x^3\ndef g(x) = grad(f, x^2)\nclaim c: grad(g, grad(f, 1)) == 12*27") == "true");
}

std::string random_piecewise(std::mt19937& random, int depth) {
  const char* leaves[] = {"z[0]", "z[1]", "z[0]", "z[1]", "1", "(z[0] - z[1])"};
  if (depth == 0) return leaves[random() % 6];
  const std::string a = random_piecewise(random, depth - 1);
  const std::string b = random_piecewise(random, static_cast<int>(random() % depth));
  const char* forms[] = {"abs({0})",       "max({0}, {1})",     "min({0}, {1})",
                         "({0} - {1})",    "({0}*{1})",         "(relu({0})^2)",
                         "({0}*abs({0}))", "norm1([{0}, {1}])", "dot([{1}, {0}], abs([{0}, {1}]))"};
  return fmt::format(fmt::runtime(forms[random() % 9]), a, b);
}

// How far exact difference quotients, at points all around and 1e-30 away, are from what grad gives at the point.
Rational spread_of_slopes(const std::string& body, const std::vector<Rational>& point) {
  const Rational near = *Rational::parse("1e-30"), step = *Rational::parse("1e-150");
  const Document document = read_claim_text("def f(z) = " + body);
  const auto f = [&](const Rational& x, const Rational& y) {
    const Expr argument = document.graph->data(Block(std::vector{x, y}), {2});
    return *exact_value(document.apply("f", {&argument, 1}).expr);
  };
  const std::vector<Rational> claimed =
      *exact_values(document.expression("grad(f, p)", {{"p", document.graph->data(Block(point), {2})}}).expr);
  Rational spread;
  for (int k = 0; k < 24; ++k) {
    const Rational x = point[0] + near * Rational::from_double(std::cos(0.1 + k * 0.2618));
    const Rational y = point[1] + near * Rational::from_double(std::sin(0.1 + k * 0.2618));
    const Rational here = f(x, y);
    spread = max(spread,
                 abs((f(x + step, y) - here) / step - claimed[0]) + abs((f(x, y + step) - here) / step - claimed[1]));
  }
  return spread;
}

TEST_CASE("random kinks agree with the slopes nearby", "[language]") {
  std::mt19937 random(7);
  int smooth = 0, rough = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const std::string body = random_piecewise(random, 3);
    const std::vector<Rational> point{static_cast<int>(random() % 3 == 0), static_cast<int>(random() % 3 == 0)};
    CAPTURE(body, point);
    const std::string found = gradient_at(body, "grad(f, z)", point);
    if (found != "in doubt") CHECK((found == "true") == (spread_of_slopes(body, point) < Rational(1, 1000)));
    smooth += found == "true";
    rough += found == "undefined";
  }
  CHECK(smooth > 100);
  CHECK(rough > 50);
  CHECK(smooth + rough > 340);
}

TEST_CASE("an error gives the place, the evidence and the next step", "[language]") {
  CHECK(error_in("let A = ones(24, 4)\nvar z[3]\nlet α = sqnorm(A @ z - 1)") ==
        "<text>:3:16: error: cannot multiply a 24 x 4 matrix by a vector of 3\n"
        "    3 | let α = sqnorm(A @ z - 1)\n"
        "      |                ^~~~~\n"
        "  note: A is a 24 x 4 matrix\n"
        "  note: z is declared as a vector of 3 on line 2");
  const Table table{{"claim c: sqr(2) > 0", "did you mean sqrt?"},
                    {"let alpha = 1\nclaim c: α > 0", "did you mean alpha?"},
                    {"var x\nvar y\nclaim c: xy > 0", "did you mean x*y?"},
                    {"def f(x) = y\nlet y = 1", "declared on line 2"},
                    {"def f(x) = f(x)", "unknown name 'f'"},
                    {"var x\nclaim c: 2x > 0", "as in 2*x"},
                    {"var x\nclaim c: x(1 + x) > 0", "x*(...)"},
                    {"claim c: 1 = 1", "write == to compare"},
                    {"var x\nclaim c: |x| > 0", "abs(x)"},
                    {"let A = eye(2)\nlet B = A'", "A.T"},
                    {"let u = [1 2]", "a comma"},
                    {"let u = [1 -2]", "a new entry?"},
                    {"let u = 2²³", "several digits"},
                    {"let u = 2²^3", "in brackets"},
                    {"let A = [[1, 2], [3, 4]]².T", "in brackets"},
                    {"let x = (1\nlet y = 2", "1:9: error: this '('"},
                    {"let x = 1\n  + 2", "2:3: error"},
                    {"let x = 1\nvar x", "already declared on line 1"},
                    {"let a = eye(2)[1, None, [0, 1]]", "None cannot stand"},
                    {"let a = eye(2)[None, [0, 1], None, 1]", "None cannot stand"},
                    {"var x in [1, 0]", "reversed"},
                    {"var z[2] in [[0, 2], 1]", "reversed"},
                    {"var x in [pi, 3]", "reversed"},
                    {"var x in [inf, inf]", "cannot be inf"},
                    {"var x in ball(0, 1 - sqrt(2))", "radius is negative"},
                    {"var z in ball([0, 0], 1)", "var z[2]"},
                    {"claim c: inf - inf == 0", "infinite"},
                    {"let x = [1, 2][2]", "0 to 1"},
                    {"let x = [[1, 2], [3]]", "one shape"},
                    {"claim c: 1 + 1", "expected a condition"},
                    {"let x = dot([1])", "dot(u, v)"},
                    {"def f(x) = x\nlet g = grad(f, [1, 2])", "must give a number"},
                    {"var x\nlet y = 1 if x > 0 else 0", "constant"},
                    {"def f(x) = x[3]\nlet y = f([1])", "f is used at <text>:2:9"},
                    {std::string("\xFF\xFEl\0", 4), "not UTF-8"}};
  for (const auto& row : table) CHECK_SAYS(error_in(row.first), row.second);
}

TEST_CASE("pasted notation is read as its author meant, or gets a hint", "[language]") {
  CHECK(at("var x\nclaim c: 1.5×10⁻³ + 2·x⁻¹ == 0.5015", {4}) == "true");
  CHECK(at("claim c: 2·[1, 2] == [2, 4]") == "true");
  const Table table{{"z·z <= 1", "dot(u, v)"},
                    {"[1 +2] > 0", "a new entry?"},
                    {"[1\n-2] > 0", "a new entry?"},
                    {"x \\leq 1", "\\leq: write <="},
                    {"x \\le 1", "\\le: write <="},
                    {"\\|z\\| > 0", "norm(x)"},
                    {"\\alpha > 0", "alpha has no backslash"},
                    {"x <> 1", "write !="},
                    {"outer(z, z) ⪰ 0", "psd("},
                    {"𝑥 > 0", "plain one"},
                    {"x\u2062x > 0", "U+2062"},
                    {"1e−3 > 0", "1e-3"},
                    {"sin x > 0", "sin(x)"},
                    {"sin²(x) > 0", "sin(...)^2"},
                    {"z^T z > 0", "A.T @ z"},
                    {"<z, z> > 0", "dot(u, v)"},
                    {"z₁ > 0", "z[i]"},
                    {"x* > 0", "x_star"},
                    {"x in [0, 1)", "includes its ends"},
                    {"x > 0 % positive", "a comment starts with #"},
                    {"x > 0\n% it's positive", "4:1: error: a comment starts with #"}};
  for (const auto& row : table) CHECK_SAYS(error_in("var x\nvar z[2]\nclaim c: " + row.first), row.second);
}

TEST_CASE("reading stops at the deadline", "[language]") {
  const std::atomic<bool> cancelled = true;
  ReadOptions options;
  options.deadline.cancel = &cancelled;
  // Each text has a fault at its end, which is not reached.
  CHECK_THROWS_AS(read_claim_text("let x = 1" + repeated("+1", 9999) + ")", options), Interrupted);
  options.file_name = "a.smt2";
  CHECK_THROWS_AS(read_claim_text(repeated("(echo)", 9999) + ")", options), Interrupted);
}

TEST_CASE("absurd sizes are refused, and long honest input is read", "[language]") {
  std::string squares = "let a0 = 3\n", doubling = "def f0(x) = x\n", conditions = "var x\nlet c0 = x > 0\n";
  for (int i = 1; i < 60; ++i) {
    squares += fmt::format("let a{0} = a{1}*a{1}\n", i, i - 1);
    doubling += fmt::format("def f{0}(x) = f{1}(f{1}(x))\n", i, i - 1);
    conditions += fmt::format("let c{0} = (c{1} or x > {0}) and (c{1} or x < -{0})\n", i, i - 1);
  }
  const Table table{{"let x = 10^10^10", "exponent is too large"},
                    {"let x = 1e999999999", "exponent"},
                    {"let x = (10^9999)^9999", "too long"},
                    {squares, "too long"},
                    {doubling + "let y = f59(1)", "steps"},
                    {conditions, "too large"},
                    {"let x = eye(100000)", "too large"},
                    {"let x = normal(10^5, 10^5)", "the limit is 50000000"},
                    {"let x = concat(ones(5*10^7), ones(5*10^7))", "the limit is 50000000"},
                    {"let x = [ones(5*10^7), ones(5*10^7)]", "the limit is 50000000"},
                    {"var z[10^7]", "at most"},
                    {"let x = sum(i for i in range(10^12))", "too long"},
                    {"def w(f) = f(f)\nlet x = w(w)", "nested"},
                    {"let x = " + repeated("(", 9999) + "1" + repeated(")", 9999), "nested"},
                    {"let x = " + repeated("-", 9999) + "1", "nested"},
                    {"let x = 1" + repeated("^1", 9999), "nested"},
                    {"let x = pi" + repeated(".T", 9999), "nested"}};
  for (const auto& row : table) CHECK_SAYS(error_in(row.first), row.second);
  CHECK(at("var x\nclaim c: x" + repeated(" + x^2 + x", 20'000) + " == 120002", {2}) == "true");
}

TEST_CASE("a long chain of lets keeps each hazard once, in the order of the text", "[language]") {
  std::string text = "var x\nvar y\nlet a0 = 1/y\n";
  for (int i = 1; i <= 3000; ++i) text += fmt::format("let a{0} = 1/(x - {0}) + a{1} + a{1}/y\n", i, i - 1);
  const Document document = read_claim_text(text + "claim c: a3000 > 0");
  const std::vector<Hazard>& hazards = document.claims[0].hazards;
  REQUIRE(hazards.size() == 3001);
  CHECK(hazards.front().term == "1/(x - 3000)");
  CHECK(hazards.back().term == "1/y");
  CHECK(document.claims[0].variables.size() == 2);
}

TEST_CASE("options replace a let, and the fingerprint follows the meaning", "[language]") {
  const std::string text = "let a = 1\nlet b = load(\"absent.csv\")\nclaim c: a*b + w == [7, 14]";
  ReadOptions options;
  options.arrays["b"] = options.arrays["w"] = {std::make_shared<const Block>(std::vector<double>{1, 2}), {2}};
  const std::string plain = read_claim_text(text, options).fingerprint;
  CHECK(read_claim_text("# A comment.\n\n" + text + "  \n", options).fingerprint == plain);
  options.overrides = {parse_override("a=0"), parse_override(" a = 2*3")};
  CHECK(at(text, {}, options) == "true");
  CHECK(read_claim_text(text, options).fingerprint != plain);
  options.overrides = {{"A", "1"}};
  CHECK_SAYS(error_in(text, options), "did you mean a?");
  CHECK(read_claim_text("claim c: 1 < 2").fingerprint == "3aa0b18c36bc6b92");
}

TEST_CASE("commands read more text in the file's scope", "[language]") {
  const Document document = read_claim_text("let c = 2\nvar x in [1, 2]\nvar y\ndef f(a, b) = c*a/b");
  const Expr three = document.graph->constant(3);
  CHECK(document.expression("f(t, 1)", {{"t", three}}).expr.is(6));
  CHECK(document.arity("f") == 2U);
  CHECK(document.value_of("c")->expr.is(2));
  CHECK_FALSE(document.value_of("x"));
  const Claim context = document.context(document.apply("f", std::vector{three, document.find_variable("x")->symbol}));
  CHECK(context.variables.size() == 1);
  CHECK(context.hazards.size() == 1);
  CHECK(document.condition("y - y < x").variables.size() == 2);
  CHECK_SAYS(report_of([&] { return document.expression("1 + q", {}, "--from"); }), "--from:1:5: error");
}

}  // namespace
}  // namespace basin::testing
