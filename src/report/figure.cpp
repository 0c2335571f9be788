#include "limpid/report/figure.hpp"

#include <format>

#include "limpid/data/text.hpp"

namespace limpid {

double Figure::width_of(std::string_view words) {
  const double letters = text_length(words);
  // Other scripts run wider than Latin.
  return 6.3 * letters + 0.8 * (words.size() - letters) + 4;
}

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    safe += c == '&'   ? "&amp;"
            : c == '<' ? "&lt;"
            : c == '>' ? "&gt;"
            : c == '"' ? "&quot;"
                       : std::string{static_cast<unsigned char>(c) < ' ' && c != '\n' ? ' ' : c};
  }
  return safe;
}

std::string to_svg(const Figure& figure) {
  constexpr std::array dashes{"", R"( stroke-dasharray="7 4")", R"( stroke-dasharray="2 3")"};
  constexpr std::array anchors{"", R"( text-anchor="middle")", R"( text-anchor="end")"};
  std::string svg = std::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
      R"(font-family="Helvetica, Arial, sans-serif" font-size="{2}">)"
      "\n"
      R"(<rect width="100%" height="100%" fill="white"/>)"
      "\n",
      figure.size.x, figure.size.y, Figure::font_size);
  for (const auto& [corner, size, colour] : figure.boxes)
    svg += std::format("<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" fill=\"#{:06X}\"/>\n",
                       corner.x, corner.y, size.x, size.y, colour);
  for (const Figure::Line& line : figure.lines) {
    std::string path;
    for (const Point& point : line.points)
      path += std::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', point.x, point.y);
    svg += std::format("<path d=\"{}\" fill=\"none\" stroke=\"#{:06X}\" stroke-width=\"{}\"{}/>\n", path, line.colour,
                       line.width, dashes.at(line.dashes));
  }
  for (const auto& [centre, colour, radius] : figure.dots)
    svg += std::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\" fill=\"#{:06X}\"/>\n", centre.x, centre.y, radius,
                       colour);
  for (const Figure::Text& text : figure.texts) {
    svg += std::format("<text transform=\"translate({:.1f} {:.1f}){}\" fill=\"#{:06X}\"{}{}>{}</text>\n", text.place.x,
                       text.place.y, text.angle == 0 ? "" : std::format(" rotate({})", text.angle), text.colour,
                       anchors.at(static_cast<std::size_t>(text.anchor)), text.is_bold ? R"( font-weight="bold")" : "",
                       escaped(text.words));
  }
  return svg + "</svg>\n";
}

}  // namespace limpid
