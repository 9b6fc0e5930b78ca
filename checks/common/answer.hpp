// What a command has to say, in the forms that the fronts pass on.
#pragma once

#include <string>

#include "checks/common/json.hpp"
#include "kernel/decision.hpp"

namespace basin {

/// The values are the program's exit codes.
enum class Status { success = 0, failure = 1, bad_input = 2, undecided = 3, internal_error = 4 };

[[nodiscard]] constexpr Status status_of(Verdict verdict) {
  return verdict == Verdict::proved      ? Status::success
         : verdict == Verdict::undecided ? Status::undecided
                                         : Status::failure;
}

/// Of two parts of one answer: a failure outweighs an undecided part.
[[nodiscard]] constexpr Status worse(Status a, Status b) {
  return a == Status::failure || b == Status::success ? a : b;
}

struct Answer {
  Json json;
  std::string text;  ///< whole lines
  Status status = Status::success;
};

/// The header of each command declares these three functions for its result.
template <class Result>
[[nodiscard]] Answer answer_of(const Result& result) {
  return {to_json(result), to_text(result), status_of(result)};
}

}  // namespace basin
