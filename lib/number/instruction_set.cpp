#include "number/instruction_set.hpp"

#include <cstdlib>

namespace basin {
namespace {

InstructionSet choose() {
  const std::vector<InstructionSet> supported = supported_instruction_sets();
  const char* wanted = std::getenv("BASIN_SIMD");
  for (const InstructionSet set : supported) {
    if (wanted != nullptr && name_of(set) == wanted) return set;
  }
  return supported.back();
}

}  // namespace

std::string_view name_of(InstructionSet set) {
  constexpr std::string_view names[] = {"baseline", "avx2", "avx512"};
  return names[static_cast<int>(set)];
}

// Highway could tell this too, but its shared library spends milliseconds calibrating a timer when it is loaded.
std::vector<InstructionSet> supported_instruction_sets() {
  std::vector<InstructionSet> sets{InstructionSet::baseline};
#ifdef __x86_64__
  __builtin_cpu_init();
  if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2")))
    return sets;
  sets.push_back(InstructionSet::avx2);
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd"))
    sets.push_back(InstructionSet::avx512);
#endif
  return sets;
}

// Code that runs before this initialiser sees zero, which is the baseline.
std::atomic<InstructionSet> chosen_instruction_set = choose();

}  // namespace basin
