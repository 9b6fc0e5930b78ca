// The SIMD instruction set that the interval and matrix kernels run on.
#pragma once

#include <atomic>
#include <string_view>
#include <vector>

namespace basin {

/// From the narrowest. The baseline is whatever the compiler targets, which on Arm includes NEON.
enum class InstructionSet { baseline, avx2, avx512 };

[[nodiscard]] std::string_view name_of(InstructionSet set);

/// Those that this processor runs, from the narrowest.
[[nodiscard]] std::vector<InstructionSet> supported_instruction_sets();

/// The widest supported one, unless the environment variable BASIN_SIMD names another that is supported.
/// Tests and benchmarks assign it.
extern std::atomic<InstructionSet> chosen_instruction_set;

}  // namespace basin
