// The built-in functions whose arguments are all arrays.
#pragma once

#include <optional>

#include "differential/oracle/array.hpp"

namespace basin::oracle {

struct Arguments : std::vector<Array> {
  std::optional<int> axis;
  /// They come from a comprehension, so a reduction goes entry by entry even if there is only one.
  bool generated = false;

  [[nodiscard]] Axes integers(std::size_t first = 0) const {
    Axes result;
    for (std::size_t i = first; i < size(); ++i) result.push_back(at(i).integer());
    return result;
  }

  [[nodiscard]] Array reduced(const Binary& function, int of_nothing = 0) const {
    if (empty()) return Dual(of_nothing);
    if (size() == 1 && !generated)
      return axis ? reduce(at(0), (*axis + at(0).rank()) % at(0).rank(), function) : reduce(at(0).flat(), 0, function);
    Array result = at(0);
    for (std::size_t i = 1; i < size(); ++i) result = each(result, at(i), function);
    return result;
  }

  [[nodiscard]] Arguments mapped(Dual (*function)(Number)) const {
    Arguments result = *this;
    result[0] = each(at(0), function);
    return result;
  }
};

inline Axes range(int start, int stop, int step) {
  Axes result;
  for (int i = start; step > 0 ? i < stop : i > stop; i += step) result.push_back(i);
  return result;
}

inline Array range(const Axes& given) {
  const Axes steps =
      given.size() == 1 ? range(0, given[0], 1) : range(given[0], given[1], given.size() > 2 ? given[2] : 1);
  return {{static_cast<int>(steps.size())}, {steps.begin(), steps.end()}};
}

/// A condition is the number 1 or 0.
inline Array truth(bool holds) { return Dual(holds ? 1 : 0); }

/// Whether the sign of every entry of a - b is one of these two.
inline bool compares(const Array& a, const Array& b, int one, int other) {
  const Array difference = each(a, b, std::minus());
  return std::all_of(difference.entries.begin(), difference.entries.end(),
                     [&](Number entry) { return entry.sign() == one || entry.sign() == other; });
}

inline Array diagonal(const Array& a) {
  if (a.rank() == 2)
    return build({std::min(a.shape[0], a.shape[1])}, [&](const Axes& at) { return a[{at[0], at[0]}]; });
  return build({a.size(), a.size()}, [&](const Axes& at) { return at[0] == at[1] ? a[at] : 0; });
}

inline Array concatenated(const Arguments& parts) {
  std::vector<Array> rows;
  for (const Array& part : parts) {
    const Array whole = part.rank() == 0 ? part.flat() : part;
    for (int i = 0; i < whole.shape[parts.axis.value_or(0)]; ++i)
      rows.push_back(take_one(whole, parts.axis.value_or(0), i));
  }
  return parts.axis == 1 ? transposed(stack(rows)) : stack(rows);
}

inline Array rolled(Array array, int shift) {
  const int size = array.size();
  std::rotate(array.entries.begin(), array.entries.end() - (shift % size + size) % size, array.entries.end());
  return array;
}

inline Array reshaped(const Array& array, Axes shape) {
  std::replace(shape.begin(), shape.end(), -1, -array.size() / count(shape));
  return {shape, array.entries};
}

inline Array mean(const Arguments& a) {
  const Array total = a.reduced(std::plus());
  return each(total, Dual(a.generated ? static_cast<int>(a.size()) : a[0].size() / total.size()), std::divides());
}

inline Array squared_norm(const Arguments& a) {
  return a.mapped([](Number x) { return x * x; }).reduced(std::plus());
}

using Given = const Arguments&;

// clang-format off
inline const std::map<std::string, Array (*)(Given)> array_functions = {
    {"+", [](Given a) { return each(a[0], a[1], std::plus()); }},
    {"-", [](Given a) { return each(a[0], a[1], std::minus()); }},
    {"*", [](Given a) { return each(a[0], a[1], std::multiplies()); }},
    {"/", [](Given a) { return each(a[0], a[1], std::divides()); }},
    {"@", [](Given a) { return product(a[0], a[1]); }},
    {"<", [](Given a) { return truth(compares(a[0], a[1], -1, -1)); }},
    {"<=", [](Given a) { return truth(compares(a[0], a[1], -1, 0)); }},
    {"==", [](Given a) { return truth(compares(a[0], a[1], 0, 0)); }},
    {"!=", [](Given a) { return truth(compares(a[0], a[1], -1, 1)); }},
    {">=", [](Given a) { return truth(compares(a[0], a[1], 0, 1)); }},
    {">", [](Given a) { return truth(compares(a[0], a[1], 1, 1)); }},
    {"not", [](Given a) { return truth(a[0].integer() == 0); }},
    {"and", [](Given a) { return a.reduced(minimum); }},
    {"or", [](Given a) { return a.reduced(maximum); }},
    {"all", [](Given a) { return a.reduced(minimum, 1); }},
    {"any", [](Given a) { return a.reduced(maximum, 0); }},
    {"sum", [](Given a) { return a.reduced(std::plus()); }},
    {"prod", [](Given a) { return a.reduced(std::multiplies(), 1); }},
    {"max", [](Given a) { return a.reduced(maximum); }},
    {"min", [](Given a) { return a.reduced(minimum); }},
    {"maximum", [](Given a) { return a.reduced(maximum); }},
    {"minimum", [](Given a) { return a.reduced(minimum); }},
    {"clip", [](Given a) { return each(each(a[0], a[1], maximum), a[2], minimum); }},
    {"mean", mean},
    {"sqnorm", squared_norm},
    {"norm", [](Given a) { return each(squared_norm(a), root); }},
    {"norm1", [](Given a) { return a.mapped(elementwise_functions.at("abs")).reduced(std::plus()); }},
    {"norminf", [](Given a) { return a.mapped(elementwise_functions.at("abs")).reduced(maximum); }},
    {"dot", [](Given a) { return product(a[0].flat(), a[1].flat()); }},
    {"trace", [](Given a) { return reduce(diagonal(a[0]), 0, std::plus()); }},
    {"len", [](Given a) { return Array(a[0].shape.at(0)); }},
    {"list", [](Given a) { return stack(a); }},
    {"zeros", [](Given a) { return build(a.integers(), [](const Axes&) { return 0; }); }},
    {"ones", [](Given a) { return build(a.integers(), [](const Axes&) { return 1; }); }},
    {"eye", [](Given a) { return diagonal(build(a.integers(), [](const Axes&) { return 1; })); }},
    {"range", [](Given a) { return range(a.integers()); }},
    {"diag", [](Given a) { return diagonal(a[0]); }},
    {"outer", [](Given a) { return each(reshaped(a[0], {-1, 1}), a[1], std::multiplies()); }},
    {"reshape", [](Given a) { return reshaped(a[0], a.integers(1)); }},
    {"flatten", [](Given a) { return a[0].flat(); }},
    {"transpose", [](Given a) { return transposed(a[0]); }},
    {"roll", [](Given a) { return rolled(a[0], a[1].integer()); }},
    {"concat", concatenated},
    {"pi", [](Given) { return Array(Real(BigInterval::pi(Real::bits))); }},
    {"inf", [](Given) { return Array(Real(ldexp(1, 5000))); }},  // beyond every witness
};
// clang-format on

}  // namespace basin::oracle
