#include "checks/cli/command.hpp"
#include "checks/fit/fit.hpp"
#include "checks/fit/frontier.hpp"

namespace basin::cli {
namespace {

template <class Own>
Own fitting_options(const Call& call) {
  auto options = call.options<Own>();
  options.tolerance = call.number("--tol").value_or(options.tolerance);
  options.certificate = call.text("--certificate");
  return options;
}

void run_fit(const Call& call) {
  if (int{call.has("--max")} + int{call.has("--min")} + int{call.has("--frontier")} != 1)
    throw UsageError("fit needs one of --max NAME, --min NAME and --frontier");
  if (call.has("--between") == call.has("--frontier"))
    throw UsageError(call.has("--frontier") ? "--between goes with --max or --min"
                                            : "--max and --min need --between LO HI");
  if (call.has("--frontier")) {
    auto options = fitting_options<FrontierOptions>(call);
    options.points = call.count("--points").value_or(options.points);
    call.finish(frontier(call.source(), options));
  }
  if (call.has("--points")) throw UsageError("--points goes with --frontier");
  auto options = fitting_options<FitOptions>(call);
  options.maximises = call.has("--max");
  options.name = call.text(options.maximises ? "--max" : "--min");
  options.low = *call.number("--between", 0);
  options.high = *call.number("--between", 1);
  call.finish(fit(call.source(), options));
}

const Registration fit_command({
    .name = "fit",
    .rank = 40,
    .summary = "Find the best value of a constant, or the frontier of (alpha, beta)",
    .example = "basin fit well.claim --max alpha --between 0 100",
    .parameters =
        {
            {"--max", "NAME", "Find the largest value of this `let` at which the claims hold"},
            {"--min", "NAME", "Find the smallest"},
            {"--between", "LO HI", "Where to look"},
            {"--frontier", "", "Find the best pairs (alpha, beta) for the `correlated` claim"},
            {"--points", "N", "How many values of beta to start from (default 8)"},
            {"--tol", "T", "The relative width of each bracket (default 0.01)"},
            {"--certificate", "OUT", "Write a certificate that 'basin verify' can replay"},
        },
    .run = run_fit,
});

}  // namespace
}  // namespace basin::cli
