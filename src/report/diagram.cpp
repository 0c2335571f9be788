#include "limpid/report/diagram.hpp"

#include <cmath>
#include <format>

#include "limpid/core/graph.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/phrases.hpp"

namespace limpid {
namespace {

/// Broken at spaces into lines of about equal length.
std::string in_short_lines(std::string_view text) {
  constexpr std::size_t line_length = 26;
  if (const std::size_t end = text.find('\n'); end != std::string_view::npos)
    return in_short_lines(text.substr(0, end)) + '\n' + in_short_lines(text.substr(end + 1));
  const std::size_t lines = text_length(text) / line_length + 1;
  const std::size_t even = text.size() / lines;
  const std::size_t before = text.rfind(' ', even);
  const std::size_t after = text.find(' ', even);
  const std::size_t space = before != std::string_view::npos && even - before < after - even ? before : after;
  // A line of its own is not worth it for the number alone.
  if (lines == 1 || space == std::string_view::npos || text.size() - space < 8) return std::string{text};
  return std::format("{}\n{}", text.substr(0, space), in_short_lines(text.substr(space + 1)));
}

class Draughtsman {
 public:
  explicit Draughtsman(const Model& model) : network_{model.network}, phrases_{model} {
    for (const Target& target : model.targets) add_target(target);
    for (const UnitId id : feeding_order(network_, model.roots())) {
      const Unit& unit = network_[id];
      if (!unit.name.empty()) node_of(unit);
      if (unit.is_leaf()) continue;
      for (const Link& link : unit.links) add_link(unit, link);
    }
  }

  Diagram diagram;

 private:
  void add_target(const Target& target) {
    const auto list = target.odds ? std::nullopt : if_then_list(network_, target);
    for (std::size_t k = 0; k < target.outputs.size(); ++k) {
      std::string label = format_name(target.name);
      if (target.task == Task::classes) label += " is " + in_quotes(target.classes[target.has_cutoff() ? 1 : k]);
      const double bias = network_[target.outputs[k]].bias;
      if (target.has_cutoff()) label += "\nif points >= " + format_number(target.cutoff);
      if (bias != 0) label += list ? "\notherwise" : "\n" + brief(bias) + " always";
      nodes_[target.outputs[k]] = diagram.nodes.size();
      diagram.nodes.push_back({target.outputs[k], Diagram::Role::answer, in_short_lines(label)});
      if (list) rule_counts_[target.outputs[k]] = list->rules.size();
    }
  }

  /// A network that is not rounded yet has weights of many digits.
  static std::string brief(double weight) { return format_signed(round_to_digits(weight, 5)); }

  [[nodiscard]] std::string hidden_label(const Unit& unit) const {
    const std::string name = phrases_.is_defined(unit.id) ? phrases_.reference(unit.id) + '\n' : "";
    if (unit.is_product()) return "the amount, if the condition holds";
    if (phrases_.quorum(unit)) return name + phrases_.quorum_words(unit);
    if (const auto phrase = phrases_.in_place(unit.id)) return name + *phrase;
    if (phrases_.is_count(unit)) return name + "count";
    return name + std::string{unit.activation == Activation::linear ? "sum" : activation_names[unit.activation]} +
           (unit.bias == 0 ? "" : ", " + brief(unit.bias) + " always");
  }

  std::size_t node_of(const Unit& unit) {
    const auto [entry, added] = nodes_.try_emplace(unit.id, diagram.nodes.size());
    if (added)
      diagram.nodes.push_back(
          {unit.id, unit.is_leaf() ? Diagram::Role::column : Diagram::Role::inner, in_short_lines(hidden_label(unit))});
    return entry->second;
  }

  void add_link(const Unit& unit, const Link& link) {
    Diagram::Edge edge{node_of(network_[link.source]), node_of(unit), link.weight};
    if (const auto list = rule_counts_.find(unit.id); list != rule_counts_.end()) {
      edge.label = std::format("rule {}", list->second + 1 - std::ilogb(link.weight));
    } else if (!phrases_.quorum(unit) && !phrases_.is_count(unit) && !phrases_.in_place(unit.id)) {
      edge.label = brief(link.weight);
    }
    diagram.edges.push_back(std::move(edge));
  }

  const Network& network_;
  Phrases phrases_;
  std::map<UnitId, std::size_t> nodes_;
  /// For the outputs of an if-then list.
  std::map<UnitId, std::size_t> rule_counts_;
};

}  // namespace

Diagram diagram_of(const Model& model) { return Draughtsman{model}.diagram; }

}  // namespace limpid
