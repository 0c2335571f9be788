#include "graphviz.hpp"

#include "limpid/data/error.hpp"

namespace limpid {
namespace {

std::mutex one_at_a_time;

}  // namespace

Graphviz::Graphviz(const Diagram& diagram)
    : lock_{one_at_a_time}, graph_{agopen(std::string{"limpid"}.data(), Agdirected, nullptr), agclose} {
  set(graph(), "rankdir", "LR");
  for (std::size_t i = 0; i < diagram.nodes.size(); ++i)
    set(nodes.emplace_back(agnode(graph(), std::format("n{}", i).data(), 1)), "shape", "box");
  for (const Diagram::Edge& edge : diagram.edges)
    edges.push_back(agedge(graph(), nodes[edge.from], nodes[edge.to], nullptr, 1));
}

void Graphviz::set(void* object, std::string attribute, const std::string& value) {
  agsafeset(object, attribute.data(), value.c_str(), "");
}

void Graphviz::with_layout(const char* engine, const std::function<void(GVC_t*)>& use) const {
  const auto release = [this](GVC_t* context) {
    gvFreeLayout(context, graph());
    gvFreeContext(context);
  };
  const std::unique_ptr<GVC_t, decltype(release)> context{gvContext(), release};
  if (gvLayout(context.get(), graph(), engine) != 0)
    throw Error{"Graphviz could not lay out the network. Check that its plugins are installed (dot -c)."};
  use(context.get());
}

}  // namespace limpid
