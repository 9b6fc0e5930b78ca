// Sums, extremes and norms.
#include <fmt/core.h>

#include "expr/build.hpp"
#include "expr/vectorise.hpp"
#include "language/builtins/builtins.hpp"

namespace basin {
namespace {

/// Shorter sums stay as they are written.
constexpr std::size_t min_rows = 8;

using Combine = Expr (*)(Expr, Expr);

// As a balanced tree, so that the depth is logarithmic.
Expr fold(const Call& call, std::span<const Expr> items, Combine combine) {
  if (items.size() == 1) return items[0];
  const Expr left = fold(call, items.first(items.size() / 2), combine);
  const Expr result = combine(left, fold(call, items.subspan(items.size() / 2), combine));
  call.elaborator.charge_number(split_factor(result).factor, call.span);
  return result;
}

// The array with the chosen axis first, or as a vector if there is no axis. Only a matrix has a second axis.
Expr along_axis(const Call& call) {
  const Expr array = call[0].array();
  if (!call.axis) return reshape(array, {array.size()});
  const auto rank = static_cast<std::int64_t>(array.shape().rank());
  const std::int64_t given = call.axis->integer();
  const std::int64_t axis = given < 0 ? given + rank : given;
  if (axis < 0 || axis >= rank)
    fail(call.axis->span, fmt::format("{} has no axis {}", array.shape().describe(), given));
  if (axis > 0 && rank > 2) fail(call.axis->span, "beyond matrices, only axis=0 is supported");
  return axis == 0 ? array : transpose(array);
}

bool reduces_one_array(const Call& call) {
  if (call.size() == 1 && !call.generated) return true;
  if (call.axis) fail(call.axis->span, "axis= goes with one array");
  return false;
}

// What is combined entry by entry: the arguments, or the slices of one array.
std::vector<Expr> items_of(const Call& call) {
  std::vector<Expr> items;
  if (reduces_one_array(call)) {
    const Expr array = along_axis(call);
    call.elaborator.charge(array.shape()[0] + array.size() / 64, call.span);
    for (std::size_t i = 0; i < array.shape()[0]; ++i) items.push_back(row_of(array, i));
  } else {
    for (const Operand& item : call.arguments) items.push_back(item.array());
  }
  return items;
}

Expr sum_along(const Call& call, Expr terms) {
  if (!call.axis) return sum(terms);
  Call shifted = call;
  shifted.arguments[0].value = terms;
  const Expr array = along_axis(shifted);
  const std::size_t count = array.shape()[0];
  const Expr columns = transpose(reshape(array, {count, array.size() / count}));
  return reshape(matmul(columns, call.graph().constant(1, {count})), Shape(array.shape().extents().subspan(1)));
}

Value total(const Call& call) {
  if (reduces_one_array(call)) return sum_along(call, call[0].array());
  if (call.size() == 0) return call.graph().constant(0);
  if (!call[0].is<SetPointer>()) {
    const std::vector<Expr> items = items_of(call);
    const Expr rows = items.size() >= min_rows ? as_function_of_rows(items) : Expr();
    return rows ? sum(rows) : fold(call, items, [](Expr a, Expr b) { return a + b; });
  }
  Operand result = call[0];
  for (std::size_t i = 1; i < call.size(); ++i)
    result.value = operate(Call(call.elaborator, "+", call.span, {result, call[i]}));
  return result.value;
}

void refuse_nothing(const Call& call) {
  if (call.size() == 0) call.fail(fmt::format("{} of nothing has no value", call.name));
}

Value mean(const Call& call) {
  refuse_nothing(call);
  const Operand summed{total(call), call.span};
  if (summed.is<SetPointer>()) {
    return operate(Call(call.elaborator, "/", call.span, {summed, {call.graph().constant(call.size()), call.span}}));
  }
  const Expr whole = summed.array();
  return whole / Rational(call.generated ? call.size() : call[0].array().size() / whole.size());
}

Value product(const Call& call) {
  if (call.size() == 0) return call.graph().constant(1);
  return fold(call, items_of(call), [](Expr a, Expr b) { return a * b; });
}

Value greatest(const Call& call) {
  refuse_nothing(call);
  return fold(call, items_of(call), [](Expr a, Expr b) { return max(a, b); });
}

Value least(const Call& call) {
  refuse_nothing(call);
  return fold(call, items_of(call), [](Expr a, Expr b) { return min(a, b); });
}

Expr only_array(const Call& call) {
  if (call.generated) call.fail("put the comprehension in square brackets");
  return call[0].array();
}

Expr squared_norm(const Call& call) {
  const Expr array = only_array(call);
  return call.axis ? sum_along(call, square(array)) : sqnorm(array);
}

Value norm(const Call& call) {
  return only_array(call).shape().is_scalar() && !call.axis ? abs(call[0].array()) : sqrt(squared_norm(call));
}

Value inner_product(const Call& call) {
  const Expr u = call[0].array();
  const Expr v = call[1].array();
  if (u.shape() != v.shape()) {
    throw ShapeError(fmt::format("dot needs equal shapes, not {} and {}{}", u.shape().describe(), v.shape().describe(),
                                 u.shape().rank() + v.shape().rank() > 2 ? "; a matrix product is A @ x" : ""));
  }
  return dot(u, v);
}

}  // namespace

std::vector<Builtin> reduction_builtins() {
  return {
      {"sum", "x", 1, 1, total, true},
      {"mean", "x", 1, 1, mean, true},
      {"prod", "x", 1, 1, product, true},
      {"max", "a, b, ...", 1, Builtin::many, greatest, true},
      {"min", "a, b, ...", 1, Builtin::many, least, true},
      {"dot", "u, v", 2, 2, inner_product},
      {"norm", "x", 1, 1, norm, true},
      {"sqnorm", "x", 1, 1, [](const Call& call) -> Value { return squared_norm(call); }, true},
      {"norm1", "x", 1, 1, [](const Call& call) -> Value { return sum_along(call, abs(only_array(call))); }, true},
      {"norminf", "x", 1, 1, [](const Call& call) -> Value { return greatest_entry(abs(call[0].array())); }},
  };
}

}  // namespace basin
