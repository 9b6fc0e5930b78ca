#include "checks/cli/command.hpp"
#include "checks/verify/verify.hpp"

namespace basin::cli {
namespace {

void run_verify(const Call& call) { call.finish(verify(call.source(), call.text("CERT"), call.options())); }

const Registration verify_command({
    .name = "verify",
    .rank = 20,
    .summary = "Replay a certificate against a file and its data",
    .example = "basin verify well.claim well.cert --set alpha=2.5",
    .parameters = {{"CERT", "", "The certificate", Parameter::Count::required}},
    .run = run_verify,
});

}  // namespace
}  // namespace basin::cli
