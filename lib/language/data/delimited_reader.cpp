// Delimited text. The first rows settle the delimiter and what is a header; after that every row must be numbers.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <deque>

#include "language/data/delimited_fields.hpp"
#include "language/data/readers.hpp"
#include "language/source.hpp"

namespace basin {
namespace {

constexpr std::size_t longest_line = 200'000'000;
constexpr std::size_t lines_examined = 30;
constexpr std::string_view delimiters = ";\t, |";

using Fields = std::vector<std::string_view>;

struct Line {
  std::string text;
  std::size_t number = 0;
};

Fields fields_of(const Line& line, char delimiter) {
  Fields fields;
  split_fields(line.text, delimiter, fields);
  return fields;
}

bool is_number(std::string_view field) { return parse_field(field).has_value(); }

// Has a word: three letters in a row that are no mark for a missing number.
bool has_word(std::string_view field) {
  const auto is_letter = [](unsigned char byte, bool) { return std::isalpha(byte) != 0; };
  return !marks_no_number(field) && std::search_n(field.begin(), field.end(), 3, true, is_letter) != field.end();
}

// 0, 1, 2, ...: the names that pandas gives to columns that have none.
bool counts_from_zero(std::span<const std::string_view> fields) {
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i] != std::to_string(i)) return false;
  }
  return true;
}

// The lines that hold something, whatever ends them.
class Lines {
 public:
  Lines(std::ifstream stream, std::string name) : stream_(std::move(stream)), name_(std::move(name)) {}

  bool next(Line& line) {
    while (read(line.text)) {
      line.number = ++count_;
      if (count_ == 1 && line.text.starts_with(byte_order_mark)) line.text.erase(0, byte_order_mark.size());
      if (!is_blank_or_comment(line.text)) return true;
    }
    return false;
  }

 private:
  static bool is_blank_or_comment(std::string_view text) {
    // A lone "" is how a missing value is written in a file of one column.
    const std::size_t first = text.find_first_not_of(" \t\"");
    if (text.find_first_not_of(" \t,;\"\x1A") == std::string_view::npos) return text != "\"\"";
    if (text[first] == '%' || text.starts_with("sep=")) return true;
    return text[first] == '#' && !marks_no_number(text.substr(first, text.find_first_of(",;\t \"", first) - first));
  }

  bool refill() {
    buffer_.resize(std::size_t{1} << 16);
    stream_.read(buffer_.data(), static_cast<std::streamsize>(buffer_.size()));
    buffer_.resize(static_cast<std::size_t>(stream_.gcount()));
    at_ = 0;
    if (stream_.bad()) throw InputError({name_, count_ + 1, 0, 0, ""}, "cannot read the file to its end");
    if (buffer_.find('\0') != std::string::npos) {
      throw InputError({name_, 0, 0, 0, ""}, "this is neither UTF-8 text nor a .npy file",
                       {"save it as CSV with the encoding UTF-8, or with numpy.save"});
    }
    return !buffer_.empty();
  }

  bool read(std::string& text) {
    text.clear();
    while (at_ < buffer_.size() || refill()) {
      if (std::exchange(after_return_, false) && buffer_[at_] == '\n') ++at_;
      std::string_view piece = std::string_view(buffer_).substr(at_, 4096);
      const std::size_t available = piece.size();
      piece = piece.substr(0, piece.find('\n'));
      piece = piece.substr(0, piece.find('\r'));
      text += piece;
      at_ += piece.size();
      if (piece.size() < available) {
        after_return_ = buffer_[at_++] == '\r';
        return true;
      }
      if (text.size() > longest_line) {
        throw InputError({name_, count_ + 1, 0, 0, ""}, fmt::format("the line is over {} bytes long", longest_line));
      }
    }
    return !text.empty();
  }

  std::ifstream stream_;
  std::string name_, buffer_;
  std::size_t at_ = 0, count_ = 0;
  bool after_return_ = false;
};

class DelimitedReader final : public RowReader {
 public:
  DelimitedReader(std::ifstream stream, std::string name) : name_(name), lines_(std::move(stream), std::move(name)) {
    for (Line line; ahead_.size() < lines_examined && lines_.next(line);) ahead_.push_back(line);
    skip_titles(find_first_row());
    refuse_numbered_header();
    for (const Line& line : ahead_) {
      for (const std::string_view field : fields_of(line, delimiter_)) {
        comma_is_decimal_ |= delimiter_ == ';' || (field.find(',') != field.npos && !may_group_thousands(field));
      }
    }
  }

  bool next() override {
    if (!ahead_.empty()) {
      line_ = std::move(ahead_.front());
      ahead_.pop_front();
    } else if (!lines_.next(line_)) {
      return false;
    }
    split_fields(line_.text, delimiter_, fields_);
    if (has_index_ && !fields_.empty()) fields_.erase(fields_.begin());
    if (fields_.empty()) refuse(line_, {}, "a value is missing");
    if (first_line_ == 0) {
      first_line_ = line_.number;
      row_.resize(fields_.size());
    }
    if (fields_.size() != row_.size()) {
      refuse(line_, {},
             fmt::format("this row has {} value{}, but the row on line {} has {}", fields_.size(),
                         fields_.size() == 1 ? "" : "s", first_line_, row_.size()));
    }
    for (std::size_t i = 0; i < row_.size(); ++i) row_[i] = read_number(fields_[i]);
    return true;
  }

  [[nodiscard]] std::span<const double> nearest() const override { return row_; }
  [[nodiscard]] bool is_binary() const override { return false; }
  [[nodiscard]] StoredPrecision precision() const override { return precision_; }
  [[nodiscard]] Place place() const override { return {name_, line_.number, 0, 0, line_.text}; }

  [[nodiscard]] std::vector<Rational> exact() const override {
    std::vector<Rational> values;
    values.reserve(fields_.size());
    for (const std::string_view field : fields_) values.push_back(exact_number(field));
    return values;
  }

 private:
  [[noreturn]] void refuse(const Line& line, std::string_view field, const std::string& message,
                           std::vector<std::string> notes = {}) const {
    Place place{name_, line.number, 0, count_characters(field), line.text};
    if (field.data() != nullptr) place.column = count_characters({line.text.data(), field.data()}) + 1;
    throw InputError(place, message, std::move(notes));
  }

  [[noreturn]] void refuse_field(const Line& line, std::string_view field, std::vector<std::string> notes = {}) const {
    refuse(line, field,
           field.empty() ? "a value is missing" : fmt::format("'{}' is not a finite number", field.substr(0, 40)),
           std::move(notes));
  }

  // The first line that some delimiter splits into numbers, perhaps after a label.
  std::size_t find_first_row() {
    for (std::size_t i = 0; i < ahead_.size(); ++i) {
      for (const char delimiter : delimiters) {
        const Fields fields = fields_of(ahead_[i], delimiter);
        const bool splits = fields.size() > 1 || delimiter == ',';
        const bool labelled = i > 0 && fields.size() > 1 && names_index(fields_of(ahead_[i - 1], delimiter));
        if (!splits || fields.empty() || !std::all_of(fields.begin() + (labelled ? 1 : 0), fields.end(), is_number))
          continue;
        delimiter_ = delimiter;
        has_index_ = labelled && fields_of(ahead_[i - 1], delimiter).size() == fields.size();
        if (has_index_ || is_number(fields[0])) return i;
      }
    }
    if (ahead_.empty()) throw InputError({name_, 0, 0, 0, ""}, "the file holds no numbers");
    const Line& line = ahead_[std::min<std::size_t>(1, ahead_.size() - 1)];
    const std::size_t found = delimiters.find(line.text[std::min(line.text.find_first_of(";\t,"), line.text.size())]);
    const Fields fields = fields_of(line, found < delimiters.size() ? delimiters[found] : ' ');
    const auto bad = std::find_if_not(fields.begin(), fields.end(), is_number);
    refuse_field(line, bad == fields.end() ? std::string_view() : *bad, {"no row of the file is all numbers"});
  }

  // A header whose first column has no name, as pandas and R write above the labels of the rows.
  static bool names_index(const Fields& header) {
    if (header.size() < 2 || !(header[0].empty() || header[0] == "Unnamed: 0")) return false;
    const auto names = std::span(header).subspan(1);
    return counts_from_zero(names) || std::none_of(names.begin(), names.end(), resembles_number);
  }

  // A line above the first row is dropped only if it cannot be a row with a slip in it.
  void skip_titles(std::size_t count) {
    const std::size_t width = fields_of(ahead_[count], delimiter_).size();
    for (std::size_t i = 0; i + (has_index_ ? 1 : 0) < count; ++i) {
      const Fields fields = fields_of(ahead_[i], delimiter_);
      const auto numbers = static_cast<std::size_t>(std::count_if(fields.begin(), fields.end(), resembles_number));
      if (!fields.empty() &&
          (numbers == 0 || (fields.size() != width && std::any_of(fields.begin(), fields.end(), has_word))))
        continue;
      const auto bad = std::find_if_not(fields.begin(), fields.end(), is_number);
      refuse_field(ahead_[i], bad == fields.end() ? std::string_view() : *bad,
                   {"if this line is a title or a header, begin it with #"});
    }
    if (count > 0 && !has_index_)
      compare_with_header(fields_of(ahead_[count - 1], delimiter_).size(), ahead_[count], width);
    ahead_.erase(ahead_.begin(), ahead_.begin() + static_cast<std::ptrdiff_t>(count));
  }

  void compare_with_header(std::size_t names, const Line& row, std::size_t width) {
    if (names > width && delimiter_ != ' ' && row.text.ends_with(delimiter_)) refuse(row, {}, "a value is missing");
    // R's write.table quotes the label of each row, and gives that column no name.
    has_index_ = names + 1 == width && row.text.starts_with('"') && !row.text.ends_with('"');
  }

  void refuse_numbered_header() const {
    const Fields first = fields_of(ahead_[0], delimiter_);
    if (has_index_ || ahead_.size() < 2 || first.size() < 3 || !counts_from_zero(first)) return;
    for (std::size_t i = 1; i < ahead_.size(); ++i) {
      for (const std::string_view field : fields_of(ahead_[i], delimiter_)) {
        if (field.find_first_of(".,eE") == std::string_view::npos) return;
      }
    }
    refuse(ahead_[0], {}, "is this row data, or the column numbers that pandas writes?",
           {"begin a header with #, or save with header=False; if it is data, write its 0 as 0.0"});
  }

  [[nodiscard]] Rational exact_number(std::string_view field) const {
    const std::optional<Rational> value = parse_field(field);
    if (!value) refuse_field(line_, field);
    return *value;
  }

  double read_number(std::string_view field) {
    double value = 0;
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    if (error != std::errc() || end != field.data() + field.size() || !std::isfinite(value)) {
      value = exact_number(field).to_double();
      if (!std::isfinite(value)) refuse(line_, field, "this number is too large: data must be below 1e308");
    }
    note_digits(field);
    return value;
  }

  void note_digits(std::string_view field) {
    std::size_t first = 0;
    while (first < field.size() && (field[first] < '1' || field[first] > '9') && (field[first] | 0x20) != 'e') ++first;
    std::size_t end = first;
    while (end < field.size() && (field[end] | 0x20) != 'e') ++end;
    std::size_t mark = 0;
    while (mark < end && field[mark] != '.' && field[mark] != ',') ++mark;
    precision_.digits =
        std::max(precision_.digits, static_cast<int>(end - first) - (mark > first && mark < end ? 1 : 0));
    if (mark == end) return;
    precision_.places = std::max(precision_.places, static_cast<int>(end - mark - 1));
    if (field[mark] != decimal_mark_) note_decimal_mark(field, field[mark]);
  }

  void note_decimal_mark(std::string_view field, char mark) {
    if (decimal_mark_ != 0) {
      refuse(line_, field, "the file has both commas and points in its numbers", {"remove separators of thousands"});
    }
    if (mark == ',' && !comma_is_decimal_ && may_group_thousands(field)) {
      refuse(line_, field, fmt::format("is the comma in '{}' a decimal comma, or does it separate thousands?", field),
             {"write decimal points, and no separators of thousands"});
    }
    decimal_mark_ = mark;
  }

  std::string name_;
  Lines lines_;
  std::deque<Line> ahead_;
  char delimiter_ = ',';
  char decimal_mark_ = 0;
  bool comma_is_decimal_ = false;
  bool has_index_ = false;
  std::size_t first_line_ = 0;
  StoredPrecision precision_;
  Line line_;
  Fields fields_;
  std::vector<double> row_;
};

}  // namespace

std::unique_ptr<RowReader> open_delimited(std::ifstream stream, std::string name) {
  return std::make_unique<DelimitedReader>(std::move(stream), std::move(name));
}

}  // namespace basin
