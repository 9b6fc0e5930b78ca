#include "checks/clarke/subdifferential.hpp"
#include "checks/cli/command.hpp"
#include "checks/common/text.hpp"

namespace basin::cli {
namespace {

void run_clarke(const Call& call) {
  auto options = call.options<SubdifferentialOptions>();
  options.at = joined(call.texts("--at"), ",");
  options.candidate = call.text("--candidate");
  if (call.has("--with")) options.definitions = call.source("--with");
  call.finish(subdifferential(call.text("EXPR"), options));
}

const Registration clarke_command({
    .name = "clarke",
    .rank = 70,
    .summary = "Show the Clarke subdifferential of an expression at a point",
    .example = "basin clarke 'relu(x) - relu(-x) + abs(y)' --at x=0,y=0 --candidate 0,0",
    .reads_claims = false,
    .parameters = {{"EXPR", "", "A number, in terms of the variables of --at", Parameter::Count::required},
                   {"--at", "NAME=VALUE,...", "The variables and their values; a value may be a list",
                    Parameter::Count::repeated},
                   {"--candidate", "VECTOR", "Say whether this is a subgradient, and how far off it is"},
                   {"--with", "FILE", "Use the definitions and data of a claim file"},
                   {"--set", "NAME=EXPR", "Replace the right side of `let NAME` in that file",
                    Parameter::Count::repeated}},
    .run = run_clarke,
});

}  // namespace
}  // namespace basin::cli
