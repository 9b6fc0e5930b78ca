#include "search/tactics/advisor.hpp"

#include <algorithm>
#include <cmath>

namespace basin {
namespace {

double middle(const Interval& x) { return x.lower() / 2 + x.upper() / 2; }
double half_width(const Interval& x) { return x.upper() / 2 - x.lower() / 2; }

/// An atom on a box, as value + slopes . t + error for t in the cube [-1, 1]^n.
struct Linearised {
  std::size_t atom = 0;
  double value = 0, error = 0, variation = 0, weight = 0;
  double* slopes = nullptr;
  bool is_equation = false;
};

/// Scratch space, kept between boxes.
struct Workspace {
  std::vector<Linearised> atoms;
  std::vector<double> slopes, total, radii;
};

bool linearise(const Enclosures<Interval>& enclosures, std::span<const double> radii, Linearised& form) {
  const int order = enclosures.valid_order(2);
  const Interval& value = order == 0 ? enclosures.range() : enclosures.at_centre();
  form.value = middle(value);
  form.error = half_width(value);
  for (std::size_t i = 0; i < radii.size(); ++i) {
    const Interval slope = order == 0 ? Interval() : enclosures.slopes()[i];
    form.slopes[i] = radii[i] * middle(order == 2 ? enclosures.slopes_at_centre()[i] : slope);
    form.error += radii[i] * half_width(slope) * (order == 2 ? 0.25 : 1);
    form.variation += std::abs(form.slopes[i]);
  }
  form.variation += form.error;
  return std::isfinite(form.value + form.variation);
}

/// The weight of `form` that minimises the bound, the others being fixed. The bound is convex and piecewise linear in
/// it.
double best_weight(const Linearised& form, std::span<const double> others) {
  const auto bound = [&](double weight) {
    double total = weight * form.value + std::abs(weight) * form.error;
    for (std::size_t i = 0; i < others.size(); ++i) total += std::abs(others[i] + weight * form.slopes[i]);
    return total;
  };
  double best = 0, lowest = bound(0);
  for (std::size_t i = 0; i < others.size(); ++i) {
    const double weight = -others[i] / form.slopes[i];
    if (!(std::abs(weight) < 1e30) || (weight < 0 && !form.is_equation)) continue;
    if (const double value = bound(weight); value < lowest) lowest = value, best = weight;
  }
  return best;
}

/// Starts from the atom that is nearest to failing, and adds multiples of the others that flatten it.
Closure choose_weights(Workspace& space) {
  Closure closure;
  if (space.atoms.empty()) return closure;
  const auto room = [](const Linearised& form) {
    return (form.is_equation ? -std::abs(form.value) : form.value) / (form.variation + 1e-300);
  };
  std::sort(space.atoms.begin(), space.atoms.end(), [&](const auto& a, const auto& b) { return room(a) < room(b); });
  space.atoms.resize(std::min(space.atoms.size(), Closure::max_terms));
  const auto add = [&](const Linearised& form, double weight) {
    for (std::size_t i = 0; i < space.total.size(); ++i) space.total[i] += weight * form.slopes[i];
  };
  Linearised& main = space.atoms.front();
  add(main, main.weight = main.is_equation && main.value > 0 ? -1 : 1);
  for (std::size_t sweep = 1; sweep < space.atoms.size(); ++sweep) {
    for (Linearised& form : std::span(space.atoms).subspan(1)) {
      add(form, -form.weight);
      add(form, form.weight = best_weight(form, space.total));
    }
  }
  for (const Linearised& form : space.atoms) {
    if (static_cast<float>(form.weight) == 0) continue;
    closure.atoms[closure.size] = static_cast<std::uint16_t>(form.atom);
    closure.weights[closure.size++] = static_cast<float>(form.weight);
  }
  return closure;
}

/// A side's width as a share of the root's, or of its distance from 0 if the root is unbounded.
double relative_width(const Interval& side, const Interval& root) {
  // Asking the kernel switches the rounding mode, which takes longer than the rest of the advice.
  const bool is_plainly_wide = side.is_finite() && half_width(side) > 1e-9 * side.magnitude() + 1e-200;
  if (!is_plainly_wide && !can_split(side)) return 0;
  if (root.is_finite()) return half_width(side) / half_width(root);
  if (side.is_finite()) return std::min(1.0, half_width(side) / std::max(1.0, std::abs(middle(side))));
  return 4 / (2 + std::log2(1 + std::abs(expansion_point(side))));
}

/// Positive if the centre of the box may be a solution; larger if it is more clearly one.
double promise_of(const CoverModel& model, std::span<const Enclosures<Interval>> enclosures, double width) {
  double promise = 1 / (1e-300 + width);
  for (std::size_t atom = 0; atom < enclosures.size(); ++atom) {
    const Relation relation = model.atoms()[atom].relation;
    if (relation == Relation::zero || relation == Relation::nonzero || model.order(atom) == 0) continue;
    if (!(middle(enclosures[atom].at_centre()) >= 0)) return 0;
    if (atom + 1 == enclosures.size() && enclosures[atom].at_centre().lower() > 0) promise *= 1e6;
  }
  return promise;
}

}  // namespace

Advice LagrangianAdvisor::advise(const CoverModel& model, Box box, int /*level*/,
                                 std::span<const Enclosures<Interval>> enclosures) const {
  thread_local Workspace space;
  const auto expanded = model.expanded();
  const std::size_t n = expanded.size();
  space.radii.clear();
  for (const std::size_t which : expanded) {
    space.radii.push_back(box[which].is_finite() ? half_width(box[which]) : 1 + std::abs(expansion_point(box[which])));
  }
  space.atoms.clear();
  space.slopes.resize(n * enclosures.size());
  space.total.assign(n, 0);
  std::optional<std::size_t> unbounded;
  for (std::size_t atom = 0; atom < enclosures.size(); ++atom) {
    const Relation relation = model.atoms()[atom].relation;
    if (relation == Relation::nonzero || certainly_positive(enclosures[atom].range())) continue;
    Linearised form{.atom = atom, .slopes = space.slopes.data() + atom * n, .is_equation = relation == Relation::zero};
    if (linearise(enclosures[atom], space.radii, form)) {
      space.atoms.push_back(form);
    } else {
      unbounded = atom;
    }
  }
  Advice advice;
  advice.closure = choose_weights(space);
  // An atom with infinite slopes can still be monotone on a half-line, or concave.
  if (unbounded && (advice.closure.size == 0 || *unbounded + 1 == enclosures.size())) {
    advice.closure = {0, 1, 0, {static_cast<std::uint16_t>(*unbounded)}, {1}};
  }

  // Splits where the weighted sum varies most, unless that would make the box very thin.
  std::size_t steepest = 0, widest = 0;
  double largest_effect = -1, all_effects = 0, noise = 0;
  const auto width = [&](std::size_t i) { return relative_width(box[expanded[i]], model.root()[expanded[i]]); };
  for (std::size_t i = 0; i < n; ++i) {
    double effect = 0.25 * std::abs(space.total[i]);
    for (const Linearised& form : space.atoms) {
      if (form.weight == 0 || enclosures[form.atom].values.size() == 1) continue;
      effect += std::abs(form.weight) * space.radii[i] * half_width(enclosures[form.atom].slopes()[i]);
      if (i == 0) noise += std::abs(form.weight) * half_width(enclosures[form.atom].at_centre());
    }
    all_effects += effect;
    if (effect > largest_effect && width(i) > 0) largest_effect = effect, steepest = i;
    if (width(i) > width(widest)) widest = i;
  }
  if (n == 0) return advice;
  const bool is_informed = !unbounded && largest_effect > 0 && std::isfinite(all_effects);
  const std::size_t chosen = is_informed && width(steepest) * max_aspect_ > width(widest) ? steepest : widest;
  const bool is_rounding_the_limit = is_informed && noise > 8 * all_effects && width(widest) < 1e-6;
  if (!is_rounding_the_limit) advice.coordinate = expanded[chosen];
  advice.promise = promise_of(model, enclosures, width(widest));
  return advice;
}

}  // namespace basin
