#include "semantic/figures.hpp"

#include <map>
#include <numeric>

#include "axis.hpp"
#include "limpid/core/graph.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"

namespace limpid::semantic {
namespace {

using Anchor = Figure::Anchor;

constexpr double row_height = 17;

std::string shortened(std::string_view words, std::size_t letters = 46) {
  if (text_length(words) <= letters) return std::string{words};
  const auto continues_letter = [](unsigned char byte) { return (byte & 0xC0U) == 0x80U; };
  while (text_length(words) >= letters) {
    while (continues_letter(words.back())) words.remove_suffix(1);
    words.remove_suffix(1);
  }
  return std::string{words} + "…";
}

double widest(std::span<const std::string> labels) {
  double width = 0;
  for (const std::string& label : labels) width = std::max(width, Figure::width_of(shortened(label)));
  return width;
}

Colour colour_of(std::size_t index) { return series_colours.at(index % series_colours.size()); }

Colour tinted(Colour colour, double strength) {
  Colour result = 0;
  for (const unsigned shift : {16U, 8U, 0U})
    result |= static_cast<Colour>(std::lerp(255.0, (colour >> shift) & 255U, strength)) << shift;
  return result;
}

struct Frame {
  Point low;
  Point high;

  [[nodiscard]] bool meets(const Frame& other) const {
    return low.x < other.high.x && other.low.x < high.x && low.y < other.high.y && other.low.y < high.y;
  }
};

/// The outermost dots choose first.
void label_dots(Figure& figure, const std::vector<std::string>& names, Point middle) {
  std::vector<std::size_t> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) {
    return std::hypot(figure.dots[i].centre.x - middle.x, figure.dots[i].centre.y - middle.y);
  });
  std::vector<Frame> taken;
  for (const Figure::Dot& dot : figure.dots)
    taken.push_back({{dot.centre.x - 3, dot.centre.y - 3}, {dot.centre.x + 3, dot.centre.y + 3}});
  for (const std::size_t i : order) {
    const std::string name = shortened(names[i], 28);
    const double width = Figure::width_of(name) - 4;
    const auto [x, y] = figure.dots[i].centre;
    for (const auto& [dx, dy, anchor] : {std::tuple{6.0, 4.0, Anchor::start},
                                         {-6.0, 4.0, Anchor::end},
                                         {0.0, -7.0, Anchor::middle},
                                         {0.0, 15.0, Anchor::middle},
                                         {4.0, -5.0, Anchor::start},
                                         {4.0, 13.0, Anchor::start},
                                         {-4.0, -5.0, Anchor::end},
                                         {-4.0, 13.0, Anchor::end}}) {
      const double start = x + dx - width * static_cast<int>(anchor) / 2;
      const Frame frame{{start, y + dy - 9}, {start + width, y + dy + 2}};
      if (start < 50 || start + width > figure.size.x ||
          std::ranges::any_of(taken, [&](const Frame& other) { return frame.meets(other); }))
        continue;
      taken.push_back(frame);
      figure.texts.push_back({{x + dx, y + dy}, name, anchor});
      break;
    }
  }
}

}  // namespace

Figure profile_figure(const Study& study, const std::string& title, std::span<const ProfileLine> lines) {
  constexpr double width = 170;
  std::vector<std::string> lefts;
  std::vector<std::string> rights;
  for (const Scale& scale : study.scales) {
    lefts.push_back(scale.left.empty() ? scale.name : scale.left);
    rights.push_back(scale.right);
  }
  const double left = widest(lefts) + 10;
  const double top = lines.size() > 1 ? 28 + row_height * std::ceil(lines.size() / 2.0) : 26;
  const double bottom = top + row_height * study.scales.size();
  const Axis axis{study.low, study.high};
  const auto x_of = [&](double value) { return left + width * std::clamp(axis.share(value), 0.0, 1.0); };
  Figure figure{{left + width + std::max(widest(rights), 10.0) + 10, bottom + 22}};
  figure.texts.push_back(
      {{figure.size.x / 2, 15}, shortened(title, figure.size.x / 7.5), Anchor::middle, 0, Figure::ink, true});
  for (const double tick : {study.low, (study.low + study.high) / 2, study.high}) {
    figure.lines.push_back({{{x_of(tick), top}, {x_of(tick), bottom}}, 0xBBBBBB});
    figure.texts.push_back({{x_of(tick), bottom + 14}, format_number(tick), Anchor::middle});
  }
  for (std::size_t scale = 0; scale < lefts.size(); ++scale) {
    const double y = top + row_height * (scale + 0.5);
    figure.lines.push_back({{{left, y}, {left + width, y}}, Figure::grid});
    figure.texts.push_back({{left - 7, y + 4}, shortened(lefts[scale]), Anchor::end});
    figure.texts.push_back({{left + width + 7, y + 4}, shortened(rights[scale])});
  }
  for (std::size_t i = 0; i < lines.size(); ++i) {
    Figure::Line path{{}, colour_of(i), 1.5, i % 3};
    for (std::size_t scale = 0; scale < lefts.size(); ++scale) {
      const Mean& mean = lines[i].means[scale];
      const double y = top + row_height * (scale + 0.5) + 6 * ((i + 0.5) / lines.size() - 0.5);
      if (mean.count == 0) continue;
      if (mean.count > 1)
        figure.lines.push_back(
            {{{x_of(mean.mean - mean.margin), y}, {x_of(mean.mean + mean.margin), y}}, tinted(path.colour, 0.4), 3});
      figure.dots.push_back({path.points.emplace_back(x_of(mean.mean), y), path.colour, 2.5});
    }
    figure.lines.push_back(path);
    if (lines.size() == 1) break;
    const Point legend{figure.size.x * (0.15 + 0.4 * (i % 2)), 30 + row_height * std::floor(i / 2.0)};
    path.points = {legend, {legend.x + 22, legend.y}};
    figure.lines.push_back(std::move(path));
    figure.texts.push_back({{legend.x + 27, legend.y + 4}, shortened(lines[i].name, 16)});
  }
  return figure;
}

Figure concept_map(const Analysis& analysis, const Composite& across, const Composite& up) {
  const double side = analysis.study.concepts.size() > 25 ? 760 : 520;
  const Frame plot{{56, 14}, {56 + side, 14 + 0.72 * side}};
  const std::vector<double> xs = analysis.by_concept(across);
  const std::vector<double> ys = analysis.by_concept(up);
  const Axis x_axis = axis_for(xs, 0.1);
  const Axis y_axis = axis_for(ys, 0.07);
  const auto at = [&](double x, double y) {
    return Point{std::lerp(plot.low.x, plot.high.x, x_axis.share(x)),
                 std::lerp(plot.high.y, plot.low.y, y_axis.share(y))};
  };
  Figure figure{{plot.high.x + 60, plot.high.y + 46}};
  for (const double tick : round_steps(x_axis.low, x_axis.high, 6)) {
    figure.lines.push_back({{at(tick, y_axis.low), at(tick, y_axis.high)}, tick == 0 ? 0xBBBBBB : 0xEEEEEEU});
    figure.texts.push_back({{at(tick, 0).x, plot.high.y + 16}, format_number(tick), Anchor::middle});
  }
  for (const double tick : round_steps(y_axis.low, y_axis.high, 6)) {
    figure.lines.push_back({{at(x_axis.low, tick), at(x_axis.high, tick)}, tick == 0 ? 0xBBBBBB : 0xEEEEEEU});
    figure.texts.push_back({{plot.low.x - 7, at(0, tick).y + 4}, format_number(tick), Anchor::end});
  }
  figure.lines.push_back({{plot.low, {plot.low.x, plot.high.y}, plot.high}});
  figure.texts.push_back({{(plot.low.x + plot.high.x) / 2, plot.high.y + 38}, across.name, Anchor::middle});
  figure.texts.push_back({{14, (plot.low.y + plot.high.y) / 2}, up.name, Anchor::middle, -90});
  std::vector<std::string> names;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    if (std::isnan(xs[i] + ys[i])) continue;
    figure.dots.push_back({at(xs[i], ys[i]), colour_of(analysis.concepts.clusters[i]), xs.size() > 100 ? 2.5 : 4});
    names.push_back(analysis.study.concepts[i]);
  }
  label_dots(figure, names, {(plot.low.x + plot.high.x) / 2, (plot.low.y + plot.high.y) / 2});
  return figure;
}

Figure tree_figure(const Analysis& analysis) {
  constexpr double width = 360;
  const Tree& tree = analysis.concepts.tree;
  const double left = widest(analysis.study.concepts) + 22;
  const std::vector<std::size_t> leaves = tree.leaves();
  const double bottom = 6 + row_height * leaves.size();
  const double highest = std::max(tree.mergers.back().height, 1e-9);
  Figure figure{{left + width + 20, bottom + 40}};
  std::vector<Point> nodes(leaves.size());
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    const Point place = nodes[leaves[i]] = {left, 6 + row_height * (i + 0.5)};
    figure.dots.push_back({place, colour_of(analysis.concepts.clusters[leaves[i]]), 4});
    figure.texts.push_back({{left - 9, place.y + 4}, shortened(analysis.study.concepts[leaves[i]]), Anchor::end});
  }
  for (const auto& [first, second, height] : tree.mergers) {
    const double x = left + width * height / highest;
    figure.lines.push_back({{nodes[first], {x, nodes[first].y}, {x, nodes[second].y}, nodes[second]}});
    nodes.push_back({x, (nodes[first].y + nodes[second].y) / 2});
  }
  figure.lines.push_back({{{left, bottom}, {left + width, bottom}}, 0xBBBBBB});
  for (const double tick : round_steps(0, highest, 5))
    figure.texts.push_back({{left + width * tick / highest, bottom + 15}, format_number(tick), Anchor::middle});
  figure.texts.push_back({{left + width / 2, bottom + 33}, "height of the merger", Anchor::middle});
  return figure;
}

Figure network_figure(const Model& model) {
  // Scales kept, sums of those, bends, and scales restored.
  std::vector<std::vector<UnitId>> layers(4);
  std::vector<std::string> kept;
  std::vector<std::string> restored;
  for (const Target& target : model.targets) {
    layers[3].push_back(target.outputs[0]);
    restored.push_back(target.name);
  }
  // A unit that only shifts a scale is drawn as that scale.
  std::map<UnitId, UnitId> drawn_as;
  for (const UnitId id : feeding_order(model.network, layers[3])) {
    const Unit& unit = model.network[id];
    drawn_as[id] = id;
    if (unit.input) {
      layers[0].push_back(id);
      kept.push_back(unit.input->column);
    } else if (std::ranges::count(layers[3], id) == 0) {
      if (unit.activation == Activation::linear && unit.links.size() == 1) {
        drawn_as[id] = drawn_as[unit.links[0].source];
      } else {
        layers[unit.activation == Activation::linear ? 1 : 2].push_back(id);
      }
    }
  }
  layers.erase(std::remove(layers.begin() + 1, layers.end() - 1, std::vector<UnitId>{}), layers.end() - 1);
  const std::size_t last = layers.size() - 1;
  const double left = widest(kept) + 14;
  const double width = 100 + 100.0 * last;
  const double height = row_height * std::ranges::max(layers, {}, &std::vector<UnitId>::size).size();
  Figure figure{{left + width + widest(restored) + 14, height + 8}};
  std::map<UnitId, Point> places;
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    for (std::size_t i = 0; i < layers[layer].size(); ++i) {
      const Point place{left + width * layer / last, 4 + height * (i + 0.5) / layers[layer].size()};
      places[layers[layer][i]] = place;
      figure.dots.push_back({place, layer % last == 0 ? Figure::ink : colour_of(2), layer == 0 ? 5 : 3.5});
      if (layer == 0) figure.texts.push_back({{place.x - 10, place.y + 4}, shortened(kept[i]), Anchor::end});
      if (layer == last) figure.texts.push_back({{place.x + 8, place.y + 4}, shortened(restored[i])});
    }
  }
  for (const auto& [id, place] : places) {
    for (const Link& link : model.network[id].links) {
      const double strength = std::min(std::abs(link.weight), 1.0);
      figure.lines.push_back({{places[drawn_as[link.source]], place},
                              tinted(colour_of(link.weight < 0 ? 1 : 0), 0.3 + 0.7 * strength),
                              0.5 + 2.5 * strength});
    }
  }
  std::ranges::stable_sort(figure.lines, {}, &Figure::Line::width);
  return figure;
}

Figure heat_figure(const HeatMap& map) {
  const double width = map.words.empty() ? 22 : 52;
  const bool slants = widest(map.columns) > width;
  const double left = widest(map.rows) + 10;
  const double top = slants ? 0.87 * widest(map.columns) + 14 : 22;
  Figure figure{{left + width * map.columns.size() + (slants ? widest(map.columns) / 2 : 6),
                 top + row_height * map.rows.size() + 4}};
  for (std::size_t column = 0; column < map.columns.size(); ++column) {
    figure.texts.push_back({{left + width * (column + 0.5) + (slants ? 2 : 0), top - 6},
                            shortened(map.columns[column]),
                            slants ? Anchor::start : Anchor::middle,
                            slants ? -60 : 0});
  }
  for (std::size_t row = 0; row < map.rows.size(); ++row) {
    const double y = top + row_height * row;
    figure.texts.push_back({{left - 7, y + 12.5}, shortened(map.rows[row]), Anchor::end});
    for (std::size_t column = 0; column < map.columns.size(); ++column) {
      const double value = std::isnan(map.values[row][column]) ? 0 : std::clamp(map.values[row][column], -1.0, 1.0);
      const Colour fill = std::abs(value) < 0.04
                              ? 0xF5F6F8
                              : tinted(colour_of(value < 0 ? 1 : 0), (map.words.empty() ? 1 : 0.6) * std::abs(value));
      figure.boxes.push_back({{left + width * column, y}, {width - 1, row_height - 1}, fill});
      if (!map.words.empty() && !map.words[row][column].empty())
        figure.texts.push_back({{left + width * (column + 1) - 9, y + 12.5}, map.words[row][column], Anchor::end});
    }
  }
  return figure;
}

}  // namespace limpid::semantic
