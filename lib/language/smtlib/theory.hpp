// The operations of SMT-LIB's theories of Booleans and reals, on formulas and expressions.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "language/meaning/elaborator.hpp"

namespace basin::smtlib {

struct Boolean {
  Formula formula;
  /// Of the formula as a tree, at most.
  std::size_t size = 1;
  std::size_t depth = 1;

  bool operator==(const Boolean&) const = default;
};

/// `value` is defined wherever `guard` holds.
struct Case {
  Boolean guard;
  Expr value;

  bool operator==(const Case&) const = default;
};

/// At each point exactly one guard holds. A term has several cases after `ite`, or a division that may be by zero.
using Real = std::vector<Case>;
using Term = std::variant<Boolean, Real>;

/// Terms stay small however often they are shared: a large one is replaced by a new variable, with a side condition
/// that fixes its value. Side conditions can be met at every point, so they change no answer.
class Theory {
 public:
  explicit Theory(Elaborator& elaborator) : elaborator_(elaborator) {}

  [[nodiscard]] Real number(Expr value) const { return {{Boolean(), value}}; }
  [[nodiscard]] Real real_variable(const std::string& name);
  /// A real variable in [0, 1], which is true above 1/2.
  [[nodiscard]] Boolean boolean_variable(const std::string& name);

  /// Throws InputError for an unknown operation, or for the wrong number or sort of arguments.
  [[nodiscard]] Term apply(std::string_view name, std::vector<Term> arguments, const Span& span);

  /// That the assertions have no solution.
  [[nodiscard]] Claim claim(std::vector<Formula> assertions);

 private:
  /// A use of a partial operation outside its domain, where it has some value that depends on the arguments alone.
  struct Unspecified {
    Op op;
    Formula reached;
    Expr a, b, value;
  };

  [[nodiscard]] std::string new_name(std::string_view kind);
  [[nodiscard]] Boolean small(const Boolean& boolean);
  [[nodiscard]] Real small(const Real& real);
  [[nodiscard]] Boolean join(bool all, const std::vector<Boolean>& parts);
  [[nodiscard]] Boolean choose(const Boolean& condition, const Boolean& yes, const Boolean& no);
  [[nodiscard]] Real choose(const Boolean& condition, const Real& yes, const Real& no);
  [[nodiscard]] Boolean compare(std::string_view symbol, const Term& left, const Term& right);
  [[nodiscard]] Real compute(Op op, const Real& left, const Real& right);
  void compute_case(Op op, const Boolean& guard, Expr a, Expr b, Real& cases);
  [[nodiscard]] Expr unspecified(Op op, const Formula& reached, Expr a, Expr b);
  [[nodiscard]] Term logic(std::string_view name, const std::vector<Term>& arguments);
  [[nodiscard]] Term relation(std::string_view name, const std::vector<Term>& arguments);
  [[nodiscard]] Term arithmetic(std::string_view name, const std::vector<Term>& arguments);
  [[nodiscard]] const Boolean& boolean(const Term& term) const;
  [[nodiscard]] const Real& real(const Term& term) const;
  void require(bool enough, std::string_view name) const;

  Elaborator& elaborator_;
  Span span_;
  Needs needs_;
  Needs doubts_;
  std::vector<Formula> side_conditions_;
  std::vector<Unspecified> unspecified_;
  std::size_t new_names_ = 0;
};

}  // namespace basin::smtlib
