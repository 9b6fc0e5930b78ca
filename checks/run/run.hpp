// Follows the iterates of a claim's direction, or those of a log, and checks the theorem at each.
#pragma once

#include "checks/common/answer.hpp"
#include "checks/common/options.hpp"
#include "kernel/truth.hpp"

namespace basin {

/// Texts are in the claim language.
struct RunOptions : Options {
  enum class Projection {
    on_spheres,  ///< normalise each step if the region is a sphere
    always,      ///< project each step onto the region's box, ball or sphere
    never,
  };

  /// The first iterate; or else `log`, a data file with an iterate in each row.
  std::string from;
  std::filesystem::path log;
  /// May mention the claim's variables, the step number `t` and the claim's `direction`.
  std::string eta;
  /// Required with `from`. With `log`, the most to check.
  std::optional<std::size_t> steps;
  Projection projection = Projection::on_spheres;

  /// A `def` of (z), (z, memory) or (z, memory, t) that gives the next iterate.
  std::string update;
  /// Likewise for the next memory. By default the memory is the previous iterate.
  std::string remember;
  /// The first memory. By default it is the first iterate.
  std::string memory;
  /// A value for each other variable of the direction, such as noise. It may mention the iterate and `t`.
  Overrides choices;

  /// Where to write a row of CSV for each iterate; empty for nowhere.
  std::filesystem::path table;
};

/// One iterate, and the step from it. A truth other than yes or no is undecided.
struct StepRecord {
  std::size_t step = 0;
  BigInterval distance2;
  Truth in_region = Truth::open;
  /// The iterated bound on `distance2`, and whether that holds. A `sharp` claim has none.
  std::optional<BigInterval> bound;
  Truth iterated = Truth::open;

  /// No step is taken from the last iterate, so the rest means nothing there.
  bool is_last = false;
  BigInterval eta;
  /// 1 - 2*alpha*eta, and 2*eta*eps.
  BigInterval rate, allowance;
  /// The claim's left side minus its right side.
  BigInterval slack;
  Truth correlated = Truth::open, one_step = Truth::open;
};

/// A logged step beside the one that the file's own direction takes from the same iterate. In floats.
struct Departure {
  std::size_t step = 0;
  /// The length of the difference, over that of the file's step.
  double relative = 0;
  /// The multiple of the file's step that is nearest to the logged one, and the cosine between the two.
  double scale = 1, cosine = 1;
};

struct LogFindings {
  /// "float32", "float64", "6 significant digits".
  std::string precision;
  /// The first violation that no change of the rows by their rounding would remove.
  std::optional<std::size_t> first_real_violation;
  /// With the file's other constants: the best that every step well above the rounding allows.
  std::optional<Interval> alpha, beta, eps, gamma;
  std::size_t steps_above_rounding = 0;

  /// How many steps were compared with the file's direction, and how many differ by more than rounding.
  std::size_t compared = 0, departures = 0;
  std::optional<Departure> first_departure, worst_departure;
};

struct RunResult {
  std::string claim;
  bool is_sharp = false;
  /// "z - eta*d", "z - eta*d, normalised".
  std::string method;
  /// How many were checked.
  std::size_t steps = 0;
  /// On "every step is correlated (or sharp) and obeys the one-step bound".
  Verdict verdict = Verdict::undecided;

  /// Where a check first fails, and where it is first left open.
  struct Check {
    std::optional<std::size_t> failed, undecided;
  };
  Check correlated, one_step, iterated, in_region;
  /// The first step that fails either of the first two.
  std::optional<StepRecord> violation;

  /// Of the last iterate reached. Absent if there is none.
  std::optional<BigInterval> distance2;
  /// At most a few thousand records, evenly spaced, and the last.
  std::vector<StepRecord> trace;
  /// The precision that the run ended with.
  int bits = 0;
  std::optional<LogFindings> log;

  /// Why it ended early, if it did.
  std::string stopped;
  double seconds = 0;
};

/// Throws InputError or UsageError.
[[nodiscard]] RunResult run(const Source& source, const RunOptions& options);

/// Whether the enclosure gives at least eight significant digits.
[[nodiscard]] bool is_accurate(const BigInterval& value);

[[nodiscard]] Json to_json(const RunResult& result);
[[nodiscard]] std::string to_text(const RunResult& result);
[[nodiscard]] Status status_of(const RunResult& result);

}  // namespace basin
