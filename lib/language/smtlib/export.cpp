#include "language/smtlib/export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "expr/implicit.hpp"
#include "language/input_error.hpp"

namespace basin {
namespace {

constexpr std::size_t most_operations = 2'000'000;
constexpr int highest_written_power = 64;

// Names with a meaning in the standard, or in a common solver.
constexpr std::string_view reserved =
    " _ abs acos and arccos arcsin arctan as asin atan cos cosh distinct div e euler exists exp false forall is_int ite"
    " let log match max min mod not or par pi pow rem select sin sinh sqrt store tan tanh to_int to_real true xor ";

[[noreturn]] void refuse(const Claim& claim, const std::string& what) {
  throw InputError({}, fmt::format("the claim {} cannot be written in SMT-LIB: {}", claim.name, what));
}

// Rational::to_string may use an exponent, which SMT-LIB lacks.
std::string digits_of(const Rational& integer) {
  const std::string text = integer.to_string();
  const std::size_t e = text.find('e');
  if (e == std::string::npos) return text;
  std::string digits = text.substr(0, e);
  std::erase(digits, '.');
  digits.resize(std::min(text.find('.'), e) + std::stoul(text.substr(e + 1)), '0');
  return digits;
}

std::string numeral(const Rational& number) {
  if (number.sign() < 0) return fmt::format("(- {})", numeral(-number));
  if (number.is_integer()) return digits_of(number) + ".0";
  return fmt::format("(/ {}.0 {}.0)", digits_of(number.numerator()), digits_of(number.denominator()));
}

std::string joined(bool all, const std::vector<std::string>& parts) {
  if (parts.empty()) return all ? "true" : "false";
  if (parts.size() == 1) return parts[0];
  std::string text = all ? "(and" : "(or";
  for (const std::string& part : parts) text.append(" ").append(part);
  return text + ")";
}

// Each operation is defined once under a name, so the script is as small as the graph.
class Writer {
 public:
  explicit Writer(const Claim& claim) : claim_(claim) {}

  std::string script() {
    std::vector<Formula> failures{claim_.assumptions && !claim_.conclusion};
    Formula bad_region = Formula::truth(false);
    for (const Hazard& hazard : claim_.hazards) {
      if (!hazard.unconstrained.empty()) {
        bad_region = bad_region || (claim_.regions(hazard) && hazard.possible);
      } else {
        failures.push_back(hazard.possible);
      }
    }
    const Formula problem = (claim_.regions() && Formula::any(std::move(failures))) || bad_region;
    if (scalar_cost(problem.expressions()) > most_operations) refuse(claim_, "it is too large");
    for (const Variable& variable : claim_.variables) {
      for (const Expr coordinate : entries(variable.symbol)) static_cast<void>(term(coordinate));
    }
    const std::string assertion = condition(problem);
    return fmt::format(
        "; unsat means that the claim {} is defined and true at every point\n(set-logic {})\n{}(assert "
        "{})\n(check-sat)\n",
        claim_.name, algebraic_ ? "QF_NRA" : "ALL", lines_, assertion);
  }

 private:
  std::string condition(const Formula& formula) {
    if (formula.is_predicate()) refuse(claim_, "it uses " + formula.predicate().kind());
    std::vector<std::string> parts;
    for (const Formula& part : formula.parts()) parts.push_back(condition(part));
    if (formula.is_comparison()) {
      constexpr const char* symbols[] = {">", ">=", "=", "distinct"};
      for (const Expr entry : entries(formula.term())) {
        parts.push_back(fmt::format("({} {} 0.0)", symbols[static_cast<int>(formula.relation())], term(entry)));
      }
    }
    return joined(formula.kind() == Formula::Kind::all || formula.kind() == Formula::Kind::every_entry, parts);
  }

  const std::string& term(Expr root) {
    for (const Expr node :
         postorder({&root, 1}, [&](Expr below) { return names_.contains(below) || is_leaf_term(below); })) {
      if (!names_.contains(node)) names_.emplace(node, is_leaf_term(node) ? leaf(node) : define(operation(node)));
    }
    return names_.at(root);
  }

  std::string declare(std::string name) {
    lines_ += fmt::format("(declare-const {} Real)\n", name);
    return name;
  }

  std::string define(const std::string& text) {
    std::string name = fmt::format("t!{}", ++count_);
    lines_ += fmt::format("(define-fun {} () Real {})\n", name, text);
    return name;
  }

  // The standard has no powers. A high one is built by squaring.
  std::string power_of(const std::string& base, std::int64_t exponent) {
    if (exponent == 1) return base;
    if (exponent < 0) return fmt::format("(/ 1.0 {})", power_of(base, -exponent));
    if (exponent > highest_written_power) {
      const std::string half = define(power_of(base, exponent / 2));
      return fmt::format("(* {0} {0}{1})", half, exponent % 2 == 0 ? "" : " " + base);
    }
    std::string text = "(*";
    for (std::int64_t i = 0; i < exponent; ++i) text.append(" ").append(base);
    return text + ")";
  }

  std::string leaf(Expr node) {
    if (node.op() == Op::constant) return numeral(node.value());
    if (node.op() == Op::pi) {
      algebraic_ = false;
      return "(* 4.0 (atan 1.0))";
    }
    const Expr whole = node.op() == Op::entry ? node.operand() : node;
    if (whole.op() != Op::variable) refuse(claim_, "it uses " + whole.implicit().kind());
    std::string name = whole.name();
    std::replace_if(
        name.begin(), name.end(), [](char byte) { return byte == '|' || byte == '\\'; }, '\'');
    if (whole != node) name += whole.shape().subscript(static_cast<std::size_t>(node.index()));
    // Names that begin with a point or @ are the solver's.
    if (name.starts_with('.') || name.starts_with('@')) name.insert(0, "!");
    if (reserved.find(fmt::format(" {} ", name)) != std::string_view::npos || name.starts_with("t!") ||
        name.starts_with("root!")) {
      name += '!';
    }
    while (!variable_names_.insert(name).second) name += '!';
    return declare(fmt::format("|{}|", name));
  }

  // Outside its domain a root may be anything: there a hazard holds, or the term is not reached.
  std::string root(const std::string& base, std::int64_t degree) {
    std::string name = declare(fmt::format("root!{}", ++count_));
    const std::string power = power_of(name, degree);
    lines_ += fmt::format("(assert (=> (>= {0} 0.0) (and (>= {1} 0.0) (= {2} {0}))))\n", base, name, power);
    return name;
  }

  std::string real_power(const std::string& base, Expr exponent) {
    if (exponent.op() == Op::constant && exponent.value().denominator() <= highest_written_power &&
        abs(exponent.value()) <= highest_written_power) {
      return power_of(root(base, *exponent.value().denominator().to_integer()),
                      *exponent.value().numerator().to_integer());
    }
    algebraic_ = false;
    return fmt::format("(^ {} {})", base, names_.at(exponent));
  }

  std::string operation(Expr node) {
    const std::string& a = names_.at(node.operands().front());
    const std::string& b = names_.at(node.operands().back());
    // clang-format off
    switch (node.op()) {
      case Op::add: return fmt::format("(+ {} {})", a, b);
      case Op::subtract: return fmt::format("(- {} {})", a, b);
      case Op::multiply: return fmt::format("(* {} {})", a, b);
      case Op::divide: return fmt::format("(/ {} {})", a, b);
      case Op::real_power: return real_power(a, node.operand(1));
      case Op::max: return fmt::format("(ite (> {0} {1}) {0} {1})", a, b);
      case Op::sign: return fmt::format("(ite (> {0} 0.0) 1.0 (ite (< {0} 0.0) (- 1.0) {1}))", a, b);
      case Op::power: return power_of(a, node.index());
      case Op::jump: return "0.0";
      case Op::abs: return fmt::format("(ite (< {0} 0.0) (- {0}) {0})", a);
      case Op::sqrt: return root(a, 2);
      default:
        algebraic_ = false;
        return fmt::format("({} {})", name_of(node.op()), a);
    }
    // clang-format on
  }

  const Claim& claim_;
  ExprMap<std::string> names_;
  std::unordered_set<std::string> variable_names_;
  std::string lines_;
  std::size_t count_ = 0;
  bool algebraic_ = true;
};

}  // namespace

std::string to_smtlib(const Claim& claim) { return Writer(claim).script(); }

}  // namespace basin
