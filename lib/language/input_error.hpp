// A fault in the user's input, with its place.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

namespace basin {

/// Lines and columns count from 1, in characters; 0 means unknown.
struct Place {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;
  std::size_t span = 0;  ///< how many characters to underline
  std::string line_text;
};

/// `what()` is the whole report: "file:line:column: error: message", the line with a caret, then the notes.
/// It has no final newline.
class InputError : public std::runtime_error {
 public:
  InputError(Place where, std::string cause, std::vector<std::string> remarks = {});

  Place place;
  std::string message;
  std::vector<std::string> notes;
};

}  // namespace basin
