#include "checks/report/page.hpp"

#include <fmt/core.h>

#include "checks/common/atomic_file.hpp"

namespace basin::report {
namespace {

constexpr std::string_view head = R"html(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: white; max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem; overflow-wrap: anywhere }
h2 { font-size: 1.1rem; margin: 2rem 0 .5rem }
pre { font-size: .85rem; background: #f6f7f8; padding: .8rem 1rem; margin: 0; white-space: pre-wrap; overflow-wrap: anywhere }
#answer { border-left: 5px solid #e69f00 }
#answer.exit-0 { border-color: #009e73 }
#answer.exit-1 { border-color: #d55e00 }
figure { margin: 2rem 0; break-inside: avoid }
figure img { display: block; width: 100%; max-width: 720px; margin: auto }
figcaption, footer { font-size: .9rem; color: #444 }
footer { margin: 2rem 0 }
a { color: #0072b2 }
</style>
)html";

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const bool is_markup = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    result += is_markup ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return result;
}

/// Ready to stand between double quotes.
std::string data_url(std::string_view type, std::string_view bytes) {
  std::string url = fmt::format("data:{};charset=utf-8,", type);
  for (const char c : bytes) {
    const bool is_plain = c >= ' ' && c <= '~' && std::string_view("\"#%&<>").find(c) == std::string_view::npos;
    url += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return url;
}

// A browser runs nothing in an SVG that is the source of an <img>.
std::string html_of(const Figure& figure, std::size_t number) {
  std::string image, caption = escaped(figure.caption);
  try {
    if (!figure.layers.empty()) {
      const std::string svg = data_url("image/svg+xml", to_svg(figure));
      image = fmt::format(R"(<img alt="{}" src="{}">)", escaped(figure.title), svg);
      caption += fmt::format(R"( Save as <a download="figure-{0}.svg" href="{1}">SVG</a> or )"
                             R"(<a download="figure-{0}.csv" href="{2}">CSV</a>.)",
                             number, svg, data_url("text/csv", to_csv(figure)));
    }
  } catch (const std::runtime_error& error) {
    caption = "No picture: " + escaped(error.what());
  }
  return fmt::format("<figure>{}<figcaption><b>{}.</b> {}</figcaption></figure>\n", image, escaped(figure.title),
                     caption);
}

}  // namespace

void require_destination(const std::filesystem::path& destination) {
  // This also keeps a slip of the hand from replacing a claim or its data.
  if (destination.extension() != ".html" && destination.extension() != ".htm")
    throw UsageError(fmt::format("the name of a report ends in .html, but '{}' does not", destination.string()));
  require_writable(destination);
  require_gnuplot();
}

std::string to_html(const Page& page) {
  std::string html(head);
  html += fmt::format("<title>basin {0} {1}</title>\n<h1>basin {0} {1}</h1>\n", escaped(page.command),
                      escaped(page.subject));
  html += fmt::format("<pre id=\"answer\" class=\"exit-{}\">\n{}</pre>\n", static_cast<int>(page.answer.status),
                      escaped(page.answer.text));
  for (std::size_t i = 0; i < page.figures.size(); ++i) html += html_of(page.figures[i], i + 1);
  if (!page.claims.empty())
    html += fmt::format("<h2>The claim file</h2>\n<pre id=\"claims\">\n{}</pre>\n", escaped(page.claims));
  html += fmt::format("<h2>To reproduce</h2>\n<p>{}</p>\n<pre id=\"call\">{}</pre>\n", escaped(page.preparation),
                      escaped(page.call));
  return html +
         "<footer>Pictures are illustrations, drawn in floating point. No verdict rests on them. Made by "
         "basin " BASIN_VERSION ".</footer>\n</html>\n";
}

}  // namespace basin::report
