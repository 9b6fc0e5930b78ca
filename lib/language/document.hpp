// Reads a claim file. Bad input throws InputError; a deadline that passes throws Interrupted.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "expr/claim.hpp"
#include "language/data_file.hpp"
#include "language/input_error.hpp"

namespace basin {

struct ReadOptions {
  /// Names the text in messages. `read_claim_file` fills in this and the folder. A name in .smt2 selects SMT-LIB.
  std::string file_name = "<text>";
  /// Where `load` looks for a relative path.
  std::filesystem::path base_folder;
  /// NAME and EXPR of each `--set`: EXPR is read in place of the right side of `let NAME`, which must exist.
  /// Of two for one name, the later counts.
  std::vector<std::pair<std::string, std::string>> overrides;
  /// Each replaces the right side of the `let` of its name, or is predefined if there is none.
  std::map<std::string, DataArray> arrays;
  /// Share one between reads to load each data file once.
  std::shared_ptr<DataCache> data_cache;
  /// Also becomes the graph's.
  Deadline deadline;
};

/// The value of some text. It equals `expr` wherever none of the hazards is met.
struct Expression {
  Expr expr;
  std::vector<Hazard> hazards;
  /// The declared variables that the text mentions, even if they cancel in `expr`.
  std::vector<Expr> mentions;
};

/// Names that hide the file's own, such as the step number `t`.
using Bindings = std::vector<std::pair<std::string, Expr>>;

class Elaborator;

/// Everything in it refers to its graph. Moving it keeps all that valid. One thread at a time may use it.
class Document {
 public:
  Document(Document&&) noexcept;
  Document& operator=(Document&&) noexcept;
  ~Document();

  std::unique_ptr<Graph> graph;
  std::vector<Claim> claims;
  /// All that are declared, in order, and all the assumptions.
  std::vector<Variable> variables;
  Formula assumptions;
  /// Of the tokens, the overrides and the values of the data. It ignores comments and layout, and is the same on every
  /// machine and in every version.
  std::string fingerprint;
  std::string file_name;
  std::string text;

  /// Null if there is none of that name.
  [[nodiscard]] const Claim* find_claim(std::string_view name) const;
  [[nodiscard]] const Variable* find_variable(std::string_view name) const;

  // The rest read in the scope at the end of the file. `origin` names the text in messages: "--from".

  [[nodiscard]] Expression expression(std::string_view source, const Bindings& bindings = {},
                                      const std::string& origin = "<expression>") const;
  /// As if `claim NAME: SOURCE` were the file's last line.
  [[nodiscard]] Claim condition(std::string_view source, const std::string& name = "condition",
                                const Bindings& bindings = {}) const;

  /// How many arguments the `def` of this name takes, if there is one.
  [[nodiscard]] std::optional<std::size_t> arity(std::string_view name) const;
  [[nodiscard]] Expression apply(std::string_view name, std::span<const Expr> arguments) const;
  /// Nothing unless a `let` of this name stands for an array or a number.
  [[nodiscard]] std::optional<Expression> value_of(std::string_view name) const;

  /// A claim with the variables, assumptions and hazards that one about `subject` would have, and the conclusion true.
  [[nodiscard]] Claim context(const Expression& subject) const;
  [[nodiscard]] Claim context(Expr subject) const { return context(Expression{subject, {}, {}}); }

 private:
  friend Document read_claim_text(std::string_view text, const ReadOptions& options);
  Document();

  std::unique_ptr<Elaborator> elaborator_;
};

[[nodiscard]] Document read_claim_text(std::string_view text, const ReadOptions& options = {});
/// A *.smt2 file gives one claim, "unsat": that its assertions have no solution.
[[nodiscard]] Document read_claim_file(const std::filesystem::path& path, ReadOptions options = {});

/// Splits "NAME=EXPR" for `ReadOptions::overrides`.
[[nodiscard]] std::pair<std::string, std::string> parse_override(std::string_view assignment);

}  // namespace basin
