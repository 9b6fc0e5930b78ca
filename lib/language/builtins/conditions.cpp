// Comparisons, logic, and the conditions that stand for one inequality.
#include <fmt/core.h>

#include <algorithm>

#include "expr/build.hpp"
#include "expr/placing.hpp"
#include "expr/semidefinite.hpp"
#include "language/builtins/builtins.hpp"

namespace basin {
namespace {

Condition comparison(Expr left, std::string left_text, std::string_view symbol, Expr right, std::string right_text) {
  Condition result(relate(left, symbol, right));
  result.comparisons.push_back(
      {result.formula, left, right, std::move(left_text), std::string(symbol), std::move(right_text)});
  return result;
}

// The text of an argument, in brackets unless it can be a factor as it stands.
std::string factor_text(const Operand& operand) {
  const std::string text = operand.span.quote();
  int depth = 0;
  for (const char byte : text) {
    depth += (byte == '(' || byte == '[' ? 1 : 0) - (byte == ')' || byte == ']' ? 1 : 0);
    if (depth == 0 && std::string_view("+- ").find(byte) != std::string_view::npos) return fmt::format("({})", text);
  }
  return text;
}

// The same tokens, without line breaks or comments.
std::string on_one_line(const Span& span) {
  if (span.view().find_first_of("\r\n") == std::string_view::npos) return std::string(span.view());
  const SourceText bracketed{span.source->name, fmt::format("({})", span.view())};
  std::string text;
  for (const Token& token : tokenize(bracketed)) {
    if (token.kind != Token::Kind::newline && token.kind != Token::Kind::end)
      text.append(token.span.view()).append(" ");
  }
  return text;
}

// The arguments d, z, zs with which each of these conditions begins.
struct Step {
  explicit Step(const Call& call)
      : direction(call[0].array()),
        point(call[1].array()),
        optimum(call[2].array()),
        direction_text(call[0].span.quote()),
        offset_text(call[1].span.quote() + " - " + factor_text(call[2])) {
    if (direction.shape() != point.shape()) call[0].refuse(describe(point) + ", like " + call[1].span.quote());
    if (optimum.shape() != point.shape() && !optimum.shape().is_scalar()) {
      call[2].refuse(describe(point) + ", like " + call[1].span.quote());
    }
    optimum = broadcast_to(optimum, point.shape());
    offset = point - optimum;
  }

  Expr direction, point, optimum, offset;
  std::string direction_text, offset_text;
};

Value correlated(const Call& call) {
  const Step step(call);
  const Expr alpha = call[3].scalar();
  const Expr beta = call[4].scalar();
  const Expr eps = call[5].scalar();
  Condition result =
      comparison(dot(step.direction, step.offset), fmt::format("dot({}, {})", step.direction_text, step.offset_text),
                 ">=", alpha * sqnorm(step.offset) + beta * sqnorm(step.direction) - eps,
                 fmt::format("{}*sqnorm({}) + {}*sqnorm({}){}", factor_text(call[3]), step.offset_text,
                             factor_text(call[4]), step.direction_text, eps.is(0) ? "" : " - " + factor_text(call[5])));
  result.correlation = {step.direction, step.point, step.optimum, alpha, beta, eps};
  for (const Operand& argument : call.arguments) result.correlation->sources.push_back(on_one_line(argument.span));
  return result;
}

Value contracts(const Call& call) {
  const Step step(call);
  const Expr eta = call[3].scalar();
  const Expr alpha = call[4].scalar();
  const Expr eps = call[5].scalar();
  const std::string eta_text = factor_text(call[3]);
  return comparison(sqnorm(step.point - eta * step.direction - step.optimum),
                    fmt::format("sqnorm({} - {}*{} - {})", call[1].span.quote(), eta_text, factor_text(call[0]),
                                factor_text(call[2])),
                    "<=", (1 - 2 * alpha * eta) * sqnorm(step.offset) + 2 * eta * eps,
                    fmt::format("(1 - 2*{}*{})*sqnorm({}){}", factor_text(call[4]), eta_text, step.offset_text,
                                eps.is(0) ? "" : fmt::format(" + 2*{}*{}", eta_text, factor_text(call[5]))));
}

Value sharp(const Call& call) {
  const Step step(call);
  const Expr distance = step.offset.shape().is_scalar() ? abs(step.offset) : sqrt(sqnorm(step.offset));
  Condition result =
      comparison(dot(step.direction, step.offset), fmt::format("dot({}, {})", step.direction_text, step.offset_text),
                 ">=", call[3].scalar() * distance, fmt::format("{}*norm({})", factor_text(call[3]), step.offset_text));
  result.sharpness = {step.direction, step.point, step.optimum, call[3].scalar()};
  return result;
}

// The second argument lies in the region of the first, and satisfies the assumptions about it alone.
Value in_region(const Call& call) {
  const Expr point = call[0].array();
  if (call[1].array().shape() != point.shape()) call[1].refuse(describe(point) + ", like " + call[0].span.quote());
  const std::optional<Substitution> move = placing(point, call[1].array());
  if (!move) call[0].refuse("a variable, or a list of variables");
  Needs needs;
  for (const Expr variable : variables_of(point)) needs.mention(variable);
  const Claim frame = call.elaborator.scope().claim(call.graph(), "", {}, needs);
  for (const Hazard& hazard : call.elaborator.scope().hazards_of_region(point)) {
    call.record(hazard.possible.substitute(*move), hazard.certain.substitute(*move),
                fmt::format("{} has no value there", hazard.term));
  }
  return Condition(region_of(frame, point).substitute(*move));
}

Value psd(const Call& call) { return Condition(is_semidefinite(call[0].array())); }

template <bool all>
Value quantify(const Call& call) {
  if (call.axis) fail(call.axis->span, fmt::format("{} takes no axis", call.name));
  if (!all && !call.generated && call.size() == 1) {
    call.fail("any needs several conditions, or a comprehension",
              {"a comparison of arrays is about every entry; write any(x[i] > 0 for i in range(n))"});
  }
  return join(call, all);
}

}  // namespace

Formula relate(Expr left, std::string_view symbol, Expr right) {
  if (symbol == "<") return is_positive(right - left);
  if (symbol == "<=") return is_nonnegative(right - left);
  if (symbol == ">") return is_positive(left - right);
  if (symbol == ">=") return is_nonnegative(left - right);
  return symbol == "==" ? is_zero(left - right) : is_nonzero(left - right);
}

Condition compare(const Call& call) {
  if (call[0].is<SetPointer>() || call[1].is<SetPointer>()) return compare_sets(call);
  const Expr left = call[0].array();
  const Expr right = call[1].array();
  if (!broadcast(left.shape(), right.shape())) {
    throw ShapeError(fmt::format("cannot compare {} with {}", describe(left), describe(right)));
  }
  return comparison(left, call[0].span.quote(), call.name, right, call[1].span.quote());
}

Condition join(const Call& call, bool all) {
  if (call.size() == 1) return call[0].condition();
  const Formula::Kind kind = all ? Formula::Kind::all : Formula::Kind::any;
  Condition result;
  std::vector<Formula> parts;
  for (const Operand& operand : call.arguments) {
    const Condition& part = operand.condition();
    result.size += part.size;
    result.depth = std::max(result.depth, part.depth + (part.formula.kind() == kind ? 0 : 1));
    if (result.size > limits::condition_size || result.depth > limits::nesting) {
      call.fail(fmt::format("this condition is too large: the limits are {} parts and {} levels",
                            limits::condition_size, limits::nesting));
    }
    call.elaborator.charge(part.size, call.span);
    parts.push_back(part.formula);
    result.comparisons.insert(result.comparisons.end(), part.comparisons.begin(), part.comparisons.end());
  }
  result.formula = all ? Formula::all(std::move(parts)) : Formula::any(std::move(parts));
  return result;
}

Condition negate(Condition condition) {
  condition.formula = !condition.formula;
  condition.correlation.reset();
  condition.sharpness.reset();
  return condition;
}

std::vector<Builtin> condition_builtins() {
  return {
      {"correlated", "d, z, zs, alpha, beta, eps", 6, 6, correlated},
      {"contracts", "d, z, zs, eta, alpha, eps", 6, 6, contracts},
      {"sharp", "d, z, zs, gamma", 4, 4, sharp},
      {"psd", "M", 1, 1, psd},
      {"in_region", "z, value", 2, 2, in_region},
      {"all", "conditions", 1, Builtin::many, quantify<true>, true},
      {"any", "conditions", 1, Builtin::many, quantify<false>, true},
  };
}

}  // namespace basin
