#include "checks/cli/command.hpp"
#include "checks/run/run.hpp"

namespace basin::cli {
namespace {

void run_steps(const Call& call) {
  auto options = call.options<RunOptions>();
  options.from = call.text("--from");
  options.log = call.text("--log");
  options.eta = call.text("--eta");
  options.steps = call.count("--steps");
  if (call.has("--project") && call.has("--no-project")) throw UsageError("--project contradicts --no-project");
  if (call.has("--project")) options.projection = RunOptions::Projection::always;
  if (call.has("--no-project")) options.projection = RunOptions::Projection::never;
  options.update = call.text("--update");
  options.remember = call.text("--remember");
  options.memory = call.text("--memory");
  options.choices = call.assignments("--choose");
  options.table = call.text("--csv");
  call.finish(run(call.source(), options));
}

const Registration run_command({
    .name = "run",
    .rank = 60,
    .summary = "Check the theorem at each exact iterate, or at each row of a log",
    .example = "basin run well.claim --from [0.3,0.5] --eta 1/20 --steps 1000 --csv steps.csv",
    .parameters =
        {
            {"--from", "EXPR", "The first iterate"},
            {"--log", "ITERATES", "Check these iterates instead: .npy or delimited text, one in each row"},
            {"--eta", "X", "The step size; it may mention t, direction and the claim's variables",
             Parameter::Count::required},
            {"--steps", "N", "How many steps to take"},
            {"--project", "", "Project each step onto the region (on a sphere, the default)"},
            {"--no-project", "", "Do not normalise steps on a sphere"},
            {"--update", "NAME", "A def of (z), (z, memory) or (z, memory, t) that gives the next iterate"},
            {"--remember", "NAME", "A def that gives the next memory (default: the memory is the previous iterate)"},
            {"--memory", "EXPR", "The first memory (default: the first iterate)"},
            {"--choose", "NAME=EXPR", "A value for another variable of the direction, such as noise",
             Parameter::Count::repeated},
            {"--csv", "OUT", "Write the table of steps"},
        },
    .run = run_steps,
});

}  // namespace
}  // namespace basin::cli
