#pragma once

#include "desk.hpp"

namespace limpid::editor {

/// A pane's network as it lies on the screen in this frame.
class Scene {
 public:
  struct Box {
    ImVec2 low;
    ImVec2 high;

    [[nodiscard]] bool meets(const Box& other) const {
      return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
    }
  };

  Scene(const Pane& pane, Box view);

  /// Pixels for one of the canvas's own units.
  [[nodiscard]] static float pixels(const Pane& pane) { return pane.zoom * ImGui::GetStyle().FontScaleDpi; }

  [[nodiscard]] const Box& box(std::size_t node) const { return boxes_[node]; }
  /// Where a link is pulled out of a node.
  [[nodiscard]] ImVec2 port(std::size_t node) const;
  [[nodiscard]] std::optional<std::size_t> node_at(ImVec2 point) const;
  [[nodiscard]] std::optional<std::size_t> edge_at(ImVec2 point) const;
  [[nodiscard]] std::size_t edges_shown() const { return curves_.size(); }

  /// `lost` is null, or says what to grey out.
  void paint(const Preview* lost, std::optional<std::size_t> hovered_node,
             std::optional<std::size_t> hovered_edge) const;

 private:
  struct Curve {
    std::size_t edge = 0;
    ImVec2 from;
    ImVec2 to;
    /// It runs on level to here, past any wider units in the same column.
    float end = 0;

    [[nodiscard]] ImVec2 at(float share) const;
  };

  [[nodiscard]] std::pair<UnitId, UnitId> ends(std::size_t edge) const;
  [[nodiscard]] bool is_lit(std::size_t edge) const;
  [[nodiscard]] ImU32 colour_of(std::size_t edge, const Preview* lost) const;
  void spread_ends();
  void paint_edge(const Curve& curve, const Preview* lost, bool is_hovered) const;
  void paint_weights(const Preview* lost) const;
  void paint_node(std::size_t index, const Preview* lost, bool is_hovered) const;
  void paint_badge(std::size_t index) const;

  const Pane& pane_;
  const Diagram& diagram_;
  Box view_;
  float scale_;
  float font_size_;
  std::vector<Box> boxes_;
  /// Strongest first.
  std::vector<Curve> curves_;
};

}  // namespace limpid::editor
