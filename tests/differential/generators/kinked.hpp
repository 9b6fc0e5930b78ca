// Random piecewise affine functions of s and t, most of whose kinks pass through 0.
#pragma once

#include "differential/generators/problem.hpp"
#include "differential/oracle/piecewise.hpp"

namespace basin::generators {

using oracle::Pair;
using oracle::Polygon;

inline std::string literal(const Pair& pair) { return fmt::format("[{}, {}]", pair.x.to_string(), pair.y.to_string()); }

inline Pair small_pair(Dice& dice) { return {dice.between(-2, 2), dice.between(-2, 2)}; }

struct Kinked {
  Kinked(Dice& dice, int kinks) {
    if (kinks == 0) {
      const Pair slope = dice.one_in(2) ? small_pair(dice) : dice.pick<Pair>({{1, 0}, {0, 1}, {1, 1}});
      const Rational constant = dice.one_in(4) ? dice.pick<Rational>({1, -1, {1, 2}}) : 0;
      text = fmt::format("({} * s + {} * t + {})", slope.x.to_string(), slope.y.to_string(), constant.to_string());
      pieces = {{{slope, constant}}};
      return;
    }
    const int form = dice.below(kinks > 1 ? 7 : 4);
    const int left = form < 2 ? kinks - 1 : form < 4 ? dice.below(kinks) : dice.between(1, kinks - 1);
    const Kinked a(dice, left), b(dice, kinks - left - (form < 4 ? 1 : 0));
    if (form < 2) {
      text = (form == 0 ? "abs(" : "relu(") + a.text + ")";
      for (const oracle::Piece& piece : a.pieces) {
        const oracle::Piece other{oracle::Affine().plus(form - 1, piece.value)};
        for (const oracle::Piece& half : oracle::extreme_of({piece}, {other}, 1)) pieces.push_back(half);
      }
    } else if (form < 4) {
      text = fmt::format("{}({}, {})", form == 2 ? "max" : "min", a.text, b.text);
      pieces = oracle::extreme_of(a.pieces, b.pieces, form == 2 ? 1 : -1);
    } else {
      const Rational factor = dice.pick<Rational>({1, 1, -1, -1, 2, {-1, 2}});
      text = fmt::format("({} + {} * {})", a.text, factor.to_string(), b.text);
      pieces = oracle::sum_of(a.pieces, factor, b.pieces);
    }
  }

  std::string text;
  oracle::Piecewise pieces;
};

}  // namespace basin::generators
