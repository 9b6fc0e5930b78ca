// Arrays with NumPy's rules, each operation written as "the entry at this index is ...".
#pragma once

#include <numeric>
#include <vector>

#include "differential/oracle/dual.hpp"

namespace basin::oracle {

/// The length of each axis, or a place on each.
using Axes = std::vector<int>;

inline int count(const Axes& shape) { return std::accumulate(shape.begin(), shape.end(), 1, std::multiplies()); }

inline Axes with(Axes axes, int position, int value) {
  axes.insert(axes.begin() + position, value);
  return axes;
}

inline Axes without(Axes axes, int position) {
  axes.erase(axes.begin() + position);
  return axes;
}

struct Array {
  Array(Number number = 0) : entries{number} {}
  Array(Axes lengths, std::vector<Dual> values) : shape(std::move(lengths)), entries(std::move(values)) {}

  [[nodiscard]] int rank() const { return static_cast<int>(shape.size()); }
  [[nodiscard]] int size() const { return static_cast<int>(entries.size()); }
  [[nodiscard]] Number number() const { return entries.at(0); }
  [[nodiscard]] int integer() const { return static_cast<int>(number().real().rational().to_integer().value()); }
  [[nodiscard]] Array flat() const { return {{size()}, entries}; }

  /// Broadcasts: extra leading axes of the index are ignored, and so are axes of length 1.
  [[nodiscard]] Number operator[](const Axes& index) const {
    int position = 0;
    for (int axis = 0; axis < rank(); ++axis)
      position = position * shape[axis] + (shape[axis] == 1 ? 0 : index[index.size() - rank() + axis]);
    return entries.at(position);
  }

  Axes shape;
  std::vector<Dual> entries;
};

inline Array build(const Axes& shape, const std::function<Dual(const Axes&)>& entry) {
  Array result(shape, {});
  Axes index(shape.size());
  for (int left = count(shape); left > 0; --left) {
    result.entries.push_back(entry(index));
    for (int axis = result.rank() - 1; axis >= 0 && ++index[axis] == shape[axis]; --axis) index[axis] = 0;
  }
  return result;
}

inline Array each(Array array, const std::function<Dual(Number)>& function) {
  for (Dual& entry : array.entries) entry = function(entry);
  return array;
}

using Binary = std::function<Dual(Number, Number)>;

inline Array each(const Array& a, const Array& b, const Binary& function) {
  if (b.rank() == 0) return each(a, [&](Number entry) { return function(entry, b.number()); });
  Axes shape = a.rank() > b.rank() ? a.shape : b.shape;
  for (int back = 1; back <= std::min(a.rank(), b.rank()); ++back)
    shape.end()[-back] = std::max(a.shape.end()[-back], b.shape.end()[-back]);
  return build(shape, [&](const Axes& at) { return function(a[at], b[at]); });
}

inline Array reduce(const Array& array, int axis, const Binary& function) {
  return build(without(array.shape, axis), [&](const Axes& at) {
    Dual result = array[with(at, axis, 0)];
    for (int i = 1; i < array.shape[axis]; ++i) result = function(result, array[with(at, axis, i)]);
    return result;
  });
}

inline Array take(const Array& array, int axis, const Axes& places) {
  return build(with(without(array.shape, axis), axis, static_cast<int>(places.size())), [&](Axes at) {
    at[axis] = places[at[axis]] + (places[at[axis]] < 0 ? array.shape[axis] : 0);
    return array[at];
  });
}

inline Array take_one(const Array& array, int axis, int place) {
  return {without(array.shape, axis), take(array, axis, {place}).entries};
}

inline Array stack(const std::vector<Array>& rows) {
  return build(with(rows.at(0).shape, 0, static_cast<int>(rows.size())),
               [&](const Axes& at) { return rows[at[0]][at]; });
}

inline Array transposed(const Array& array) {
  return build({array.shape.rbegin(), array.shape.rend()}, [&](const Axes& at) {
    return array[{at.rbegin(), at.rend()}];
  });
}

/// Of vectors and matrices.
inline Array product(const Array& a, const Array& b) {
  const Array left(b.rank() == 2 ? with(a.shape, a.rank(), 1) : a.shape, a.entries);
  return reduce(each(left, b, std::multiplies()), a.rank() - 1, std::plus());
}

}  // namespace basin::oracle
