#include "checks/report/figure.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>
#include <system_error>

#include "checks/common/options.hpp"
#include "checks/common/text.hpp"
#include "language/source.hpp"

extern char** environ;

namespace basin::report {
namespace {

using Kind = Layer::Kind;
using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

Stream temporary_stream(const std::string& contents = {}) {
  Stream stream(std::tmpfile(), std::fclose);
  if (!stream || std::fputs(contents.c_str(), stream.get()) < 0 || std::fseek(stream.get(), 0, SEEK_SET) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write a temporary file");
  return stream;
}

std::string contents_of(const Stream& stream) {
  std::fseek(stream.get(), 0, SEEK_END);
  std::string text(static_cast<std::size_t>(std::max(0L, std::ftell(stream.get()))), '\0');
  std::rewind(stream.get());
  text.resize(std::fread(text.data(), 1, text.size(), stream.get()));
  return text;
}

/// With no shell, and without the user's start-up file. Files stand in for pipes, which could fill up.
std::string run_gnuplot(const std::string& script) {
  const std::array<Stream, 3> streams{temporary_stream(script), temporary_stream(), temporary_stream()};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, fileno(streams[i].get()), i);
  // Unless it is named as a file, gnuplot reads its input a byte at a time.
  std::string program = "gnuplot", option = "--default-settings", input = "/dev/stdin";
  const std::array<char*, 4> words{program.data(), option.data(), input.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run gnuplot");
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (status != 0) throw std::runtime_error("gnuplot failed: " + contents_of(streams[2]));
  return contents_of(streams[1]);
}

/// A gnuplot string. Every byte is an octal escape, which gnuplot reads only after it has looked for quotes, backticks
/// and macros. '%' would be a format in a tick's name, and '&' an entity in the SVG.
std::string literal(std::string_view text) {
  constexpr std::size_t max_characters = 56;
  std::string result = "\"";
  std::size_t count = 0;
  for (const char c : text) {
    if (starts_character(c) && ++count > max_characters) return result + "...\"";
    const auto byte = static_cast<unsigned char>(c);
    result += fmt::format("\\0{:03o}", byte < ' ' || c == '%' || c == '&' || c == '\\' ? ' ' : int{byte});
  }
  return result + "\"";
}

std::size_t columns_of(Kind kind) {
  return kind == Kind::heat || kind == Kind::tiles ? 3 : kind == Kind::boxes || kind == Kind::bars ? 4 : 2;
}

bool is_placed(const Layer::Row& row) { return std::isfinite(row[0]) && std::isfinite(row[1]); }

std::string numbers_of(const Layer::Row& row, Kind kind, const char* missing) {
  std::vector<std::string> cells;
  for (std::size_t i = 0; i < columns_of(kind); ++i)
    cells.push_back(std::isfinite(row[i]) ? fmt::format("{:.12g}", row[i]) : missing);
  return joined(cells, ",");
}

const char* style_of(Kind kind) {
  switch (kind) {
    case Kind::heat:
      return "using 1:2:3 with image";
    case Kind::tiles:
      return "using 1:2:(0.49):(0.49):3 with boxxyerror fs solid noborder lc palette";
    case Kind::area:
      return "with filledcurves closed fs transparent solid 0.2 noborder";
    case Kind::boxes:
      return "using 1:2:1:3:2:4 with boxxyerror fs empty lw 0.8";
    case Kind::bars:
      return "using 1:2:3:4 with yerrorbars pt 7 ps 0.6 lw 1.5";
    case Kind::hairline:
      return "with lines lw 0.7";
    case Kind::line:
      return "with lines lw 2";
    case Kind::dashes:
      return "with lines lw 1.6 dt (6,5)";
    case Kind::dots:
      return "with points pt 7 ps 0.9";
    case Kind::rings:
      return "with points pt 6 ps 1.4 lw 2";
    case Kind::triangles:
      return "with points pt 9 ps 1.3";
    case Kind::diamonds:
      return "with points pt 13 ps 1.2";
    case Kind::crosses:
      return "with points pt 2 ps 1.5";
  }
  return "";
}

std::string settings_of(const char* name, const Axis& axis) {
  std::string text = fmt::format("set {0}label {1}\nset format {0} '%g'\n", name, literal(axis.label));
  if (axis.low < axis.high) text += fmt::format("set {}range [{:.17e}:{:.17e}]\n", name, axis.low, axis.high);
  if (axis.holds_exponents) {
    const double step = std::max(1.0, std::ceil((axis.high - axis.low) / 8));
    text += fmt::format("set {0}tics {1:.1f}\nset format {0} '1e%.0f'\n", name, step);
  }
  if (axis.names.empty()) return text;
  std::vector<std::string> ticks;
  for (std::size_t i = 0; i < axis.names.size(); i += 1 + axis.names.size() / 16)
    ticks.push_back(fmt::format("{} {}", literal(axis.names[i]), i));
  return text + fmt::format("set {}tics ({})\n", name, joined(ticks));
}

std::string palette_of(const Figure& figure) {
  if (figure.palette == Figure::Palette::by_share) return "0 '#f2b48c', 0.5 '#f7f7f7', 1 '#7db9de'";
  if (figure.palette == Figure::Palette::by_height) return "0 '#fffbe0', 0.3 '#d3ecc0', 0.6 '#93d0c8', 1 '#7fa3d1'";
  // The colour jumps at zero, so that the least violation shows.
  if (figure.colour.low >= 0) return "0 '#e6f1f8', 1 '#4f9fcf'";
  if (figure.colour.high <= 0) return "0 '#e57f3c', 1 '#fbdcc6'";
  return "0 '#e57f3c', 0.4999 '#fbdcc6', 0.5 '#e6f1f8', 1 '#4f9fcf'";
}

std::string settings_of(const Figure& figure) {
  using Frame = Figure::Frame;
  const int height = figure.frame == Frame::strip ? 230 : figure.frame == Frame::wide ? 460 : 580;
  std::string text = fmt::format(
      "set encoding utf8\nset terminal svg size 720,{} dynamic noenhanced font 'sans-serif,14' background 'white'\n"
      "set datafile separator comma\nset key above Left reverse samplen 2 width 1\nset tics out nomirror scale 0.6\n"
      "set border lc '#666666'\nset autoscale fix\nset cblabel offset 1\nset palette defined ({})\nset offsets graph "
      "0.04, graph 0.04, graph 0.05, graph 0.05\n",
      height, palette_of(figure));
  if (figure.frame == Frame::wide) text += "set grid lt 1 lc '#e8e8e8'\n";
  if (figure.frame == Frame::square) text += "set size ratio 1\n";
  if (figure.x.low < figure.x.high && figure.y.low < figure.y.high) text += "unset offsets\n";
  text += settings_of("x", figure.x) + settings_of("y", figure.y) + settings_of("cb", figure.colour);
  return figure.frame == Frame::strip ? text + "unset ytics\nset border 1\nset yrange [-1:1]\n" : text;
}

std::string script_of(const Figure& figure) {
  std::string script = settings_of(figure);
  std::vector<std::string> plots;
  for (const Layer& layer : figure.layers) {
    if (std::none_of(layer.rows.begin(), layer.rows.end(), is_placed)) continue;
    const std::string block = fmt::format("$layer{}", plots.size());
    script += block + " << END\n";
    for (const Layer::Row& row : layer.rows)
      script += (is_placed(row) ? numbers_of(row, layer.kind, "NaN") : "") + "\n";
    script += "END\n";
    std::string plot = block + " " + style_of(layer.kind);
    if (columns_of(layer.kind) != 3) plot += fmt::format(" lc rgb '#{:06x}'", static_cast<int>(layer.ink));
    plots.push_back(plot +
                    (layer.is_in_key && columns_of(layer.kind) != 3 ? " title " + literal(layer.label) : " notitle"));
    if (layer.kind == Kind::tiles) plots.push_back(block + " using 1:2:(sprintf('%.2g', $3)) with labels notitle");
  }
  if (plots.empty()) throw std::runtime_error("there is nothing to draw");
  return script + "plot " + joined(plots) + "\n";
}

std::string csv_text(const std::string& text) {
  std::string cell = text.find_first_of("=+-@\t\r\n ") == 0 ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + "\"";
}

}  // namespace

void require_gnuplot() {
  try {
    run_gnuplot("set terminal svg\n");
  } catch (const std::runtime_error& error) {
    throw UsageError(
        fmt::format("a report needs gnuplot on the PATH ({})\n  install Debian's gnuplot-nox, or "
                    "conda-forge's gnuplot",
                    error.what()));
  }
}

std::string to_svg(const Figure& figure) {
  std::string svg = run_gnuplot(script_of(figure));
  if (svg.rfind("</svg>") == std::string::npos) throw std::runtime_error("gnuplot could not write all of it");
  return svg;
}

std::string to_csv(const Figure& figure) {
  const auto heading = [](const Axis& axis) {
    return csv_text((axis.holds_exponents ? "log10 of " : "") + axis.label);
  };
  const auto place = [](const Axis& axis, double value) {
    return axis.names.empty() ? fmt::format("{:.12g}", value)
                              : csv_text(axis.names.at(static_cast<std::size_t>(value)));
  };
  std::string text = fmt::format("series,{},{},value,low,high,x2,y2\n", heading(figure.x), heading(figure.y));
  for (const Layer& layer : figure.layers) {
    for (const Layer::Row& row : layer.rows) {
      if (!is_placed(row) || (layer.kind == Kind::heat && !std::isfinite(row[2]))) continue;
      std::vector<std::string> cells{csv_text(layer.label), place(figure.x, row[0]), place(figure.y, row[1])};
      cells.resize(layer.kind == Kind::boxes ? 6 : layer.kind == Kind::bars ? 4 : 3);
      for (std::size_t i = 2; i < columns_of(layer.kind); ++i)
        cells.push_back(std::isfinite(row[i]) ? fmt::format("{:.12g}", row[i]) : "");
      cells.resize(8);
      text += joined(cells, ",") + "\n";
    }
  }
  return text;
}

}  // namespace basin::report
