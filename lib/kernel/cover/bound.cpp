#include "kernel/cover/bound.hpp"

#include <cmath>

#include "kernel/truth.hpp"

namespace basin {
namespace {

std::size_t lower_triangle(std::size_t i, std::size_t j) { return i * (i + 1) / 2 + j; }

/// An interval whose upper end bounds g h + a h^2 for all members.
template <class T>
T top_of_parabola(const T& g, const T& a, const T& h) {
  if (!certainly_negative(a) || !g.is_finite()) return g * h + a * square(h);
  const T slope = upper_end(abs(g)), bend = upper_end(a), reach = upper_end(abs(h));
  // In |h| the parabola rises up to its vertex, and is nowhere higher than there.
  if (h.is_finite() && certainly_nonnegative(slope + (bend + bend) * reach)) return (slope + bend * reach) * reach;
  const T twice = bend + bend;
  const T at_vertex = square(slope) / -(twice + twice);
  return min(at_vertex, g * h);
}

}  // namespace

// At a solution every atom is defined and in its relation, so the weighted sum is nonnegative, and positive if a strict
// atom has weight. Each atom is enclosed by its range, by the mean value theorem or by Taylor's theorem.
template <class T>
bool BoxBound<T>::closes(const Closure& closure, Box box, std::span<const Enclosures<T>> enclosures) {
  const auto atoms = model_->atoms();
  if (*std::max_element(closure.atoms.begin(), closure.atoms.end()) >= atoms.size()) return false;
  if (closure.order == 0) {
    return closure.size == 1 &&
           truth_of(enclosures[closure.atoms[0]].range(), atoms[closure.atoms[0]].relation) == Truth::no;
  }
  const std::size_t n = model_->expanded().size();
  value_ = T();
  slopes_.assign(n, T());
  is_curved_ = false;
  bool is_strict = false;
  for (std::size_t i = 0; i < closure.size; ++i) {
    const Relation relation = atoms[closure.atoms[i]].relation;
    const double weight = closure.weights[i];
    if (!std::isfinite(weight) || relation == Relation::nonzero || (relation != Relation::zero && weight <= 0))
      return false;
    is_strict = is_strict || relation == Relation::positive;
    add_atom(arithmetic_.exactly(weight), enclosures[closure.atoms[i]], closure.order);
  }
  offsets_.clear();
  for (const std::size_t which : model_->expanded()) {
    offsets_.push_back(arithmetic_.from(box[which]) - arithmetic_.exactly(expansion_point(box[which])));
  }
  const auto contradicts = [&](const T& bound) {
    return is_strict ? certainly_nonpositive(bound) : certainly_negative(bound);
  };
  return contradicts(value_) && (contradicts(bound_by_terms()) || (is_curved_ && contradicts(bound_by_squares())));
}

template <class T>
void BoxBound<T>::add_atom(const T& weight, const Enclosures<T>& enclosures, int wanted) {
  const int order = enclosures.valid_order(wanted);
  value_ += weight * (order == 0 ? enclosures.range() : enclosures.at_centre());
  if (order == 0) return;
  const auto slopes = order == 1 ? enclosures.slopes() : enclosures.slopes_at_centre();
  for (std::size_t i = 0; i < slopes.size(); ++i) slopes_[i] += weight * slopes[i];
  if (order == 1) return;
  const auto curvatures = enclosures.curvatures();
  if (!std::exchange(is_curved_, true)) curvatures_.assign(curvatures.size(), T());
  for (std::size_t i = 0; i < curvatures.size(); ++i) curvatures_[i] += weight * curvatures[i];
}

template <class T>
T BoxBound<T>::bound_by_terms() const {
  const T half = arithmetic_.exactly(0.5);
  T total = value_;
  for (std::size_t i = 0; i < slopes_.size(); ++i) {
    if (!is_curved_) {
      total += slopes_[i] * offsets_[i];
      continue;
    }
    T across{};
    for (std::size_t j = 0; j < i; ++j) across += curvatures_[lower_triangle(i, j)] * offsets_[j];
    total += top_of_parabola(slopes_[i] + across, half * curvatures_[lower_triangle(i, i)], offsets_[i]);
  }
  return total;
}

// Maximises over one coordinate after another, on the whole line: where the pivot a is negative,
// (g + b . h) t + a t^2 / 2 is at most (g + b . h)^2 / (-2 a), which is again quadratic in the remaining h.
template <class T>
T BoxBound<T>::bound_by_squares() {
  T total = value_;
  for (std::size_t k = slopes_.size(); k-- > 0;) {
    const T pivot = -curvatures_[lower_triangle(k, k)];
    if (!certainly_positive(pivot)) return T::whole();
    total += square(slopes_[k]) / (pivot + pivot);
    for (std::size_t i = 0; i < k; ++i) {
      const T &coupling = curvatures_[lower_triangle(k, i)], ratio = coupling / pivot;
      slopes_[i] += ratio * slopes_[k];
      for (std::size_t j = 0; j < i; ++j)
        curvatures_[lower_triangle(i, j)] += ratio * curvatures_[lower_triangle(k, j)];
      curvatures_[lower_triangle(i, i)] += square(coupling) / pivot;
    }
  }
  return total;
}

template class BoxBound<Interval>;
template class BoxBound<BigInterval>;

}  // namespace basin
