#include "search/hunt/settle.hpp"

#include <cmath>

#include "expr/derivative.hpp"
#include "kernel/exhibit.hpp"
#include "linalg/dense.hpp"

namespace basin {
namespace {

Tape values_and_gradients(const Goal& goal) {
  const std::vector<Expr> coordinates = all_coordinates(goal);
  std::vector<Expr> outputs;
  for (const Atom& atom : goal.atoms()) {
    const std::vector<Expr> slopes = gradient(atom.term, coordinates);
    outputs.push_back(atom.term);
    outputs.insert(outputs.end(), slopes.begin(), slopes.end());
  }
  return {coordinates, outputs};
}

}  // namespace

bool Settler::suits(const Goal& goal) {
  return goal.scalar_cost() <= 50'000 && !goal.coordinates().empty() &&
         goal.atoms().size() * all_coordinates(goal).size() <= 40'000;
}

Settler::Settler(const Goal& goal)
    : atoms_(goal.atoms().begin(), goal.atoms().end()), tape_(values_and_gradients(goal)), runner_(tape_) {}

Settler::Misses Settler::misses_at(const std::vector<double>& point, double margin) {
  const std::size_t n = point.size();
  runner_.run(point);
  operations_ += 3 * static_cast<double>(tape_.length() + tape_.output_count());
  double scale = 1;
  for (const double x : point) scale = std::max(scale, std::abs(x));
  Misses misses;
  for (std::size_t i = 0; i < atoms_.size(); ++i) {
    const double value = runner_.output(i * (n + 1));
    const auto slope = [&](std::size_t j) {
      const double raw = runner_.output(i * (n + 1) + 1 + j);
      return std::isfinite(raw) ? raw : 0;
    };
    if (!std::isfinite(value)) return {{}, {}, INFINITY, false};
    if (atoms_[i].relation == Relation::nonzero) continue;
    double steepness = 1e-100;
    for (std::size_t j = 0; j < n; ++j) steepness = std::hypot(steepness, slope(j));
    const double distance = value / steepness;  // to the atom's boundary, to first order
    const bool is_equation = atoms_[i].relation == Relation::zero;
    const double needed = atoms_[i].relation == Relation::positive || margin > 0 ? margin / 8 : -1e-13 * scale;
    misses.acceptable = misses.acceptable && (is_equation ? std::abs(distance) <= 1e-13 * scale : distance >= needed);
    if (!is_equation && distance >= margin) continue;
    misses.amounts.push_back((is_equation ? 0 : margin) - distance);
    misses.total += square(misses.amounts.back());
    for (std::size_t j = 0; j < n; ++j) misses.slopes.push_back(slope(j) / steepness);
  }
  return misses;
}

std::optional<std::vector<double>> Settler::settle(std::vector<double> point, double margin) {
  const std::size_t n = point.size();
  Misses misses = misses_at(point, margin);
  for (int step = 0, setbacks = 0; step < 40 && setbacks < 4 && !misses.acceptable && !misses.amounts.empty(); ++step) {
    const std::vector<double> move = least_squares({misses.slopes.data(), misses.amounts.size(), n}, misses.amounts);
    operations_ += 1000 + 4 * static_cast<double>(misses.slopes.size() * n);
    const double before = misses.total;
    const std::vector<double> from = point;
    for (int halvings = 0; halvings < 4; ++halvings) {
      for (std::size_t j = 0; j < n; ++j) point[j] = from[j] + std::ldexp(move[j], -halvings);
      misses = misses_at(point, margin);
      if (misses.total < before) break;
    }
    if (!(misses.total < 0.9 * before)) ++setbacks;
  }
  return misses.acceptable ? std::optional(point) : std::nullopt;
}

}  // namespace basin
