#include "checks/audit/audit.hpp"
#include "checks/cli/command.hpp"

namespace basin::cli {
namespace {

void run_audit(const Call& call) {
  auto options = call.options<AuditOptions>();
  options.eta = call.text("--eta");
  options.accuracy = call.number("--accuracy").value_or(options.accuracy);
  options.tolerance = call.number("--tol").value_or(options.tolerance);
  options.curve_points = call.count("--curve").value_or(0);
  options.certificate = call.text("--certificate");
  call.finish(audit(call.source(), options), options);
}

const Registration audit_command({
    .name = "audit",
    .rank = 50,
    .summary = "Say which steps are safe for the file's `correlated` claim",
    .example = "basin audit well.claim --eta 1/20",
    .parameters =
        {
            {"--eta", "X", "Check each hypothesis of the theorem for this step, and find its true rate"},
            {"--accuracy", "A", "Count the steps that shrink the squared distance by this factor (default 1e-6)"},
            {"--curve", "N", "Also find the true rate of N steps, up to the largest stable one"},
            {"--tol", "T", "The relative width of each enclosure (default 0.01)"},
            {"--certificate", "OUT", "Write a certificate that 'basin verify' can replay"},
        },
    .run = run_audit,
});

}  // namespace
}  // namespace basin::cli
