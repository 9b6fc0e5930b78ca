// Subscripts, as in NumPy.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "expr/build.hpp"
#include "language/builtins/builtins.hpp"

namespace basin {
namespace {

class Selection {
 public:
  Selection(Elaborator& elaborator, const Environment& environment, const Operand& array)
      : elaborator_(elaborator), environment_(environment), array_(array), shape_(array.array().shape()) {}

  void add(const Syntax& subscript) {
    if (subscript.kind == Syntax::Kind::name && subscript.text == "None") {
      is_parted_ = is_parted_ || axis_ == 1;
      return extents_.push_back(1);
    }
    if (axis_ == shape_.rank()) {
      fail(subscript.span, fmt::format("too many indices: {} is {}", array_.span.quote(), shape_.describe()));
    }
    if (subscript.kind == Syntax::Kind::slice) return keep(slice(subscript));
    const Operand index = elaborator_.evaluate(subscript, environment_);
    const bool is_number = index.array().shape().is_scalar();
    // There NumPy moves the list's axis to the front.
    if (is_parted_ && (is_number ? has_list_ : has_number_))
      fail(index.span, "None cannot stand between a list and a number: use reshape");
    has_number_ = has_number_ || is_number;
    if (is_number) return choose({position(index)});
    if (index.array().shape().rank() > 1 || shape_.rank() > 2 || has_list_) {
      fail(index.span, "only one index may be a list, and only of a vector or a matrix");
    }
    has_list_ = true;
    std::vector<std::size_t> chosen;
    for (std::size_t i = 0; i < index.array().size(); ++i)
      chosen.push_back(position({entry(index.array(), i), index.span}));
    keep(chosen);
  }

  Expr finish() {
    while (axis_ < shape_.rank()) keep(slice({}));
    if (extents_.empty()) return entry(array_.array(), positions_[0]);
    elaborator_.charge(positions_.size() / 64, array_.span);
    return gather(array_.array(), std::move(positions_), Shape(extents_));
  }

 private:
  [[nodiscard]] std::int64_t length() const { return static_cast<std::int64_t>(shape_[axis_]); }

  [[nodiscard]] std::size_t position(const Operand& index) const {
    const std::int64_t given = index.integer();
    if (given < -length() || given >= length()) {
      fail(index.span, fmt::format("index {} is out of range: {} is {}", given, array_.span.quote(), shape_.describe()),
           {fmt::format("indices run from 0 to {}", length() - 1)});
    }
    return static_cast<std::size_t>(given < 0 ? given + length() : given);
  }

  [[nodiscard]] std::vector<std::size_t> slice(const Syntax& syntax) const {
    const auto part = [&](std::size_t which) -> std::optional<std::int64_t> {
      if (syntax.children.empty() || syntax.children[which].kind == Syntax::Kind::absent) return std::nullopt;
      return elaborator_.evaluate(syntax.children[which], environment_).integer();
    };
    const std::int64_t step = part(2).value_or(1);
    if (step == 0) fail(syntax.span, "the step of a slice cannot be 0");
    const std::int64_t low = step > 0 ? 0 : -1;
    const std::int64_t high = low + length();
    const auto end = [&](std::optional<std::int64_t> given, std::int64_t otherwise) {
      return given ? std::clamp(*given < 0 ? *given + length() : *given, low, high) : otherwise;
    };
    const std::int64_t stop = end(part(1), step > 0 ? high : low);
    std::vector<std::size_t> chosen;
    for (std::int64_t i = end(part(0), step > 0 ? low : high); step > 0 ? i < stop : i > stop; i += step) {
      chosen.push_back(static_cast<std::size_t>(i));
    }
    if (chosen.empty()) fail(syntax.span, "this slice is empty, and an array needs at least one entry");
    return chosen;
  }

  void keep(const std::vector<std::size_t>& chosen) {
    extents_.push_back(chosen.size());
    choose(chosen);
  }

  void choose(const std::vector<std::size_t>& chosen) {
    if (positions_.size() * chosen.size() > limits::array_entries) {
      fail(array_.span, fmt::format("this selects over {} entries", limits::array_entries));
    }
    std::vector<std::uint32_t> deeper;
    deeper.reserve(positions_.size() * chosen.size());
    for (const std::size_t outer : positions_) {
      for (const std::size_t inner : chosen)
        deeper.push_back(static_cast<std::uint32_t>(outer * shape_[axis_] + inner));
    }
    positions_ = std::move(deeper);
    ++axis_;
  }

  Elaborator& elaborator_;
  const Environment& environment_;
  const Operand& array_;
  Shape shape_;
  std::size_t axis_ = 0;
  bool has_list_ = false, has_number_ = false, is_parted_ = false;
  std::vector<std::size_t> extents_;
  /// In the array of the axes that have been dealt with.
  std::vector<std::uint32_t> positions_{0};
};

}  // namespace

Expr subscript(Elaborator& elaborator, const Syntax& syntax, const Environment& environment) {
  const Operand array = elaborator.evaluate(syntax.children[0], environment);
  Selection selection(elaborator, environment, array);
  for (const Syntax& index : std::span(syntax.children).subspan(1)) selection.add(index);
  return selection.finish();
}

Expr row_of(Expr array, std::size_t position) {
  if (array.shape().rank() == 1) return entry(array, position);
  const Shape shape(array.shape().extents().subspan(1));
  std::vector<std::uint32_t> positions(shape.size());
  std::iota(positions.begin(), positions.end(), static_cast<std::uint32_t>(position * shape.size()));
  return gather(array, std::move(positions), shape);
}

}  // namespace basin
