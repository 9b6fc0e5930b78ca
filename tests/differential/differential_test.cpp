// Random claims of every kind against what is known of them, an independent evaluation, replay and Z3.
// docs/testing.md lists the settings.
#include <tbb/global_control.h>

#include <cmath>
#include <ctime>

#include "differential/generators/bounds.hpp"
#include "differential/generators/compositions.hpp"
#include "differential/generators/critical_points.hpp"
#include "differential/generators/curvature.hpp"
#include "differential/generators/descent.hpp"
#include "differential/generators/gradient_limits.hpp"
#include "differential/generators/local_shape.hpp"
#include "differential/generators/logic.hpp"
#include "differential/generators/quasiconvexity.hpp"
#include "differential/generators/scripts.hpp"
#include "differential/generators/semidefinite.hpp"
#include "differential/generators/sets.hpp"
#include "differential/generators/subgradients.hpp"
#include "differential/generators/values.hpp"
#include "differential/second_opinion.hpp"
#include "differential/witness_values.hpp"
#include "language/smtlib/export.hpp"
#include "support/catch.hpp"
#include "support/claims.hpp"

using namespace basin;
using generators::Problem;
using oracle::Finding;

namespace {

struct Kind {
  std::string name;
  Problem (*generate)(generators::Dice&);
  int least_percent_decided;
};

const std::vector<Kind> kinds = {
    {"arrays", generators::array_value, 93},
    {"derivatives", generators::derivative_value, 90},
    {"bounds", generators::lower_bound, 93},
    {"logic", generators::connectives, 93},
    {"guards", generators::guarded_operation, 93},
    {"descent", generators::descent, 82},
    {"psd", generators::semidefinite, 93},
    {"critical", generators::critical_point, 93},
    {"sets", generators::constant_sets, 93},
    {"subgradients", generators::subgradients, 93},
    {"curvature", generators::curvature, 82},
    {"quasiconvex", generators::quasiconvexity, 78},
    {"local", generators::local_shape, 93},
    {"smtlib", generators::script, 93},
    {"compositions", generators::property_of_composition, 90},
    {"limits", generators::gradient_limits, 93},
};

const std::vector<std::string> columns = {"proved", "refuted",   "undefined", "vacuous", "undecided",
                                          "blind",  "confirmed", "unclear",   "z3"};

int setting(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoi(text) : otherwise;
}

/// A level limits each attempt, but not how many subgoals there are, so a rare search is cut short as undecided.
ReadOptions options_for(const Problem& problem, double seconds_at_level_0) {
  ReadOptions options;
  options.file_name = problem.file_name;
  options.deadline = Deadline().within(seconds_at_level_0 * std::pow(4, setting("BASIN_LEVEL", 0)));
  return options;
}

/// Runs the claims of one kind.
class Examiner {
 public:
  void examine(const Problem& problem, int seed) {
    INFO("seed " << seed << "\n" << problem.text);
    const std::clock_t start = std::clock();
    std::string_view outcome = "error";
    CHECK_NOTHROW(outcome = name_of(decide(problem, seed)));
    ++tally[std::string(outcome)];
    if (outcome == "refuted" || outcome == "undefined" || !problem.possible.contains(Verdict::proved))
      CHECK_NOTHROW(search_blindly(problem));
    if (setting("BASIN_SHOW", 0) != 0)
      fmt::print("# seed {}: {} in {} ms\n{}\n", seed, outcome, (std::clock() - start) * 1000 / CLOCKS_PER_SEC,
                 problem.text);
    if (scripts_.size() >= 100) ask_z3();
  }

  void ask_z3() {
    if (scripts_.empty()) return;
    const std::vector<std::string> answers = second_opinions(scripts_);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      if (answers[i] != "sat" && answers[i] != "unsat") continue;
      INFO(expected_[i].second << scripts_[i]);
      CHECK(answers[i] == expected_[i].first);
      ++tally["z3"];
    }
    scripts_.clear(), expected_.clear();
  }

  std::map<std::string, int> tally;

 private:
  Verdict decide(const Problem& problem, int seed) try {
    const Trial trial(problem.text, setting("BASIN_LEVEL", 0), options_for(problem, 1));
    trial.document.graph->deadline = {};
    const Verdict verdict = trial.verdict();
    if (verdict == Verdict::undecided) return verdict;
    INFO("the verdict is " << name_of(verdict) << "\n" << trial.certificate.substr(0, 1000));
    CHECK(problem.possible.contains(verdict));
    trial.replay(problem.text, trial.certificate);
    const std::optional<Witness>& witness = trial.search.decision().witness();
    if (witness && problem.judge) check_witness(problem.judge(values_of(*witness)), verdict);
    if (std::getenv("BASIN_Z3") != nullptr) queue_for_z3(problem, trial, seed);
    return verdict;
  } catch (const Interrupted&) {
    return Verdict::undecided;
  }

  void check_witness(Finding finding, Verdict verdict) {
    ++tally[finding == Finding::unknown ? "unclear" : "confirmed"];
    if (finding != Finding::unknown)
      CHECK(finding == (verdict == Verdict::refuted ? Finding::fails : Finding::no_value));
  }

  /// With no counterexample to end the search, every proof rule gets its chance to go wrong on a false claim.
  void search_blindly(const Problem& problem) try {
    const Document document = read_claim_text(problem.text, options_for(problem, 0.04));
    ClaimSearch blind(document.claims.back(), {.keep_cells = false, .on_progress = {}, .accept_witnesses = false});
    ++tally["blind"];
    const Verdict verdict = blind.finish(setting("BASIN_LEVEL", 0)).verdict();
    CHECK(name_of(verdict) == "undecided");
  } catch (const Interrupted&) {
  }

  void queue_for_z3(const Problem& problem, const Trial& trial, int seed) try {
    const std::string script =
        problem.file_name.ends_with(".smt2") ? problem.text : to_smtlib(trial.document.claims.back());
    if (script.find("QF_NRA") == std::string::npos) return;
    scripts_.push_back(script);
    expected_.emplace_back(trial.search.decision().witness() ? "sat" : "unsat",
                           fmt::format("seed {}\n{}", seed, problem.text));
  } catch (const InputError&) {  // SMT-LIB has no sets, and no statements about functions
  }

  std::vector<std::string> scripts_;
  /// For each script, the answer that the verdict implies, and the claim.
  std::vector<std::pair<std::string, std::string>> expected_;
};

}  // namespace

TEST_CASE("random claims get no wrong verdict", "[differential]") {
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  const int first = setting("BASIN_FIRST_SEED", 0), seeds = setting("BASIN_TRIALS", 100);
  const char* only = std::getenv("BASIN_KIND");
  std::string table = fmt::format("{:12}", "kind");
  for (const std::string& column : columns) table += fmt::format("{:>10}", column);
  table += "   ms each\n";
  int second_opinions = 0;
  for (unsigned stream = 0; stream < kinds.size(); ++stream) {
    const Kind& kind = kinds[stream];
    if (only != nullptr && kind.name != only) continue;
    INFO(kind.name);
    Examiner examiner;
    const std::clock_t start = std::clock();
    for (int seed = first; seed < first + seeds; ++seed) {
      CAPTURE(seed);
      generators::Dice dice(seed, stream);
      examiner.examine(kind.generate(dice), seed);
    }
    examiner.ask_z3();
    table += fmt::format("{:12}", kind.name);
    for (const std::string& column : columns) table += fmt::format("{:10}", examiner.tally[column]);
    table += fmt::format("{:10.1f}\n", 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / seeds);
    second_opinions += examiner.tally["z3"];
    if (seeds < 100) continue;  // too few for shares to mean anything
    CHECK(100 * (seeds - examiner.tally["undecided"]) >= kind.least_percent_decided * seeds);
    CHECK(10 * std::min(examiner.tally["proved"], examiner.tally["refuted"] + examiner.tally["undefined"]) >= seeds);
    CHECK(examiner.tally["unclear"] <= examiner.tally["confirmed"]);
  }
  fmt::print("{}", table);
  if (std::getenv("BASIN_Z3") != nullptr && only == nullptr) CHECK(second_opinions >= seeds);
}
