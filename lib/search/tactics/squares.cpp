#include "search/tactics/squares.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "search/squares/rounding.hpp"
#include "search/tactic.hpp"

namespace basin::squares {

namespace {

// These two bound the memory, at about a gigabyte.
constexpr double max_basis = 3000;
constexpr std::size_t max_interior_point_rows = 3200;

constexpr std::size_t max_placements = 4;
constexpr int high_precision = 256;
// The first plan usually succeeds, and nothing else does in many variables, so its work counts for this much less.
constexpr double first_plan_discount = 30;

struct Plan {
  Placement placement;
  Grading grading;
  std::size_t half_degree = 0;
  Precision precision;
};

// A slack that is positive at the centre by less than rounding can resolve, and has no slope, is treated as tight.
Series<double> slack_of(const Problem& problem, const Frame& frame, Precision precision) {
  Series<double> slack = problem.expand(problem.target, frame, precision);
  for (auto& term : slack.terms) term.coefficient = -term.coefficient;
  const auto& terms = slack.terms;
  if (terms.size() > 1 && terms[0].monomial.degree() == 0 && terms[0].coefficient > 0 &&
      terms[1].monomial.degree() > 1) {
    const auto dwarfs = [&](const auto& term) { return std::abs(term.coefficient) > 1e12 * terms[0].coefficient; };
    if (std::any_of(terms.begin(), terms.end(), dwarfs)) slack.terms.erase(slack.terms.begin());
  }
  return slack;
}

// One plan's program, and its solvers in turn: the low-rank one, then the interior point method if the size allows.
class Run {
 public:
  Run(GramProgram program, const Deadline& deadline)
      : program_(std::move(program)),
        solver_(make_low_rank_solver(program_)),
        // Matching a slope exactly moves the multipliers by some multiple of the residual.
        share_(has_active_constraint(program_) ? 0.01 : 0.9) {
    if (program_.rows.size() <= max_interior_point_rows) fallback_ = make_interior_point_solver(program_, deadline);
  }

  GramSolver::Status iterate() {
    const GramSolver::Status status = solver_->iterate(share_);
    ++iterations_;
    const bool overdue = fallback_ && iterations_ * solver_->cost() > 10 * fallback_->cost();
    return status == GramSolver::Status::running && overdue ? GramSolver::Status::stalled : status;
  }

  /// False if there is no other solver.
  bool fall_back() {
    if (!fallback_) return false;
    solver_ = std::move(fallback_);
    iterations_ = usual_iterations;
    return true;
  }

  [[nodiscard]] bool is_promising() const { return iterations_ < usual_iterations; }
  [[nodiscard]] const GramProgram& program() const { return program_; }
  [[nodiscard]] const GramSolver& solver() const { return *solver_; }

 private:
  static constexpr int usual_iterations = 400;

  GramProgram program_;
  std::unique_ptr<GramSolver> solver_, fallback_;
  double share_;
  int iterations_ = 0;
};

class Search {
 public:
  explicit Search(const Goal& goal) : problem_(Problem::of(goal)) {
    if (!problem_) return;
    least_half_degree_ = (problem_->target.degree + 1) / 2;
    greatest_half_degree_ = least_half_degree_;
    for (const Constraint& constraint : problem_->constraints) {
      greatest_half_degree_ = std::max(greatest_half_degree_, (constraint.degree + 1) / 2);
    }
    // Without constraints, a higher degree adds nothing.
    if (problem_->constraints.size() > 1) greatest_half_degree_ += 2;
    grading_ = problem_->economical_grading();
    if (!fits(grading_, least_half_degree_)) problem_.reset();
  }

  Outcome attempt(Solver& solver, Effort effort) {
    if (!problem_) return Outcome::exhausted();
    credit_ += effort.operations();
    choose_placement(solver);
    while (proposal_ || !plans_.empty()) {
      if (proposal_) {
        Outcome outcome = solver.apply(problem_->goal, *proposal_, effort);
        if (outcome.decided() || outcome.unfinished) return outcome;
        proposal_.reset();
        // The kernel saw what doubles could not: a coefficient that is tiny but not 0, or a wide enclosure.
        if (std::exchange(proposed_.precision.bits, high_precision) == 0) plans_.push_front(proposed_);
      } else if (!pay(run_ ? run_->solver().cost() : cost_of_starting(plans_.front()))) {
        return Outcome::needs_effort();
      } else if (!run_) {
        start();
      } else if (const std::optional<Point> suspect = advance()) {
        if (Outcome outcome = solver.confirm_near(problem_->goal, *suspect, Effort{}); outcome.decided())
          return outcome;
      }
    }
    return Outcome::exhausted();
  }

 private:
  [[nodiscard]] bool fits(const Grading& grading, std::size_t half_degree) const {
    return half_degree <= greatest_half_degree_ && 2 * half_degree <= PackedMonomial::max_degree &&
           count_monomials(grading, half_degree) <= max_basis;
  }

  // To expand the terms and set up the program, and a few iterations: to start is no use without those.
  [[nodiscard]] double cost_of_starting(const Plan& plan) const {
    const auto variables = static_cast<double>(problem_->coordinates.size());
    const double size = count_monomials(plan.grading, plan.half_degree);
    return size * (size * (size / 4 + 10 * variables + 50) + static_cast<double>(problem_->goal.scalar_cost()));
  }

  bool pay(double cost) {
    problem_->goal.graph().deadline.check();
    if (finished_plans_ == 0 && (!run_ || run_->is_promising())) cost /= first_plan_discount;
    if (cost > credit_) return false;
    credit_ -= cost;
    return true;
  }

  void add_placement(const Placement& placement) {
    if (placements_.size() == max_placements || std::count(placements_.begin(), placements_.end(), placement) > 0)
      return;
    placements_.push_back(placement);
    plans_.push_front({placement, grading_, least_half_degree_, {}});
  }

  // No program about another centre can succeed once a point of equality is known.
  void choose_placement(Solver& solver) {
    if (is_tight_) return;
    const std::optional<Placement> tight = problem_->tight_placement(tight_points(solver, problem_->goal));
    is_tight_ = tight.has_value();
    if (tight && std::count(placements_.begin(), placements_.end(), *tight) == 0) {
      placements_.clear();
      plans_.clear();
      run_.reset();
    }
    if (tight || placements_.empty()) add_placement(tight ? *tight : problem_->middle_placement());
  }

  void start() {
    const Plan& plan = plans_.front();
    const Deadline& deadline = problem_->goal.graph().deadline;
    const Frame frame = problem_->frame(plan.placement);
    std::vector<Series<double>> constraints;
    for (const Constraint& constraint : problem_->constraints) {
      const bool usable = constraint.degree <= 2 * plan.half_degree;
      constraints.push_back(usable ? problem_->expand(constraint, frame, plan.precision) : Series<double>{});
    }
    std::optional<GramProgram> program = make_gram_program(slack_of(*problem_, frame, plan.precision), constraints,
                                                           plan.grading, plan.half_degree, deadline);
    if (program) {
      run_ = std::make_unique<Run>(std::move(*program), deadline);
    } else {
      finish_plan();
    }
  }

  // May return a point at which the claim seems to fail.
  std::optional<Point> advance() {
    const GramSolver::Status status = run_->iterate();
    if (status == GramSolver::Status::running) return std::nullopt;
    const Placement& placement = plans_.front().placement;
    std::optional<Point> lowest;
    if (status == GramSolver::Status::solved) {
      proposal_ = round_to_step(*problem_, placement, run_->program(), run_->solver().solution());
      proposed_ = plans_.front();
      if (proposed_.precision.bits != 0) proposal_->set("bits", proposed_.precision.bits);
    } else if (const std::optional<std::vector<double>> u = run_->program().point_of(run_->solver().dual())) {
      lowest = problem_->point_at(placement, *u);
    }
    if (!proposal_ && run_->fall_back()) return status == GramSolver::Status::infeasible ? lowest : std::nullopt;
    finish_plan();
    if (!lowest) return std::nullopt;
    // A best margin of 0 means equality away from the centre, or else that the centre is a poor one.
    if (const std::optional<Placement> tight = problem_->tight_placement_near(*lowest)) {
      add_placement(*tight);
    } else if (status == GramSolver::Status::stalled) {
      add_placement(problem_->placement_near(*lowest, 1e-3));
    }
    return lowest;
  }

  void finish_plan() {
    Plan plan = std::move(plans_.front());
    plans_.pop_front();
    run_.reset();
    ++finished_plans_;
    if (plan.precision.bits != 0) return;
    const Grading plain(plan.grading.size(), 1);
    const std::size_t half_degree = plan.half_degree + (plan.grading == plain ? 1 : 0);
    if (fits(plain, half_degree)) plans_.push_back({plan.placement, plain, half_degree, {}});
    // Over a very wide region the low-order terms vanish beside the others, though they may be the ones that matter.
    const auto is_wide = [](const Rational& scale) { return scale > 16; };
    if (std::any_of(plan.placement.scale.begin(), plan.placement.scale.end(), is_wide)) {
      std::replace_if(plan.placement.scale.begin(), plan.placement.scale.end(), is_wide, 1);
      add_placement(plan.placement);
    }
  }

  std::optional<Problem> problem_;
  std::size_t least_half_degree_ = 0, greatest_half_degree_ = 0;
  Grading grading_;
  std::vector<Placement> placements_;
  std::deque<Plan> plans_;
  std::unique_ptr<Run> run_;  // of the first plan
  std::optional<Step> proposal_;
  Plan proposed_;
  double credit_ = 0;
  std::size_t finished_plans_ = 0;
  bool is_tight_ = false;
};

}  // namespace
}  // namespace basin::squares

namespace basin {

Outcome squares_tactic(Solver& solver, const Goal& goal, Effort effort) {
  if (goal.scalar_cost() > max_scalar_cost) return Outcome::exhausted();
  return solver.state<squares::Search>(goal).attempt(solver, effort);
}

}  // namespace basin
