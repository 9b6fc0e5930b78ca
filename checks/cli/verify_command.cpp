#include "checks/cli/command.hpp"
#include "checks/verify/verify.hpp"

namespace basin::cli {
namespace {

void run_verify(const Call& call) {
  const Subject subject = call.has("--variants") ? Subject::variants : Subject::claims;
  call.finish(verify(call.source(), call.text("CERT"), call.options(), subject));
}

const Registration verify_command({
    .name = "verify",
    .rank = 20,
    .summary = "Replay a certificate against a file and its data",
    .example = "basin verify well.claim well.cert --set alpha=2.5",
    .parameters = {{"CERT", "", "The certificate", Parameter::Count::required},
                   {"--variants", "", "Accept a certificate of fit or bound, which does not decide the file's claims"}},
    .run = run_verify,
});

}  // namespace
}  // namespace basin::cli
