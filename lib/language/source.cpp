#include "language/source.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace basin {

std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

std::string Span::quote() const {
  constexpr std::size_t longest = 100;
  std::string result;
  bool in_comment = false;
  for (const char byte : view()) {
    in_comment = byte == '#' || (in_comment && byte != '\n');
    if (in_comment || static_cast<unsigned char>(byte) <= ' ') {
      if (!result.ends_with(' ')) result += ' ';
      continue;
    }
    if (result.size() >= longest && starts_character(byte)) return result + "...";
    result += byte;
  }
  return result;
}

Place Span::place() const {
  const std::string_view text = source->text;
  std::size_t line = 1;
  std::size_t start = text.starts_with(byte_order_mark) ? std::min(begin, byte_order_mark.size()) : 0;
  for (std::size_t at = 0; at < begin; ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text.substr(at + 1, 1) != "\n")) {
      ++line;
      start = at + 1;
    }
  }
  const std::size_t stop = std::min(text.find_first_of("\r\n", begin), text.size());
  return {source->name, line, count_characters(text.substr(start, begin - start)) + 1,
          count_characters(text.substr(begin, std::min(end, stop) - begin)),
          std::string(text.substr(start, stop - start))};
}

void fail(const Span& span, std::string message, std::vector<std::string> notes) {
  throw InputError(span.place(), std::move(message), std::move(notes));
}

std::ifstream open_input(const std::filesystem::path& path) {
  Place place;
  place.file = path.string();
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) throw InputError(place, "cannot read the file: it is a folder");
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw InputError(place, "cannot read the file: " + std::generic_category().message(errno));
  return stream;
}

}  // namespace basin
