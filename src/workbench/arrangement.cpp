#include "limpid/workbench/arrangement.hpp"

#include <algorithm>
#include <cmath>

namespace limpid::workbench {
namespace {

struct Box {
  Point centre;
  Point size;

  [[nodiscard]] bool overlaps(const Box& other) const {
    return 2 * std::abs(centre.x - other.centre.x) < size.x + other.size.x &&
           2 * std::abs(centre.y - other.centre.y) < size.y + other.size.y;
  }
};

bool is_tidy(const Places& places, const Diagram& diagram, std::span<const Point> sizes) {
  std::vector<Box> boxes;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const auto place = places.find(diagram.nodes[i].id);
    if (place == places.end()) return false;
    const Box box{place->second, {sizes[i].x, sizes[i].y + 3}};
    if (std::ranges::any_of(boxes, [&](const Box& other) { return box.overlaps(other); })) return false;
    boxes.push_back(box);
  }
  return std::ranges::all_of(diagram.edges, [&](const Diagram::Edge& edge) {
    return 2 * (boxes[edge.to].centre.x - boxes[edge.from].centre.x) > sizes[edge.to].x + sizes[edge.from].x;
  });
}

/// New units keep the pattern of a fresh layout, level with the answers and as far down as it takes to find room.
void fit_in(Places& places, const Diagram& diagram, std::span<const Point> sizes) {
  const auto is_placed = [&](const Diagram::Node& node) { return places.contains(node.id); };
  if (std::ranges::all_of(diagram.nodes, is_placed)) return;
  const Places fresh = lay_out(diagram, sizes);
  const UnitId answer = diagram.nodes[0].id;
  const Point anchor = places.contains(answer) ? places[answer] : fresh.at(answer);
  std::vector<Box> old;
  std::vector<std::pair<UnitId, Box>> added;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const UnitId id = diagram.nodes[i].id;
    const Point own{fresh.at(id).x - fresh.at(answer).x + anchor.x, fresh.at(id).y - fresh.at(answer).y + anchor.y};
    if (places.contains(id)) {
      old.push_back({places[id], {sizes[i].x + 20, sizes[i].y + 20}});
    } else {
      added.emplace_back(id, Box{own, sizes[i]});
    }
  }
  const auto collides = [&](const auto& entry) {
    return std::ranges::any_of(old, [&](const Box& other) { return entry.second.overlaps(other); });
  };
  while (std::ranges::any_of(added, collides)) {
    for (auto& [id, box] : added) box.centre.y += 20;
  }
  for (const auto& [id, box] : added) places[id] = box.centre;
}

}  // namespace

bool arrange(Arrangement& arrangement, const Diagram& diagram, std::span<const Point> sizes) {
  if (arrangement.is_by_hand) fit_in(arrangement.places, diagram, sizes);
  if (arrangement.is_by_hand || is_tidy(arrangement.places, diagram, sizes)) return false;
  arrangement.places = lay_out(diagram, sizes);
  return true;
}

}  // namespace limpid::workbench
