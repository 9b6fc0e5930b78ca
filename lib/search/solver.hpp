// Decides goals by trying each method with growing effort. Nothing in this folder is trusted.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <typeindex>
#include <vector>

#include "search/outcome.hpp"

namespace basin {

/// How far splitting has come on the goal that it last worked on.
struct Progress {
  double share_proved = 0;  ///< of the volume of the bounding box
  std::size_t boxes = 0;
  std::vector<std::pair<std::string, std::pair<double, double>>> rest;  ///< by coordinate, a box around what is open
  std::string obstacle;                                                 ///< why splitting gave up, if it did
};

struct SolverOptions {
  /// Keep the boxes of each cover, which a certificate needs.
  bool keep_cells = false;
  std::function<void(const Progress&)> on_progress;
  /// Tests turn this off, so that a false claim reaches every proof rule before a counterexample ends the search.
  bool accept_witnesses = true;
};

/// For one graph and one thread; its methods use the threads of the caller's oneTBB arena.
/// Any call may throw Interrupted, after which only its progress may be read.
class Solver {
 public:
  explicit Solver(SolverOptions options = {});
  ~Solver();
  Solver(Solver&&) noexcept;
  Solver& operator=(Solver&&) noexcept;

  /// Raises the effort until the goal is decided, no method has anything left to try, or `max_level` is passed.
  [[nodiscard]] Outcome decide(const Goal& goal, int max_level = 40);
  /// One round of every method. Remembers what is decided or exhausted, so asking again is cheap.
  [[nodiscard]] Outcome attempt(const Goal& goal, Effort effort);

  /// Maps a solution of a subgoal to an approximate solution of the goal.
  using Lift = std::function<Point(std::size_t subgoal, const Point& solution)>;
  /// Applies a step and attempts its subgoals; exhausted if the kernel rejects it. If a subgoal has a solution, looks
  /// for a witness of the goal there, or where `lift` maps it.
  [[nodiscard]] Outcome apply(const Goal& goal, const Step& step, Effort effort, const Lift& lift = {});

  /// Has the kernel check a `point` or `crossing` step, and attempts its subgoals.
  [[nodiscard]] Outcome exhibit(const Goal& goal, const Step& step, Effort effort);
  /// Has the kernel confirm exactly this point, proving what evaluation leaves open.
  [[nodiscard]] Outcome confirm(const Goal& goal, const Point& point, Effort effort);
  /// The same for the point of another goal's witness, whose members of sets may be irrational.
  [[nodiscard]] Outcome carry_over(const Witness& witness, const Goal& goal, Effort effort);
  /// Looks for a short rational witness close to an approximate solution, moved onto spheres and into balls and boxes.
  [[nodiscard]] Outcome confirm_near(const Goal& goal, const Point& approximate, Effort effort);

  /// A method's own state for this goal, made as State(goal) on first use and kept while the goal is open.
  template <class State>
  [[nodiscard]] State& state(const Goal& goal) {
    std::shared_ptr<void>& slot = state_slot(goal, typeid(State));
    if (!slot) slot = std::make_shared<State>(goal);
    return *static_cast<State*>(slot.get());
  }

  [[nodiscard]] const SolverOptions& options() const;
  [[nodiscard]] const Progress& progress() const;
  void report(Progress progress);

 private:
  struct Memory;
  std::shared_ptr<void>& state_slot(const Goal& goal, std::type_index type);

  std::unique_ptr<Memory> memory_;
};

}  // namespace basin
