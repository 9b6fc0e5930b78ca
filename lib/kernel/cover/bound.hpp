// Shows that a box holds no solution, from the enclosures of its atoms.
#pragma once

#include <vector>

#include "kernel/cover/model.hpp"

namespace basin {

/// For T = Interval or BigInterval. Keeps scratch space, so each thread needs its own.
template <class T>
class BoxBound {
 public:
  BoxBound(const CoverModel& model, Arithmetic<T> arithmetic) : model_(&model), arithmetic_(arithmetic) {}

  /// `enclosures` has an entry for each atom of the model; only those that the closure names are read.
  [[nodiscard]] bool closes(const Closure& closure, Box box, std::span<const Enclosures<T>> enclosures);

 private:
  void add_atom(const T& weight, const Enclosures<T>& enclosures, int order);
  [[nodiscard]] T bound_by_terms() const;
  [[nodiscard]] T bound_by_squares();

  const CoverModel* model_;
  Arithmetic<T> arithmetic_;
  // The weighted sum lies in value + slopes . h + h' curvatures h / 2, for some h in `offsets`.
  T value_;
  std::vector<T> slopes_, curvatures_, offsets_;
  bool is_curved_ = false;
};

}  // namespace basin
