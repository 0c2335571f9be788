#pragma once

#include "canvas_painter.hpp"

namespace limpid::editor {

/// One pane's header and network, and what the pointer does to them.
class Canvas {
 public:
  explicit Canvas(std::size_t index) : index_{index} {}

  void draw(Desk& desk);

 private:
  enum class Drag { none, view, box, units, link };

  void draw_header(Desk& desk, Pane& pane) const;
  void press(Desk& desk, Pane& pane, const Scene& scene);
  void drag(Desk& desk, Pane& pane, const Scene& scene, const Scene::Box& view);
  void release(Desk& desk, Pane& pane, const Scene& scene, const Scene::Box& view);
  void move_selection(Desk& desk, Pane& pane, Point by) const;
  void take_drop(Desk& desk, const Pane& pane, const Scene::Box& view) const;
  void describe(const Pane& pane) const;

  std::size_t index_;
  Drag drag_ = Drag::none;
  /// Under the pointer, by their indices in the diagram.
  std::optional<std::size_t> node_;
  std::optional<std::size_t> edge_;
  /// The unit that a drag started on, and how far the selection has moved.
  UnitId held_{};
  Point moved_;
  ImVec2 size_;
};

}  // namespace limpid::editor
