#include "checks/cli/command.hpp"
#include "checks/prove/prove.hpp"

namespace basin::cli {
namespace {

void run_prove(const Call& call) {
  auto options = call.options<ProveOptions>();
  options.certificate = call.text("--certificate");
  options.keep_cells = call.has("--report");
  call.finish(prove(call.source(), options));
}

const Registration prove_command({
    .name = "prove",
    .rank = 10,
    .summary = "Prove or refute each claim of a file",
    .example = "basin prove well.claim --set alpha=2.5 --certificate well.cert",
    .parameters = {{"--certificate", "OUT", "Write a certificate that 'basin verify' can replay"}},
    .run = run_prove,
});

}  // namespace
}  // namespace basin::cli
