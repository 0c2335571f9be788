#include <algorithm>
#include <format>

#include "graphviz.hpp"

namespace limpid {
namespace {

constexpr double row_gap = 7;
constexpr double column_gap = 64;

Places in_columns(const Diagram& diagram, std::span<const Point> sizes) {
  std::vector<std::size_t> depths(sizes.size());
  for (const Diagram::Edge& edge : diagram.edges) depths[edge.to] = std::max(depths[edge.to], depths[edge.from] + 1);
  const std::size_t deepest = std::ranges::max(depths);
  std::vector<Point> columns(deepest + 1);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (diagram.nodes[i].role == Diagram::Role::answer) depths[i] = deepest;
    Point& column = columns[depths[i]];
    column = {std::max(column.x, sizes[i].x), column.y + sizes[i].y + row_gap};
  }
  // Tall columns stand far apart, or the links between them would all be steep.
  const double gap = std::max(column_gap, 1.4 * std::ranges::max(columns, {}, &Point::y).y / deepest);
  std::vector<Point> next;
  double left = 0;
  for (const Point& column : columns) {
    next.push_back({left + column.x / 2, -column.y / 2});
    left += column.x + gap;
  }
  Places places;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    Point& top = next[depths[i]];
    places[diagram.nodes[i].id] = {top.x, top.y + sizes[i].y / 2};
    top.y += sizes[i].y + row_gap;
  }
  return places;
}

}  // namespace

Places lay_out(const Diagram& diagram, std::span<const Point> sizes) {
  if (diagram.is_dense()) return in_columns(diagram, sizes);
  const auto inches = [](double points) { return std::format("{}", points / Graphviz::points_an_inch); };
  const Graphviz graphviz{diagram};
  Graphviz::set(graphviz.graph(), "nodesep", inches(row_gap));
  Graphviz::set(graphviz.graph(), "ranksep", inches(column_gap + std::min<double>(diagram.edges.size(), 200)));
  Graphviz::set(graphviz.graph(), "splines", "none");
  // Left alone, the search for the best order and spacing can take seconds.
  Graphviz::set(graphviz.graph(), "nslimit", "3");
  Graphviz::set(graphviz.graph(), "mclimit", diagram.edges.size() > 100 ? "0.2" : "1");
  std::string name = "answers";
  Agraph_t* answers = agsubg(graphviz.graph(), name.data(), 1);
  Graphviz::set(answers, "rank", "sink");
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    Agnode_t* node = graphviz.nodes[i];
    Graphviz::set(node, "label", "");
    Graphviz::set(node, "fixedsize", "true");
    Graphviz::set(node, "width", inches(sizes[i].x));
    Graphviz::set(node, "height", inches(sizes[i].y));
    if (diagram.nodes[i].role == Diagram::Role::answer) agsubnode(answers, node, 1);
  }
  Places places;
  graphviz.with_layout("dot", [&](GVC_t* /*context*/) {
    // A column is flush right, so that links leave it without passing behind a neighbour. The answers are flush left.
    std::map<int, double> widths;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      double& width = widths[ND_rank(graphviz.nodes[i])];
      width = std::max(width, sizes[i].x);
    }
    // Windows are wide, so a tall network spreads out.
    const pointf extent = GD_bb(graphviz.graph()).UR;
    const double spread =
        std::clamp((1.8 * extent.y - extent.x) / std::max<double>(widths.size() - 1.0, 1), 0.0, 150.0);
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      Agnode_t* node = graphviz.nodes[i];
      const double column = std::distance(widths.begin(), widths.find(ND_rank(node)));
      const double shift =
          (widths[ND_rank(node)] - sizes[i].x) / (diagram.nodes[i].role == Diagram::Role::answer ? -2 : 2);
      places[diagram.nodes[i].id] = {ND_coord(node).x + shift + column * spread, -ND_coord(node).y};
    }
  });
  return places;
}

}  // namespace limpid
