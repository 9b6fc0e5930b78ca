// Boxes, balls and spheres, as regions of variables and on the right of `in`.
#include <fmt/core.h>

#include <algorithm>

#include "expr/build.hpp"
#include "expr/evaluate.hpp"
#include "language/builtins/builtins.hpp"

namespace basin {
namespace {

void require_fit(Expr part, const Span& span, const char* role, const Operand& point) {
  const Shape& shape = point.array().shape();
  if (broadcast(part.shape(), shape) == shape) return;
  std::vector<std::string> notes;
  if (shape.is_scalar() && point.array().op() == Op::variable && part.shape().rank() == 1) {
    notes.push_back(fmt::format("a vector is declared as `var {}[{}]`", point.span.quote(), part.size()));
  }
  fail(span, fmt::format("the {} is {}, but {} is {}", role, describe(part), point.span.quote(), shape.describe()),
       notes);
}

// One end of a box: `side` is -1 for the lower and 1 for the upper.
struct End {
  End(const Operand& operand, int side, const Operand& point) {
    const BoxEnd bound = operand.is<BoxEnd>() ? std::get<BoxEnd>(operand.value) : BoxEnd{operand.array(), {}};
    require_fit(bound.finite, operand.span, "bound", point);
    if (std::count(bound.infinite.begin(), bound.infinite.end(), -side) != 0) {
      fail(operand.span, side < 0 ? "a lower bound cannot be inf" : "an upper bound cannot be -inf");
    }
    value = bound.finite;
    finite.assign(point.array().size(), true);
    if (bound.infinite.empty()) return;
    const std::vector<double> sides(bound.infinite.begin(), bound.infinite.end());
    const Expr spread = broadcast_to(value.graph().data(Block(sides), value.shape()), point.array().shape());
    const std::vector<Rational> flags = *exact_values(spread);
    for (std::size_t i = 0; i < flags.size(); ++i) finite[i] = flags[i].is_zero();
  }

  Expr value;
  std::vector<bool> finite;
};

// The entries of `array`, spread over `shape`, for which `wanted` holds. Null if there are none.
Expr select(Expr array, const Shape& shape, const std::vector<bool>& wanted) {
  std::vector<std::uint32_t> positions;
  for (std::uint32_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i]) positions.push_back(i);
  }
  if (positions.empty()) return {};
  if (positions.size() == wanted.size()) return array;
  const Shape chosen{positions.size()};
  return gather(broadcast_to(array, shape), std::move(positions), chosen);
}

bool may_be_negative(Elaborator& elaborator, Expr amount, const Span& span, const std::string& complaint) {
  if ((elaborator.domains().signs(amount) & Domains::negative) == 0) return false;
  const std::optional<bool> holds = decide(is_nonnegative(amount));
  if (holds == false) fail(span, complaint);
  return !holds;
}

// Adds up like terms, so that the width of [x - 1, x + 1] is seen to be 2.
Expr collected(Expr expr) {
  std::vector<Expr> terms;
  for (const Addend& addend : addends_of(expr)) terms.push_back(addend.factor * addend.rest);
  return sum(expr.graph(), terms);
}

Region box(Elaborator& elaborator, const Operand& point, const Operand& from, const Operand& to) {
  const Expr symbol = point.array();
  const End lower(from, -1, point);
  const End upper(to, 1, point);
  Region region;
  region.variable.region = Variable::Region::box;
  if (const Expr above = select(symbol - lower.value, symbol.shape(), lower.finite)) {
    region.variable.constraint = is_nonnegative(above);
  }
  if (const Expr below = select(upper.value - symbol, symbol.shape(), upper.finite)) {
    region.variable.constraint = region.variable.constraint && is_nonnegative(below);
  }
  std::vector<bool> both(symbol.size());
  for (std::size_t i = 0; i < both.size(); ++i) both[i] = lower.finite[i] && upper.finite[i];
  if (const Expr width = select(upper.value - lower.value, symbol.shape(), both)) {
    region.may_be_empty =
        may_be_negative(elaborator, collected(width), from.span.through(to.span),
                        fmt::format("the bounds are reversed: {} is above {}", from.span.quote(), to.span.quote()));
  }
  return region;
}

Region round_region(Elaborator& elaborator, const Operand& point, const Operand& ball) {
  const Expr symbol = point.array();
  const Expr centre = std::get<BallRegion>(ball.value).centre;
  const Expr radius = std::get<BallRegion>(ball.value).radius;
  Region region;
  Variable& variable = region.variable;
  if (!centre) {
    variable.region = Variable::Region::sphere;
    variable.constraint = is_zero(sqnorm(symbol) - 1);
    return region;
  }
  require_fit(centre, ball.span, "centre", point);
  variable.region = Variable::Region::ball;
  variable.centre = broadcast_to(centre, symbol.shape());
  variable.radius = radius;
  variable.constraint = is_nonnegative(square(radius) - sqnorm(symbol - variable.centre));
  // The square loses the sign of a radius that depends on other variables.
  region.may_be_empty = may_be_negative(elaborator, radius, ball.span, "the radius is negative");
  if (region.may_be_empty) variable.constraint = variable.constraint && is_nonnegative(radius);
  return region;
}

// The two bounds of a box, which may differ in shape, or else one value.
std::vector<Operand> read_region(Elaborator& elaborator, const Syntax& syntax, const Environment& environment) {
  if (syntax.kind == Syntax::Kind::list && syntax.children.size() == 2) {
    return {elaborator.evaluate(syntax.children[0], environment), elaborator.evaluate(syntax.children[1], environment)};
  }
  const Operand whole = elaborator.evaluate(syntax, environment);
  if (whole.is<BallRegion>() || whole.is<SetPointer>()) return {whole};
  const BoxEnd* bound = std::get_if<BoxEnd>(&whole.value);
  const Expr pair = bound != nullptr ? bound->finite : whole.is<Expr>() ? whole.array() : Expr();
  if (!pair || pair.shape() != Shape{2}) whole.refuse("[lo, hi], ball(centre, radius), sphere() or a set");
  const auto end = [&](std::size_t i) -> Operand {
    if (bound == nullptr) return {entry(pair, i), whole.span};
    return {BoxEnd{entry(pair, i), {bound->infinite[i]}}, whole.span};
  };
  return {end(0), end(1)};
}

Region constrain(Elaborator& elaborator, const Operand& point, const std::vector<Operand>& region) {
  return region.size() == 2 ? box(elaborator, point, region[0], region[1]) : round_region(elaborator, point, region[0]);
}

bool is_set(const std::vector<Operand>& region) { return region.size() == 1 && region[0].is<SetPointer>(); }

}  // namespace

Condition membership(Elaborator& elaborator, const Syntax& syntax, const Environment& environment) {
  const Operand point = elaborator.evaluate(syntax.children[0], environment);
  const std::vector<Operand> region = read_region(elaborator, syntax.children[1], environment);
  if (is_set(region)) return compare_sets(Call(elaborator, "in", syntax.span, {point, region[0]}));
  return Condition(constrain(elaborator, point, region).variable.constraint);
}

Region make_region(Elaborator& elaborator, const Statement& statement) {
  std::vector<std::size_t> extents;
  for (const Syntax& extent : statement.extents) extents.push_back(elaborator.evaluate(extent, {}).extent());
  const Shape shape(extents);
  if (shape.size() > limits::variable_entries) {
    fail(statement.name_span, fmt::format("a variable may have at most {} entries", limits::variable_entries));
  }
  // A size such as len(x) does not tie this variable to x.
  elaborator.needs() = {};
  const std::string name(statement.name);
  Region result;
  const auto region = statement.body ? read_region(elaborator, *statement.body, {}) : std::vector<Operand>();
  if (is_set(region)) {
    const auto given = extents.empty() ? std::nullopt : std::optional(shape);
    result.variable = variable_in_set(Call(elaborator, "in", statement.body->span, region), name, given);
    return result;
  }
  const Expr symbol = elaborator.graph().variable(name, shape);
  if (!region.empty()) result = constrain(elaborator, {symbol, statement.name_span}, region);
  result.variable.symbol = symbol;
  return result;
}

std::vector<Builtin> region_builtins() {
  return {
      {"ball", "centre, radius", 2, 2,
       [](const Call& call) -> Value {
         return BallRegion{call[0].array(), call[1].scalar()};
       }},
      {"sphere", "", 0, 0, [](const Call&) -> Value { return BallRegion(); }},
  };
}

}  // namespace basin
