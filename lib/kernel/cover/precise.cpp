#include "kernel/cover/precise.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace basin {
namespace {

/// One limb, and yet more than a double has, so these enclosures lie inside those that the search saw.
constexpr int replay_bits = 64;
constexpr std::size_t max_depth = 1'000'000;

struct Leaf {
  std::vector<Interval> box;
  Closure closure;
};

int order_for(const CoverModel& model, const Closure& closure, std::size_t term) {
  return std::min<int>(closure.order, model.order(closure.atoms[term]));
}

void check_leaves(CoverModel& model, std::vector<PreciseExaminer>& examiners, const std::vector<Leaf>& leaves,
                  const Deadline& deadline) {
  for (const auto& [box, closure] : leaves) {
    for (std::size_t i = 0; i < closure.size; ++i) {
      examiners[closure.level].prepare(model, closure.atoms[i], order_for(model, closure, i));
    }
  }
  const auto check = [&](const tbb::blocked_range<std::size_t>& part) {
    std::vector<PreciseExaminer> own = examiners;
    for (std::size_t which = part.begin(); which < part.end(); ++which) {
      deadline.check();
      const auto& [box, closure] = leaves[which];
      PreciseExaminer& examiner = own[closure.level];
      for (std::size_t i = 0; i < closure.size; ++i)
        examiner.enclose(closure.atoms[i], order_for(model, closure, i), box);
      require(examiner.closes(closure, box), "a box is not shown to be free of solutions");
    }
  };
  const tbb::blocked_range<std::size_t> all(0, leaves.size(), 64);
  all.is_divisible() ? tbb::parallel_for(all, check) : check(all);
}

}  // namespace

PreciseExaminer::PreciseExaminer(const CoverModel& model, int bits)
    : model_(&model), bits_(bits), values_(model.atoms().size()), enclosures_(values_.size()), bound_(model, {bits}) {}

void PreciseExaminer::prepare(CoverModel& model, std::size_t atom, int order) {
  runners_.try_emplace({atom, order}, model.tape(atom, order), bits_);
}

const Enclosures<BigInterval>& PreciseExaminer::enclose(std::size_t atom, int order, Box box) {
  TapeRunner<BigInterval>& runner = runners_.at({atom, order});
  const auto expanded = model_->expanded();
  for (std::size_t i = 0; i < box.size(); ++i) runner.input(i) = BigInterval::from(box[i], bits_);
  for (std::size_t i = 0; i < expanded.size(); ++i) {
    runner.input(box.size() + i) = BigInterval::exactly(expansion_point(box[expanded[i]]), bits_);
  }
  runner.run();
  std::vector<BigInterval>& values = values_[atom];
  values.resize(Enclosures<BigInterval>::count(order, expanded.size()));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = runner.output(i);
  return enclosures_[atom] = {values, expanded.size()};
}

// The two halves of a box are derived here, so the closed boxes cover the root whatever the steps say.
void replay_cover(const Goal& goal, const Step& step, const std::function<Step()>& next_step) {
  CoverModel model(goal, step);
  if (model.is_empty()) return;
  std::vector<PreciseExaminer> examiners;
  for (int level = 0; level <= Closure::max_level; ++level) {
    examiners.emplace_back(model, std::max(Closure::bits_at(level), replay_bits));
  }
  std::vector<std::vector<Interval>> open{{model.root().begin(), model.root().end()}};
  while (!open.empty()) {
    std::vector<Leaf> leaves;
    for (const CoverTree::Cell& cell : read_cells(next_step(), model.root().size(), model.atoms().size())) {
      require(!open.empty(), "there are more boxes than the region needs");
      if (cell.first_child == 0) {
        leaves.push_back({std::move(open.back()), cell.closure});
        open.pop_back();
        continue;
      }
      const Interval side = open.back()[cell.coordinate];
      require(can_split(side) && open.size() * model.root().size() < max_depth, "a box is too small to split");
      open.back()[cell.coordinate] = Interval::between(split_point(side), side.upper());
      open.push_back(open.back());
      open.back()[cell.coordinate] = Interval::between(side.lower(), split_point(side));
    }
    check_leaves(model, examiners, leaves, goal.graph().deadline);
  }
}

}  // namespace basin
