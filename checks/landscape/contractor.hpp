// One round of branch and prune for the zeros of a chart's equations, with one box in each SIMD lane.
#pragma once

#include <memory>

#include "checks/landscape/boxes.hpp"
#include "expr/tape.hpp"
#include "number/lanes.hpp"

namespace basin::landscape {

/// Every critical point of the chart in the boxes that went in is in one of these.
struct Remainder {
  explicit Remainder(std::size_t dimension) : open(dimension), tiny(dimension) {}

  Boxes open;
  Boxes tiny;  ///< too small to be worth splitting
};

/// A chart's conditions and derivatives as tapes. The inputs are the point, an offset, and the value of
/// a sign at 0.
struct ChartTapes {
  explicit ChartTapes(const Chart& of);

  const Chart& chart;
  Expr offset;
  std::vector<Expr> inputs, conditions, jacobian;
  /// Half the change in each entry of the Jacobian along the offset; empty if the function has kinks.
  std::vector<Expr> drift;
  Tape first;   ///< the equations, then the terms of the conditions
  Tape middle;  ///< the equations, then the Jacobian by rows
  Tape second;  ///< the Jacobian, its drift, then terms that are undefined where the equations may jump
};

/// Make one on the graph's thread, and give each thread a copy.
class Contractor {
 public:
  explicit Contractor(const ChartTapes& tapes);

  void process(const Boxes& boxes, std::size_t begin, std::size_t end, Remainder& remainder);

 private:
  static constexpr std::size_t width = Lanes::width;

  void load(const Boxes& boxes, std::size_t begin, std::size_t count, TapeRunner<Lanes>& runner) const;
  [[nodiscard]] bool is_ruled_out(const Formula& condition, std::size_t lane) const;
  [[nodiscard]] bool is_ruled_out(std::size_t lane) const;
  void contract(const Boxes& boxes, std::size_t begin, std::size_t count, Remainder& remainder);
  [[nodiscard]] std::vector<Lanes> slopes() const;
  void precondition(std::vector<Lanes>& matrix, std::vector<Lanes>& residual) const;
  void sweep(const std::vector<Lanes>& matrix, const std::vector<Lanes>& residual);
  void pass_on(const Box& before, Box after, std::size_t lane, Remainder& remainder) const;

  const ChartTapes* tapes_;
  std::size_t size_;
  ExprMap<std::size_t> outputs_;
  TapeRunner<Lanes> first_, middle_, second_;
  /// For the boxes in the lanes: the offsets from their centres, and what is known of each.
  std::vector<Lanes> offsets_;
  enum class State { smooth, rough, empty } states_[width] = {};
};

}  // namespace basin::landscape
