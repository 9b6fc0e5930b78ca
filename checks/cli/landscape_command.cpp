#include "checks/cli/command.hpp"
#include "checks/landscape/landscape.hpp"

namespace basin::cli {
namespace {

void run_landscape(const Call& call) {
  auto options = call.options<LandscapeOptions>();
  options.function = call.text("--of");
  options.over = call.texts("--over");
  call.finish(survey_landscape(call.source(), options), options);
}

const Registration landscape_command({
    .name = "landscape",
    .rank = 75,
    .summary = "Find and classify every critical point of a function",
    .example = "basin landscape tensor.claim --of f",
    .parameters = {{"--of", "NAME", "The def to survey, on the region of the file's variable",
                    Parameter::Count::required},
                   {"--over", "NAME", "The variable to pass to it, if the file has several",
                    Parameter::Count::repeated}},
    .run = run_landscape,
});

}  // namespace
}  // namespace basin::cli
