#include "language/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "language/limits.hpp"
#include "language/meaning/elaborator.hpp"
#include "language/smtlib/script.hpp"
#include "language/syntax/parser.hpp"

namespace basin {
namespace {

void mention_variables(Expr expr, Needs& needs) {
  for (const Expr variable : variables_of(expr)) needs.mention(variable);
}

Operand evaluate_text(Elaborator& elaborator, std::string_view text, const Bindings& bindings,
                      const std::string& origin) {
  const std::vector<Token> tokens = tokenize(elaborator.keep(origin, text));
  std::deque<Local> locals;
  Environment environment;
  for (const auto& binding : bindings) {
    environment.locals = &locals.emplace_back(Local{binding.first, binding.second, environment.locals});
    const auto names_it = [&](const Token& token) { return token.text == binding.first; };
    if (std::any_of(tokens.begin(), tokens.end(), names_it)) mention_variables(binding.second, elaborator.needs());
  }
  return elaborator.evaluate(parse_expression(tokens), environment);
}

Expression with_needs(Expr expr, const Needs& needs) { return {expr, needs.hazards(), needs.mentions()}; }

const Function* find_definition(Elaborator& elaborator, std::string_view name) {
  const Declaration* declared = elaborator.scope().find(name);
  const Function* function = declared == nullptr ? nullptr : std::get_if<Function>(&declared->value);
  return function != nullptr && function->definition != nullptr ? function : nullptr;
}

}  // namespace

Document::Document() : graph(std::make_unique<Graph>()) {}
Document::Document(Document&&) noexcept = default;
Document& Document::operator=(Document&&) noexcept = default;
Document::~Document() = default;

const Claim* Document::find_claim(std::string_view name) const {
  const auto found = std::find_if(claims.begin(), claims.end(), [&](const Claim& claim) { return claim.name == name; });
  return found == claims.end() ? nullptr : &*found;
}

const Variable* Document::find_variable(std::string_view name) const {
  const auto found = std::find_if(variables.begin(), variables.end(),
                                  [&](const Variable& variable) { return variable.symbol.name() == name; });
  return found == variables.end() ? nullptr : &*found;
}

Expression Document::expression(std::string_view source, const Bindings& bindings, const std::string& origin) const {
  Elaborator::Collector collector(*elaborator_);
  return with_needs(evaluate_text(*elaborator_, source, bindings, origin).array(), collector.needs);
}

Claim Document::condition(std::string_view source, const std::string& name, const Bindings& bindings) const {
  Elaborator::Collector collector(*elaborator_);
  const Operand result = evaluate_text(*elaborator_, source, bindings, "<" + name + ">");
  return elaborator_->scope().claim(*graph, name, result.condition(), collector.needs);
}

std::optional<std::size_t> Document::arity(std::string_view name) const {
  const Function* function = find_definition(*elaborator_, name);
  if (function == nullptr) return std::nullopt;
  return function->definition->parameters.size();
}

Expression Document::apply(std::string_view name, std::span<const Expr> arguments) const {
  const Function* function = find_definition(*elaborator_, name);
  if (function == nullptr) throw InputError({file_name, 0, 0, 0, ""}, fmt::format("there is no `def {}`", name));
  Elaborator::Collector collector(*elaborator_);
  const Span span = function->definition->name_span;
  std::vector<Operand> operands;
  for (const Expr argument : arguments) {
    mention_variables(argument, collector.needs);
    operands.push_back({argument, span});
  }
  elaborator_->start_counting(span.source->text.size());
  return with_needs(Operand{elaborator_->apply(*function, std::move(operands), span), span}.array(), collector.needs);
}

std::optional<Expression> Document::value_of(std::string_view name) const {
  const Declaration* declared = elaborator_->scope().find(name);
  if (declared == nullptr || !std::holds_alternative<Expr>(declared->value)) return std::nullopt;
  if (declared->statement != nullptr && declared->statement->kind != Statement::Kind::let) return std::nullopt;
  return with_needs(std::get<Expr>(declared->value), declared->needs);
}

Claim Document::context(const Expression& subject) const {
  Needs needs;
  for (const Hazard& hazard : subject.hazards) needs.add(hazard);
  for (const Expr variable : subject.mentions) needs.mention(variable);
  mention_variables(subject.expr, needs);
  return elaborator_->scope().claim(*graph, "", {}, needs);
}

Document read_claim_text(std::string_view text, const ReadOptions& options) {
  Document document;
  document.graph->deadline = options.deadline;
  document.elaborator_ = std::make_unique<Elaborator>(*document.graph, options);
  Elaborator& elaborator = *document.elaborator_;
  if (!options.file_name.ends_with(".smt2")) {
    document.claims = elaborator.read(text);
  } else if (options.overrides.empty() && options.arrays.empty()) {
    document.claims = {smtlib::read_script(elaborator, elaborator.keep(options.file_name, text))};
  } else {
    throw InputError({options.file_name, 0, 0, 0, ""}, "an SMT-LIB script has no `let` statement to set");
  }
  document.variables = elaborator.scope().variables();
  document.assumptions = elaborator.scope().assumptions();
  document.fingerprint = elaborator.fingerprint().text();
  document.file_name = options.file_name;
  document.text = text;
  return document;
}

Document read_claim_file(const std::filesystem::path& path, ReadOptions options) {
  std::ifstream stream = open_input(path);
  std::string text;
  std::string chunk(std::size_t{1} << 16, '\0');
  while (stream && text.size() <= limits::source_bytes) {
    stream.read(chunk.data(), static_cast<std::streamsize>(chunk.size()));
    text.append(chunk, 0, static_cast<std::size_t>(stream.gcount()));
  }
  options.file_name = path.string();
  if (stream.bad()) throw InputError({options.file_name, 0, 0, 0, ""}, "cannot read the file to its end");
  options.base_folder = path.parent_path();
  return read_claim_text(text, options);
}

std::pair<std::string, std::string> parse_override(std::string_view assignment) {
  const SourceText source{"--set", std::string(assignment)};
  const std::vector<Token> tokens = tokenize(source);
  if (tokens[0].kind != Token::Kind::name || !tokens[1].is("=")) {
    fail({&source, 0, assignment.size()}, "expected NAME=EXPR");
  }
  return {std::string(tokens[0].text), source.text.substr(tokens[1].span.end)};
}

}  // namespace basin
