// Turns the places that the sieve leaves into distinct, classified critical points.
#pragma once

#include "checks/landscape/landscape.hpp"
#include "checks/landscape/terrain.hpp"
#include "expr/krawczyk.hpp"
#include "search/solver.hpp"

namespace basin::landscape {

struct Entry {
  CriticalPlace place;
  const Chart* chart = nullptr;
  /// In the chart, a box that holds no other critical point. Its centre is empty for a degenerate place.
  Isolation isolation{};
  /// A point just outside the region is kept, so that other charts recognise it.
  bool is_outside = false;

  /// Whether any critical point in this box of the whole space is this one.
  [[nodiscard]] bool accounts_for(const Box& box) const;
};

class Census {
 public:
  explicit Census(const Terrain& terrain) : terrain_(terrain) {}

  void add(const Chart& chart, const std::vector<Box>& places);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// The entry's point as a constant expression; null if none is found.
  [[nodiscard]] Expr exact_point(const Entry& entry) const;
  /// Whether the conditions have a solution, if a modest effort shows it.
  [[nodiscard]] std::optional<bool> is_satisfiable(const Formula& conditions, int max_level = 3);
  /// Whether this part of the region, and each alternative in it, is shown to be empty or to have a point off its
  /// boundary. A curve has critical points of its own, which are no zeros of the gradient. Needs a chart.
  [[nodiscard]] bool has_room(const Formula& part);

 private:
  [[nodiscard]] bool is_known(const Box& box) const;
  [[nodiscard]] std::optional<bool> is_inside(const Entry& entry);
  void add_regular(Entry entry);
  [[nodiscard]] Entry degenerate_entry(const Chart& chart, const Box& place);
  void examine(const Chart& chart, Expr point, CriticalPlace& found);
  void add_degenerate(Entry entry);
  void record(Entry entry);

  const Terrain& terrain_;
  Solver solver_;
  std::vector<Entry> entries_;
};

/// The entries of a constant, or nothing if some are not rational.
[[nodiscard]] std::vector<Rational> rational_entries(Expr constant);

}  // namespace basin::landscape
