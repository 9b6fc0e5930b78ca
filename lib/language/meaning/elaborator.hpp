// Gives syntax its meaning. Statements are in statements.cpp, and everything else in elaborator.cpp.
#pragma once

#include <deque>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "language/document.hpp"
#include "language/domain.hpp"
#include "language/fingerprint.hpp"
#include "language/limits.hpp"
#include "language/meaning/scope.hpp"
#include "language/syntax/lexer.hpp"

namespace basin {

/// An argument of a `def` or the variable of a loop, in a list that runs outward.
struct Local {
  std::string_view name;
  Value value;
  const Local* outer = nullptr;
};

/// The names in view.
struct Environment {
  const Local* locals = nullptr;
  std::size_t visible = SIZE_MAX;
};

/// A function of one argument, as an expression.
struct Abstraction {
  /// A variable that occurs nowhere in the function's surroundings. The same function gets the same one again.
  Expr parameter;
  Expr body;
  /// Of the body, in terms of the parameter.
  std::vector<Hazard> hazards;
};

class Elaborator {
 public:
  Elaborator(Graph& graph, ReadOptions options);

  /// Carries out the statements of a file, and returns its claims.
  [[nodiscard]] std::vector<Claim> read(std::string_view text);
  /// Keeps a copy of the text, to which values and spans may refer. Starts a new count of steps.
  [[nodiscard]] const SourceText& keep(std::string name, std::string_view text);

  /// While one lives, it gathers the needs of whatever is evaluated. Evaluation requires one.
  class Collector {
   public:
    explicit Collector(Elaborator& owner) : owner_(owner), outer_(std::exchange(owner.needs_, &needs)) {}
    ~Collector() { owner_.needs_ = outer_; }
    Collector(const Collector&) = delete;
    Collector& operator=(const Collector&) = delete;

    Needs needs;

   private:
    Elaborator& owner_;
    Needs* outer_;
  };

  [[nodiscard]] Operand evaluate(const Syntax& syntax, const Environment& environment);
  [[nodiscard]] Value apply(const Function& function, std::vector<Operand> arguments, const Span& span);
  /// The variables that the body mentions count as mentioned. Its hazards are left to the caller.
  [[nodiscard]] Abstraction abstract(const Operand& function, const Shape& shape);
  [[nodiscard]] Expr load(const Operand& file_name);

  /// Anywhere in the file. Null if there is none.
  [[nodiscard]] const Statement* statement_declaring(std::string_view name) const;
  /// The statement of the file that holds this span; for other text, all of it.
  [[nodiscard]] Span statement_around(const Span& span) const;

  /// Starts the count of steps for a statement of this many bytes.
  void start_counting(std::size_t length) { steps_left_ = limits::steps + length; }
  /// Counts work towards the limit for one statement, and minds the deadline.
  void charge(std::size_t steps, const Span& span);
  /// Counts the work of computing a number, and refuses one that is too long.
  void charge_number(const Rational& number, const Span& span);
  /// Whether a function's body is being evaluated at a parameter.
  [[nodiscard]] bool is_abstracting() const { return abstractions_ > 0; }
  /// Whether the right side of an `implies` is being evaluated.
  [[nodiscard]] bool is_guarded() const { return guards_ > 0; }
  /// Identity matrices by size: `eye(n)[i]` is common in loops.
  std::map<std::size_t, Expr> identities;

  [[nodiscard]] Graph& graph() const { return graph_; }
  [[nodiscard]] Needs& needs() const { return *needs_; }
  [[nodiscard]] Scope& scope() { return scope_; }
  [[nodiscard]] Domains& domains() { return domains_; }
  [[nodiscard]] Fingerprint& fingerprint() { return fingerprint_; }

 private:
  void parse(std::string_view text);
  void execute(const Statement& statement, std::vector<Claim>& claims);
  [[nodiscard]] Value value_of_let(const Statement& statement);
  void check_options() const;
  [[nodiscard]] bool has_let(std::string_view name) const;
  void check_names(const Syntax& syntax, const Environment& environment);
  void add_to_fingerprint(std::span<const Token> tokens);

  [[nodiscard]] Value dispatch(const Syntax& syntax, const Environment& environment);
  [[nodiscard]] Value look_up(const Syntax& name, const Environment& environment);
  [[nodiscard]] std::vector<Operand> evaluate_all(std::span<const Syntax> items, const Environment& environment);
  [[nodiscard]] Value call(const Syntax& syntax, const Environment& environment);
  [[nodiscard]] Value apply_definition(const Function& function, std::vector<Operand> arguments, const Span& span);
  [[nodiscard]] Value arithmetic(const Syntax& syntax, const Environment& environment);
  [[nodiscard]] Value implication(const Syntax& syntax, const Environment& environment);
  [[nodiscard]] bool is_true(const Syntax& syntax, const Environment& environment);
  void generate(const Syntax& generator, std::size_t clause, const Environment& environment,
                std::vector<Operand>& results);

  Graph& graph_;
  ReadOptions options_;
  std::deque<SourceText> sources_;
  std::vector<Statement> statements_;
  std::unordered_map<std::string_view, const Statement*> declaring_;
  Scope scope_;
  Domains domains_;
  Fingerprint fingerprint_;
  Needs* needs_ = nullptr;
  std::size_t steps_left_ = 0;
  std::size_t depth_ = 0;
  std::size_t abstractions_ = 0;
  std::size_t guards_ = 0;
};

}  // namespace basin
