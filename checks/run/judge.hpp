// Decides the checks at one iterate: by intervals, else by an identity, exact arithmetic or a proof on the region.
#pragma once

#include <functional>
#include <memory>

#include "checks/run/array_function.hpp"
#include "checks/run/method.hpp"

namespace basin {

class ClaimSearch;

/// The method's outputs at one iterate.
struct Iterate {
  std::size_t step = 0;
  ArrayFunction<BigInterval>& values;
  /// An evaluator that is bound to the exact iterate, or null.
  std::function<ExactEvaluator*()> exactly;

  /// Replaces the enclosure of each entry that has an exact value by the tightest.
  void narrow(Expr output) const;
};

[[nodiscard]] constexpr bool is_decided(Truth truth) { return truth == Truth::yes || truth == Truth::no; }

/// A hazard that is not ruled out at an iterate.
struct Obstacle {
  const Hazard* hazard = nullptr;
  bool is_certain = false;

  /// Why the run stops there.
  [[nodiscard]] std::string reason() const;
};

class Judge {
 public:
  /// The method must outlive it.
  explicit Judge(const Method& method);

  /// The distance and the region, as for a last iterate.
  [[nodiscard]] StepRecord locate(const Iterate& iterate);
  /// The first that is certain, or else the first.
  [[nodiscard]] std::optional<Obstacle> obstacle(const Iterate& iterate);
  /// Adds the step from a located iterate.
  void check_step(const Iterate& iterate, StepRecord& record);

  /// The level up to which a proof on the region is sought.
  int effort = 3;

 private:
  /// A check, and what is known of it at every point.
  struct Inequality {
    Expr slack;
    /// The same check on the claim's own variables; null if there is none.
    std::unique_ptr<Claim> claim;
    std::shared_ptr<ClaimSearch> search = {};
    std::optional<bool> is_identity = {};
  };

  Truth decide(const Iterate& iterate, const Formula& formula);
  Truth decide(const Iterate& iterate, Inequality& inequality, const StepRecord& record);

  const Method* method_;
  Inequality correlation_, one_step_;
};

}  // namespace basin
