#include "canvas_painter.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <ranges>

#include "limpid/data/decimal.hpp"

namespace limpid::editor {
namespace {

/// Software rendering cannot keep up with thousands, and nobody could tell them apart.
constexpr std::size_t most_dense_edges = 300;
constexpr std::size_t most_weights_shown = 60;
constexpr float least_font_size = 6;
constexpr float dimmed = 0.22F;

}  // namespace

Scene::Scene(const Pane& pane, Box view)
    : pane_{pane},
      diagram_{pane.portrait.diagram},
      view_{view},
      scale_{pixels(pane)},
      font_size_{std::floor(Desk::canvas_font_size * scale_ + 0.3F)} {
  const ImVec2 middle = (view.low + view.high) / 2;
  for (std::size_t i = 0; i < pane.places.size(); ++i) {
    const ImVec2 centre = middle + ImVec2(pane.places[i].x - pane.centre.x, pane.places[i].y - pane.centre.y) * scale_;
    const ImVec2 half = ImVec2(pane.sizes[i].x, pane.sizes[i].y) * (scale_ / 2);
    boxes_.push_back({ImFloor(centre - half), ImFloor(centre + half)});
  }
  const Selection& selection = pane.selection;
  for (const std::size_t i : pane.portrait.by_strength) {
    const auto [source, unit] = ends(i);
    // The selected units show all their own links.
    const bool is_asked_for =
        selection.units.contains(source) || selection.units.contains(unit) || selection.link == ends(i);
    if (diagram_.is_dense() && curves_.size() >= most_dense_edges * (is_asked_for ? 2 : 1)) continue;
    const Box& to = boxes_[diagram_.edges[i].to];
    curves_.push_back({i, port(diagram_.edges[i].from), {to.low.x, (to.low.y + to.high.y) / 2}, to.low.x});
  }
  if (!diagram_.is_dense()) spread_ends();
}

void Scene::spread_ends() {
  std::vector<std::vector<Curve*>> into(boxes_.size());
  for (Curve& curve : curves_) into[diagram_.edges[curve.edge].to].push_back(&curve);
  for (std::size_t node = 0; node < into.size(); ++node) {
    std::ranges::stable_sort(into[node], {}, [](const Curve* curve) { return curve->from.y; });
    const float count = into[node].size();
    const float step = std::min((boxes_[node].high.y - boxes_[node].low.y - 8 * scale_) / count, 7 * scale_);
    float column_start = boxes_[node].low.x;
    for (const Box& other : into[node].empty() ? std::span<const Box>{} : boxes_) {
      if (std::abs(other.high.x - boxes_[node].high.x) < 3) column_start = std::min(column_start, other.low.x);
    }
    for (std::size_t i = 0; i < into[node].size(); ++i) {
      Curve& curve = *into[node][i];
      curve.to = {column_start > curve.from.x + 20 * scale_ ? column_start : curve.end,
                  curve.to.y + (i - (count - 1) / 2) * step};
    }
  }
}

ImVec2 Scene::Curve::at(float share) const {
  const ImVec2 pull{to.x > from.x ? (to.x - from.x) / 2 : em(4), 0};
  return ImBezierCubicCalc(from, from + pull, to - pull, to, share);
}

std::pair<UnitId, UnitId> Scene::ends(std::size_t edge) const {
  return {diagram_.nodes[diagram_.edges[edge].from].id, diagram_.nodes[diagram_.edges[edge].to].id};
}

ImVec2 Scene::port(std::size_t node) const {
  return {boxes_[node].high.x, (boxes_[node].low.y + boxes_[node].high.y) / 2};
}

std::optional<std::size_t> Scene::node_at(ImVec2 point) const {
  for (std::size_t i = boxes_.size(); i-- > 0;) {
    if (boxes_[i].meets({point - ImVec2{em(0.4F), 0}, point})) return i;
  }
  return std::nullopt;
}

std::optional<std::size_t> Scene::edge_at(ImVec2 point) const {
  constexpr int pieces = 16;
  std::optional<std::size_t> nearest;
  float least = em(0.4F) * em(0.4F);
  for (const Curve& curve : curves_) {
    if (point.y < std::min(curve.from.y, curve.to.y) - em() || point.y > std::max(curve.from.y, curve.to.y) + em())
      continue;
    ImVec2 start = curve.from;
    for (int piece = diagram_.is_dense() ? pieces : 1; piece <= pieces + 1; ++piece) {
      const ImVec2 end =
          piece > pieces ? ImVec2{curve.end + 0.1F, curve.to.y} : curve.at(static_cast<float>(piece) / pieces);
      const float distance = ImLengthSqr(ImLineClosestPoint(start, end, point) - point);
      if (distance < least) std::tie(least, nearest) = std::pair{distance, curve.edge};
      start = end;
    }
  }
  return nearest;
}

bool Scene::is_lit(std::size_t edge) const {
  const auto [source, unit] = ends(edge);
  const Selection& selection = pane_.selection;
  if (diagram_.is_dense() && !selection.units.empty() && !selection.row)
    return selection.units.contains(source) || selection.units.contains(unit);
  if (selection.link && source == selection.link->first) return unit == selection.link->second;
  return pane_.light.units.empty() || (pane_.light.units.contains(source) && pane_.light.units.contains(unit));
}

ImU32 Scene::colour_of(std::size_t index, const Preview* lost) const {
  const Diagram::Edge& edge = diagram_.edges[index];
  const ImU32 own = edge.label.empty() ? palette().neutral : edge.weight < 0 ? palette().lowering : palette().raising;
  if (lost != nullptr) return lost->lost_links.contains(ends(index)) ? faded(palette().neutral, dimmed) : own;
  const float opacity =
      diagram_.edges.size() > most_weights_shown ? 0.25F + 0.65F * pane_.portrait.strengths[index] : 0.9F;
  return faded(own, is_lit(index) ? opacity : opacity * dimmed);
}

void Scene::paint_edge(const Curve& curve, const Preview* lost, bool is_hovered) const {
  const ImVec2 room{em(2), em(0.5F)};
  if (!view_.meets({ImMin(curve.from, curve.to) - room, ImMax(curve.from, ImVec2{curve.end, curve.to.y}) + room}))
    return;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float strength = pane_.portrait.strengths[curve.edge];
  const float width = diagram_.is_dense() ? std::round(1 + strength)
                                          : std::max((1 + 3.5F * strength) * std::min(scale_, em(0.1F)), 1.0F);
  const auto stroke = [&](ImU32 colour, float thickness) {
    const int pieces = diagram_.is_dense() ? 1 : 20;
    for (int piece = 0; piece <= pieces; ++piece) list.PathLineTo(curve.at(static_cast<float>(piece) / pieces));
    if (curve.end > curve.to.x + 1) list.PathLineTo({curve.end, curve.to.y});
    list.PathStroke(colour, 0, thickness);
  };
  if (is_hovered || (pane_.selection.link == ends(curve.edge) && lost == nullptr))
    stroke(faded(palette().accent, 0.25F), width + em(0.5F));
  stroke(colour_of(curve.edge, lost), width);
}

void Scene::paint_weights(const Preview* lost) const {
  const float size = font_size_;
  if (size < least_font_size + 1) return;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const bool shows_all = diagram_.edges.size() <= most_weights_shown;
  std::vector<Box> taken;
  for (const Curve& curve : curves_) {
    const std::string& label = diagram_.edges[curve.edge].label;
    const bool is_wanted = shows_all || (!pane_.light.units.empty() && is_lit(curve.edge));
    if (label.empty() || !is_wanted || diagram_.is_dense() || taken.size() == most_weights_shown) continue;
    const ImVec2 half = font(Face::plain)->CalcTextSizeA(size, FLT_MAX, 0, label.c_str()) / 2 + ImVec2{2 * scale_, 0};
    for (const float share : {0.25F, 0.35F, 0.5F, 0.65F, 0.15F, 0.78F}) {
      const Box box{ImFloor(curve.at(share) - half), ImFloor(curve.at(share) + half)};
      const auto is_in_the_way = [&](const Box& other) { return box.meets(other); };
      if (std::ranges::any_of(taken, is_in_the_way) || std::ranges::any_of(boxes_, is_in_the_way)) continue;
      const bool is_clear = lost != nullptr ? !lost->lost_links.contains(ends(curve.edge)) : is_lit(curve.edge);
      list.AddRectFilled(box.low, box.high, palette().panel, 3 * scale_);
      list.AddText(font(Face::plain), size, box.low + ImVec2{2 * scale_, 0},
                   faded(colour_of(curve.edge, lost) | IM_COL32_A_MASK, is_clear ? 1 : 0.4F), label.c_str());
      landmark(label, box.low, box.high);
      taken.push_back(box);
      break;
    }
  }
}

void Scene::paint_node(std::size_t index, const Preview* lost, bool is_hovered) const {
  const Box& box = boxes_[index];
  if (!view_.meets(box)) return;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Palette& colours = palette();
  const Diagram::Node& node = diagram_.nodes[index];
  const bool is_lost = lost != nullptr && lost->lost_units.contains(node.id);
  const bool is_dim = lost != nullptr ? is_lost : !pane_.light.units.empty() && !pane_.light.units.contains(node.id);
  const bool is_picked = pane_.selection.units.contains(node.id) && !is_lost;
  const std::array fills{colours.column_fill, colours.inner_fill, colours.answer_fill};
  const float rounding = (node.role == Diagram::Role::inner ? 10 : 3) * scale_;
  const float opacity = is_lost ? 0.35F : is_dim ? 0.5F : 1;

  if (pane_.found.contains(node.id)) {
    const ImVec2 halo{em(0.3F), em(0.3F)};
    list.AddRectFilled(box.low - halo, box.high + halo, IM_COL32(240, 200, 40, 200), rounding + halo.x);
  }
  const bool is_hollow = is_dim || !pane_.portrait.is_used[index];
  list.AddRectFilled(box.low, box.high, is_hollow ? colours.panel : fills.at(static_cast<std::size_t>(node.role)),
                     rounding);
  list.AddRect(box.low, box.high, is_picked || is_hovered ? colours.accent : faded(colours.neutral, opacity), rounding,
               0, is_picked ? em(0.16F) : 1);
  landmark(node.label, box.low, box.high);
  if (font_size_ < least_font_size) return;

  std::string_view rest = node.label;
  const float lines = std::ranges::count(rest, '\n') + 1;
  float top = (box.low.y + box.high.y - lines * font_size_) / 2;
  for (bool is_first = true; !rest.empty(); is_first = false, top += font_size_) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const bool is_title =
        is_first && node.role != Diagram::Role::column && (lines > 1 || node.role == Diagram::Role::answer);
    ImFont* face = font(is_title ? Face::bold : Face::plain);
    const float width = face->CalcTextSizeA(font_size_, FLT_MAX, 0, line.begin(), line.end()).x;
    list.AddText(face, font_size_, ImFloor(ImVec2{(box.low.x + box.high.x - width) / 2, top}),
                 faded(colours.text, opacity), line.begin(), line.end());
  }
  if (!is_lost) paint_badge(index);
}

void Scene::paint_badge(std::size_t index) const {
  const UnitId id = diagram_.nodes[index].id;
  std::string badge = pane_.portrait.is_frozen[index] ? "❄" : "";
  if (const auto value = pane_.light.values.find(id); value != pane_.light.values.end()) {
    badge = !pane_.portrait.model->network[id].is_condition() ? format_number(round_to_digits(value->second, 4))
            : value->second != 0                              ? "✓"
                                                              : "✗";
  }
  if (badge.empty()) return;
  const float size = std::floor(0.86F * font_size_);
  const ImVec2 half = font(Face::bold)->CalcTextSizeA(size, FLT_MAX, 0, badge.c_str()) / 2;
  const ImVec2 centre{boxes_[index].high.x - half.x, boxes_[index].low.y};
  const ImVec2 room{3 * scale_, scale_};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(centre - half - room, centre + half + room, badge == "✗" ? palette().line : palette().accent,
                     size);
  list.AddText(font(Face::bold), size, ImFloor(centre - half), badge == "✗" ? palette().faint : palette().on_accent,
               badge.c_str());
}

void Scene::paint(const Preview* lost, std::optional<std::size_t> hovered_node,
                  std::optional<std::size_t> hovered_edge) const {
  for (const auto& curve : std::views::reverse(curves_)) paint_edge(curve, lost, curve.edge == hovered_edge);
  paint_weights(lost);
  for (std::size_t i = 0; i < boxes_.size(); ++i) paint_node(i, lost, i == hovered_node);
}

}  // namespace limpid::editor
