#include "limpid/core/graph.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/topological_sort.hpp>

#include "limpid/data/error.hpp"

namespace limpid {

std::vector<UnitId> feeding_order(const Network& network, std::span<const UnitId> roots) {
  // Edges run from a unit to its sources, so a search from the roots finishes sources first.
  const std::vector<Unit>& units = network.units();
  std::vector<std::pair<std::size_t, std::size_t>> edges;
  for (std::size_t i = 0; i < units.size(); ++i) {
    for (const Link& link : units[i].links) edges.emplace_back(i, network.index(link.source));
  }
  const boost::compressed_sparse_row_graph<> graph{boost::edges_are_sorted, edges.begin(), edges.end(), units.size()};

  std::vector<std::size_t> finished;
  std::vector colours(units.size(), boost::white_color);
  try {
    for (const UnitId root : roots) {
      const std::size_t start = network.index(root);
      if (colours[start] != boost::white_color) continue;
      boost::depth_first_visit(graph, start, boost::topo_sort_visitor{std::back_inserter(finished)}, colours.data());
    }
  } catch (const boost::not_a_dag&) {
    throw Error{"a unit feeds itself, directly or through others."};
  }
  std::vector<UnitId> order;
  order.reserve(finished.size());
  for (const std::size_t index : finished) order.push_back(units[index].id);
  return order;
}

std::vector<std::size_t> count_uses(const Network& network, std::span<const UnitId> roots) {
  std::vector<std::size_t> uses(network.units().size());
  for (const UnitId id : feeding_order(network, roots)) {
    for (const Link& link : network[id].links) ++uses[network.index(link.source)];
  }
  return uses;
}

std::size_t count_terms(const Network& network, std::span<const UnitId> roots) {
  const std::vector<std::size_t> uses = count_uses(network, roots);
  std::size_t terms = 0;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    if (uses[i] > 0) terms += network.units()[i].input ? uses[i] : uses[i] - 1;
  }
  return terms;
}

}  // namespace limpid
