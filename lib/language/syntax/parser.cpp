#include "language/syntax/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>

#include "language/limits.hpp"

namespace basin {
namespace {

using Kind = Syntax::Kind;

template <class... Children>
Syntax node(Kind kind, const Span& span, Children... children) {
  Syntax result;
  result.kind = kind;
  result.span = span;
  (result.children.push_back(std::move(children)), ...);
  return result;
}

std::string describe(const Token& token) {
  if (token.kind == Token::Kind::newline) return "the end of the line";
  if (token.kind == Token::Kind::end) return "nothing";
  return fmt::format("'{}'", token.span.quote());
}

class Parser {
 public:
  explicit Parser(std::span<const Token> tokens, const Deadline& deadline = {})
      : tokens_(tokens), deadline_(deadline) {}

  std::vector<Statement> statements() {
    std::vector<Statement> result;
    while (peek().kind != Token::Kind::end) {
      result.push_back(statement());
      end_line();
    }
    return result;
  }

  Syntax lone_expression() {
    Syntax result = expression();
    end_line();
    if (peek().kind != Token::Kind::end) unexpected("one line");
    return result;
  }

 private:
  // Counts one level of the tree for as long as it lives.
  struct Deeper {
    explicit Deeper(Parser& owner) : parser(owner), before(owner.depth_) { parser.descend(); }
    ~Deeper() { parser.depth_ = before; }
    Parser& parser;
    std::size_t before;
  };

  void descend() {
    if (++depth_ > limits::nesting) {
      fail(peek().span, fmt::format("this is nested more than {} levels deep", limits::nesting));
    }
  }

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }
  [[nodiscard]] Span since(const Span& start) const { return start.through(tokens_[at_ - 1].span); }

  bool accept(std::string_view symbol) {
    if (!peek().is(symbol)) return false;
    ++at_;
    return true;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) unexpected(fmt::format("'{}'", symbol));
  }

  [[noreturn]] void unexpected(const std::string& wanted, std::vector<std::string> notes = {}) const {
    fail(peek().span, fmt::format("expected {}, but found {}", wanted, describe(peek())), std::move(notes));
  }

  const Token& name() {
    if (peek().kind != Token::Kind::name) unexpected("a name");
    return tokens_[at_++];
  }

  void end_line() {
    if (peek().is(",") && peek(1).kind == Token::Kind::number)
      unexpected("the end of the line", {"write 0.5 for a decimal, and [0, 5] for a vector"});
    if (peek().is(",")) unexpected("the end of the line", {"join conditions with `and`"});
    if (peek().kind != Token::Kind::newline) unexpected("the end of the line");
    ++at_;
  }

  Statement statement() {
    const Token& keyword = peek();
    const std::string_view word = keyword.kind == Token::Kind::name ? keyword.text : "";
    Statement result;
    if (word == "let" || word == "def") {
      named(result, word == "let" ? Statement::Kind::let : Statement::Kind::def);
      if (word == "def") parameters(result);
      if (word == "let" && peek().is("(")) unexpected("'='", {"a function is declared with `def`"});
      expect("=");
      result.body = expression();
    } else if (word == "var") {
      named(result, Statement::Kind::var);
      shape_and_region(result);
    } else if (word == "claim") {
      named(result, Statement::Kind::claim);
      if (!accept(":")) unexpected("':'", {"a claim is written `claim NAME: CONDITION`"});
      result.body = expression();
    } else if (word == "assume") {
      ++at_;
      result.kind = Statement::Kind::assume;
      result.body = expression();
    } else {
      unexpected("let, def, var, assume or claim", {hint_for_statement()});
    }
    result.span = since(keyword.span);
    return result;
  }

  [[nodiscard]] std::string hint_for_statement() const {
    if (peek(1).is("=")) return fmt::format("write `let {} = ...`", peek().text);
    return "a statement ends with its line unless a bracket is open";
  }

  void named(Statement& result, Statement::Kind kind) {
    ++at_;
    const Token& token = name();
    result.kind = kind;
    result.name = token.text;
    result.name_span = token.span;
  }

  void parameters(Statement& result) {
    if (peek().is("="))
      unexpected("'('", {fmt::format("write def {0}(x) = ..., or let {0} = ... for a value", result.name)});
    expect("(");
    while (!peek().is(")")) {
      const Token& parameter = name();
      if (std::count(result.parameters.begin(), result.parameters.end(), parameter.text) != 0) {
        fail(parameter.span, fmt::format("two arguments are named {}", parameter.text));
      }
      if (result.parameters.size() == limits::nesting) fail(parameter.span, "too many arguments: pass an array");
      result.parameters.push_back(parameter.text);
      if (!accept(",")) break;
    }
    expect(")");
  }

  void shape_and_region(Statement& result) {
    while (accept("[")) {
      do {
        result.extents.push_back(expression());
      } while (accept(","));
      expect("]");
    }
    if (peek().is(",")) unexpected("'in'", {"declare each variable on a line of its own"});
    if (accept("in")) {
      result.body = expression();
    } else if (peek().kind != Token::Kind::newline) {
      unexpected("'in'", {fmt::format("for example: var {} in [0, inf]", result.name)});
    }
  }

  Syntax expression() {
    const Deeper deeper(*this);
    const Span start = peek().span;
    Syntax left = disjunction();
    if (accept("implies")) {
      Syntax right = expression();
      return node(Kind::implication, since(start), std::move(left), std::move(right));
    }
    if (!accept("if")) return left;
    Syntax condition = disjunction();
    expect("else");
    Syntax otherwise = expression();
    return node(Kind::choice, since(start), std::move(left), std::move(condition), std::move(otherwise));
  }

  Syntax chain(Kind kind, std::initializer_list<std::string_view> operators, Syntax (Parser::*operand)()) {
    const auto at_operator = [&] {
      return std::any_of(operators.begin(), operators.end(), [&](auto symbol) { return peek().is(symbol); });
    };
    const Span start = peek().span;
    Syntax first = (this->*operand)();
    if (!at_operator()) return first;
    Syntax result = node(kind, start, std::move(first));
    while (at_operator()) {
      result.operators.push_back(tokens_[at_++].text);
      result.children.push_back((this->*operand)());
    }
    result.span = since(start);
    return result;
  }

  Syntax disjunction() { return chain(Kind::disjunction, {"or"}, &Parser::conjunction); }
  Syntax conjunction() { return chain(Kind::conjunction, {"and"}, &Parser::negation); }
  Syntax sum() { return chain(Kind::arithmetic, {"+", "-"}, &Parser::product); }
  Syntax product() { return chain(Kind::arithmetic, {"*", "/", "@", "//", "%"}, &Parser::signed_power); }

  Syntax negation() {
    const Span start = peek().span;
    if (!accept("not")) return comparison();
    const Deeper deeper(*this);
    Syntax operand = negation();
    return node(Kind::negation, since(start), std::move(operand));
  }

  Syntax comparison() {
    const Span start = peek().span;
    Syntax left = chain(Kind::comparison, {"<", "<=", "==", "!=", ">=", ">"}, &Parser::sum);
    if (peek().is("=")) fail(peek().span, "unexpected '=': write == to compare");
    const bool negated = peek().is("not") && peek(1).is("in");
    if (negated) ++at_;
    if (!accept("in")) return left;
    Syntax region = sum();
    Syntax result = node(Kind::membership, since(start), std::move(left), std::move(region));
    if (negated) return node(Kind::negation, since(start), std::move(result));
    return result;
  }

  Syntax signed_power() {
    const Span start = peek().span;
    const bool minus = accept("-");
    if (!minus && !accept("+")) return power();
    const Deeper deeper(*this);
    Syntax operand = signed_power();
    if (minus) return node(Kind::negative, since(start), std::move(operand));
    return operand;
  }

  Syntax power() {
    const Span start = peek().span;
    Syntax base = postfix();
    if (!accept("^")) return base;
    const Deeper deeper(*this);
    Syntax exponent = signed_power();
    Syntax result = node(Kind::arithmetic, since(start), std::move(base), std::move(exponent));
    result.operators = {"^"};
    return result;
  }

  Syntax postfix() {
    const Span start = peek().span;
    const std::size_t depth = depth_;
    Syntax result = primary();
    for (; peek().is("[") || peek().is("."); descend()) {
      if (accept(".")) {
        if (peek().text != "T") {
          unexpected("T", {peek(1).is("(")
                               ? fmt::format("write {}(x): a function has no prefix, and is no method", peek().text)
                               : "only .T follows a point; a file's name goes in quotes"});
        }
        ++at_;
        result = node(Kind::transpose, start, std::move(result));
      } else {
        result = node(Kind::index, start, std::move(result));
        subscripts(result);
      }
      result.span = since(start);
    }
    depth_ = depth;
    refuse_adjacent_operand(start);
    return result;
  }

  void refuse_adjacent_operand(const Span& start) const {
    const Token& token = peek();
    if (token.kind != Token::Kind::name && token.kind != Token::Kind::number && !token.is("(")) return;
    fail(token.span, fmt::format("expected an operator or a comma before {}", describe(token)),
         {hint_for_adjacent(since(start).quote())});
  }

  [[nodiscard]] std::string hint_for_adjacent(const std::string& left) const {
    const Token &last = tokens_[at_ - 1], &token = peek();
    const std::string right = token.is("(") ? "(...)" : token.span.quote();
    const bool is_exponent = at_ >= 3 && tokens_[at_ - 2].is("^");
    if (is_exponent && last.text == "T") return fmt::format("a transpose times a matrix is written A.T @ {}", right);
    if (is_exponent && token.is("(") && tokens_[at_ - 3].kind == Token::Kind::name) {
      return fmt::format("write {0}^{1}*(...) for a product, or {0}(...)^{1} for the power of a function's value",
                         tokens_[at_ - 3].text, last.text);
    }
    if (last.kind == Token::Kind::number && token.kind == Token::Kind::number)
      return fmt::format("entries have commas between them, as in [{}, {}]", left, right);
    if (last.kind == Token::Kind::number && token.text.starts_with('_')) return "write a number without separators";
    const std::string product = fmt::format("a product needs a *, as in {}*{}", is_exponent ? "..." : left, right);
    return left == last.text && last.kind == Token::Kind::name && left.size() > 2
               ? fmt::format("{}, and a function brackets, as in {}({})", product, left, right)
               : product;
  }

  void subscripts(Syntax& result) {
    expect("[");
    do {
      const Span start = peek().span;
      Syntax first = peek().is(":") ? Syntax() : expression();
      if (peek().is(":")) {
        first = node(Kind::slice, start, std::move(first));
        while (first.children.size() < 3 && accept(":")) {
          first.children.push_back(peek().is(":") || peek().is(",") || peek().is("]") ? Syntax() : expression());
        }
        first.children.resize(3);
        first.span = since(start);
      }
      result.children.push_back(std::move(first));
    } while (accept(","));
    expect("]");
  }

  Syntax primary() {
    if (++operands_ % 4096 == 0) deadline_.check();
    const Token& token = peek();
    if (accept("(")) {
      Syntax inner = expression();
      if (peek().is(",")) unexpected("')'", {"vectors, shapes and closed intervals are written in square brackets"});
      expect(")");
      if (inner.kind != Kind::name) inner.span = since(token.span);
      return inner;
    }
    if (accept("[")) return list(token.span);
    if (token.kind == Token::Kind::newline) {
      unexpected("a value", {"a statement ends with its line unless a bracket is open"});
    }
    if (token.kind == Token::Kind::symbol && at_ > 0 && tokens_[at_ - 1].is("*"))
      unexpected("a value", {"a name has no star: write x_star for x*"});
    if (token.is("<")) unexpected("a value", {"an inner product is dot(u, v)"});
    if (token.kind == Token::Kind::symbol || token.kind == Token::Kind::end) unexpected("a value");
    ++at_;
    const Kind kind = token.kind == Token::Kind::number ? Kind::number
                      : token.kind == Token::Kind::text ? Kind::text
                                                        : Kind::name;
    Syntax result = node(kind, token.span);
    result.text = token.text;
    if (kind == Kind::name && accept("(")) {
      result.kind = Kind::call;
      items(result, ")");
    }
    return result;
  }

  Syntax list(const Span& start) {
    Syntax result = node(Kind::list, start);
    items(result, "]");
    // To MATLAB, [1 -2] has two entries.
    if (result.children.size() == 1 && result.children[0].kind == Kind::arithmetic) {
      const std::vector<Syntax>& terms = result.children[0].children;
      for (std::size_t i = 1; i < terms.size(); ++i) {
        const Span gap{start.source, terms[i - 1].span.end, terms[i].span.begin};
        if (gap.view().find_first_of(" \t\r\n") != 0) continue;
        if (gap.view().ends_with('+')) fail(gap, "is this a sum, or a new entry?", {"write [a + b] or [a, b]"});
        if (gap.view().ends_with('-') || gap.view().ends_with("−"))
          fail(gap, "is this a difference, or a new entry?", {"write [a - b] or [a, -b]"});
      }
    }
    return result;
  }

  void items(Syntax& result, std::string_view close) {
    while (!peek().is(close)) {
      result.children.push_back(result.kind == Kind::call ? argument() : expression());
      if (peek().is("for")) {
        if (result.children.size() > 1) fail(peek().span, "a comprehension must be alone in its brackets");
        result.children[0] = generator(std::move(result.children[0]));
        break;
      }
      if (!accept(",")) break;
    }
    expect(close);
    result.span = since(result.span);
  }

  Syntax argument() {
    if (peek().kind != Token::Kind::name || !peek(1).is("=")) return expression();
    const Token& keyword = name();
    ++at_;
    Syntax result = node(Kind::keyword, keyword.span, expression());
    result.text = keyword.text;
    return result;
  }

  Syntax generator(Syntax element) {
    const Span start = element.span;
    const Deeper deeper(*this);
    Syntax result = node(Kind::generator, start, std::move(element));
    for (; peek().is("for") || peek().is("if"); descend()) {
      Syntax clause = node(peek().is("for") ? Kind::loop : Kind::filter, peek().span);
      ++at_;
      if (clause.kind == Kind::loop) {
        clause.text = name().text;
        expect("in");
      }
      clause.children.push_back(disjunction());
      result.children.push_back(std::move(clause));
    }
    result.span = since(start);
    return result;
  }

  std::span<const Token> tokens_;
  Deadline deadline_;
  std::size_t operands_ = 0;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace

std::vector<Statement> parse_statements(std::span<const Token> tokens, const Deadline& deadline) {
  return Parser(tokens, deadline).statements();
}

Syntax parse_expression(std::span<const Token> tokens) { return Parser(tokens).lone_expression(); }

}  // namespace basin
