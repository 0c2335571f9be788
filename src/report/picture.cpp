#include "limpid/report/picture.hpp"

#include <graphviz/cgraph.h>
#include <graphviz/gvc.h>

#include <map>
#include <memory>
#include <mutex>

#include "limpid/core/graph.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/phrases.hpp"

namespace limpid {
namespace {

// From Okabe and Ito's palette, which colour-blind readers can tell apart.
constexpr const char* raising = "#0072B2";
constexpr const char* lowering = "#D55E00";

/// Graphviz gives backslashes and ampersands a meaning in labels. Long ones are broken at spaces.
std::string to_label(std::string_view text) {
  constexpr std::size_t line_bytes = 40;
  std::string label;
  std::size_t length = 0;
  for (const char c : text) {
    if (c == '\n' || (c == ' ' && length > line_bytes)) {
      label += "\\n";
      length = 0;
    } else {
      label += c == '\\' ? "\\\\" : c == '&' ? "&amp;" : std::string{c};
      ++length;
    }
  }
  return label;
}

void set(void* object, std::string attribute, const std::string& value) {
  agsafeset(object, attribute.data(), value.c_str(), "");
}

class Drawing {
 public:
  explicit Drawing(const Model& model) : network_{model.network}, phrases_{model} {
    set(graph_.get(), "rankdir", "LR");
    set(graph_.get(), "nodesep", "0.12");
    set(graph_.get(), "ranksep", "0.5");
    for (const Target& target : model.targets) add_target(target);
    for (const UnitId id : feeding_order(network_, model.outputs())) {
      const Unit& unit = network_[id];
      if (unit.input || unit.is_cell_unit()) continue;
      for (const Link& link : unit.links) add_link(unit, link);
    }
  }

  [[nodiscard]] std::string render(const char* layout, const char* format) const {
    const std::unique_ptr<GVC_t, decltype(&gvFreeContext)> context{gvContext(), gvFreeContext};
    char* data = nullptr;
    std::size_t size = 0;
    const bool drawn = gvLayout(context.get(), graph_.get(), layout) == 0 &&
                       gvRenderData(context.get(), graph_.get(), format, &data, &size) == 0;
    const std::unique_ptr<char, decltype(&gvFreeRenderData)> owner{data, gvFreeRenderData};
    gvFreeLayout(context.get(), graph_.get());
    if (!drawn) throw Error{"Graphviz could not draw the network. Check that its plugins are installed (dot -c)."};
    return {data, size};
  }

 private:
  Agnode_t* add_node(const std::string& label, const char* style, const char* colour) {
    std::string name = std::format("n{}", agnnodes(graph_.get()));
    Agnode_t* node = agnode(graph_.get(), name.data(), 1);
    set(node, "label", to_label(label));
    set(node, "shape", "box");
    set(node, "height", "0.3");
    set(node, "style", style);
    set(node, "fillcolor", colour);
    set(node, "color", "#666666");
    set(node, "fontname", "Helvetica");
    set(node, "fontsize", "11");
    return node;
  }

  void add_target(const Target& target) {
    const auto list = target.odds ? std::nullopt : if_then_list(network_, target);
    for (std::size_t k = 0; k < target.outputs.size(); ++k) {
      std::string label = format_name(target.name);
      if (target.task == Task::classes) label += " is " + in_quotes(target.classes[target.has_cutoff() ? 1 : k]);
      const double bias = network_[target.outputs[k]].bias;
      if (target.has_cutoff()) label += "\nif points >= " + format_number(target.cutoff);
      if (bias != 0) label += list ? "\notherwise" : "\n" + format_signed(bias) + " always";
      nodes_[target.outputs[k]] = add_node(label, "filled,bold", "#FFF3C4");
      if (list) rule_counts_[target.outputs[k]] = list->rules.size();
    }
  }

  [[nodiscard]] std::string hidden_label(const Unit& unit) const {
    const std::string name = phrases_.is_defined(unit.id) ? phrases_.reference(unit.id) + '\n' : "";
    if (unit.is_product()) return "the amount, if the condition holds";
    if (phrases_.quorum(unit)) return name + phrases_.quorum_words(unit);
    if (const auto phrase = phrases_.in_place(unit.id)) return name + *phrase;
    if (phrases_.is_count(unit)) return name + "count";
    return name + std::string{unit.activation == Activation::linear ? "sum" : activation_names[unit.activation]} +
           (unit.bias == 0 ? "" : ", " + format_signed(unit.bias) + " always");
  }

  Agnode_t* node_of(const Unit& unit) {
    const auto [entry, added] = nodes_.try_emplace(unit.id);
    if (added) {
      const bool reads_column = unit.input || unit.is_cell_unit();
      entry->second = add_node(hidden_label(unit), reads_column ? "filled" : "filled,rounded",
                               reads_column ? "#F4F4F4" : "#DCEBF7");
    }
    return entry->second;
  }

  void add_link(const Unit& unit, const Link& link) {
    Agedge_t* edge = agedge(graph_.get(), node_of(network_[link.source]), node_of(unit), nullptr, 1);
    const auto list = rule_counts_.find(unit.id);
    const bool is_weighed =
        list != rule_counts_.end() || !(phrases_.quorum(unit) || phrases_.is_count(unit) || phrases_.in_place(unit.id));
    const char* colour = !is_weighed ? "#666666" : link.weight < 0 ? lowering : raising;
    if (is_weighed) {
      set(edge, "label",
          list == rule_counts_.end() ? format_signed(link.weight)
                                     : std::format("rule {}", list->second + 1 - std::ilogb(link.weight)));
    }
    set(edge, "color", colour);
    set(edge, "fontcolor", colour);
    set(edge, "fontname", "Helvetica");
    set(edge, "fontsize", "10");
    set(edge, "arrowsize", "0.6");
  }

  const Network& network_;
  Phrases phrases_;
  std::string name_ = "limpid";
  std::unique_ptr<Agraph_t, decltype(&agclose)> graph_{agopen(name_.data(), Agdirected, nullptr), agclose};
  std::map<UnitId, Agnode_t*> nodes_;
  /// For the outputs of an if-then list.
  std::map<UnitId, std::size_t> rule_counts_;
};

std::string draw(const Model& model, const char* format) {
  // Graphviz keeps global state.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock{one_at_a_time};
  validate(model);
  return Drawing{model}.render("dot", format);
}

}  // namespace

std::string to_dot(const Model& model) { return draw(model, "canon"); }

std::string to_svg(const Model& model) { return draw(model, "svg"); }

}  // namespace limpid
