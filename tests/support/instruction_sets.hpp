// Running a test on each SIMD instruction set of this processor.
#pragma once

#include "number/instruction_set.hpp"

namespace basin::testing {

/// Chooses a set until the end of the scope.
class OnInstructionSet {
 public:
  explicit OnInstructionSet(InstructionSet set) : before_(chosen_instruction_set.exchange(set)) {}
  ~OnInstructionSet() { chosen_instruction_set = before_; }
  OnInstructionSet(const OnInstructionSet&) = delete;
  OnInstructionSet& operator=(const OnInstructionSet&) = delete;

 private:
  InstructionSet before_;
};

}  // namespace basin::testing
