// sample and sweep.
#include "checks/cli/command.hpp"
#include "checks/families/table.hpp"
#include "checks/sample/sample.hpp"
#include "checks/sweep/sweep.hpp"

namespace basin::cli {
namespace {

using Count = Parameter::Count;

Parameter family_parameter() {
  std::string help = "A claim file that draws random data, or one of:";
  for (const BuiltinFamily& family : builtin_families()) help.append("\n  ").append(family.name);
  return {"FAMILY", "", help, Count::required};
}

Parameter set_parameter() {
  return {"--set", "NAME=EXPR", "Replace the right side of `let NAME`; may be repeated", Count::repeated};
}

/// Splits at the commas outside brackets.
std::vector<std::string> values_in(const std::string& list) {
  std::vector<std::string> values(1);
  int depth = 0;
  for (const char c : list) {
    depth += static_cast<int>(c == '(' || c == '[') - static_cast<int>(c == ')' || c == ']');
    if (c == ',' && depth == 0) {
      values.emplace_back();
    } else {
      values.back() += c;
    }
  }
  return values;
}

void read_shard(const std::string& text, SweepOptions& options) {
  const auto part = [](const std::string& digits) {
    const auto number = Rational::parse(digits).value_or(0).to_integer().value_or(0);
    if (number <= 0) throw UsageError("--shard needs K/N with 1 <= K <= N, such as 3/8");
    return static_cast<std::size_t>(number);
  };
  const std::size_t slash = text.find('/');
  options.shard = part(text.substr(0, slash));
  options.shards = part(slash == std::string::npos ? "" : text.substr(slash + 1));
}

void run_sample(const Call& call) {
  auto options = call.options<SampleOptions>();
  options.seed = static_cast<std::int64_t>(call.count("--seed").value_or(0));
  options.folder = call.text("--out");
  call.finish(sample(call.source("FAMILY"), options));
}

void run_sweep(const Call& call) {
  auto options = call.options<SweepOptions>();
  options.seeds = call.count("--seeds").value_or(0);
  options.results = call.text("--out");
  for (const auto& [name, list] : call.assignments("--grid")) options.grid.emplace_back(name, values_in(list));
  for (const std::string& path : call.texts("--merge")) options.merged.emplace_back(path);
  if (const auto limit = call.number("--limit")) options.limit = limit->to_double();
  if (call.has("--shard")) read_shard(call.text("--shard"), options);
  options.counts_only = call.has("--no-run");
  call.finish(sweep(call.source("FAMILY"), options));
}

const Registration sample_command({
    .name = "sample",
    .rank = 90,
    .summary = "Write a random instance of a family: a claim file and its data",
    .example = "basin sample phase-retrieval --seed 7 --set n=50 --out instance",
    .reads_claims = false,
    .parameters = {family_parameter(),
                   {"--seed", "S", "A whole number (default 0)"},
                   {"--out", "DIR", "The folder to write to", Count::required},
                   set_parameter()},
    .run = run_sample,
});

const Registration sweep_command({
    .name = "sweep",
    .rank = 95,
    .summary = "Count how often the claims of a family hold on random instances",
    .example = "basin sweep phase-retrieval --seeds 20 --set n=8 --grid m=16,32,160 --out results.jsonl",
    .reads_claims = false,
    .default_timeout = "inf",
    .parameters =
        {
            family_parameter(),
            {"--seeds", "N", "Use the seeds 0 to N - 1 at each point of the grid", Count::required},
            {"--out", "FILE", "Append the results here, and resume from what it holds", Count::required},
            {"--grid", "NAME=A,B,...", "Values for `let NAME`; may be repeated for other names", Count::repeated},
            set_parameter(),
            {"--claim", "NAME", "Work on this claim only; may be repeated", Count::repeated},
            {"--limit", "SECONDS", "Count an instance as undecided after this long (default 20)"},
            {"--shard", "K/N", "Run the K-th of N parts, from 1"},
            {"--merge", "PATH", "First take over the results in a file, or a folder of *.jsonl", Count::repeated},
            {"--no-run", "", "Only count the results that there are"},
        },
    .run = run_sweep,
});

}  // namespace
}  // namespace basin::cli
