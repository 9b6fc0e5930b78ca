// The tapes that enclose a goal's atoms and their derivatives on a box.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "expr/tape.hpp"
#include "kernel/cover/cell.hpp"
#include "kernel/goal.hpp"

namespace basin {

/// The outputs of one atom's tape on one box X with centre c, for n expanded coordinates.
template <class T>
struct Enclosures {
  std::span<const T> values;
  std::size_t n = 0;

  [[nodiscard]] static std::size_t count(int order, std::size_t n) {
    return order == 0 ? 1 : order == 1 ? 2 + n : 2 + 2 * n + n * (n + 1) / 2;
  }

  [[nodiscard]] const T& range() const { return values[0]; }
  // From order 1:
  [[nodiscard]] const T& at_centre() const { return values[1]; }
  [[nodiscard]] std::span<const T> slopes() const { return values.subspan(2, n); }
  // From order 2:
  [[nodiscard]] std::span<const T> slopes_at_centre() const { return values.subspan(2 + n, n); }
  /// The lower triangle of the Hessian on X, row after row.
  [[nodiscard]] std::span<const T> curvatures() const { return values.subspan(2 + 2 * n); }

  /// The highest order, up to `wanted`, whose Taylor form is valid on this box (see derivative.hpp).
  [[nodiscard]] int valid_order(int wanted) const {
    for (int order = 0; order <= wanted; ++order) {
      if (count(order, n) > values.size()) return order - 1;
      for (std::size_t i = order == 0 ? 0 : count(order - 1, n); i < count(order, n); ++i) {
        if (!values[i].defined()) return order == 0 ? 0 : order - 1;
      }
    }
    return wanted;
  }
};

/// A `cover` step picks "atoms" of the goal, gives the highest Taylor form for each in "orders", and lists the
/// coordinates to expand in as "expanded". The other coordinates stay whole intervals in every form, as do signs.
/// The forms of those picked atoms that "tangents" lists replace kinks by their branches at the centre, where that can
/// only raise the atom.
class CoverModel {
 public:
  /// Throws Rejected.
  CoverModel(const Goal& goal, const Step& step);

  [[nodiscard]] std::span<const Atom> atoms() const { return atoms_; }
  [[nodiscard]] int order(std::size_t atom) const { return static_cast<int>(orders_[atom]); }
  [[nodiscard]] std::span<const std::size_t> expanded() const { return expanded_; }
  /// Around all solutions, with an interval for each of the goal's coordinates.
  [[nodiscard]] Box root() const { return root_; }
  /// The ranges show that there is no solution, so `root` is an arbitrary box that needs no cover.
  [[nodiscard]] bool is_empty() const { return is_empty_; }

  /// Takes the box, then the centre of each expanded coordinate; gives Enclosures. Made on first use.
  [[nodiscard]] const Tape& tape(std::size_t atom, int order);

 private:
  std::vector<Atom> atoms_;
  std::vector<std::size_t> orders_, expanded_;
  std::vector<bool> has_tangents_;
  std::vector<Expr> inputs_;
  std::vector<Interval> root_;
  bool is_empty_ = false;
  std::vector<std::array<std::unique_ptr<Tape>, 3>> tapes_;
};

/// The point of x to expand about. The finite end of a half-line, so that a slope of one sign bounds the whole of it.
[[nodiscard]] double expansion_point(const Interval& x);

}  // namespace basin
