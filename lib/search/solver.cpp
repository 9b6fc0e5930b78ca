#include "search/solver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <unordered_map>
#include <utility>

#include "number/rounding.hpp"
#include "search/tactic.hpp"

namespace basin {
namespace {

constexpr int max_depth = 400;

/// What is known about one goal.
struct Record {
  Outcome outcome;
  int level = -1;            // of the last complete round
  bool in_progress = false;  // so that a rule that leads back to the goal does not loop
  std::vector<bool> exhausted;
  std::unordered_map<std::type_index, std::shared_ptr<void>> states;
  std::list<std::pair<Step, Reduction>> reductions;
};

/// Gives a variable a value until the end of the scope, however that is left.
template <class T>
class Assignment {
 public:
  Assignment(T& variable, T value) : variable_(variable), before_(std::exchange(variable, value)) {}
  ~Assignment() { variable_ = before_; }
  Assignment(const Assignment&) = delete;
  Assignment& operator=(const Assignment&) = delete;

 private:
  T& variable_;
  T before_;
};

const Reduction& reduction_for(Record& record, const Goal& goal, const Step& step) {
  for (const auto& [known, reduction] : record.reductions) {
    const auto a = known.fields(), b = step.fields();
    if (known.rule() == step.rule() && std::equal(a.begin(), a.end(), b.begin(), b.end())) return reduction;
  }
  return record.reductions.emplace_back(step, Reduction(goal, step)).second;
}

/// With BASIN_TRACE set, shows each attempt that succeeds or takes noticeable time: see docs/architecture.md.
void trace(std::string_view tactic, const Goal& goal, Effort effort, int depth, const Outcome& outcome,
           std::chrono::duration<double, std::milli> time) {
  static const bool enabled = std::getenv("BASIN_TRACE") != nullptr;
  if (!enabled || (!outcome.decided() && time.count() < 0.1)) return;
  const char* result = outcome.proof        ? "proof"
                       : outcome.witness    ? "witness"
                       : outcome.unfinished ? "unfinished"
                                            : "exhausted";
  fmt::print(stderr, "{:{}}{} at level {}: {}, {:.2f} ms, goal {:04x}\n", "", 2 * depth - 2, tactic, effort.level,
             result, time.count(), goal.formula().hash() % 0x10000);
}

/// The innermost speculative tactic at work, and how often it stands below itself.
struct Speculation {
  const Tactic* tactic = nullptr;
  int repeats = 0;
};

Outcome run(const Tactic& tactic, Solver& solver, const Goal& goal, Effort effort, Speculation& outer) {
  constexpr int repeats_per_level = 8;  // around a continuum of tight points it would go on for ever
  Speculation own = outer;
  if (tactic.is_speculative) {
    own = {&tactic, outer.tactic == &tactic ? (outer.repeats + 1) % repeats_per_level : 0};
    if (outer.tactic != nullptr && own.repeats == 0 && --effort.level < 0) return Outcome::needs_effort();
  }
  const Assignment nested(outer, own);
  try {
    return tactic.attempt(solver, goal, effort);
  } catch (const Rejected&) {
    return Outcome::exhausted();
  } catch (const std::length_error&) {  // TooLarge, or a number too long
    return Outcome::exhausted();
  }
}

}  // namespace

struct Solver::Memory {
  SolverOptions options;
  Progress progress;
  std::unordered_map<Goal, Record> records;
  int depth = 0;
  Speculation speculation;
};

Solver::Solver(SolverOptions options) : memory_(std::make_unique<Memory>()) { memory_->options = std::move(options); }
Solver::~Solver() = default;
Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;

Outcome Solver::decide(const Goal& goal, int max_level) {
  Outcome outcome = Outcome::needs_effort();
  for (int level = 0; level <= max_level && outcome.unfinished && !outcome.decided(); ++level)
    outcome = attempt(goal, {level});
  return outcome;
}

Outcome Solver::attempt(const Goal& goal, Effort effort) {
  Record& record = memory_->records[goal];
  if (record.outcome.decided() || record.level >= effort.level) return record.outcome;
  if (record.in_progress || memory_->depth >= max_depth) return Outcome::exhausted();
  const Assignment visiting(record.in_progress, true);
  const Assignment deeper(memory_->depth, memory_->depth + 1);
  const NearestRounding rounding;
  record.exhausted.resize(tactics().size());
  Outcome outcome;
  bool unfinished = false;
  int lead = 0;
  for (std::size_t i = 0; i < tactics().size() && !outcome.decided(); ++i) {
    const Tactic& tactic = tactics()[i];
    if (!record.exhausted[i] && lead <= effort.level) {
      goal.graph().deadline.check();
      const auto start = Deadline::Clock::now();
      outcome = run(tactic, *this, goal, {effort.level - lead}, memory_->speculation);
      lead = std::max(lead, outcome.unfinished ? outcome.lead : 0);
      record.exhausted[i] = !outcome.unfinished;
      unfinished = unfinished || outcome.unfinished;
      trace(tactic.name, goal, effort, memory_->depth, outcome, Deadline::Clock::now() - start);
    }
    if (tactic.takes_over != nullptr && tactic.takes_over(goal)) break;
  }
  outcome.unfinished = unfinished && !outcome.decided();
  outcome.lead = 0;
  record.level = effort.level;
  if (!outcome.unfinished) {
    record.states.clear();
    record.reductions.clear();
    record.exhausted.assign(tactics().size(), true);
  }
  return record.outcome = outcome;
}

Outcome Solver::apply(const Goal& goal, const Step& step, Effort effort, const Lift& lift) {
  const Reduction* reduction = nullptr;
  try {
    reduction = &reduction_for(memory_->records[goal], goal, step);
  } catch (const Rejected&) {
    return Outcome::exhausted();
  }
  const Reduction applied = *reduction;  // the record forgets it once the goal is decided
  std::vector<Proof> premises;
  bool unfinished = false, hopeless = false;
  for (std::size_t i = 0; i < applied.subgoals().size(); ++i) {
    Outcome outcome = attempt(applied.subgoals()[i], effort);
    if (outcome.proof) {
      premises.push_back(*outcome.proof);
      continue;
    }
    if (outcome.witness) {
      const Point point = lift ? lift(i, outcome.witness->point()) : outcome.witness->point();
      outcome = lift ? Outcome() : carry_over(*outcome.witness, goal, effort);
      if (!outcome.decided()) outcome = confirm_near(goal, point, effort);
      if (!outcome.decided() && lift) outcome = confirm(goal, point, effort);
      if (outcome.decided()) return outcome;
    }
    unfinished = unfinished || outcome.unfinished;
    hopeless = hopeless || !outcome.unfinished;
    // A later case may hold the counterexample. Under other rules, one open subgoal spoils the attempt.
    if (step.rule() != "cases") return Outcome::needs_effort(!hopeless);
  }
  if (premises.size() == applied.subgoals().size()) return applied.close(std::move(premises));
  return Outcome::needs_effort(unfinished);
}

std::shared_ptr<void>& Solver::state_slot(const Goal& goal, std::type_index type) {
  return memory_->records[goal].states[type];
}

const SolverOptions& Solver::options() const { return memory_->options; }
const Progress& Solver::progress() const { return memory_->progress; }

void Solver::report(Progress progress) {
  memory_->progress = std::move(progress);
  if (memory_->options.on_progress) memory_->options.on_progress(memory_->progress);
}

}  // namespace basin
