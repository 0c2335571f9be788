#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "limpid/report/point.hpp"

namespace limpid {

/// 0xRRGGBB.
using Colour = std::uint32_t;

/// Okabe and Ito's palette, which colour-blind readers can tell apart.
inline constexpr std::array<Colour, 7> series_colours{0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7,
                                                      0xE69F00, 0x56B4E9, 0x000000};

/// A drawing on white that both a page and the editor can show, in pixels.
struct Figure {
  static constexpr double font_size = 12;
  static constexpr Colour ink = 0x222222;
  static constexpr Colour axis = 0x555555;
  static constexpr Colour grid = 0xE4E4E4;

  enum class Anchor { start, middle, end };

  struct Box {
    Point corner;
    Point size;
    Colour colour = 0;
  };

  struct Line {
    std::vector<Point> points;
    Colour colour = axis;
    double width = 1;
    /// 0 for a full line, and 1 or 2 for long or short dashes.
    std::size_t dashes = 0;
  };

  struct Dot {
    Point centre;
    Colour colour = 0;
    double radius = 3.5;
  };

  struct Text {
    /// On the baseline.
    Point place;
    std::string words;
    Anchor anchor = Anchor::start;
    /// Clockwise, in degrees.
    int angle = 0;
    Colour colour = ink;
    bool is_bold = false;
  };

  Point size;
  // Drawn in this order.
  std::vector<Box> boxes;
  std::vector<Line> lines;
  std::vector<Dot> dots;
  std::vector<Text> texts;

  /// Enough for the words in any usual font.
  [[nodiscard]] static double width_of(std::string_view words);
};

[[nodiscard]] std::string to_svg(const Figure& figure);

/// Safe as the text or a quoted attribute of HTML or XML.
[[nodiscard]] std::string escaped(std::string_view text);

}  // namespace limpid
