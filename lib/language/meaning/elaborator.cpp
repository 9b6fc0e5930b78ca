#include "language/meaning/elaborator.hpp"

#include <fmt/core.h>

#include "expr/build.hpp"
#include "language/builtins/builtins.hpp"
#include "language/limits.hpp"
#include "language/meaning/spelling.hpp"

namespace basin {
namespace {

using Kind = Syntax::Kind;

// Adds one to a counter for as long as it lives.
struct Raised {
  explicit Raised(std::size_t& count) : counter(++count) {}
  ~Raised() { --counter; }
  std::size_t& counter;
};

std::vector<std::string> notes_on_shapes(const Call& call) {
  std::vector<std::string> notes;
  for (const Operand& operand : call.arguments) {
    if (notes.size() == 2 || !operand.is<Expr>() || operand.array().shape().is_scalar()) continue;
    const Expr array = operand.array();
    const Declaration* declared = array.op() == Op::variable ? call.elaborator.scope().find(array.name()) : nullptr;
    notes.push_back(declared != nullptr && declared->statement != nullptr
                        ? fmt::format("{} is declared as {} on line {}", array.name(), array.shape().describe(),
                                      declared->statement->span.place().line)
                        : fmt::format("{} is {}", operand.span.quote(), array.shape().describe()));
  }
  return notes;
}

// Each step can at most double a number, so checking every result keeps all arithmetic quick.
void check_size(const Value& value, const Call& call) {
  const Span& span = call.span;
  const Expr* array = std::get_if<Expr>(&value);
  if (array == nullptr) return;
  if (array->size() > limits::array_entries) {
    fail(span, fmt::format("{} is too large: the limit is {} entries", describe(value), limits::array_entries));
  }
  const Expr factor = array->op() == Op::multiply ? array->operand(0) : *array;
  if (factor.op() == Op::constant) call.elaborator.charge_number(factor.value(), span);
}

template <class Action>
Value perform(const Call& call, Action action) {
  try {
    Value result = action(call);
    check_size(result, call);
    return result;
  } catch (const ShapeError& error) {
    call.fail(error.what(), notes_on_shapes(call));
  } catch (const std::length_error& error) {
    call.fail(error.what());
  } catch (const std::domain_error& error) {
    call.fail(error.what());
  }
}

Value call_builtin(const Builtin& builtin, const Call& call) {
  if (!call.generated && (call.size() < builtin.fewest_arguments || call.size() > builtin.most_arguments)) {
    std::vector<std::string> notes;
    if (builtin.name == "norm") notes.emplace_back("norm is Euclidean or Frobenius; there are also norm1 and norminf");
    call.fail(fmt::format("too {} arguments for {}({})", call.size() < builtin.fewest_arguments ? "few" : "many",
                          builtin.name, builtin.parameters),
              std::move(notes));
  }
  return perform(call, builtin.evaluate);
}

bool names_builtin(const Value& value, std::string_view name) {
  const Function* function = std::get_if<Function>(&value);
  return function != nullptr && function->builtin == find_builtin(name);
}

Expr read_number(Graph& graph, const Syntax& syntax) {
  const std::optional<Rational> number = Rational::parse(syntax.text);
  if (!number) {
    fail(syntax.span,
         fmt::format("this number is too long, or its exponent is past {}", Rational::max_decimal_exponent));
  }
  return graph.constant(*number);
}

Condition compare_chain(Elaborator& elaborator, const Syntax& syntax, const std::vector<Operand>& sides) {
  Call links(elaborator, "and", syntax.span, {});
  for (std::size_t i = 0; i + 1 < sides.size(); ++i) {
    const Call link(elaborator, syntax.operators[i], sides[i].span.through(sides[i + 1].span),
                    {sides[i], sides[i + 1]});
    links.arguments.push_back({perform(link, compare), link.span});
  }
  return join(links, true);
}

}  // namespace

void Elaborator::charge(std::size_t steps, const Span& span) {
  if (steps > steps_left_) {
    fail(span, fmt::format("this takes more than {} steps to write out", limits::steps),
         {"operations on whole arrays, such as A @ x, cost one step; loops and calls are written out in full"});
  }
  if ((steps_left_ - steps) / 1024 != steps_left_ / 1024) graph_.deadline.check();
  steps_left_ -= steps;
}

void Elaborator::charge_number(const Rational& number, const Span& span) {
  const std::size_t bits = number.bit_size();
  if (bits > limits::number_bits)
    fail(span, fmt::format("this number is too long: the limit is {} bits", limits::number_bits));
  charge(bits / 128, span);
}

Operand Elaborator::evaluate(const Syntax& syntax, const Environment& environment) {
  charge(1, syntax.span);
  const Raised deeper(depth_);
  if (depth_ > limits::evaluation_depth) {
    fail(syntax.span, fmt::format("calls and brackets are nested more than {} levels deep", limits::evaluation_depth));
  }
  try {
    return {dispatch(syntax, environment), syntax.span};
  } catch (const ShapeError& error) {
    fail(syntax.span, error.what());
  } catch (const std::length_error& error) {
    fail(syntax.span, error.what());
  }
}

Value Elaborator::dispatch(const Syntax& syntax, const Environment& environment) {
  const auto with_children = [&](std::string_view name) {
    return Call(*this, name, syntax.span, evaluate_all(syntax.children, environment));
  };
  // clang-format off
  switch (syntax.kind) {
    case Kind::number: return read_number(graph_, syntax);
    case Kind::text: return Text{syntax.text};
    case Kind::name: return look_up(syntax, environment);
    case Kind::list: return perform(with_children("["), make_list);
    case Kind::call: return call(syntax, environment);
    case Kind::index: return subscript(*this, syntax, environment);
    case Kind::transpose: return transpose(evaluate(syntax.children[0], environment).array());
    case Kind::negative: return perform(with_children("-"), operate);
    case Kind::arithmetic: return arithmetic(syntax, environment);
    case Kind::comparison: return compare_chain(*this, syntax, evaluate_all(syntax.children, environment));
    case Kind::membership: return membership(*this, syntax, environment);
    case Kind::conjunction: return join(with_children("and"), true);
    case Kind::disjunction: return join(with_children("or"), false);
    case Kind::negation: return negate(evaluate(syntax.children[0], environment).condition());
    case Kind::implication: return implication(syntax, environment);
    case Kind::choice:
      return evaluate(syntax.children[is_true(syntax.children[1], environment) ? 0 : 2], environment).value;
    default: fail(syntax.span, "this cannot stand here");
  }
  // clang-format on
}

Value Elaborator::look_up(const Syntax& name, const Environment& environment) {
  for (const Local* local = environment.locals; local != nullptr; local = local->outer) {
    if (local->name == name.text) return local->value;
  }
  if (const Declaration* declared = scope_.find(name.text, environment.visible)) {
    needs_->include(declared->needs);
    return declared->value;
  }
  if (const Builtin* builtin = find_builtin(name.text)) return Function{builtin->name, nullptr, 0, builtin};
  if (name.text == "pi") return graph_.pi();
  if (name.text == "inf") return BoxEnd{graph_.constant(0), {1}};
  if (name.text == "true" || name.text == "false") return Condition(Formula::truth(name.text == "true"));

  const Span span{name.span.source, name.span.begin, std::min(name.span.end, name.span.begin + name.text.size())};
  const std::string message = fmt::format("unknown name '{}'", span.quote());
  if (const Statement* statement = statement_declaring(name.text)) {
    fail(span, message,
         {fmt::format("it is declared on line {}; a name can only be used below its declaration",
                      statement->span.place().line)});
  }
  std::vector<std::string_view> known;
  for (const Local* local = environment.locals; local != nullptr; local = local->outer) known.push_back(local->name);
  for (const Declaration& declared : scope_.declarations()) known.push_back(declared.name);
  for (const Builtin& builtin : all_builtins()) known.push_back(builtin.name);
  known.insert(known.end(), {"pi", "inf", "true", "false"});
  fail(span, message, suggest(name.text, known));
}

std::vector<Operand> Elaborator::evaluate_all(std::span<const Syntax> items, const Environment& environment) {
  std::vector<Operand> operands;
  operands.reserve(items.size());
  for (const Syntax& item : items) {
    if (item.kind == Kind::generator) {
      generate(item, 1, environment, operands);
    } else {
      operands.push_back(evaluate(item, environment));
    }
  }
  return operands;
}

Value Elaborator::call(const Syntax& syntax, const Environment& environment) {
  const Value callee = look_up(syntax, environment);
  const Function* function = std::get_if<Function>(&callee);
  if (function == nullptr) {
    fail(syntax.span, fmt::format("{} is {}, not a function", syntax.text, describe(callee)),
         {fmt::format("write {0}*(...) for a product, or {0}[i] for an entry, counting from 0", syntax.text)});
  }
  const bool reduces = function->builtin != nullptr && function->builtin->reduces;
  std::span<const Syntax> items = syntax.children;
  const bool has_axis = reduces && !items.empty() && items.back().kind == Kind::keyword && items.back().text == "axis";
  if (has_axis) items = items.first(items.size() - 1);
  for (const Syntax& item : items) {
    if (item.kind == Kind::keyword) fail(item.span, fmt::format("{} takes no argument {}=", syntax.text, item.text));
    if (item.kind == Kind::generator && !reduces) fail(item.span, "put this comprehension in square brackets");
  }
  if (!reduces) return apply(*function, evaluate_all(items, environment), syntax.span);
  Call use(*this, function->name, syntax.span, evaluate_all(items, environment));
  use.generated = !items.empty() && items[0].kind == Kind::generator;
  if (has_axis) use.axis = evaluate(syntax.children.back().children[0], environment);
  return call_builtin(*function->builtin, use);
}

Value Elaborator::apply(const Function& function, std::vector<Operand> arguments, const Span& span) {
  if (function.builtin == nullptr) return apply_definition(function, std::move(arguments), span);
  return call_builtin(*function.builtin, Call(*this, function.name, span, std::move(arguments)));
}

Value Elaborator::apply_definition(const Function& function, std::vector<Operand> arguments, const Span& span) {
  const Statement& definition = *function.definition;
  const std::size_t count = definition.parameters.size();
  if (arguments.size() != count) {
    fail(span,
         fmt::format("{} takes {} argument{}, not {}", function.name, count, count == 1 ? "" : "s", arguments.size()),
         {fmt::format("it is declared on line {}", definition.span.place().line)});
  }
  std::vector<Local> locals(count);
  for (std::size_t i = 0; i < count; ++i) {
    locals[i] = {definition.parameters[i], std::move(arguments[i].value), i == 0 ? nullptr : &locals[i - 1]};
  }
  try {
    return evaluate(*definition.body, {count == 0 ? nullptr : &locals.back(), function.visible}).value;
  } catch (const InputError& error) {
    constexpr std::size_t most_notes = 5;
    if (error.notes.size() >= most_notes) throw;
    const Place place = span.place();
    std::vector<std::string> notes = error.notes;
    notes.push_back(fmt::format("{} is used at {}:{}:{}", function.name, place.file, place.line, place.column));
    throw InputError(error.place, error.message, std::move(notes));
  }
}

// The parameter's name holds the function's name and the number of abstractions under way, so no parameter that is
// free at this moment has it. It does not depend on what was read before, so equal terms stay one node.
Abstraction Elaborator::abstract(const Operand& function, const Shape& shape) {
  const Function& callee = function.function();
  const Raised deeper(abstractions_);
  Abstraction result;
  result.parameter = graph_.variable(fmt::format("{}#{}", callee.name, abstractions_), shape);
  Needs& outer = needs();
  Collector inner(*this);
  const Value body = apply(callee, {{result.parameter, function.span}}, function.span);
  if (!std::holds_alternative<Expr>(body) || !std::get<Expr>(body).shape().is_scalar()) {
    fail(function.span, fmt::format("{} must give a number, but gives {}", callee.name, describe(body)));
  }
  result.body = std::get<Expr>(body);
  result.hazards = inner.needs.hazards();
  for (const Expr variable : inner.needs.mentions()) outer.mention(variable);
  return result;
}

Value Elaborator::arithmetic(const Syntax& syntax, const Environment& environment) {
  Call step(*this, "", syntax.span, std::vector<Operand>(2));
  Operand& left = step.arguments[0];
  left = evaluate(syntax.children[0], environment);
  for (std::size_t i = 1; i < syntax.children.size(); ++i) {
    step.arguments[1] = evaluate(syntax.children[i], environment);
    step.name = syntax.operators[i - 1];
    step.span = left.span.through(step[1].span);
    left = {perform(step, operate), step.span};
  }
  return std::move(left.value);
}

Value Elaborator::implication(const Syntax& syntax, const Environment& environment) {
  const Operand premise = evaluate(syntax.children[0], environment);
  Call either(*this, "implies", syntax.span, {{negate(premise.condition()), premise.span}});
  Needs& outer = needs();
  Collector inner(*this);
  const Raised guarded(guards_);
  either.arguments.push_back(evaluate(syntax.children[1], environment));
  outer.include_where(premise.condition().formula, inner.needs);
  return join(either, false);
}

bool Elaborator::is_true(const Syntax& syntax, const Environment& environment) {
  const std::optional<bool> truth = decide(evaluate(syntax, environment).condition().formula);
  if (!truth) {
    fail(syntax.span, "the condition of an `if` must be constant",
         {"for a function in pieces use max, min or abs; for a claim in cases use `implies`"});
  }
  return *truth;
}

void Elaborator::generate(const Syntax& generator, std::size_t clause, const Environment& environment,
                          std::vector<Operand>& results) {
  if (clause == generator.children.size()) return results.push_back(evaluate(generator.children[0], environment));
  const Syntax& syntax = generator.children[clause];
  const Raised deeper(depth_);
  if (syntax.kind == Kind::filter) {
    if (is_true(syntax.children[0], environment)) generate(generator, clause + 1, environment, results);
    return;
  }
  Local local{syntax.text, Expr(), environment.locals};
  const auto repeat = [&](std::size_t count, const auto& item) {
    charge(count, syntax.children[0].span);
    for (std::size_t i = 0; i < count; ++i) {
      local.value = item(i);
      generate(generator, clause + 1, {&local, environment.visible}, results);
    }
  };
  const Syntax& over = syntax.children[0];
  if (over.kind == Kind::call && names_builtin(look_up(over, environment), "range")) {
    const Steps steps = steps_of_range(Call(*this, "range", over.span, evaluate_all(over.children, environment)));
    return repeat(steps.count, [&](std::size_t i) { return graph_.constant(steps[i]); });
  }
  const Operand items = evaluate(over, environment);
  if (items.array().shape().is_scalar()) items.refuse("a range or an array");
  charge(items.array().size() / 64, over.span);
  repeat(items.array().shape()[0], [&](std::size_t i) { return row_of(items.array(), i); });
}

}  // namespace basin
