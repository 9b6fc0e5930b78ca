// Decides a template on many seeds, at each point of a grid, and counts the verdicts.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "checks/common/answer.hpp"
#include "checks/common/options.hpp"

namespace basin {

struct SweepOptions : Options {
  /// The seeds are 0 to `seeds` - 1.
  std::size_t seeds = 0;
  /// The name of a `let`, and its values. The last varies fastest.
  std::vector<std::pair<std::string, std::vector<std::string>>> grid;
  /// Records are appended to this file. An instance that it holds is not run again.
  std::filesystem::path results;
  /// Results files, or folders of *.jsonl files, whose records are taken over first.
  std::vector<std::filesystem::path> merged;
  /// In seconds, for one instance.
  double limit = 20;
  /// Keeps to every `shards`-th instance, starting with number `shard`, from 1.
  std::size_t shard = 1, shards = 1;
  /// Runs no instance.
  bool counts_only = false;
};

struct InstanceRecord {
  /// The value of each parameter of the grid.
  Overrides cell;
  std::int64_t seed = 0;
  /// The first of refuted, undefined, vacuous, undecided and proved that one of its claims is.
  Verdict verdict = Verdict::undecided;
  double seconds = 0, limit = 0;
  /// The name and verdict of each claim, with the witness if there is one.
  Json claims = Json::list();
};

struct SweepCell {
  Overrides parameters;
  /// By Verdict.
  std::array<std::size_t, 5> counts{};
  /// With 95% confidence, it holds the chance that all claims of an instance are true, whatever the undecided ones are.
  std::pair<Rational, Rational> interval;
  /// How often each claim is proved.
  std::vector<std::pair<std::string, std::size_t>> proved_claims;
  std::vector<InstanceRecord> counterexamples;
};

struct SweepResult {
  std::vector<SweepCell> cells;
  std::string family;
  Overrides fixed;
  std::filesystem::path results;
  /// Instances that this call ran, and those that are still to be run.
  std::size_t ran = 0, missing = 0;
  std::string stopped;
  double seconds = 0;
};

/// Throws UsageError or InputError. The records made until then are kept.
[[nodiscard]] SweepResult sweep(const Source& family, const SweepOptions& options);

/// One instance of a source from `template_of`, within `options.timeout`. Any thread may call it.
[[nodiscard]] InstanceRecord run_instance(const Source& source, const Options& options, const Overrides& cell,
                                          std::int64_t seed);
/// Of records with different seeds, at one point of the grid.
[[nodiscard]] SweepCell summarise(Overrides parameters, std::span<const InstanceRecord> records);
/// Clopper and Pearson's two-sided 95% interval for a count from `fewest` to `most`, rounded outward to four decimals.
[[nodiscard]] std::pair<Rational, Rational> clopper_pearson(std::size_t fewest, std::size_t most, std::size_t trials);

[[nodiscard]] Json to_json(const SweepResult& result);
[[nodiscard]] std::string to_text(const SweepResult& result);
[[nodiscard]] inline Status status_of(const SweepResult& result) {
  return result.missing == 0 ? Status::success : Status::undecided;
}

}  // namespace basin
