// The pictures of each command's result. Those that evaluate the claim take ten seconds at most.
#pragma once

#include "checks/common/options.hpp"
#include "checks/report/figure.hpp"

namespace basin {
struct AuditOptions;
struct AuditResult;
struct BoundResult;
struct FitResult;
struct FrontierResult;
struct Landscape;
struct ProveResult;
struct RunResult;
struct SubdifferentialResult;
struct SweepResult;
}  // namespace basin

namespace basin::report {

inline constexpr double drawing_seconds = 10;

/// Shows boxes if the result was made with `keep_cells`.
[[nodiscard]] Figures figures_of(const ProveResult& result);
[[nodiscard]] Figures figures_of(const RunResult& result);
[[nodiscard]] Figures figures_of(const FitResult& result);
[[nodiscard]] Figures figures_of(const FrontierResult& result);
[[nodiscard]] Figures figures_of(const SubdifferentialResult& result);
[[nodiscard]] Figures figures_of(const SweepResult& result);

// These read the source again, with the options that gave the result.
[[nodiscard]] Figures figures_of(const AuditResult& result, const Source& source, const AuditOptions& options);
[[nodiscard]] Figures figures_of(const BoundResult& result, const Source& source, const Options& options);
[[nodiscard]] Figures figures_of(const Landscape& result, const Source& source, const Options& options);

/// The same options, with the time limit of a picture and no one listening.
template <class Derived>
[[nodiscard]] Derived for_drawing(Derived options) {
  options.timeout = drawing_seconds;
  options.on_partial = nullptr;
  return options;
}

}  // namespace basin::report
