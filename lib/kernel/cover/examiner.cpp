#include "kernel/cover/examiner.hpp"

#include <algorithm>

#include "kernel/truth.hpp"

namespace basin {
namespace {

template <class Function>
void in_groups(std::span<Examination* const> boxes, Function function) {
  for (std::size_t first = 0; first < boxes.size(); first += Lanes::width) {
    function(boxes.subspan(first, std::min<std::size_t>(Lanes::width, boxes.size() - first)));
  }
}

void close_by_range(Examination& one, std::size_t atom) {
  one.closed = true;
  one.advice.closure = {0, 1, static_cast<std::uint8_t>(one.level), {static_cast<std::uint16_t>(atom)}, {1}};
}

/// Tries the advice with slopes first, since those are cheaper to replay.
template <class Closes>
void follow_advice(Examination& one, Closes closes) {
  Closure& closure = one.advice.closure;
  closure.level = static_cast<std::uint8_t>(one.level);
  for (closure.order = 1; closure.size != 0 && closure.size <= Closure::max_terms && closure.order <= 2;
       ++closure.order) {
    if ((one.closed = closes(closure))) return;
  }
}

}  // namespace

Examiner::Examiner(CoverModel& model)
    : model_(&model), inputs_(model.root().size() + model.expanded().size()), bound_(model, {}) {
  for (std::size_t atom = 0; atom < model.atoms().size(); ++atom) {
    plain_.emplace_back(model.tape(atom, 0));
    taylor_.emplace_back(model.tape(atom, model.order(atom)));
    values_.emplace_back(model.tape(atom, model.order(atom)).output_count());
  }
}

bool Examiner::prepare(CoverModel& model, int level) {
  if (level == 0 || precise_.contains(level)) return false;
  PreciseExaminer examiner(model, Closure::bits_at(level));
  for (std::size_t atom = 0; atom < model.atoms().size(); ++atom) examiner.prepare(model, atom, model.order(atom));
  precise_.emplace(level, std::move(examiner));
  return true;
}

void Examiner::examine(std::span<Examination> batch, const Advisor& advisor) {
  const UpwardRounding rounding;
  enclosures_.clear();
  for (const auto& values : values_) enclosures_.push_back({values, model_->expanded().size()});
  std::vector<Examination*> open;
  for (Examination& one : batch) {
    if (one.level == 0) {
      open.push_back(&one);
    } else {
      examine_precisely(one, advisor);
    }
  }
  in_groups(open, [&](Group group) { close_by_ranges(group); });
  std::erase_if(open, [](const Examination* one) { return one->closed; });
  in_groups(open, [&](Group group) { close_by_taylor(group, advisor); });
}

void Examiner::load(Group group) {
  const std::size_t size = model_->root().size();
  const auto expanded = model_->expanded();
  for (std::size_t lane = 0; lane < Lanes::width; ++lane) {
    const Box box = group[std::min(lane, group.size() - 1)]->box;
    for (std::size_t i = 0; i < size; ++i) inputs_[i].set(lane, box[i]);
    for (std::size_t i = 0; i < expanded.size(); ++i) {
      inputs_[size + i].set(lane, Interval::exactly(expansion_point(box[expanded[i]])));
    }
  }
}

void Examiner::close_by_ranges(Group group) {
  load(group);
  for (std::size_t atom = 0; atom < plain_.size(); ++atom) {
    plain_[atom].run(inputs_);
    for (std::size_t lane = 0; lane < group.size(); ++lane) {
      if (group[lane]->closed) continue;
      if (truth_of(plain_[atom].output(0).get(lane), model_->atoms()[atom].relation) == Truth::no)
        close_by_range(*group[lane], atom);
    }
  }
}

void Examiner::close_by_taylor(Group group, const Advisor& advisor) {
  load(group);
  for (TapeRunner<Lanes>& runner : taylor_) runner.run(inputs_);
  for (std::size_t lane = 0; lane < group.size(); ++lane) {
    for (std::size_t atom = 0; atom < taylor_.size(); ++atom) {
      for (std::size_t i = 0; i < values_[atom].size(); ++i) values_[atom][i] = taylor_[atom].output(i).get(lane);
    }
    Examination& one = *group[lane];
    one.advice = advisor.advise(*model_, one.box, 0, enclosures_);
    follow_advice(one, [&](const Closure& closure) { return bound_.closes(closure, one.box, enclosures_); });
  }
}

void Examiner::examine_precisely(Examination& one, const Advisor& advisor) {
  PreciseExaminer& examiner = precise_.at(one.level);
  for (std::size_t atom = 0; atom < values_.size(); ++atom) {
    const Enclosures<BigInterval>& enclosures = examiner.enclose(atom, model_->order(atom), one.box);
    if (truth_of(enclosures.range(), model_->atoms()[atom].relation) == Truth::no) return close_by_range(one, atom);
    for (std::size_t i = 0; i < values_[atom].size(); ++i) values_[atom][i] = enclosures.values[i].to_interval();
  }
  one.advice = advisor.advise(*model_, one.box, one.level, enclosures_);
  follow_advice(one, [&](const Closure& closure) { return examiner.closes(closure, one.box); });
}

}  // namespace basin
