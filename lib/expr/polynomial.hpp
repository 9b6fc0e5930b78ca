// Exact polynomials, and the polynomial normal form of terms.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "expr/expr.hpp"

namespace basin {

/// A product of numbered symbols.
class Monomial {
 public:
  static constexpr std::size_t max_degree = 31;
  static constexpr std::size_t max_symbols = 65'535;

  /// 1.
  Monomial() = default;
  /// Throws TooLarge past the limits above, as does a product.
  [[nodiscard]] static Monomial of(std::size_t symbol, std::size_t exponent = 1);

  [[nodiscard]] std::size_t degree() const { return degree_; }
  /// In ascending order, each as often as its exponent.
  [[nodiscard]] std::span<const std::uint16_t> factors() const { return {factors_, degree_}; }
  [[nodiscard]] std::size_t exponent(std::size_t symbol) const;
  [[nodiscard]] std::optional<Monomial> divided_by(const Monomial& divisor) const;
  [[nodiscard]] std::size_t hash() const;

  friend Monomial operator*(const Monomial& a, const Monomial& b);
  /// By degree, then by factors.
  auto operator<=>(const Monomial&) const = default;

 private:
  std::uint16_t degree_ = 0;
  std::uint16_t factors_[max_degree] = {};
};

class Polynomial {
 public:
  struct Term {
    Monomial monomial;
    Rational coefficient;
    bool operator==(const Term&) const = default;
  };

  /// 0.
  Polynomial() = default;
  Polynomial(const Rational& constant);
  Polynomial(const Monomial& monomial, const Rational& coefficient = 1);
  /// Sorts them and adds like ones.
  explicit Polynomial(std::vector<Term> terms);

  /// In ascending order, with no zero coefficient.
  [[nodiscard]] std::span<const Term> terms() const { return terms_; }
  [[nodiscard]] bool is_zero() const { return terms_.empty(); }
  [[nodiscard]] std::size_t degree() const { return is_zero() ? 0 : terms_.back().monomial.degree(); }
  [[nodiscard]] Rational coefficient(const Monomial& monomial) const;

  bool operator==(const Polynomial&) const = default;

 private:
  std::vector<Term> terms_;
};

[[nodiscard]] Polynomial operator-(const Polynomial& a);
[[nodiscard]] Polynomial operator+(const Polynomial& a, const Polynomial& b);
[[nodiscard]] Polynomial operator-(const Polynomial& a, const Polynomial& b);
[[nodiscard]] Polynomial operator*(const Polynomial& a, const Polynomial& b);

/// Expands terms into polynomials. A *symbol* stands for a coordinate or for any other term that is not a sum, product
/// or power: pi, sin(t), or 1 / t for a divisor t. Arguments are put in normal form first, so sin(2*(x + 1)) and
/// sin(2*x + 2) are one symbol. Symbols are numbered as they are met, which is the same in every run.
class Expansion {
 public:
  /// These coordinates are symbols 0, 1, ... Gives up once it has multiplied more than `max_work` pairs of monomials.
  explicit Expansion(Graph& graph, std::span<const Expr> coordinates = {}, std::size_t max_work = 2'000'000);

  /// Equal to the term wherever that is defined, and its symbols are defined there. Throws TooLarge.
  [[nodiscard]] const Polynomial& operator()(Expr term);

  [[nodiscard]] std::span<const Expr> symbols() const { return symbols_; }
  /// The number of a symbol, which is added if it is new.
  [[nodiscard]] std::size_t number_of(Expr symbol);
  /// A term for the polynomial. It does not depend on how the symbols are numbered.
  [[nodiscard]] Expr to_term(const Polynomial& polynomial) const;

 private:
  Polynomial expand_node(Expr node);
  Polynomial product(const Polynomial& a, const Polynomial& b);

  Graph* graph_;
  std::size_t work_left_;
  std::vector<Expr> symbols_;
  ExprMap<std::size_t> numbers_;
  ExprMap<Polynomial> expanded_;
};

}  // namespace basin

template <>
struct std::hash<basin::Monomial> {
  std::size_t operator()(const basin::Monomial& monomial) const { return monomial.hash(); }
};
