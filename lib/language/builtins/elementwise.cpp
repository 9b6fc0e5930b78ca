// Functions that act on each entry.
#include "expr/build.hpp"
#include "language/builtins/builtins.hpp"

namespace basin {
namespace {

template <Op op>
Value unary(const Call& call) {
  return call.checked(op, call[0].array());
}

template <int base>
Value logarithm(const Call& call) {
  return call.checked(Op::log, call[0].array()) / log(call.graph().constant(base));
}

Value power(const Call& call) { return operate(Call(call.elaborator, "^", call.span, call.arguments)); }

Value sigmoid(const Call& call) { return 1 / (1 + exp(-call[0].array())); }

Value clip(const Call& call) { return min(max(call[0].array(), call[1].array()), call[2].array()); }

}  // namespace

std::vector<Builtin> elementwise_builtins() {
  return {
      {"abs", "x", 1, 1, unary<Op::abs>},
      {"sqrt", "x", 1, 1, unary<Op::sqrt>},
      {"exp", "x", 1, 1, unary<Op::exp>},
      {"log", "x", 1, 1, unary<Op::log>},
      {"sin", "x", 1, 1, unary<Op::sin>},
      {"cos", "x", 1, 1, unary<Op::cos>},
      {"tan", "x", 1, 1, unary<Op::tan>},
      {"asin", "x", 1, 1, unary<Op::asin>},
      {"acos", "x", 1, 1, unary<Op::acos>},
      {"atan", "x", 1, 1, unary<Op::atan>},
      {"sinh", "x", 1, 1, unary<Op::sinh>},
      {"cosh", "x", 1, 1, unary<Op::cosh>},
      {"tanh", "x", 1, 1, unary<Op::tanh>},
      {"log2", "x", 1, 1, logarithm<2>},
      {"log10", "x", 1, 1, logarithm<10>},
      {"pow", "x, p", 2, 2, power},
      {"sigmoid", "x", 1, 1, sigmoid},
      {"clip", "x, lo, hi", 3, 3, clip},
      {"relu", "x", 1, 1, [](const Call& call) -> Value { return relu(call[0].array()); }},
      {"softplus", "x", 1, 1, [](const Call& call) -> Value { return log(1 + exp(call[0].array())); }},
      {"maximum", "a, b", 2, 2, [](const Call& call) -> Value { return max(call[0].array(), call[1].array()); }},
      {"minimum", "a, b", 2, 2, [](const Call& call) -> Value { return min(call[0].array(), call[1].array()); }},
      {"floor", "c", 1, 1, [](const Call& call) -> Value { return call.graph().constant(floor(call[0].rational())); }},
      {"ceil", "c", 1, 1, [](const Call& call) -> Value { return call.graph().constant(ceil(call[0].rational())); }},
  };
}

}  // namespace basin
