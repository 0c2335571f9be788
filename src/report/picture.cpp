#include "limpid/report/picture.hpp"

#include "graphviz.hpp"
#include "limpid/data/error.hpp"

namespace limpid {
namespace {

// From Okabe and Ito's palette, which colour-blind readers can tell apart.
constexpr const char* raising = "#0072B2";
constexpr const char* lowering = "#D55E00";
constexpr const char* neutral = "#666666";

/// Graphviz gives backslashes and ampersands a meaning in labels.
std::string to_label(std::string_view text) {
  std::string label;
  for (const char c : text) label += c == '\n' ? "\\n" : c == '\\' ? "\\\\" : c == '&' ? "&amp;" : std::string{c};
  return label;
}

void style(Agnode_t* node, const Diagram::Node& shown) {
  constexpr std::array styles{"filled", "filled,rounded", "filled,bold"};
  constexpr std::array fills{"#F4F4F4", "#DCEBF7", "#FFF3C4"};
  Graphviz::set(node, "label", to_label(shown.label));
  Graphviz::set(node, "height", "0.3");
  Graphviz::set(node, "style", styles.at(static_cast<std::size_t>(shown.role)));
  Graphviz::set(node, "fillcolor", fills.at(static_cast<std::size_t>(shown.role)));
  Graphviz::set(node, "color", neutral);
  Graphviz::set(node, "fontname", "Helvetica");
  Graphviz::set(node, "fontsize", "11");
}

void style(Agedge_t* edge, const Diagram::Edge& shown) {
  const char* colour = shown.label.empty() ? neutral : shown.weight < 0 ? lowering : raising;
  if (!shown.label.empty()) Graphviz::set(edge, "label", shown.label);
  Graphviz::set(edge, "color", colour);
  Graphviz::set(edge, "fontcolor", colour);
  Graphviz::set(edge, "fontname", "Helvetica");
  Graphviz::set(edge, "fontsize", "10");
  Graphviz::set(edge, "arrowsize", "0.6");
}

std::string draw(const Model& model, const char* format, const Places& places = {}) {
  validate(model);
  const Diagram diagram = diagram_of(model);
  const Graphviz graphviz{diagram};
  Graphviz::set(graphviz.graph(), "nodesep", "0.12");
  Graphviz::set(graphviz.graph(), "ranksep", "0.5");
  if (std::string_view{format} == "png") {
    Graphviz::set(graphviz.graph(), "dpi", "192");
    Graphviz::set(graphviz.graph(), "size", "30,30");
  }
  for (std::size_t i = 0; i < diagram.edges.size(); ++i) style(graphviz.edges[i], diagram.edges[i]);
  for (std::size_t i = 0; i < diagram.nodes.size(); ++i) {
    style(graphviz.nodes[i], diagram.nodes[i]);
    if (places.empty()) continue;
    const Point& place = places.at(diagram.nodes[i].id);
    Graphviz::set(graphviz.nodes[i], "pos", std::format("{},{}", place.x, -place.y));
  }
  std::string picture;
  graphviz.with_layout(places.empty() ? "dot" : "nop", [&](GVC_t* context) {
    char* data = nullptr;
    std::size_t size = 0;
    const bool drawn = gvRenderData(context, graphviz.graph(), format, &data, &size) == 0;
    const std::unique_ptr<char, decltype(&gvFreeRenderData)> owner{data, gvFreeRenderData};
    if (!drawn) throw Error{"Graphviz could not draw the network. Check that its plugins are installed (dot -c)."};
    picture.assign(data, size);
  });
  return picture;
}

}  // namespace

std::string to_dot(const Model& model) { return draw(model, "canon"); }

std::string to_svg(const Model& model, const Places& places) { return draw(model, "svg", places); }

std::string to_png(const Model& model, const Places& places) { return draw(model, "png", places); }

}  // namespace limpid
