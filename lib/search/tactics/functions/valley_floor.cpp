#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/exact.hpp"
#include "search/tactics/functions/local_steps.hpp"

namespace basin::function_search {
namespace {

using function_rules::PowerSeries;
using function_rules::Real;
using Vector = std::vector<Rational>;

constexpr std::size_t max_directions = 3'000, max_curves_offered = 8;

/// The number itself if it is a short rational, however it is written.
Rational recognised(const Real& number) {
  if (number.is_rational()) return number.rational();
  const Rational value = number.approximate(), error = ldexp(1, -120);
  return simplest_between(value - error, value + error);
}

Vector unit(std::size_t size, std::size_t position) {
  Vector vector(size);
  vector[position] = 1;
  return vector;
}

/// Every list of `size` choices if there are at most `limit`, the early choices first; otherwise that many, scattered.
template <class Choice>
std::vector<std::vector<Choice>> lists_of(const std::vector<Choice>& choices, std::size_t size, std::size_t limit) {
  std::vector<std::vector<Choice>> lists;
  for (std::size_t used = 1; used <= choices.size(); ++used) {
    const double total = std::pow(static_cast<double>(used), static_cast<double>(size));
    const bool all = total <= static_cast<double>(limit);
    for (std::size_t number = 0; number < (all ? static_cast<std::size_t>(total) : limit / choices.size()); ++number) {
      std::vector<Choice> list;
      for (std::size_t i = 0, rest = number; i < size; ++i, rest /= used) {
        list.push_back(choices[(all ? rest : combine_hash(combine_hash(number, i), used)) % used]);
      }
      if (std::count(list.begin(), list.end(), choices[used - 1]) > 0) lists.push_back(std::move(list));
    }
  }
  return lists;
}

}  // namespace

ValleyFloor::ValleyFloor(const PointProperty& property) : property_(property), size_(property.point.size()) {
  for (std::size_t i = 0; i < size_; ++i) map_[Monomial::of(i)] = unit(size_, i);
  const PowerSeries series = expanded(Weights(size_, 1), 2);
  for (const auto& [monomial, coefficient] : series.terms) {
    if (monomial.degree() == 2 && coefficient.sign() != 0) scale_ = abs(coefficient);
  }
  Matrix<Rational> hessian(size_, size_);
  for (const auto& [monomial, coefficient] : series.terms) {
    if (monomial.degree() != 2) continue;
    const std::size_t i = monomial.factors()[0], j = monomial.factors()[1];
    hessian(i, j) = hessian(j, i) = recognised(coefficient / scale_) * (i == j ? 2 : 1);
  }
  negative_direction_ = decide_semidefinite(hessian).negative_direction;
  if (!negative_direction_.empty()) return;

  const auto curved_part = [&] {
    Matrix<Rational> part(curved_.size(), curved_.size());
    for (std::size_t i = 0; i < part.data().size(); ++i)
      part.data()[i] = hessian(curved_[i / part.cols()], curved_[i % part.cols()]);
    return part;
  };
  for (std::size_t i = 0; i < size_; ++i) {
    curved_.push_back(i);
    if (rank(curved_part()) < curved_.size()) curved_.pop_back();
  }
  if (!curved_.empty()) inverse_curvature_ = *inverse(curved_part());
  const Matrix<Rational> flat = null_space(hessian);
  flat_count_ = flat.rows();
  for (std::size_t i = 0; i < size_; ++i) {
    map_[Monomial::of(i)] =
        i < flat_count_ ? Vector(flat.row(i).begin(), flat.row(i).end()) : unit(size_, curved_[i - flat_count_]);
  }
}

PowerSeries ValleyFloor::expanded(const Weights& weights, std::size_t order) const {
  const ScalarFunction& f = property_.function;
  return function_rules::SeriesExpansion(f.parameter, property_.point, map_, weights, order)(term_of(f.body));
}

// Cancels each term that is linear in the curved unknowns, by moving those with the flat ones.
void ValleyFloor::eliminate() {
  Weights weights(size_, ++half_order_);
  std::fill_n(weights.begin(), flat_count_, 1);
  PowerSeries series = expanded(weights, 2 * half_order_);
  bool moved = false;
  for (const auto& [monomial, coefficient] : series.terms) {
    if (monomial.degree() < 3 || monomial.factors().back() < flat_count_) continue;
    const std::size_t unknown = monomial.factors().back();
    Vector& move = map_.try_emplace(*monomial.divided_by(Monomial::of(unknown)), size_).first->second;
    const Rational pull = recognised(coefficient / scale_);
    for (std::size_t i = 0; i < curved_.size(); ++i)
      move[curved_[i]] -= inverse_curvature_(i, unknown - flat_count_) * pull;
    moved = true;
  }
  if (moved) series = expanded(weights, 2 * half_order_);
  floor_.clear();
  for (const auto& [monomial, coefficient] : series.terms) {
    if (monomial.degree() == 0 || monomial.factors().back() >= flat_count_ || coefficient.known_sign() == 0) continue;
    floor_[monomial] = coefficient.to_double();
  }
}

void ValleyFloor::deepen(const Offer& offer) {
  eliminate();
  if (floor_.empty() || search_descent(offer)) return;
  offer_leading_form(offer, Weights(flat_count_, floor_.begin()->first.degree()));
  Weights pure_degrees(flat_count_);
  for (auto term = floor_.rbegin(); term != floor_.rend(); ++term) {
    const auto factors = term->first.factors();
    if (factors.front() == factors.back()) pure_degrees[factors.front()] = factors.size();
  }
  if (std::count(pure_degrees.begin(), pure_degrees.end(), 0) == 0) offer_leading_form(offer, pure_degrees);
}

/// The weights make each flat unknown, to its degree, as small as the square of a curved one.
void ValleyFloor::offer_leading_form(const Offer& offer, const Weights& degrees) {
  std::size_t order = 2;
  for (const std::size_t degree : degrees) order = std::lcm(order, degree);
  Weights weights(size_, order / 2);
  for (std::size_t i = 0; i < flat_count_; ++i) weights[i] = order / degrees[i];
  if (std::count(offered_.begin(), offered_.end(), weights) > 0) return;
  offered_.push_back(weights);
  Step step("leading_form");
  step.set("order", order).set("weights", Vector(weights.begin(), weights.end()));
  function_rules::set_map(step, map_, size_);
  offer(step, {.informs = true});
}

bool ValleyFloor::falls_along(std::span<const Rational> direction, const Weights& weights) const {
  std::map<std::size_t, std::pair<double, double>> by_power;  // the sum, and the sum of the magnitudes
  for (const auto& [monomial, coefficient] : floor_) {
    std::size_t power = 0;
    double value = coefficient;
    for (const std::size_t unknown : monomial.factors()) {
      power += weights[unknown];
      value *= direction[unknown].to_double();
    }
    by_power[power].first += value;
    by_power[power].second += std::abs(value);
  }
  for (const auto& [power, sums] : by_power) {
    if (std::abs(sums.first) > 1e-14 * sums.second) return sums.first < 0;
  }
  return false;
}

bool ValleyFloor::offer_descent(const Offer& offer, std::span<const Rational> direction, const Weights& weights) const {
  std::vector<Vector> moves;
  for (const auto& [monomial, move] : map_) {
    if (monomial.factors().back() >= flat_count_) continue;
    std::size_t power = 0;
    Rational factor = 1;
    for (const std::size_t unknown : monomial.factors()) {
      power += weights[unknown];
      factor *= direction[unknown];
    }
    if (factor.is_zero() || power > Monomial::max_degree) continue;
    if (moves.size() < power) moves.resize(power, Vector(size_));
    moves[power - 1] = clarke::plus(moves[power - 1], move, factor);
  }
  return offer_curve(offer, moves);
}

bool ValleyFloor::offer_descent(const Offer& offer, std::span<const Rational> direction) const {
  return std::any_of(offered_.begin(), offered_.end(),
                     [&](const Weights& weights) { return offer_descent(offer, direction, weights); });
}

bool ValleyFloor::search_descent(const Offer& offer) const {
  const auto is_square = [](const auto& term) {
    const auto factors = term.first.factors();
    return term.second > 0 && std::all_of(factors.begin(), factors.end(),
                                          [&](std::size_t unknown) { return term.first.exponent(unknown) % 2 == 0; });
  };
  if (std::all_of(floor_.begin(), floor_.end(), is_square)) return false;
  const std::size_t limit = std::clamp<std::size_t>(300'000 / floor_.size(), 50, max_directions);
  const auto directions = lists_of<Rational>({0, 1, -1, 2, -2, Rational(1, 2), Rational(-1, 2)}, flat_count_, limit);
  const auto all_weights = flat_count_ <= 3 ? lists_of<std::size_t>({1, 2, 3}, flat_count_, limit)
                                            : std::vector<Weights>(1, Weights(flat_count_, 1));
  std::size_t offered = 0;
  for (const Weights& weights : all_weights) {
    property_.point.graph().deadline.check();
    for (const Vector& direction : directions) {
      if (!falls_along(direction, weights)) continue;
      if (offer_descent(offer, direction, weights)) return true;
      if (++offered == max_curves_offered) return false;
    }
  }
  return false;
}

}  // namespace basin::function_search
