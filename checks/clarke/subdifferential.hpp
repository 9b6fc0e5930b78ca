// `basin clarke`: the Clarke subdifferential of an expression at a point, and how a candidate vector compares with it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checks/common/answer.hpp"
#include "checks/common/options.hpp"
#include "kernel/goal.hpp"

namespace basin {

struct SubdifferentialOptions : Options {
  /// "x=0,y=1/2" or "w=[1,2]": the variables, and their values.
  std::string at;
  /// Its entries, in the order of the variables. Empty for none.
  std::string candidate;
  /// A claim file whose names the expressions may use.
  std::optional<Source> definitions;
};

/// An enclosure of each entry. Its ends are equal where the entry is known exactly.
using EnclosedVector = std::vector<Range>;

/// A convex set: `centre`, plus `balls`, plus the convex hull of each list in `hulls`.
struct SetDescription {
  /// The combinations of the generators with coefficients in the unit ball dual to l_p. One generator gives a segment.
  struct Ball {
    std::vector<EnclosedVector> generators;
    Rational p;
  };

  /// For a polytope with few enough of them.
  std::optional<std::vector<EnclosedVector>> vertices;
  EnclosedVector centre;
  std::vector<Ball> balls;
  std::vector<std::vector<SetDescription>> hulls;
};

/// How a vector compares with the subdifferential.
struct Proximity {
  /// Nothing if it is undecided.
  std::optional<bool> is_member;
  EnclosedVector nearest;
  Range distance;
};

struct SubdifferentialResult {
  enum class Rounding { none, double_precision, single_precision };

  /// Of the entries of a subgradient.
  std::vector<std::string> coordinates;
  /// `proved` if the function is locally Lipschitz; `undefined` or `undecided` come with a reason and nothing else.
  Verdict verdict = Verdict::undecided;
  std::string reason;

  /// Contains the subdifferential, and equals it unless there is an `inner` set.
  SetDescription outer;
  std::optional<SetDescription> inner;
  /// Of the zero vector: whether the point is stationary, and the shortest subgradient.
  Proximity origin;
  std::optional<Proximity> candidate;
  EnclosedVector candidate_entries;
  /// The rounding that would explain a candidate that is not a subgradient.
  Rounding rounding = Rounding::none;
  double seconds = 0;
};

/// Throws InputError or UsageError.
[[nodiscard]] SubdifferentialResult subdifferential(const std::string& expression,
                                                    const SubdifferentialOptions& options);

[[nodiscard]] Json to_json(const SubdifferentialResult& result);
[[nodiscard]] std::string to_text(const SubdifferentialResult& result);
/// A failure if the set is undefined, or if the candidate is off by more than rounding.
[[nodiscard]] Status status_of(const SubdifferentialResult& result);

}  // namespace basin
