#include "expr/print.hpp"

#include <ostream>

#include "expr/implicit.hpp"

namespace basin {
namespace {

enum Binding { loosest, additive, multiplicative, exponent, atomic };

Binding binding_of(Expr expr) {
  // clang-format off
  switch (expr.op()) {
    case Op::add: case Op::subtract: return additive;
    case Op::multiply: case Op::divide: case Op::matmul: return multiplicative;
    case Op::power: case Op::real_power: return exponent;
    case Op::constant: return expr.value().sign() < 0 || !expr.value().is_integer() ? multiplicative : atomic;
    default: return atomic;
  }
  // clang-format on
}

class Printer {
 public:
  explicit Printer(std::size_t max_length) : max_length_(max_length) {}

  std::string finish() { return text_.size() > max_length_ ? text_.substr(0, max_length_) + "..." : text_; }

  void print(Expr expr, int at_least = loosest) {
    if (text_.size() > max_length_) return;
    if (depth_ > 200) {
      text_ += "...";
      return;
    }
    ++depth_;
    const bool bracket = binding_of(expr) < at_least;
    if (bracket) text_ += '(';
    print_bare(expr);
    if (bracket) text_ += ')';
    --depth_;
  }

 private:
  void print_bare(Expr expr) {
    const Binding binding = binding_of(expr);
    if (expr.op() == Op::constant) {
      text_ += expr.value().to_string();
    } else if (expr.op() == Op::data) {
      text_ += "<" + expr.shape().describe() + ">";
    } else if (expr.op() == Op::variable) {
      text_ += expr.name();
    } else if (expr.op() == Op::implicit) {
      text_ += expr.implicit().kind() + "(...)";
    } else if (expr.op() == Op::entry) {
      print(expr.operand(), atomic);
      text_ += expr.operand().shape().subscript(expr.index());
    } else if (expr.op() == Op::power) {
      print(expr.operand(), atomic);
      text_ += "^" + std::to_string(expr.index());
    } else if (binding != atomic) {
      print(expr.operand(0), binding == exponent ? atomic : binding);
      text_.append(" ").append(name_of(expr.op())).append(" ");
      print(expr.operand(1), binding + 1);
    } else {
      print_call(expr);
    }
  }

  void print_call(Expr expr) {
    text_ += name_of(expr.op());
    const char* separator = "(";
    for (const Expr operand : expr.operands()) {
      text_ += std::exchange(separator, ", ");
      print(operand);
    }
    if (!expr.operands().empty()) text_ += ')';
  }

  std::size_t max_length_;
  int depth_ = 0;
  std::string text_;
};

}  // namespace

std::string to_string(Expr expr, std::size_t max_length) {
  Printer printer(max_length);
  printer.print(expr);
  return printer.finish();
}

std::ostream& operator<<(std::ostream& stream, Expr expr) { return stream << (expr ? to_string(expr) : "null"); }

}  // namespace basin
