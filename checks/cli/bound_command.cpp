#include "checks/bound/bound.hpp"
#include "checks/cli/command.hpp"

namespace basin::cli {
namespace {

void run_bound(const Call& call) {
  auto options = call.options<BoundOptions>();
  options.expression = call.text("EXPR");
  options.tolerance = call.number("--tol").value_or(options.tolerance);
  options.certificate = call.text("--certificate");
  call.finish(bound(call.source(), options), options);
}

const Registration bound_command({
    .name = "bound",
    .rank = 30,
    .summary = "Enclose the least and the greatest value of an expression",
    .example = "basin bound well.claim 'sqnorm(grad(g, z))' --tol 1e-9",
    .parameters =
        {
            {"EXPR", "", "An expression in the file's names", Parameter::Count::required},
            {"--tol", "T", "The most that each enclosure may be wide (default 1e-6)"},
            {"--certificate", "OUT", "Write a certificate that 'basin verify' can replay"},
        },
    .run = run_bound,
});

}  // namespace
}  // namespace basin::cli
