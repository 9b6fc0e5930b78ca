// A picture as data, in floats. Nothing in this folder supports a verdict.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace basin::report {

/// Colour-blind readers can tell these apart.
enum class Ink {
  black = 0x222222,
  grey = 0x888888,
  blue = 0x0072b2,
  red = 0xd55e00,
  green = 0x009e73,
  amber = 0xe69f00
};

struct Layer {
  /// What a row holds. A row whose x or y is not finite is left out, and breaks a line.
  enum class Kind {
    heat,      ///< x, y, value: a whole grid, with x varying fastest
    tiles,     ///< x, y, value: a unit square that shows its value
    area,      ///< x, y: a corner of a filled polygon
    boxes,     ///< x, y, x2, y2: opposite corners
    bars,      ///< x, y, low, high
    hairline,  ///< x, y, like all the rest
    line,
    dashes,
    dots,
    rings,
    triangles,
    diamonds,
    crosses,
  };
  using Row = std::array<double, 4>;

  Kind kind = Kind::line;
  std::string label;
  Ink ink = Ink::black;
  std::vector<Row> rows = {};
  bool is_in_key = true;
};

struct Axis {
  std::string label;
  /// Equal ends leave the choice to the data.
  double low = 0, high = 0;
  /// The numbers are exponents of ten, which reach further than doubles do.
  bool holds_exponents = false;
  /// If given, the names of the positions 0, 1, ...
  std::vector<std::string> names = {};
};

/// One with no layers is a remark: its caption says why there is no picture.
struct Figure {
  enum class Frame { wide, square, strip };
  enum class Palette { by_sign, by_height, by_share };

  std::string title, caption;
  Axis x = {}, y = {}, colour = {};
  Frame frame = Frame::wide;
  Palette palette = Palette::by_height;
  /// Later ones are drawn on top.
  std::vector<Layer> layers = {};
};
using Figures = std::vector<Figure>;

/// Throws UsageError unless gnuplot can be run.
void require_gnuplot();
/// Drawn by gnuplot. Throws std::runtime_error with its complaint.
[[nodiscard]] std::string to_svg(const Figure& figure);
/// A row for each row of each layer. No text in it can be taken for a formula.
[[nodiscard]] std::string to_csv(const Figure& figure);

}  // namespace basin::report
