#include "kernel/cover/cover.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "kernel/cover/examiner.hpp"

namespace basin {
namespace {

constexpr std::size_t batch_size = 2 * Lanes::width;
constexpr double operations_per_round = 2e7, multiprecision_slowdown = 200;
constexpr std::size_t max_open_intervals = 1U << 24U;

struct OpenBox {
  double share = 1;
  std::uint32_t cell = 0;
  int level = 0;
};

}  // namespace

struct Cover::State {
  State(Goal covered, Step decisions, bool keep_cells)
      : goal(std::move(covered)),
        step(std::move(decisions)),
        model(goal, step),
        examiner(model),
        tree(keep_cells && !model.is_empty() ? std::make_shared<CoverTree>() : nullptr) {
    if (!model.is_empty()) push({}, model.root());
    for (std::size_t atom = 0; atom < model.atoms().size(); ++atom) {
      const Tape& tape = model.tape(atom, model.order(atom));
      operations_per_box += static_cast<double>(tape.length() + 30 * tape.output_count());
    }
  }

  [[nodiscard]] Box box(std::size_t which) const {
    return Box(sides).subspan(which * model.root().size(), model.root().size());
  }
  [[nodiscard]] double operations_at(int level) const {
    return operations_per_box * (1 + level * level * multiprecision_slowdown);
  }

  void push(const OpenBox& item, Box intervals) {
    open.push_back(item);
    sides.insert(sides.end(), intervals.begin(), intervals.end());
  }

  void examine(std::span<Examination> round, const Advisor& advisor) {
    const std::size_t grain = round.back().level == 0 ? batch_size : 1, batches = (round.size() + grain - 1) / grain;
    if (batches == 1) return examiner.examine(round, advisor);
    tbb::parallel_for(std::size_t{0}, batches, [&](std::size_t batch) {
      goal.graph().deadline.check();
      std::optional<Examiner>& own = examiners.local();
      if (!own) own = examiner;
      own->examine(round.subspan(batch * grain, std::min(grain, round.size() - batch * grain)), advisor);
    });
  }

  /// Every box that is not closed goes back on the stack: whole, or as its two halves.
  void settle(OpenBox item, const Examination& result) {
    if (result.closed) {
      share_closed += item.share;
      if (tree) tree->cells[item.cell].closure = result.advice.closure;
      return;
    }
    const std::size_t coordinate = result.advice.coordinate.value_or(result.box.size());
    if (coordinate >= result.box.size() || !can_split(result.box[coordinate])) {
      stuck = stuck || item.level == Closure::max_level;
      item.level = std::min(item.level + 1, Closure::max_level);
      return push(item, result.box);
    }
    item.share /= 2;
    if (tree) {
      const auto first_child = static_cast<std::uint32_t>(tree->cells.size());
      tree->cells[item.cell] = {first_child, static_cast<std::uint32_t>(coordinate), {}};
      tree->cells.resize(first_child + 2);
      item.cell = first_child;
    }
    const Interval& side = result.box[coordinate];
    const double point = split_point(side);
    for (const Interval& half : {Interval::between(side.lower(), point), Interval::between(point, side.upper())}) {
      push(item, result.box);
      sides[sides.size() - result.box.size() + coordinate] = half;
      ++item.cell;
    }
  }

  Goal goal;
  Step step;
  CoverModel model;
  Examiner examiner;
  tbb::enumerable_thread_specific<std::optional<Examiner>> examiners;
  std::shared_ptr<CoverTree> tree;

  std::vector<OpenBox> open;
  std::vector<Interval> sides;  // of each open box in turn
  bool stuck = false;
  bool consistent = true;  // false if an exception left boxes off the stack
  double operations_per_box = 300, share_closed = 0;
  std::size_t examined = 0;
};

Cover::Cover(Goal goal, Step step, bool keep_cells) {
  require(step.rule() == "cover", "not a cover step");
  state_ = std::make_unique<State>(std::move(goal), std::move(step), keep_cells);
}

Cover::~Cover() = default;

Cover::Round Cover::advance(const Advisor& advisor) {
  State& state = *state_;
  Round summary;
  state.goal.graph().deadline.check();
  if (state.open.empty() || !state.consistent) return summary;
  if (state.sides.size() > max_open_intervals || (state.tree && state.tree->cells.size() > CoverTree::max_cells)) {
    throw TooLarge("the proof needs more boxes than fit in memory");
  }
  std::size_t first = state.open.size();
  while (first > 0 && (summary.operations < operations_per_round ||
                       (state.open[first - 1].level == 0 && state.open.size() - first < 4 * batch_size))) {
    const int level = state.open[--first].level;
    if (state.examiner.prepare(state.model, level)) state.examiners.clear();
    summary.operations += state.operations_at(level);
  }
  const std::size_t size = state.model.root().size();
  const std::vector<OpenBox> items(state.open.begin() + static_cast<std::ptrdiff_t>(first), state.open.end());
  const std::vector<Interval> sides(state.sides.begin() + static_cast<std::ptrdiff_t>(first * size), state.sides.end());
  std::vector<Examination> round(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    round[i].box = Box(sides).subspan(i * size, size);
    round[i].level = items[i].level;
  }
  state.examine(round, advisor);

  state.consistent = false;
  state.open.resize(first);
  state.sides.resize(first * size);
  double best_promise = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    state.settle(items[i], round[i]);
    if (round[i].closed || round[i].advice.promise <= best_promise) continue;
    best_promise = round[i].advice.promise;
    summary.promising.assign(round[i].box.begin(), round[i].box.end());
  }
  state.consistent = true;
  state.examined += items.size();
  summary.operations +=
      Lanes::width * state.operations_per_box;  // the lanes of a short round cost as much as full ones
  return summary;
}

std::optional<Proof> Cover::proof() const {
  if (!state_->open.empty() || !state_->consistent) return std::nullopt;
  return Proof({state_->goal, state_->step, {}, state_->tree});
}

bool Cover::is_stuck() const { return state_->stuck || !state_->consistent; }
std::size_t Cover::boxes_examined() const { return state_->examined; }
double Cover::share_closed() const { return state_->share_closed; }

std::vector<Interval> Cover::open_hull() const {
  std::vector<Interval> around;
  for (std::size_t which = 0; which < state_->open.size(); ++which) {
    const Box box = state_->box(which);
    if (which == 0) around.assign(box.begin(), box.end());
    for (std::size_t i = 0; i < box.size(); ++i) around[i] = hull(around[i], box[i]);
  }
  return around;
}

}  // namespace basin
