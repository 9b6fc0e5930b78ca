// A census of the critical points of a function on a bounded region.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checks/common/answer.hpp"
#include "checks/common/options.hpp"
#include "number/interval.hpp"

namespace basin {

struct LandscapeOptions : Options {
  /// Names a `def`.
  std::string function;
  /// The variables to pass to it. If empty, the file must leave one choice.
  std::vector<std::string> over;
};

/// A critical point, or a place that may hold some.
struct CriticalPlace {
  /// By the Hessian, which on a sphere is the Riemannian one. `degenerate`: it is singular or absent, as far as is
  /// known.
  enum class Kind { minimum, saddle, maximum, degenerate };

  Kind kind = Kind::degenerate;
  /// An enclosure for each entry of the variables.
  std::vector<Interval> box;
  Interval value;
  /// The number of negative eigenvalues of the Hessian, unless the place is degenerate.
  std::optional<std::size_t> index;
  /// The box holds a critical point, and only one. Both are proved for every kind but `degenerate`.
  bool exists = true, isolated = true;
  /// A critical point in the box, if a rational one was found.
  std::vector<Rational> exact;
  /// Of that point, or of the only one.
  std::optional<bool> local_minimum, strict_saddle;
};

/// Refers to no graph.
struct Landscape {
  std::string function;
  /// The names of its arguments.
  std::vector<std::string> variables;
  Shape shape;
  /// By value.
  std::vector<CriticalPlace> points;
  /// Every critical point of the region is listed, each by itself. Otherwise `reason` says what is missing.
  bool complete = false;
  std::string reason;
  /// Every critical point that is a local minimum has the least value on the region. Nothing if that is not known.
  std::optional<bool> all_minima_global;
  std::string about_minima;
  /// Every other critical point has a negative Hessian eigenvalue.
  std::optional<bool> all_saddles_strict;
  std::size_t boxes = 0;
  double seconds = 0;
};

/// Throws InputError or UsageError. Short of the time limit, the result does not depend on the number of threads.
[[nodiscard]] Landscape survey_landscape(const Source& source, const LandscapeOptions& options);

[[nodiscard]] std::string_view name_of(CriticalPlace::Kind kind);
[[nodiscard]] Json to_json(const Landscape& landscape);
[[nodiscard]] std::string to_text(const Landscape& landscape);
[[nodiscard]] Status status_of(const Landscape& landscape);

}  // namespace basin
