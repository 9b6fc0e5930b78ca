// Conditions on expressions, in negation normal form.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "expr/expr.hpp"
#include "expr/transform.hpp"

namespace basin {

/// How a number compares with zero.
enum class Relation { positive, nonnegative, zero, nonzero };

[[nodiscard]] constexpr bool satisfies(int sign, Relation relation) {
  return sign == 0 ? relation == Relation::nonnegative || relation == Relation::zero
                   : relation == Relation::nonzero || (sign > 0 && relation != Relation::zero);
}

/// A condition that is not a comparison, such as `psd(M)` or `v in S`. It has proof rules of its own.
class Predicate {
 public:
  virtual ~Predicate() = default;

  /// With `operands`, this determines the meaning: it spells out whatever they do not.
  [[nodiscard]] virtual std::string kind() const = 0;
  /// Every expression that it depends on.
  [[nodiscard]] virtual std::vector<Expr> operands() const = 0;
  /// Variables that occur in the operands only as the parameter of a function, and so are not free.
  [[nodiscard]] virtual std::vector<Expr> bound_variables() const { return {}; }
  /// The same predicate of other operands.
  [[nodiscard]] virtual std::shared_ptr<const Predicate> with_operands(std::span<const Expr> operands) const = 0;
};

/// An immutable value, cheap to copy. The default is true. Constructors flatten, and fold what is plainly constant.
class Formula {
 public:
  enum class Kind {
    all,          ///< of `parts()`; true if there are none
    any,          ///< of `parts()`; false if there are none
    every_entry,  ///< of `term()` is in `relation()` to zero; scalar comparisons are always of this kind
    some_entry,
    holds,  ///< `predicate()`
    fails,
  };

  Formula();
  [[nodiscard]] static Formula truth(bool value);
  [[nodiscard]] static Formula all(std::vector<Formula> parts);
  [[nodiscard]] static Formula any(std::vector<Formula> parts);
  [[nodiscard]] static Formula every_entry(Expr term, Relation relation);
  [[nodiscard]] static Formula some_entry(Expr term, Relation relation);
  [[nodiscard]] static Formula holds(std::shared_ptr<const Predicate> predicate);

  [[nodiscard]] Kind kind() const;
  [[nodiscard]] bool is_true() const { return kind() == Kind::all && parts().empty(); }
  [[nodiscard]] bool is_false() const { return kind() == Kind::any && parts().empty(); }
  [[nodiscard]] bool is_comparison() const { return kind() == Kind::every_entry || kind() == Kind::some_entry; }
  [[nodiscard]] bool is_predicate() const { return kind() == Kind::holds || kind() == Kind::fails; }

  [[nodiscard]] std::span<const Formula> parts() const;
  [[nodiscard]] Expr term() const;
  [[nodiscard]] Relation relation() const;
  [[nodiscard]] const Predicate& predicate() const;
  /// Null unless this holds or fails a predicate of that class.
  template <class Derived>
  [[nodiscard]] const Derived* predicate_as() const {
    return is_predicate() ? dynamic_cast<const Derived*>(&predicate()) : nullptr;
  }

  [[nodiscard]] std::uint64_t hash() const;
  /// The same structure.
  bool operator==(const Formula& other) const;
  /// The negation, at points where every term is defined.
  [[nodiscard]] Formula operator!() const;

  /// Every expression in it, in order of appearance.
  [[nodiscard]] std::vector<Expr> expressions() const;
  /// The free whole variables, ordered by name.
  [[nodiscard]] std::vector<Expr> variables() const;
  /// Bound variables must not be replaced, nor occur in a replacement.
  [[nodiscard]] Formula substitute(const Substitution& replacements) const;

 private:
  struct Contents;
  explicit Formula(Contents contents);
  static Formula join(Kind kind, std::vector<Formula> parts);
  static Formula compare(Kind kind, Expr term, Relation relation);

  std::shared_ptr<const Contents> contents_;
};

[[nodiscard]] inline Formula operator&&(Formula a, Formula b) { return Formula::all({std::move(a), std::move(b)}); }
[[nodiscard]] inline Formula operator||(Formula a, Formula b) { return Formula::any({std::move(a), std::move(b)}); }

// Of every entry.
[[nodiscard]] inline Formula is_positive(Expr term) { return Formula::every_entry(term, Relation::positive); }
[[nodiscard]] inline Formula is_nonnegative(Expr term) { return Formula::every_entry(term, Relation::nonnegative); }
[[nodiscard]] inline Formula is_zero(Expr term) { return Formula::every_entry(term, Relation::zero); }
[[nodiscard]] inline Formula is_nonzero(Expr term) { return Formula::every_entry(term, Relation::nonzero); }

[[nodiscard]] std::string to_string(const Formula& formula);

}  // namespace basin
