#pragma once

#include <graphviz/cgraph.h>
#include <graphviz/gvc.h>

#include <functional>
#include <memory>
#include <mutex>

#include "limpid/report/diagram.hpp"

namespace limpid {

/// A diagram's nodes and edges as a graph that runs from left to right. Graphviz keeps global state, so a second
/// object waits until the first is gone.
class Graphviz {
 public:
  static constexpr double points_an_inch = 72;

  explicit Graphviz(const Diagram& diagram);

  static void set(void* object, std::string attribute, const std::string& value);

  /// Lays the graph out, and calls `use` while the layout lasts.
  void with_layout(const char* engine, const std::function<void(GVC_t*)>& use) const;

  [[nodiscard]] Agraph_t* graph() const { return graph_.get(); }

  /// In the diagram's order.
  std::vector<Agnode_t*> nodes;
  std::vector<Agedge_t*> edges;

 private:
  std::unique_lock<std::mutex> lock_;
  std::unique_ptr<Agraph_t, decltype(&agclose)> graph_;
};

}  // namespace limpid
