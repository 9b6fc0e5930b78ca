#include "checks/cli/command.hpp"
#include "checks/export/export.hpp"

namespace basin::cli {
namespace {

void run_export(const Call& call) {
  auto options = call.options<ExportOptions>();
  options.out = call.text("--out");
  call.finish(export_claim(call.source(), options));
}

const Registration export_command({
    .name = "export",
    .rank = 100,
    .summary = "Write a claim as an SMT-LIB 2 script, for a second opinion",
    .example = "basin export well.claim --claim regular --out regular.smt2",
    .parameters = {{"--out", "OUT", "Write the script here, and not to stdout"}},
    .run = run_export,
});

}  // namespace
}  // namespace basin::cli
