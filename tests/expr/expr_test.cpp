#include <random>
#include <set>

#include "expr/build.hpp"
#include "expr/derivative.hpp"
#include "expr/evaluate.hpp"
#include "expr/formula.hpp"
#include "expr/identity.hpp"
#include "expr/krawczyk.hpp"
#include "expr/polynomial.hpp"
#include "expr/power_divider.hpp"
#include "expr/print.hpp"
#include "expr/semidefinite.hpp"
#include "expr/singularities.hpp"
#include "expr/tape.hpp"
#include "expr/vectorise.hpp"
#include "number/lanes.hpp"
#include "support/catch.hpp"

using namespace basin;

namespace {

constexpr int bits = 256;

BigInterval big(const Rational& value) { return BigInterval::enclosing(value, bits); }
bool overlap(const BigInterval& a, const BigInterval& b) { return intersect(a, b).has_value(); }

// A term with the value that its plain formula has, computed without the graph.
struct Sample {
  Expr term;
  BigInterval value;
};

// Grows terms from earlier ones, so that the simplifications for equal operands come up often.
std::vector<Sample> random_terms(std::mt19937& random, std::vector<Sample> pool, int count) {
  Graph& graph = pool.front().term.graph();
  for (const Rational& number : {Rational(0), Rational(1), Rational(-1), Rational(1, 2), Rational(3)}) {
    pool.push_back({graph.constant(number), big(number)});
  }
  pool.push_back({graph.pi(), BigInterval::pi(bits)});
  for (const std::size_t wanted = pool.size() + count; pool.size() < wanted;) {
    const auto first = static_cast<unsigned>(Op::add),
               last = static_cast<unsigned>(random() % 2 == 0 ? Op::divide : Op::tanh);
    const auto op = static_cast<Op>(first + random() % (last - first + 1));
    const Sample a = pool[random() % pool.size()], b = pool[random() % pool.size()];
    const int exponent = static_cast<int>(random() % 7) - 2;
    const BigInterval value = apply_operation(op, a.value, b.value, exponent);
    if (op == Op::jump || !value.defined() || !is_subset(value, BigInterval::between(-1e3, 1e3))) continue;
    pool.push_back({apply_operation(op, a.term, b.term, exponent), value});
  }
  return pool;
}

BigInterval value_at(Expr term, const std::vector<std::pair<Expr, BigInterval>>& point) {
  Evaluator<BigInterval> evaluate({bits});
  for (const Expr variable : variables_of(term)) evaluate.bind(variable, {BigInterval::between(0, 1)});
  for (const auto& [variable, value] : point) evaluate.bind(variable, {value});
  return evaluate(term).front();
}

Expr numbers(Graph& graph, const Shape& shape, std::mt19937& random) {
  std::vector<Rational> values;
  for (std::size_t i = 0; i < shape.size(); ++i) values.emplace_back(static_cast<int>(random() % 33) - 16, 8);
  return graph.data(Block(std::move(values)), shape);
}

}  // namespace

TEST_CASE("simplifying, expanding and compiling keep a term's value", "[expr]") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    Graph graph;
    const std::vector<Expr> inputs{graph.variable("x"), graph.variable("y")};
    const Rational x(static_cast<int>(random() % 17) - 8, 4), y(static_cast<int>(random() % 17) - 8, 8);
    Expansion expansion(graph);
    for (const auto& [term, value] : random_terms(random, {{inputs[0], big(x)}, {inputs[1], big(y)}}, 25)) {
      CAPTURE(term, x, y, value);
      const auto at_point = [&](Expr expr) { return value_at(expr, {{inputs[0], big(x)}, {inputs[1], big(y)}}); };
      REQUIRE(overlap(at_point(term), value));
      REQUIRE(overlap(at_point(expansion.to_term(expansion(term))), value));
      const Tape tape(inputs, {&term, 1});
      TapeRunner<Lanes> runner(tape);
      const UpwardRounding rounding;
      runner.input(0) = Lanes::broadcast(Interval::enclosing(x));
      runner.input(1) = Lanes::broadcast(Interval::enclosing(y));
      runner.run();
      REQUIRE(overlap(BigInterval::from(runner.output(0).get(7), bits), value));
    }
  }
}

TEST_CASE("a derivative on an interval holds the difference quotient", "[expr]") {
  std::mt19937 random(2);
  int checked = 0;
  for (int trial = 0; trial < 200; ++trial) {
    Graph graph;
    const Expr x = graph.variable("x");
    const Rational from(static_cast<int>(random() % 33) - 16, 8), step(1, 1 << 20);
    for (const Sample& sample : random_terms(random, {{x, big(from)}}, 20)) {
      const std::vector<Expr> nodes = postorder(sample.term);
      if (std::any_of(nodes.begin(), nodes.end(), [](Expr node) { return node.op() == Op::sign; })) continue;
      const BigInterval span = BigInterval::enclosing(from - step, from + 2 * step, bits);
      const BigInterval rise =
          value_at(sample.term, {{x, upper_end(span)}}) - value_at(sample.term, {{x, lower_end(span)}});
      for (const Expr slope :
           {gradient(sample.term, x), derivative_along({&sample.term, 1}, x, graph.constant(1)).front()}) {
        CAPTURE(sample.term, slope, from);
        if (!value_at(sample.term, {{x, span}}).defined() || !value_at(slope, {{x, span}}).defined()) continue;
        REQUIRE(overlap(value_at(slope, {{x, span}}), rise / big(3 * step)));
        ++checked;
      }
    }
  }
  REQUIRE(checked > 5000);
}

TEST_CASE("a divided term times the power of r is the term", "[expr]") {
  std::mt19937 random(3);
  int divided = 0;
  for (int trial = 0; trial < 400; ++trial) {
    Graph graph;
    const Expr r = graph.variable("r"), u = graph.variable("u");
    const Rational distance(1 + static_cast<int>(random() % 48), 16), direction(static_cast<int>(random() % 17) - 8, 8);
    int unknowns = 0;
    PowerDivider divider(r, 2 + 2 * (trial % 2), [&] { return graph.variable("t" + std::to_string(unknowns++)); });
    const Rational offset(1, 2);
    const Sample step{r * u, big(distance * direction)}, shifted{offset + r * u, big(offset + distance * direction)};
    for (const Sample& sample : random_terms(random, {step, shifted, step, {r, big(distance)}}, 12)) {
      const Expr at_zero = substitute(sample.term, {{r, graph.constant(0)}});
      const BigInterval start = value_at(at_zero, {{u, big(direction)}});
      if (!start.defined()) continue;
      const auto [order, quotient] = divider.factor(sample.term - at_zero);
      CAPTURE(sample.term, order, quotient, distance, direction);
      const BigInterval value = value_at(quotient, {{r, big(distance)}, {u, big(direction)}});
      REQUIRE(overlap(pow(big(distance), order) * value, sample.value - start));
      divided += order > 0 ? 1 : 0;
    }
  }
  REQUIRE(divided > 2000);
}

TEST_CASE("the divider finds the order of a zero", "[expr]") {
  Graph graph;
  const Expr r = graph.variable("r");
  int unknowns = 0;
  PowerDivider divider(r, 8, [&] { return graph.variable("t" + std::to_string(unknowns++)); });
  CHECK(divider.factor(r - sin(r)).order == 3);
  CHECK(divider.factor(cos(r) - 1 + square(r) / 2).order == 4);
  CHECK(divider.factor(abs(1 - r) - 1).order == 1);
  CHECK(divider.factor(sqrt(square(r) + pow(r, 4))).order == 1);
  CHECK(divider.factor(exp(1 + r) - exp(graph.constant(1)) * (1 + r)).order == 2);
  CHECK(divider.factor(r - sin(r) + *Rational::parse("1e-40")).order == 0);
}

TEST_CASE("arrays, their terms and their derivatives agree", "[expr]") {
  std::mt19937 random(4);
  for (const std::size_t rows : {3, 700}) {  // the second takes the midpoint-radius product
    Graph graph;
    const Expr z = graph.variable("z", {4}), a = numbers(graph, {rows, 4}, random), b = numbers(graph, {4, 4}, random);
    const Expr mixed = stack({gather(z, {3, 0}, {2}), entry(z, 1) * entry(z, 2), sum(z)}, {4});
    const Expr f = sum(pow(matmul(a / Rational(3), z) - 1, 4)) + sqnorm(matmul(outer(z, mixed), b) - transpose(b * z)) +
                   dot(matmul(z, b), scatter(z, {1, 1, 0, 3}, {4})) +
                   greatest_entry(square(z) + numbers(graph, {4}, random) / 7);
    const Expr at = numbers(graph, {4}, random), slopes = gradient(f, z);
    const auto exactly = [&](Expr expr) { return exact_values(substitute(expr, {{z, at}})).value(); };
    Evaluator<Interval> evaluate;
    evaluate.bind(z, Evaluator<Interval>()(at));
    const std::vector<Expr> by_terms = gradient(term_of(f), entries(z));
    for (std::size_t i = 0; i < 4; ++i) {
      REQUIRE(exactly(slopes)[i] == exactly(by_terms[i])[0]);
      REQUIRE(contains(evaluate(slopes)[i], exactly(slopes)[i]));
      REQUIRE(evaluate(slopes)[i].radius() < 1e-6);
      REQUIRE(exactly(hessian(f, z))[4 * i + 2] == exactly(gradient(by_terms[i], entries(z)[2]))[0]);
    }
  }
}

TEST_CASE("identities are recognised, and near misses are not", "[expr]") {
  Graph graph;
  const Expr x = graph.variable("x"), y = graph.variable("y"), two = graph.constant(2);
  const std::vector<Expr> zeros = {
      square(sin(x)) + square(cos(x)) - 1,
      sin(2 * x + y) - 2 * sin(x) * cos(x) * cos(y) - cos(2 * x) * sin(y),
      sin(x - y) + sin(y) * cos(x) - sin(x) * cos(y),
      pow(abs(x), 3) - square(x) * abs(x),
      exp(log(-2 * x) + y) + 2 * x * exp(y),
      exp(x + y) - exp(x) * exp(y),
      square(cosh(x)) - square(sinh(x)) - 1,
      (square(x) - square(y)) / (x - y) - x - y,
      max(x, y) + min(x, y) - x - y,
      pow(sqrt(x + y), 3) - (x + y) * sqrt(y + x),
      log(3 * exp(x)) - x - log(graph.constant(3)),
      sqrt(two) * sqrt(graph.constant(3)) - sqrt(graph.constant(6)),
      (1 + tanh(x / 2)) / 2 - exp(x) / (1 + exp(x)),
  };
  for (const Expr zero : zeros) {
    CAPTURE(zero);
    CHECK(is_identically_zero(zero));
    CHECK_FALSE(is_identically_zero(zero + *Rational::parse("1e-60") * x));
  }
  // Each of these vanishes for all positive arguments, so a sample cannot refute it.
  const std::vector<Expr> others{abs(x) - x,
                                 sqrt(square(x) * square(y)) - x * y,
                                 asin(sin(x)) - x,
                                 abs(x * y) - abs(x) * y,
                                 relu(-x),
                                 sign(x, y) - 1,
                                 log(-(x * exp(y) - 2 * x * exp(y))) - log(abs(x)) - y + relu(-y)};
  for (const Expr other : others) {
    CAPTURE(other);
    CHECK_FALSE(is_identically_zero(other));
  }
}

TEST_CASE("multiples of pi and bounds on roots are simplified with their signs", "[expr]") {
  Graph graph;
  for (int sevenths = -15; sevenths <= 15; ++sevenths) {
    const Expr angle = Rational(sevenths, 7) * graph.pi();
    CHECK(overlap(enclose(sin(angle)), sin(enclose(angle))));
    CHECK(overlap(enclose(cos(angle)), cos(enclose(angle))));
  }
  const Expr x = graph.variable("x");
  CHECK(is_positive(sqrt(x) + 1).substitute({{x, graph.constant(0)}}).is_true());
  CHECK(is_nonnegative(-1 - sqrt(x)).substitute({{x, graph.constant(0)}}).is_false());
}

TEST_CASE("each function without a power series at a point is singular there", "[expr]") {
  Graph graph;
  const Expr x = graph.variable("x"), zero = graph.constant(0);
  for (const Expr body : {sqrt(x), pow(x, graph.constant(Rational(3, 2))), asin(1 - x), acos(x - 1), sign(x, zero)}) {
    const Formula singular = Formula::any(singularities_of({x, body}));
    CAPTURE(body);
    CHECK(singular.substitute({{x, zero}}).is_true());
    CHECK(singular.substitute({{x, graph.constant(1)}}).is_false());
  }
}

TEST_CASE("Krawczyk's test needs the zero in its box, and encloses it however slowly it converges", "[expr]") {
  Graph graph;
  const Expr x = graph.variable("x");
  const SecondOrder derivatives({x, square(x - 1) / 2});
  const Matrix<double> timid(1, 1, std::vector{0.25});
  const Isolation beside{{1.5}, {0.4}, timid}, around{{1.25}, {1}, timid};
  CHECK_FALSE(Krawczyk<BigInterval>(derivatives, beside, {}).contraction());
  Krawczyk<BigInterval> test(derivatives, around, {});
  CHECK(contains(test.enclose_zero(test.contraction().value()).front(), 1));
}

TEST_CASE("scalars become one array only where they are alike", "[expr]") {
  Graph graph;
  const Expr x = graph.variable("x", {2}), y = graph.variable("y", {2});
  CHECK(as_function_of_rows(std::vector{square(entry(x, 0)), square(entry(x, 1))}) == square(x));
  CHECK_FALSE(as_function_of_rows(std::vector{square(entry(x, 0)), pow(entry(x, 1), 3)}));
  CHECK_FALSE(as_function_of_rows(std::vector{entry(x, 0), entry(y, 1)}));
  const Expr data = graph.data(Block(std::vector{1.0, 2.0, 3.0, 4.0}), {2, 2});
  const std::vector<Expr> products{dot(gather(exp(data), {0, 1}, {2}), x), dot(gather(sin(data), {2, 3}, {2}), x)};
  CHECK(is_identically_zero(entry(as_function_of_rows(products), 1) - products[1]));
}

TEST_CASE("nodes that share a hash are still ordered", "[expr]") {
  Graph graph;
  const Expr x = graph.variable("x", {2});
  std::set<Expr, StructuralOrder> ordered;
  for (const int step : {0, 2, 1, 2, 0}) {
    const Expr data = graph.data(Block(std::vector{Rational(1, 3) + ldexp(Rational(step), -100), Rational(2)}), {2});
    ordered.insert(sum(exp(data * x)));
  }
  CHECK(ordered.size() == 3);
  CHECK(ordered.begin()->hash() == ordered.rbegin()->hash());
}

TEST_CASE("a term is affine only if it is so at every point", "[expr]") {
  Graph graph;
  const Expr x = graph.variable("x", {2}), y = graph.variable("y", {2});
  for (const Expr affine : {x / y - exp(y), dot(x, abs(y)) * entry(y, 0), matmul(outer(y, x + 1), y)})
    CHECK(is_affine(affine, x));
  for (const Expr other : {log(x) - log(2 * x), y / x, x * (x + y), outer(x, x), relu(x)})
    CHECK_FALSE(is_affine(other, x));
}

TEST_CASE("a formula and its negation never agree", "[expr]") {
  Graph graph;
  const Expr z = graph.variable("z", {2}), length = sqrt(sqnorm(z));
  for (const Formula& formula :
       {is_nonnegative(5 - length), is_positive(length - 5), is_positive(-5 - length), is_zero(square(z - 3)),
        is_nonzero(z) || (is_positive(entry(z, 0)) && is_zero(abs(entry(z, 1))))}) {
    for (const auto& values : {std::vector<double>{3, 4}, {3, 3}, {0, 0}, {12, 5}, {1, 0}}) {
      const auto decide = [&](const Formula& open) {
        const Formula closed = open.substitute({{z, graph.data(Block(values), {2})}});
        const auto holds = [](const auto& self, const Formula& part) -> bool {
          const bool of_all = part.kind() == Formula::Kind::all || part.kind() == Formula::Kind::every_entry;
          std::vector<bool> truths;
          for (const Formula& inner : part.parts()) truths.push_back(self(self, inner));
          for (std::size_t i = 0; part.is_comparison() && i < part.term().size(); ++i) {
            truths.push_back(satisfies(certain_sign(entry(part.term(), i)).value(), part.relation()));
          }
          return (std::count(truths.begin(), truths.end(), !of_all) == 0) == of_all;
        };
        return holds(holds, closed);
      };
      CAPTURE(to_string(formula), values);
      CHECK(decide(formula) != decide(!formula));
    }
  }
}

TEST_CASE("scalars that are alike become an array with the same entries", "[expr]") {
  std::mt19937 random(21);
  int merged = 0;
  for (int trial = 0; trial < 300; ++trial) {
    Graph graph;
    const auto number = [&] { return Rational(static_cast<int>(random() % 9) - 4, 3); };
    const auto vector = [&] { return graph.data(Block(std::vector{number(), number(), number()}), {3}); };
    const Expr z = graph.variable("z", {3}), shared = vector();
    const auto formula_seed = random();
    std::vector<Expr> scalars;
    for (std::size_t i = 0; i < 3; ++i) {
      std::mt19937 formula(formula_seed);
      const Expr row = vector();
      std::vector<Expr> pool{dot(row, z), dot(row, shared), entry(z, i), graph.constant(number()), sqnorm(z)};
      for (int step = 0; step < 4; ++step) {
        const Expr a = pool[pool.size() - 1 - formula() % 2], b = pool[formula() % pool.size()];
        const Expr forms[] = {a + b, a - b, a * b, abs(a - b), max(a, b), square(a), a / (1 + square(b))};
        pool.push_back(forms[formula() % std::size(forms)]);
      }
      scalars.push_back(pool.back());
    }
    const Expr array = as_function_of_rows(scalars);
    if (!array) continue;
    ++merged;
    const Substitution point{{z, vector()}};
    REQUIRE(exact_values(substitute(array, point)).value() ==
            exact_values(substitute(stack(scalars, {3}), point)).value());
  }
  CHECK(merged > 100);
}

TEST_CASE("the quadratic form of rows that are images of the unit vectors keeps its value", "[expr]") {
  constexpr std::size_t size = 10;
  Graph graph;
  std::vector<double> ramp;
  for (std::size_t i = 0; i < size; ++i) ramp.push_back(static_cast<double>(i) - 2.5);
  const Expr z = graph.variable("z", {size}), at = graph.data(Block(ramp), {size}), u = square(at) - 3;
  const auto of_unit_vectors = [&](const auto& image) {
    std::vector<Expr> rows;
    for (std::size_t i = 0; i < size; ++i) {
      std::vector<double> unit(size);
      unit[i] = 1;
      rows.push_back(image(graph.data(Block(unit), {size})));
    }
    return stack(rows, {size, size});
  };
  const Expr curvature = hessian(square(sqnorm(z)) + sum(pow(z, 3)), z);
  CHECK(postorder(quadratic_form(curvature, u)).size() < postorder(curvature).size() / 2);
  for (const Expr matrix : {curvature, of_unit_vectors([&](Expr e) { return e + z; }),
                            of_unit_vectors([&](Expr e) { return square(e) * z; })}) {
    CHECK(exact_value(substitute(quadratic_form(matrix, u), {{z, at}})).value() ==
          exact_value(substitute(dot(u, matmul(matrix, u)), {{z, at}})).value());
  }
}
