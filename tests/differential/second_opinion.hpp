// Puts SMT-LIB scripts to Z3, many to one process.
#pragma once

#include <fmt/core.h>

#include <cstdlib>
#include <vector>

#include "support/scratch.hpp"

namespace basin {

/// The answer of the program that BASIN_Z3 names to each script: "sat", "unsat", or anything else if it gave up.
inline std::vector<std::string> second_opinions(const std::vector<std::string>& scripts) {
  std::string batch;
  for (const std::string& script : scripts)
    batch += "(set-option :rlimit 200000)\n" + script + "(echo \"end\")\n(reset)\n";
  const Scratch scratch;
  const std::string command =
      fmt::format("\"$BASIN_Z3\" -t:200 -T:10 '{}' > '{}'", scratch.write("batch.smt2", batch).string(),
                  (scratch.folder() / "answers").string());
  if (std::system(command.c_str()) == -1) throw std::runtime_error("cannot start a shell");
  std::istringstream lines(scratch.read("answers"));
  std::vector<std::string> answers(1);
  for (std::string line; std::getline(lines, line);) {
    if (line == "end")
      answers.emplace_back();
    else
      answers.back() += line;
  }
  answers.resize(scripts.size());
  return answers;
}

}  // namespace basin
