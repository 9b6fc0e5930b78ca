#include "language/smtlib/theory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/build.hpp"
#include "language/builtins/builtins.hpp"

namespace basin::smtlib {
namespace {

constexpr std::size_t most_cases = 8;
constexpr std::size_t most_parts = 500;
constexpr std::size_t most_levels = 60;
constexpr std::size_t most_unspecified = 400;

struct Named {
  std::string_view name;
  Op op;
};

constexpr Named operations[] = {
    {"+", Op::add},          {"-", Op::subtract}, {"*", Op::multiply},  {"/", Op::divide},  {"^", Op::real_power},
    {"pow", Op::real_power}, {"max", Op::max},    {"abs", Op::abs},     {"sqrt", Op::sqrt}, {"exp", Op::exp},
    {"log", Op::log},        {"sin", Op::sin},    {"cos", Op::cos},     {"tan", Op::tan},   {"asin", Op::asin},
    {"arcsin", Op::asin},    {"acos", Op::acos},  {"arccos", Op::acos}, {"atan", Op::atan}, {"arctan", Op::atan},
    {"sinh", Op::sinh},      {"cosh", Op::cosh},  {"tanh", Op::tanh}};

Boolean operator!(Boolean boolean) {
  boolean.formula = !boolean.formula;
  return boolean;
}

Real negated(Real real) {
  for (Case& one : real) one.value = -one.value;
  return real;
}

std::span<const Formula> conjuncts(const Formula& formula) {
  return formula.kind() == Formula::Kind::all ? formula.parts() : std::span(&formula, 1);
}

// One holds a condition and the other its negation, as when both come from the same `ite`.
bool exclude_each_other(const Case& a, const Case& b) {
  const auto others = conjuncts(b.guard.formula);
  for (const Formula& part : conjuncts(a.guard.formula)) {
    if (std::find(others.begin(), others.end(), !part) != others.end()) return true;
  }
  return false;
}

bool is_integer(Expr expr) { return expr.op() == Op::constant && expr.value().is_integer(); }

}  // namespace

std::string Theory::new_name(std::string_view kind) { return fmt::format("{}#{}", kind, ++new_names_); }

Real Theory::real_variable(const std::string& name) {
  Region region;
  const Expr symbol = region.variable.symbol = elaborator_.graph().variable(name);
  elaborator_.scope().add_variable(std::move(region));
  needs_.mention(symbol);
  return number(symbol);
}

Boolean Theory::boolean_variable(const std::string& name) {
  Region region;
  const Expr symbol = region.variable.symbol = elaborator_.graph().variable(name);
  region.variable.region = Variable::Region::box;
  region.variable.constraint = is_nonnegative(symbol) && is_nonnegative(1 - symbol);
  elaborator_.scope().add_variable(std::move(region));
  needs_.mention(symbol);
  return {is_positive(symbol - Rational(1, 2))};
}

Boolean Theory::small(const Boolean& boolean) {
  if (boolean.size <= most_parts && boolean.depth <= most_levels) return boolean;
  Boolean name = boolean_variable(new_name("part"));
  side_conditions_.push_back((!name.formula || boolean.formula) && (name.formula || !boolean.formula));
  return name;
}

Real Theory::small(const Real& real) {
  if (real.size() <= most_cases) return real;
  Real name = real_variable(new_name("term"));
  for (const Case& one : real) side_conditions_.push_back(!one.guard.formula || is_zero(name[0].value - one.value));
  return name;
}

Boolean Theory::join(bool all, const std::vector<Boolean>& parts) {
  Boolean result;
  std::vector<Formula> formulas;
  for (const Boolean& given : parts) {
    const Boolean part = small(given);
    result.size += part.size;
    const bool flattens = part.formula.kind() == (all ? Formula::Kind::all : Formula::Kind::any);
    result.depth = std::max(result.depth, part.depth + (flattens ? 0 : 1));
    formulas.push_back(part.formula);
  }
  elaborator_.charge(result.size / 16, span_);
  result.formula = all ? Formula::all(std::move(formulas)) : Formula::any(std::move(formulas));
  return result.formula.parts().empty() ? Boolean{result.formula} : result;
}

Boolean Theory::choose(const Boolean& condition, const Boolean& yes, const Boolean& no) {
  const Boolean test = small(condition);
  return join(false, {join(true, {test, yes}), join(true, {!test, no})});
}

Real Theory::choose(const Boolean& condition, const Real& yes, const Real& no) {
  const Boolean test = small(condition);
  Real cases;
  for (const Case& one : yes) cases.push_back({join(true, {test, one.guard}), one.value});
  for (const Case& one : no) cases.push_back({join(true, {!test, one.guard}), one.value});
  std::erase_if(cases, [](const Case& one) { return one.guard.formula.is_false(); });
  return small(cases);
}

Boolean Theory::compare(std::string_view symbol, const Term& left, const Term& right) {
  if (symbol == "==" && std::holds_alternative<Boolean>(left)) {
    const Boolean other = small(boolean(right));
    return choose(boolean(left), other, !other);
  }
  std::vector<Boolean> cases;
  for (const Case& a : real(left)) {
    for (const Case& b : real(right)) {
      if (exclude_each_other(a, b)) continue;
      cases.push_back(join(true, {a.guard, b.guard, {relate(a.value, symbol, b.value)}}));
    }
  }
  return join(false, cases);
}

// Two uses that are both reached, with equal arguments, have the same value.
Expr Theory::unspecified(Op op, const Formula& reached, Expr a, Expr b) {
  const auto same = std::find_if(unspecified_.begin(), unspecified_.end(),
                                 [&](const Unspecified& use) { return use.op == op && use.a == a && use.b == b; });
  const Expr value = same != unspecified_.end()
                         ? same->value
                         : real_variable(new_name(op == Op::divide ? "by_zero" : name_of(op)))[0].value;
  for (const Unspecified& use : unspecified_) {
    if (use.value == value && use.reached == reached) return value;
  }
  if (unspecified_.size() == most_unspecified) {
    fail(span_, fmt::format("over {} terms may divide by zero or leave their domain", most_unspecified));
  }
  for (const Unspecified& use : unspecified_) {
    if (use.op != op || use.value == value) continue;
    side_conditions_.push_back(Formula::any(
        {!reached, !use.reached, is_nonzero(a - use.a), is_nonzero(b - use.b), is_zero(value - use.value)}));
  }
  unspecified_.push_back({op, reached, a, b, value});
  return value;
}

void Theory::compute_case(Op op, const Boolean& guard, Expr a, Expr b, Real& cases) {
  Domains& domains = elaborator_.domains();
  Formula outside = Formula::truth(false);
  if (op == Op::real_power && b.op() == Op::constant && abs(b.value()) > limits::exponent) {
    fail(span_, fmt::format("this exponent is too large: the limit is {}", limits::exponent));
  }
  if (op != Op::real_power || !is_integer(b)) {
    outside = domains.undefined(op, a, b);
  } else if (b.value().sign() < 0) {
    outside = domains.vanishes(a);
  }
  const Boolean beyond = join(true, {guard, {outside}});
  if (!beyond.formula.is_false()) {
    cases.push_back({beyond, unspecified(op, beyond.formula, a, op == Op::real_power ? b : b.graph().constant(0))});
    // Solvers differ on (-8)^(1/3), and (-2)^y has a value for some y: a solution there decides nothing.
    if (op == Op::real_power && !is_integer(b)) {
      doubts_.add({beyond.formula, beyond.formula, span_.quote(), Domains::reason(op)});
    }
  }
  if (outside.is_true()) return;
  const Expr value = apply_operation(op, a, b, 0);
  elaborator_.charge_number(split_factor(value).factor, span_);
  Boolean within = guard;
  if (!outside.is_false()) within = join(true, {guard, {!outside}});
  cases.push_back({std::move(within), value});
}

Real Theory::compute(Op op, const Real& left, const Real& right) {
  Real cases;
  for (const Case& a : left) {
    for (const Case& b : right) {
      if (exclude_each_other(a, b)) continue;
      const bool plain = a.guard.formula.is_true() && b.guard.formula.is_true();
      compute_case(op, plain ? a.guard : join(true, {a.guard, b.guard}), a.value, b.value, cases);
    }
  }
  return small(cases);
}

const Boolean& Theory::boolean(const Term& term) const {
  if (!std::holds_alternative<Boolean>(term)) fail(span_, "an argument is a Real where a Bool is needed");
  return std::get<Boolean>(term);
}

const Real& Theory::real(const Term& term) const {
  if (!std::holds_alternative<Real>(term)) fail(span_, "an argument is a Bool where a Real is needed");
  return std::get<Real>(term);
}

void Theory::require(bool enough, std::string_view name) const {
  if (!enough) fail(span_, fmt::format("wrong number of arguments for {}", name));
}

Term Theory::logic(std::string_view name, const std::vector<Term>& arguments) {
  std::vector<Boolean> parts;
  for (const Term& argument : arguments) parts.push_back(boolean(argument));
  if (name == "and" || name == "or") return join(name == "and", parts);
  require(name == "not" ? parts.size() == 1 : parts.size() >= 2, name);
  if (name == "not") return !parts[0];
  if (name == "=>") {
    for (std::size_t i = 0; i + 1 < parts.size(); ++i) parts[i] = !parts[i];
    return join(false, parts);
  }
  Boolean parity = parts[0];
  for (std::size_t i = 1; i < parts.size(); ++i) parity = !compare("==", parity, parts[i]);
  return parity;
}

Term Theory::relation(std::string_view name, const std::vector<Term>& arguments) {
  require(arguments.size() >= 2, name);
  std::vector<Boolean> links;
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    if (name != "distinct") {
      links.push_back(compare(name == "=" ? "==" : name, arguments[i - 1], arguments[i]));
      continue;
    }
    elaborator_.charge(8 * i, span_);
    for (std::size_t j = 0; j < i; ++j) links.push_back(!compare("==", arguments[j], arguments[i]));
  }
  return join(true, links);
}

Term Theory::arithmetic(std::string_view name, const std::vector<Term>& arguments) {
  const auto found = std::find_if(std::begin(operations), std::end(operations),
                                  [&](const Named& entry) { return entry.name == (name == "min" ? "max" : name); });
  if (found == std::end(operations)) fail(span_, fmt::format("the function {} is not supported", name));
  const Op op = found->op;
  const bool may_be_alone = op == Op::add || op == Op::subtract || op == Op::multiply;
  require(!is_binary(op)         ? arguments.size() == 1
          : op == Op::real_power ? arguments.size() == 2
                                 : arguments.size() >= (may_be_alone ? 1 : 2),
          name);
  Real result = real(arguments[0]);
  if (!is_binary(op)) return compute(op, result, number(elaborator_.graph().constant(0)));
  if (op == Op::subtract && arguments.size() == 1) return negated(result);
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const Real& next = real(arguments[i]);
    result = name == "min" ? negated(compute(op, negated(result), negated(next))) : compute(op, result, next);
  }
  return result;
}

Term Theory::apply(std::string_view name, std::vector<Term> arguments, const Span& span) {
  span_ = span;
  if (name == "and" || name == "or" || name == "not" || name == "=>" || name == "xor") return logic(name, arguments);
  if (name == "=" || name == "distinct" || name == "<" || name == "<=" || name == ">" || name == ">=") {
    return relation(name, arguments);
  }
  if (name == "to_real") {
    require(arguments.size() == 1, name);
    return real(arguments[0]);
  }
  if (name != "ite") return arithmetic(name, arguments);
  require(arguments.size() == 3, name);
  const Boolean& condition = boolean(arguments[0]);
  if (std::holds_alternative<Real>(arguments[1])) return choose(condition, real(arguments[1]), real(arguments[2]));
  return choose(condition, boolean(arguments[1]), boolean(arguments[2]));
}

Claim Theory::claim(std::vector<Formula> assertions) {
  assertions.insert(assertions.end(), side_conditions_.begin(), side_conditions_.end());
  const Formula solved = Formula::all(std::move(assertions));
  needs_.include_where(solved, doubts_);
  return elaborator_.scope().claim(elaborator_.graph(), "unsat", Condition(!solved), needs_);
}

}  // namespace basin::smtlib
