// A second reader of the claim language, for well-formed text only.
#pragma once

#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace basin::oracle {

/// An operator or a function, with its operands; or a name or a number, without any.
struct Tree {
  std::string head;
  std::vector<Tree> parts = {};
};

/// Of one line.
class Parser {
 public:
  explicit Parser(std::string_view line) : rest_(line) { next(); }

  /// The keyword, with the name (and its parameters or shape) and the right side, as far as there are any.
  Tree statement() {
    Tree result{next()};
    if (result.head != "assume") result.parts.push_back({next()});
    if (result.head != "assume" && (accept("(") || accept("["))) result.parts[0].parts = items();
    if (result.head == "assume" || !next().empty()) result.parts.push_back(expression());
    return result;
  }

  Tree expression() {
    Tree left = binary(0);
    if (accept("implies")) return join("implies", std::move(left), expression());
    if (!accept("if")) return left;
    Tree choice = join("if", binary(0), std::move(left));
    next();
    choice.parts.push_back(expression());
    return choice;
  }

 private:
  static Tree join(std::string head, auto&&... parts) {
    Tree result{std::move(head)};
    (result.parts.push_back(std::forward<decltype(parts)>(parts)), ...);
    return result;
  }

  static const Tree& last_operand(const Tree& chain) { return (chain.head == "and" ? chain.parts[1] : chain).parts[1]; }

  std::string next() {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    const auto at = [&](std::size_t i) { return i < rest_.size() ? rest_[i] : ' '; };
    const bool is_number = std::isdigit(at(0)) || (at(0) == '.' && std::isdigit(at(1)));
    std::size_t end = 1;
    if (is_number || std::isalpha(at(0))) {
      while (std::isalnum(at(end)) || at(end) == '_' || (is_number && (at(end) == '.' || at(end - 1) == 'e'))) ++end;
    } else if (at(1) == '=' || rest_.starts_with("**")) {
      end = 2;
    }
    const std::string word(rest_.substr(0, end));
    rest_.remove_prefix(word.size());
    return std::exchange(token_, word);
  }

  bool accept(std::string_view word) { return token_ == word && !next().empty(); }

  Tree binary(std::size_t level) {
    static const std::vector<std::vector<std::string>> levels = {
        {"or"}, {"and"}, {"<", "<=", "==", "!=", ">=", ">", "in"}, {"+", "-"}, {"*", "/", "@"}};
    constexpr std::size_t comparisons = 2;
    if (level == levels.size()) return power();
    if (level == comparisons && accept("not")) return join("not", binary(level));
    Tree left = binary(level + 1);
    bool is_chain = false;
    while (std::count(levels[level].begin(), levels[level].end(), token_) != 0) {
      const std::string symbol = next();
      Tree right = binary(level + 1);
      if (is_chain) right = join(symbol, Tree(last_operand(left)), std::move(right));
      left = join(is_chain ? "and" : symbol, std::move(left), std::move(right));
      is_chain = level == comparisons;
    }
    return left;
  }

  Tree power() {
    if (accept("-")) return join("negative", power());
    Tree base = atom();
    while (token_ == "[" || token_ == ".") {
      if (next() == ".") {
        base = join("transpose", std::move(base));
        next();
      } else {
        base = join("subscript", std::move(base), Tree{"list", items()});
      }
    }
    return accept("^") || accept("**") ? join("pow", std::move(base), power()) : base;
  }

  Tree atom() {
    if (token_.empty()) throw std::logic_error("the oracle cannot read this line");
    if (accept("[")) return {"list", items()};
    if (accept("(")) return std::move(items().at(0));
    const std::string word = next();
    return {word, accept("(") ? items() : std::vector<Tree>()};
  }

  /// Up to the closing bracket.
  std::vector<Tree> items() {
    std::vector<Tree> result;
    for (; token_ != ")" && token_ != "]"; accept(",")) result.push_back(item());
    next();
    return result;
  }

  Tree item() {
    if (accept("axis") && accept("=")) return join("axis", expression());
    const auto optional = [&] { return token_ == ":" || token_ == "," || token_ == "]" ? Tree{"None"} : expression(); };
    Tree first = optional();
    if (token_ == "for") return clauses(first);
    if (token_ != ":") return first;
    Tree slice = join("slice", std::move(first));
    while (slice.parts.size() < 3) slice.parts.push_back(accept(":") ? optional() : Tree{"None"});
    return slice;
  }

  /// The loops and filters of a comprehension, each around the next.
  Tree clauses(const Tree& body) {
    if (token_ != "for" && token_ != "if") return body;
    Tree clause{next() == "for" ? "for" : "filter"};
    if (clause.head == "for") {
      clause.parts.push_back({next()});
      next();
    }
    clause.parts.push_back(binary(0));
    clause.parts.push_back(clauses(body));
    return clause;
  }

  std::string_view rest_;
  std::string token_;
};

}  // namespace basin::oracle
