// The statements of a claim file, and the options that change them.
#include <fmt/core.h>

#include <algorithm>

#include "language/builtins/builtins.hpp"
#include "language/limits.hpp"
#include "language/meaning/elaborator.hpp"
#include "language/meaning/spelling.hpp"
#include "language/syntax/parser.hpp"

namespace basin {
namespace {

// To MATLAB and to C, the rest of such a line is a comment.
[[noreturn]] void rethrow_with_hint(const InputError& error) {
  const std::string& line = error.place.line_text;
  const std::size_t sign = std::min(line.find(" % "), line.find(" // "));
  std::vector<std::string> notes = error.notes;
  if (sign != std::string::npos && count_characters({line.data(), sign}) < error.place.column)
    notes.emplace_back("% and // are operators; a comment starts with #");
  throw InputError(error.place, error.message, std::move(notes));
}

}  // namespace

Elaborator::Elaborator(Graph& graph, ReadOptions options) : graph_(graph), options_(std::move(options)) {
  if (!options_.data_cache) options_.data_cache = std::make_shared<DataCache>();
}

const SourceText& Elaborator::keep(std::string name, std::string_view text) {
  if (text.size() > limits::source_bytes) {
    throw InputError({std::move(name), 1, 1, 0, ""},
                     fmt::format("the text is over {} bytes long", limits::source_bytes),
                     {"put large arrays in data files, and load them"});
  }
  start_counting(text.size());
  return sources_.emplace_back(SourceText{std::move(name), std::string(text)});
}

void Elaborator::add_to_fingerprint(std::span<const Token> tokens) {
  for (const Token& token : tokens) fingerprint_.add(token.text);
}

const Statement* Elaborator::statement_declaring(std::string_view name) const {
  const auto found = declaring_.find(name);
  return found == declaring_.end() ? nullptr : found->second;
}

bool Elaborator::has_let(std::string_view name) const {
  const Statement* statement = statement_declaring(name);
  return statement != nullptr && statement->kind == Statement::Kind::let;
}

Span Elaborator::statement_around(const Span& span) const {
  const auto found = std::partition_point(statements_.begin(), statements_.end(),
                                          [&](const Statement& statement) { return statement.span.end <= span.begin; });
  if (found != statements_.end() && found->span.source == span.source) return found->span;
  return {span.source, 0, span.source->text.size()};
}

void Elaborator::parse(std::string_view text) {
  const std::vector<Token> tokens = tokenize(keep(options_.file_name, text), graph_.deadline);
  add_to_fingerprint(tokens);
  statements_ = parse_statements(tokens, graph_.deadline);
  std::unordered_map<std::string_view, const Statement*> claims;
  for (const Statement& statement : statements_) {
    if (statement.kind == Statement::Kind::assume) continue;
    const auto [first, is_new] =
        (statement.kind == Statement::Kind::claim ? claims : declaring_).emplace(statement.name, &statement);
    if (is_new) continue;
    fail(statement.name_span,
         fmt::format("{} is already declared on line {}", statement.name, first->second->span.place().line));
  }
}

std::vector<Claim> Elaborator::read(std::string_view text) try {
  parse(text);
  check_options();
  for (const auto& [name, array] : options_.arrays) {
    fingerprint_.add(name);
    fingerprint_.add(array);
    if (has_let(name)) continue;
    scope_.declare({name, graph_.data(array.block, array.shape), {}, nullptr});
  }
  std::vector<Claim> claims;
  for (const Statement& statement : statements_) {
    graph_.deadline.check();
    start_counting(statement.span.view().size());
    try {
      execute(statement, claims);
    } catch (const ShapeError& error) {
      fail(statement.span, error.what());
    } catch (const std::length_error& error) {
      fail(statement.span, error.what());
    }
  }
  return claims;
} catch (const InputError& error) {
  rethrow_with_hint(error);
}

void Elaborator::check_options() const {
  std::vector<std::string_view> lets;
  for (const Statement& statement : statements_) {
    if (statement.kind == Statement::Kind::let) {
      lets.push_back(statement.name);
    } else if (statement.kind != Statement::Kind::claim && options_.arrays.contains(std::string(statement.name))) {
      fail(statement.name_span, fmt::format("an array was passed for {}, which is not a `let`", statement.name));
    }
  }
  for (const auto& [name, text] : options_.overrides) {
    if (has_let(name)) continue;
    const SourceText source{"--set", name + "=" + text};
    fail({&source, 0, name.size()}, fmt::format("{} has no `let {}`", options_.file_name, name), suggest(name, lets));
  }
  for (const auto& [name, array] : options_.arrays) {
    if (array.block && array.block->size() == array.shape.size() && array.shape.size() > 0) continue;
    throw InputError({options_.file_name, 0, 0, 0, ""},
                     fmt::format("the array {} is empty, or not of its shape", name));
  }
}

Value Elaborator::value_of_let(const Statement& statement) {
  const auto& overrides = options_.overrides;
  const auto replaced = std::find_if(overrides.rbegin(), overrides.rend(),
                                     [&](const auto& pair) { return pair.first == statement.name; });
  if (replaced != overrides.rend()) {
    const std::vector<Token> tokens = tokenize(keep("--set " + replaced->first, replaced->second));
    fingerprint_.add(statement.name);
    add_to_fingerprint(tokens);
    return evaluate(parse_expression(tokens), {}).value;
  }
  const auto supplied = options_.arrays.find(std::string(statement.name));
  if (supplied != options_.arrays.end()) return graph_.data(supplied->second.block, supplied->second.shape);
  return evaluate(*statement.body, {}).value;
}

// The body of a `def` is evaluated at each use, but a misspelt name should not wait for one.
void Elaborator::check_names(const Syntax& syntax, const Environment& environment) {
  using Kind = Syntax::Kind;
  if (syntax.kind == Kind::call || (syntax.kind == Kind::name && syntax.text != "None")) {
    static_cast<void>(look_up(syntax, environment));
  }
  if (syntax.kind != Kind::generator) {
    for (const Syntax& child : syntax.children) check_names(child, environment);
    return;
  }
  std::deque<Local> locals;
  Environment inner = environment;
  for (const Syntax& clause : std::span(syntax.children).subspan(1)) {
    check_names(clause, inner);
    if (clause.kind == Kind::loop) inner.locals = &locals.emplace_back(Local{clause.text, Expr(), inner.locals});
  }
  check_names(syntax.children[0], inner);
}

void Elaborator::execute(const Statement& statement, std::vector<Claim>& claims) {
  Collector collector(*this);
  switch (statement.kind) {
    case Statement::Kind::let: {
      Value value = value_of_let(statement);
      return scope_.declare({statement.name, std::move(value), std::move(collector.needs), &statement});
    }
    case Statement::Kind::def: {
      std::deque<Local> locals;
      Environment inner;
      for (const std::string_view parameter : statement.parameters) {
        inner.locals = &locals.emplace_back(Local{parameter, Expr(), inner.locals});
      }
      check_names(*statement.body, inner);
      const Function function{statement.name, &statement, scope_.declarations().size(), nullptr};
      return scope_.declare({statement.name, function, {}, &statement});
    }
    case Statement::Kind::var: {
      Region region = make_region(*this, statement);
      region.needs = collector.needs.flattened();
      Declaration declaration{statement.name, region.variable.symbol, {}, &statement};
      declaration.needs.mention(region.variable.symbol);
      scope_.add_variable(std::move(region));
      return scope_.declare(std::move(declaration));
    }
    case Statement::Kind::assume: {
      const Formula formula = evaluate(*statement.body, {}).condition().formula;
      return scope_.assume(formula, collector.needs.flattened());
    }
    case Statement::Kind::claim: {
      const Operand body = evaluate(*statement.body, {});
      return claims.push_back(
          scope_.claim(graph_, std::string(statement.name), body.condition(), collector.needs.flattened()));
    }
  }
}

Expr Elaborator::load(const Operand& file_name) {
  const std::filesystem::path path = options_.base_folder / file_name.text();
  try {
    const DataArray array = options_.data_cache->read(path, graph_.deadline);
    fingerprint_.add(array);
    return graph_.data(array.block, array.shape);
  } catch (const InputError& error) {
    const Place& place = error.place;
    const std::string position =
        place.line == 0 ? "" : fmt::format(":{}:{}", place.line, std::max<std::size_t>(place.column, 1));
    fail(file_name.span, fmt::format("{}{}: {}", place.file, position, error.message), error.notes);
  }
}

}  // namespace basin
