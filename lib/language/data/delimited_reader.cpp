// Delimited text. Once the first lines have settled the layout, every row must be numbers.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "language/data/delimited_fields.hpp"
#include "language/data/delimited_layout.hpp"
#include "language/data/readers.hpp"
#include "language/source.hpp"

namespace basin {
namespace {

constexpr std::size_t longest_line = 200'000'000;
constexpr std::size_t lines_examined = 30;
/// Below every long double. Without a limit, a few bytes of text could stand for a very long fraction.
constexpr int least_exponent = -5000;

using Line = DelimitedLine;

// The lines that hold something, whatever ends them.
class Lines {
 public:
  Lines(std::ifstream stream, std::string name) : stream_(std::move(stream)), name_(std::move(name)) {}

  bool next(Line& line) {
    while (read(line.text)) {
      line.number = ++count_;
      if (count_ == 1 && line.text.starts_with(byte_order_mark)) line.text.erase(0, byte_order_mark.size());
      if (!is_blank_or_comment(line.text)) return true;
      read_remark(line);
    }
    return false;
  }

  /// The delimiter that Excel's line "sep=;" names, or 0.
  [[nodiscard]] char declared_delimiter() const { return declared_; }

 private:
  static bool is_blank_or_comment(std::string_view text) {
    // A lone "" is how a missing value is written in a file of one column.
    const std::size_t first = text.find_first_not_of(" \t\"");
    if (text.find_first_not_of(" \t,;\"\x1A") == std::string_view::npos) return text != "\"\"";
    if (text[first] == '%' || text.starts_with("sep=")) return true;
    return text[first] == '#' && !marks_no_number(text.substr(first, text.find_first_of(",;\t \"", first) - first));
  }

  // Some formats look like a table under comments, but the comments say that the numbers mean something else.
  void read_remark(const Line& line) {
    const std::string_view text = line.text;
    if (text.starts_with("sep=") && text.size() == 5) declared_ = text[4];
    if (text.starts_with("%%MatrixMarket"))
      refuse_line(name_, line, {}, "Matrix Market files are not read", {"save the full matrix as CSV or .npy"});
    if (text.starts_with("# Created by Octave")) is_from_octave_ = true;
    if (!is_from_octave_ || !text.starts_with("# type: ")) return;
    const bool is_table = text == "# type: matrix" || text == "# type: scalar" || text == "# type: bool matrix";
    if (is_table && !std::exchange(has_variable_, true)) return;
    refuse_line(name_, line, {}, "Octave's own format is read only for one full matrix",
                {"save one variable with save -ascii -double"});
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
  bool after_return_ = false, is_from_octave_ = false, has_variable_ = false;
  char declared_ = 0;
};

class DelimitedReader final : public RowReader {
 public:
  DelimitedReader(std::ifstream stream, std::string name) : name_(name), lines_(std::move(stream), std::move(name)) {
    for (Line line; ahead_.size() < lines_examined && lines_.next(line);) ahead_.push_back(line);
    layout_ = layout_of(name_, ahead_, lines_.declared_delimiter());
    taken_ = layout_.titles;
  }

  bool next() override {
    if (taken_ < ahead_.size()) {
      line_ = std::move(ahead_[taken_++]);
    } else if (!lines_.next(line_)) {
      return false;
    }
    split_fields(line_.text, layout_.delimiter, fields_);
    if (fields_.size() <= layout_.labels) refuse_field(name_, line_, {});
    fields_.erase(fields_.begin(), fields_.begin() + static_cast<std::ptrdiff_t>(layout_.labels));
    if (first_line_ == 0) {
      first_line_ = line_.number;
      row_.resize(fields_.size());
      for (const std::string_view field : fields_) holds_truths_.push_back(parse_truth(field).has_value());
    }
    if (fields_.size() != row_.size()) refuse_width();
    for (std::size_t i = 0; i < row_.size(); ++i)
      row_[i] = holds_truths_[i] ? read_truth(fields_[i]) : read_number(fields_[i]);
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
  [[noreturn]] void refuse(std::string_view field, const std::string& message,
                           std::vector<std::string> notes = {}) const {
    refuse_line(name_, line_, field, message, std::move(notes));
  }

  [[noreturn]] void refuse_width() const {
    std::vector<std::string> notes;
    if (layout_.delimiter == ',' && fields_.size() + row_.size() == 3)
      notes.emplace_back("for one column with decimal commas, make the first line sep=;");
    refuse({},
           fmt::format("this row has {} value{}, but the row on line {} has {}", fields_.size(),
                       fields_.size() == 1 ? "" : "s", first_line_, row_.size()),
           std::move(notes));
  }

  [[nodiscard]] Rational exact_number(std::string_view field) const {
    const std::optional<Rational> value = parse_field(field);
    if (!value) refuse_field(name_, line_, field);
    return *value;
  }

  // A column does not mix truth values with numbers, or one named "true" would gain a row.
  [[nodiscard]] double read_truth(std::string_view field) const {
    const std::optional<bool> truth = parse_truth(field);
    if (!truth) {
      refuse(field, fmt::format("expected true or false, as on line {}", first_line_),
             {"if that line is a header, begin it with #"});
    }
    return *truth ? 1 : 0;
  }

  double read_number(std::string_view field) {
    double value = 0;
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    if (error != std::errc() || end != field.data() + field.size() || !std::isfinite(value)) {
      if (parse_truth(field)) refuse_field(name_, line_, field);
      const Rational exact = exact_number(field);
      value = exact.to_double();
      if (!std::isfinite(value)) refuse(field, "this number is too large: data must be below 1e308");
      if (value == 0 && !exact.is_zero() && abs(exact) < pow(Rational(10), least_exponent))
        refuse(field, fmt::format("this number is too small: data must be 0 or at least 1e{}", least_exponent));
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
      refuse(field, "the file has both commas and points in its numbers", {"remove separators of thousands"});
    }
    if (mark == ',' && !layout_.comma_is_decimal && may_group_thousands(field)) {
      refuse(field, fmt::format("is the comma in '{}' a decimal comma, or does it separate thousands?", field),
             {"write decimal points, and no separators of thousands"});
    }
    decimal_mark_ = mark;
  }

  std::string name_;
  Lines lines_;
  std::vector<Line> ahead_;
  std::size_t taken_ = 0;
  DelimitedLayout layout_;
  char decimal_mark_ = 0;
  std::size_t first_line_ = 0;
  StoredPrecision precision_;
  Line line_;
  std::vector<std::string_view> fields_;
  std::vector<bool> holds_truths_;
  std::vector<double> row_;
};

}  // namespace

std::unique_ptr<RowReader> open_delimited(std::ifstream stream, std::string name) {
  return std::make_unique<DelimitedReader>(std::move(stream), std::move(name));
}

}  // namespace basin
