// Random instances of a template: a claim file whose `let`s draw random data.
#pragma once

#include <cstdint>

#include "checks/common/answer.hpp"
#include "checks/common/options.hpp"

namespace basin {

/// The built-in family that the path names, or else the source with its text read. Throws UsageError or InputError.
[[nodiscard]] Source template_of(const Source& family);
/// The options under which a template reads as its instance of this seed. Throws UsageError if they set a seed.
[[nodiscard]] Options with_seed(Options options, std::int64_t seed);

struct SampleOptions : Options {
  std::int64_t seed = 0;
  /// Is made if it is missing.
  std::filesystem::path folder;
};

struct SampleResult {
  std::filesystem::path file;
  std::vector<std::filesystem::path> data;
};

/// Writes FAMILY-SEED.claim, in which each rational `let` that draws has become its value or a `load` of it.
[[nodiscard]] SampleResult sample(const Source& family, const SampleOptions& options);

[[nodiscard]] Json to_json(const SampleResult& result);
[[nodiscard]] std::string to_text(const SampleResult& result);
[[nodiscard]] inline Status status_of(const SampleResult& /*result*/) { return Status::success; }

}  // namespace basin
