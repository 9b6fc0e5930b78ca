// Random data. Its bits rest on std::mt19937_64 and std::seed_seq, which the standard fixes, on integer arithmetic, and
// on correctly rounded + - * / and sqrt. Changing any of this changes every sampled instance.
#include "language/builtins/random.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "expr/evaluate.hpp"
#include "language/outline.hpp"
#include "number/rounding.hpp"

namespace basin {
namespace {

constexpr double normal_step = 1.0 / 256;

std::uint64_t high_product(std::uint64_t a, std::uint64_t b) {
  return static_cast<std::uint64_t>((static_cast<unsigned __int128>(a) * b) >> 64U);
}

// Running sums of the weights exp(-k^2 / 2^17) of |k| = 0, 1, ..., in fixed point. Both signs share the weight of 0.
std::vector<std::uint64_t> normal_thresholds() {
  constexpr std::uint64_t one = 1, decay = 0 - (one << 47U) + (one << 29U) - 1365;  // 2^64 exp(-2^-17)
  std::uint64_t weight = one << 54U, ratio = decay;
  std::vector<std::uint64_t> sums{weight / 2};
  while ((weight = high_product(weight, ratio)) != 0) {
    sums.push_back(sums.back() + weight);
    ratio = high_product(high_product(ratio, decay), decay);
  }
  return sums;
}

/// Whether a statement of this kind starts there. Elsewhere the word is a plain name.
bool begins(std::span<const Token> tokens, std::size_t position, std::string_view kind) {
  return tokens[position].text == kind && (position == 0 || tokens[position - 1].kind == Token::Kind::newline);
}

bool is_draw(std::span<const Token> tokens, std::size_t position) {
  static const std::vector<Builtin> table = random_builtins();
  return tokens[position].kind == Token::Kind::name && tokens[position + 1].is("(") &&
         std::any_of(table.begin(), table.end(), [&](const Builtin& b) { return b.name == tokens[position].text; });
}

// A draw is known by its `let`, and by its place among the draws there. So the other lines of a file, and the size of
// the other arrays, do not change it.
std::string label_of(const Call& call) {
  const Span whole = call.elaborator.statement_around(call.span);
  const SourceText statement{whole.source->name, std::string(whole.view())};
  call.graph().deadline.check();
  const std::vector<Token> tokens = tokenize(statement);
  std::size_t position = 0, earlier = 0;
  for (; whole.begin + tokens[position].span.end <= call.span.begin; ++position)
    earlier += is_draw(tokens, position) ? 1 : 0;
  const bool repeats = !is_draw(tokens, position) || begins(tokens, 0, "def") ||
                       std::any_of(tokens.begin(), tokens.end(), [](const Token& token) { return token.is("for"); });
  if (repeats || begins(tokens, 0, "var") || begins(tokens, 0, "assume") || begins(tokens, 0, "claim")) {
    call.fail("random data must be drawn in a `let` that has no loop", {"draw a whole array there, and use its name"});
  }
  const Statement* seed = call.elaborator.statement_declaring("seed");
  if (seed != nullptr && seed->kind == Statement::Kind::let && seed->span.source == call.span.source &&
      seed->span.begin > call.span.begin)
    fail(seed->name_span, "`let seed` must come before the random data");
  std::string name = begins(tokens, 0, "let") ? std::string(tokens[1].text) : statement.name;
  if (name.starts_with("--set ")) name.erase(0, name.find(' ') + 1);
  return name + ' ' + std::to_string(earlier);
}

std::mt19937_64 engine_for(const Call& call) {
  Rational seed;
  if (const Declaration* declared = call.elaborator.scope().find("seed")) {
    const Expr* value = std::get_if<Expr>(&declared->value);
    const auto exact = value != nullptr && value->size() == 1 ? exact_values(*value) : std::nullopt;
    if (!exact || !exact->front().to_integer()) call.fail("this needs `seed` to be a whole number");
    seed = exact->front();
  }
  std::vector<std::uint32_t> words;
  for (const char byte : std::to_string(seed.to_integer().value_or(0)) + ' ' + label_of(call))
    words.push_back(static_cast<unsigned char>(byte));
  std::seed_seq sequence(words.begin(), words.end());
  return std::mt19937_64(sequence);
}

class Draws {
 public:
  explicit Draws(const Call& call) : engine_(engine_for(call)), deadline_(call.graph().deadline) {}

  /// Counts a small piece of work, and now and then minds the deadline.
  void tick() {
    if (++ticks_ % 65536 == 0) deadline_.check();
  }
  std::uint64_t below(std::uint64_t bound) {
    tick();
    return high_product(engine_(), bound);
  }
  double sign() { return below(2) == 0 ? 1 : -1; }
  /// The middle of one of 2^bits equal parts of [0, 1].
  double uniform(unsigned bits) {
    const std::uint64_t parts = std::uint64_t{1} << bits;
    return (static_cast<double>(below(parts)) + 0.5) / static_cast<double>(parts);
  }
  double normal() {
    static const std::vector<std::uint64_t> sums = normal_thresholds();
    const auto steps = std::upper_bound(sums.begin(), sums.end(), below(sums.back())) - sums.begin();
    return sign() * static_cast<double>(steps) * normal_step;
  }

 private:
  NearestRounding rounding_;
  std::mt19937_64 engine_;
  Deadline deadline_;
  std::size_t ticks_ = 0;
};

template <class Draw>
Value drawn(const Call& call, const Shape& shape, Draw draw) {
  Draws draws(call);
  std::vector<double> values(shape.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = draw(draws, i);
  return made_data(call, Block(std::move(values)), shape);
}

Value normal(const Call& call) {
  return drawn(call, shape_from(call, 0), [](Draws& draws, std::size_t) { return draws.normal(); });
}

Value uniform(const Call& call) {
  return drawn(call, shape_from(call, 0), [](Draws& draws, std::size_t) { return draws.uniform(15); });
}

Value bernoulli(const Call& call) {
  const std::vector<double> chances = approximate_entries(call[0]);
  constexpr double slack = 1e-12;
  if (std::any_of(chances.begin(), chances.end(), [&](double p) { return p < -slack || p > 1 + slack; }))
    fail(call[0].span, "a probability must be between 0 and 1");
  const Shape shape = call.size() == 1 ? call[0].array().shape() : shape_from(call, 1);
  if (chances.size() > 1 && shape != call[0].array().shape()) call[0].refuse("a number, or " + shape.describe());
  return drawn(call, shape,
               [&](Draws& draws, std::size_t i) { return draws.uniform(32) < chances[i % chances.size()] ? 1 : 0; });
}

// Rounds the stereographic image of a normal direction. The inverse map is rational, so the length is exactly 1.
std::vector<Rational> unit_vector_from(Draws& draws, std::size_t n) {
  std::vector<double> direction(n);
  double squares = 0;
  while (squares == 0) {
    for (double& entry : direction) {
      entry = draws.normal();
      squares += entry * entry;
    }
  }
  const auto scale = static_cast<std::int64_t>(32 * std::sqrt(static_cast<double>(n)));
  const double stretch = static_cast<double>(scale) / (std::sqrt(squares) + std::abs(direction.back()));
  std::vector<Rational> unit;
  std::int64_t total = scale * scale;
  for (std::size_t i = 0; i + 1 < n; ++i) {
    const std::int64_t image = std::llround(direction[i] * stretch);
    total += image * image;
    unit.emplace_back(2 * scale * image);
  }
  unit.emplace_back((direction.back() < 0 ? -1 : 1) * (2 * scale * scale - total));
  for (Rational& entry : unit) {
    draws.tick();
    entry /= total;
  }
  return unit;
}

Value unit_vectors(const Call& call) {
  const Shape shape = shape_from(call, 0);
  Draws draws(call);
  std::vector<Rational> values;
  while (values.size() < shape.size()) {
    for (const Rational& entry : unit_vector_from(draws, shape.extents().back())) values.push_back(entry);
  }
  return made_data(call, Block(std::move(values)), shape);
}

// Subtracts `factor` v v' from the identity, and applies that to the given rows of an n x n matrix.
template <class T>
void reflect(std::vector<T>& matrix, std::size_t n, const std::size_t* rows, const std::vector<T>& v, const T& factor) {
  for (std::size_t column = 0; column < n; ++column) {
    T along = 0;
    for (std::size_t i = 0; i < v.size(); ++i) along += v[i] * matrix[rows[i] * n + column];
    for (std::size_t i = 0; i < v.size(); ++i) matrix[rows[i] * n + column] -= factor * along * v[i];
  }
}

// A reflection in (+-1, +-1, +-1, +-1) adds one binary digit, so 20 layers of them on shuffled rows stay short and
// exact. They make a finite group below five rows, where general reflections are short enough.
Value orthogonal(const Call& call) {
  const std::size_t n = call[0].extent();
  require_entries(call, {{n, n}});
  Draws draws(call);
  std::vector<std::size_t> rows(n);
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<double> matrix(n * n);
  for (std::size_t i = 0; i < n; ++i) matrix[i * n + i] = draws.sign();
  if (n < 5) {
    std::vector<Rational> exact;
    for (const double entry : matrix) exact.push_back(Rational::from_double(entry));
    for (std::size_t count = 0; count < n; ++count)
      reflect(exact, n, rows.data(), unit_vector_from(draws, n), Rational(2));
    return made_data(call, Block(std::move(exact)), {n, n});
  }
  for (int layer = 0; layer < 20; ++layer) {
    call.graph().deadline.check();
    for (std::size_t i = 1; i < n; ++i) std::swap(rows[i], rows[draws.below(i + 1)]);
    for (std::size_t first = 0; first + 4 <= n; first += 4)
      reflect(matrix, n, &rows[first], {draws.sign(), draws.sign(), draws.sign(), draws.sign()}, 0.5);
  }
  return made_data(call, Block(std::move(matrix)), {n, n});
}

}  // namespace

Expr made_data(const Call& call, Block block, const Shape& shape) {
  const DataArray array{std::make_shared<const Block>(std::move(block)), shape};
  call.elaborator.fingerprint().add(array);
  return shape.is_scalar() ? call.graph().constant((*array.block)[0]) : call.graph().data(array.block, shape);
}

std::vector<Builtin> random_builtins() {
  return {
      {"normal", "n, ...", 0, Shape::max_rank, normal},
      {"uniform", "n, ...", 0, Shape::max_rank, uniform},
      {"bernoulli", "p, n, ...", 1, 1 + Shape::max_rank, bernoulli},
      {"unit_vector", "n", 1, 2, unit_vectors},
      {"orthogonal", "n", 1, 1, orthogonal},
  };
}

Outline outline_of(std::string origin, std::string_view text) {
  const SourceText source{std::move(origin), std::string(text)};
  const std::vector<Token> tokens = tokenize(source);
  Outline outline;
  bool in_let = false;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const bool ends = token.kind == Token::Kind::newline;
    outline.tokens.append(ends ? "" : token.text).push_back(' ');
    if (token.kind == Token::Kind::text)
      outline.paths.push_back({std::string(token.text), token.span.begin, token.span.end});
    if (i >= 3 && begins(tokens, i - 3, "let")) {
      outline.lets.push_back({std::string(tokens[i - 2].text), token.span.begin, token.span.begin});
      in_let = true;
    }
    in_let = in_let && !ends;
    const bool uses_seed = token.text == "seed" && (i == 0 || !begins(tokens, i - 1, "let"));
    outline.is_random = outline.is_random || is_draw(tokens, i) || uses_seed;
    if (!in_let) continue;
    outline.lets.back().end = token.span.end;
    outline.lets.back().draws = outline.lets.back().draws || is_draw(tokens, i);
  }
  return outline;
}

}  // namespace basin
