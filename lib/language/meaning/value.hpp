// What a piece of the claim language stands for, and what it needs in order to mean that.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

#include "expr/claim.hpp"
#include "language/syntax/syntax.hpp"

namespace basin {

class ConvexSet;
struct Builtin;

using SetPointer = std::shared_ptr<const ConvexSet>;

struct Condition {
  Condition() = default;
  explicit Condition(Formula meaning) : formula(std::move(meaning)) {}

  Formula formula;
  std::vector<Comparison> comparisons;
  std::optional<Correlation> correlation;
  std::optional<Sharpness> sharpness;
  /// Of the formula as a tree, at most.
  std::size_t size = 1;
  std::size_t depth = 1;
};

/// A `def` or a built-in.
struct Function {
  std::string_view name;
  const Statement* definition = nullptr;
  /// How many declarations came before the `def`: its body sees only those.
  std::size_t visible = 0;
  const Builtin* builtin = nullptr;
};

/// An array with infinite entries, which can only bound a region.
struct BoxEnd {
  Expr finite;                ///< 0 where the entry is infinite
  std::vector<int> infinite;  ///< for each entry: -1, 0 or 1
};

/// `ball(centre, radius)`, or `sphere()` if they are null.
struct BallRegion {
  Expr centre, radius;
};

struct Text {
  std::string_view characters;
};

using Value = std::variant<Expr, Condition, Function, SetPointer, BoxEnd, BallRegion, Text>;

/// "a vector of 3", "a condition".
[[nodiscard]] std::string describe(const Value& value);

/// A value, and where it was written. The accessors throw InputError if it is of another kind.
struct Operand {
  Value value;
  Span span;

  template <class Kind>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Kind>(value);
  }

  [[nodiscard]] Expr array() const;
  [[nodiscard]] Expr scalar() const;
  /// An array that mentions no variable.
  [[nodiscard]] Expr constant() const;
  [[nodiscard]] Rational rational() const;
  [[nodiscard]] std::int64_t integer() const;
  /// A length of an axis: positive, and within the limit on arrays.
  [[nodiscard]] std::size_t extent() const;
  [[nodiscard]] const Condition& condition() const;
  [[nodiscard]] const Function& function() const;
  [[nodiscard]] const SetPointer& set() const;
  [[nodiscard]] std::string_view text() const;

  /// "expected WANTED, but x is a vector of 3".
  [[noreturn]] void refuse(const std::string& wanted) const;
};

/// The hazards met and the variables mentioned on the way to a value, each once, in order.
class Needs {
 public:
  /// Drops a hazard that is plainly impossible.
  void add(Hazard hazard);
  void mention(Expr variable);
  /// Only refers to `other`, which must not change, move or end before this does. Were its items copied, a chain of
  /// `let`s would take quadratic time and memory.
  void include(const Needs& other);
  /// Adds `inner`, whose terms are only reached where `guard` holds. See Hazard for `unconstrained`.
  void include_where(const Formula& guard, const Needs& inner, const std::vector<Expr>& unconstrained = {});

  /// The same, with all that was included copied in. The functions below are then quick.
  [[nodiscard]] Needs flattened() const;
  [[nodiscard]] std::vector<Hazard> hazards() const;
  [[nodiscard]] bool has_hazards() const { return includes_hazards_ || !hazards_.empty(); }
  [[nodiscard]] std::vector<Expr> mentions() const { return links_.empty() ? mentions_ : flattened().mentions_; }

 private:
  /// Included needs, and how many hazards and mentions came before them.
  struct Link {
    const Needs* needs = nullptr;
    std::size_t hazards = 0, mentions = 0;
  };

  void add(const std::shared_ptr<const Hazard>& hazard);

  std::vector<Link> links_;
  bool includes_hazards_ = false;
  std::vector<std::shared_ptr<const Hazard>> hazards_;
  std::unordered_multimap<std::uint64_t, const Hazard*> by_hash_;
  std::vector<Expr> mentions_;
  std::unordered_set<Expr> mentioned_;
  std::unordered_set<const Needs*> included_;
};

}  // namespace basin
