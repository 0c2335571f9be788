#include "canvas.hpp"

#include <imgui_internal.h>

#include "actions.hpp"
#include "limpid/data/text.hpp"

namespace limpid::editor {
namespace {

constexpr double least_zoom = 0.01;
constexpr double most_zoom = 3;

/// Brings these units, or else all, into a view of this size.
void fit(Pane& pane, ImVec2 size, const std::set<UnitId>& units = {}) {
  ImRect bounds{FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX};
  for (std::size_t i = 0; i < pane.places.size(); ++i) {
    if (!units.empty() && !units.contains(pane.portrait.diagram.nodes[i].id)) continue;
    for (const double side : {-0.5, 0.5})
      bounds.Add(ImVec2(pane.places[i].x + side * pane.sizes[i].x, pane.places[i].y + side * pane.sizes[i].y));
  }
  const ImVec2 room = (size - ImVec2{em(1.2F), em(1.2F)}) / ImGui::GetStyle().FontScaleDpi / bounds.GetSize();
  pane.centre = {bounds.GetCenter().x, bounds.GetCenter().y};
  pane.zoom = std::clamp<double>(std::min(room.x, room.y), least_zoom, 1.25);
}

void zoom_about(Pane& pane, ImVec2 from_middle, double factor) {
  const double before = Scene::pixels(pane);
  pane.zoom = std::clamp(pane.zoom * factor, least_zoom, most_zoom);
  const double shift = 1 / before - 1 / Scene::pixels(pane);
  pane.centre = {pane.centre.x + from_middle.x * shift, pane.centre.y + from_middle.y * shift};
  pane.follows = false;
}

void note_in_corner(const Scene::Box& view, const std::string& words) {
  const std::string shown = fitted(words, view.high.x - view.low.x - em(0.6F));
  const ImVec2 start{view.high.x - em(0.3F) - width_of(shown), view.low.y + em(0.2F)};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(start, start + ImGui::CalcTextSize(shown.c_str()), faded(palette().panel, 0.85F));
  list.AddText(start, palette().faint, shown.c_str());
}

bool has_moved(ImGuiMouseButton mouse_button) { return ImGui::GetIO().MouseDragMaxDistanceSqr[mouse_button] > 25; }

}  // namespace

void Canvas::draw_header(Desk& desk, Pane& pane) const {
  const float start = ImGui::GetCursorPosX();
  const float width = ImGui::GetContentRegionAvail().x;
  const float search_width = std::min(em(9), width / 4);
  const float tools = search_width + em(6.6F);
  const std::string size = counted(pane.portrait.terms, "term");
  {
    const InFace bold{Face::bold};
    caption(fitted(pane.sheet->name, width - tools - em(4.5F)),
            desk.is_split && desk.active == index_ ? palette().accent : palette().text);
  }
  caption(fitted(size, start + width - tools - ImGui::GetCursorPosX()));
  ImGui::SetCursorPosX(start + width - tools);
  if (desk.active == index_ && desk.wanted == "Search") {
    desk.wanted.clear();
    ImGui::SetKeyboardFocusHere();
  }
  const bool entered = field("##Search", pane.search, "Search", search_width);
  if (ImGui::IsItemEdited()) pane.found = search(pane.portrait, pane.search);
  tip("Marks the units whose words match. Enter selects them.");
  if (entered && !pane.found.empty()) {
    pane.selection = {.units = pane.found};
    fit(pane, size_, pane.found);
    pane.follows = false;
  }
  ImGui::SameLine();
  if (button("Fit", "Show the whole network (F). The wheel zooms, and the right button drags the view."))
    pane.follows = pane.needs_fit = true;
  ImGui::SameLine();
  if (button("Tidy", "Lay the network out afresh.", pane.is_editable())) {
    desk.act([&desk, id = pane.sheet->id] { desk.session.arrangement(id) = {}; });
  }
}

void Canvas::press(Desk& desk, Pane& pane, const Scene& scene) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool is_left = ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  desk.active = index_;
  moved_ = {};
  drag_ = !is_left || ImGui::IsKeyDown(ImGuiKey_Space) || !pane.is_editable() ? Drag::view : Drag::box;
  if (drag_ == Drag::view) return;
  const Diagram& diagram = pane.portrait.diagram;
  const bool adds = io.KeyCtrl || io.KeyShift;
  if (const auto node = node_) {
    held_ = diagram.nodes[*node].id;
    const bool is_on_port = ImLengthSqr(scene.port(*node) - io.MousePos) < em(0.5F) * em(0.5F);
    drag_ = is_on_port && diagram.nodes[*node].role != Diagram::Role::answer ? Drag::link : Drag::units;
    std::set<UnitId> units = adds || pane.selection.units.contains(held_) ? pane.selection.units : std::set<UnitId>{};
    if (!units.insert(held_).second && adds) units.erase(held_);
    if (drag_ == Drag::units) desk.select({.units = units});
    if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) desk.wanted = "Name";
  }
}

void Canvas::move_selection(Desk& desk, Pane& pane, Point by) const {
  Arrangement& arrangement = desk.session.arrangement(pane.sheet->id);
  for (std::size_t i = 0; i < pane.places.size(); ++i) {
    const UnitId id = pane.portrait.diagram.nodes[i].id;
    if (!pane.selection.units.contains(id)) continue;
    Point& place = arrangement.places[id];
    pane.places[i] = place = {place.x + by.x, place.y + by.y};
  }
}

void Canvas::drag(Desk& desk, Pane& pane, const Scene& scene, const Scene::Box& view) {
  const ImGuiIO& io = ImGui::GetIO();
  const double pixels = Scene::pixels(pane);
  const ImVec2 start = io.MouseClickedPos[ImGuiMouseButton_Left];
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (drag_ == Drag::view) {
    pane.centre = {pane.centre.x - io.MouseDelta.x / pixels, pane.centre.y - io.MouseDelta.y / pixels};
    pane.follows &= io.MouseDelta == ImVec2{};
  }
  if (!has_moved(ImGuiMouseButton_Left) || !pane.is_editable()) return;
  if (drag_ == Drag::box) {
    list.AddRectFilled(ImMin(start, io.MousePos), ImMax(start, io.MousePos), faded(palette().accent, 0.12F));
    list.AddRect(ImMin(start, io.MousePos), ImMax(start, io.MousePos), palette().accent);
  } else if (drag_ == Drag::link) {
    list.AddLine(
        start,
        node_ ? scene.box(*node_).low / 2 + ImVec2{scene.box(*node_).low.x, scene.box(*node_).high.y} / 2 : io.MousePos,
        palette().accent, em(0.15F));
  } else if (drag_ == Drag::units) {
    // Outside the canvas the units go back, and a copy of them is carried instead.
    const bool is_inside = view.meets({io.MousePos, io.MousePos});
    const Point goal =
        is_inside ? Point{(io.MousePos.x - start.x) / pixels, (io.MousePos.y - start.y) / pixels} : Point{};
    move_selection(desk, pane, {goal.x - moved_.x, goal.y - moved_.y});
    moved_ = goal;
    if (is_inside) {
      desk.carried.reset();
    } else if (!desk.carried) {
      desk.carried_from = index_;
      desk.act([&desk] { desk.carried = copy_selection(desk); });
    }
  }
}

void Canvas::release(Desk& desk, Pane& pane, const Scene& scene, const Scene::Box& view) {
  const ImGuiIO& io = ImGui::GetIO();
  const Diagram& diagram = pane.portrait.diagram;
  const Drag drag = std::exchange(drag_, Drag::none);
  const bool is_click = !has_moved(ImGuiMouseButton_Left);
  const bool adds = io.KeyCtrl || io.KeyShift;
  const auto select_link = [&](std::size_t edge) {
    desk.select({.link = {{diagram.nodes[diagram.edges[edge].from].id, diagram.nodes[diagram.edges[edge].to].id}}});
  };
  if (!pane.is_editable()) return;
  if (ImGui::IsMouseReleased(ImGuiMouseButton_Right) && !has_moved(ImGuiMouseButton_Right)) {
    if (node_ && !pane.selection.units.contains(diagram.nodes[*node_].id))
      desk.select({.units = {diagram.nodes[*node_].id}});
    if (edge_) select_link(*edge_);
    ImGui::OpenPopup("context");
  } else if (drag == Drag::box && is_click && edge_) {
    select_link(*edge_);
  } else if (drag == Drag::box) {
    const ImVec2 start = io.MouseClickedPos[ImGuiMouseButton_Left];
    std::set<UnitId> units = adds ? pane.selection.units : std::set<UnitId>{};
    for (std::size_t i = 0; i < diagram.nodes.size() && !is_click; ++i) {
      if (scene.box(i).meets({ImMin(start, io.MousePos), ImMax(start, io.MousePos)})) units.insert(diagram.nodes[i].id);
    }
    desk.select({.units = units});
  } else if (drag != Drag::view && is_click && !adds) {
    desk.select({.units = {held_}});
  } else if (drag == Drag::link && node_ && diagram.nodes[*node_].id != held_) {
    desk.edit([source = held_, unit = diagram.nodes[*node_].id](const Sheet& sheet, const Selection& /*selection*/) {
      return link(sheet, source, unit);
    });
  } else if (drag == Drag::units && !is_click && view.meets({io.MousePos, io.MousePos})) {
    desk.session.arrangement(pane.sheet->id).is_by_hand = true;
    desk.session.note_rearrangement();
  }
}

void Canvas::take_drop(Desk& desk, const Pane& pane, const Scene::Box& view) const {
  const ImVec2 pointer = ImGui::GetIO().MousePos;
  if (!desk.carried || desk.carried_from == index_ || !pane.is_editable() || !view.meets({pointer, pointer})) return;
  ImGui::GetWindowDrawList()->AddRect(view.low, view.high, palette().accent, em(0.3F), 0, em(0.25F));
  if (!ImGui::IsMouseReleased(ImGuiMouseButton_Left)) return;
  desk.active = index_;
  paste_fragment(desk, desk.carried);
}

void Canvas::describe(const Pane& pane) const {
  const Diagram& diagram = pane.portrait.diagram;
  if (const auto edge = edge_) {
    const Diagram::Edge& shown = diagram.edges[*edge];
    const auto first_line = [&](std::size_t node) {
      return diagram.nodes[node].label.substr(0, diagram.nodes[node].label.find('\n'));
    };
    tip(std::format("{}  →  {}\n{}", first_line(shown.from), first_line(shown.to),
                    shown.label.empty() ? "counts once" : shown.label));
  } else if (const auto node = node_) {
    const std::string remarks =
        std::string{pane.portrait.is_used[*node] ? "" : "\nNo answer uses it. Drag its dot to a unit."} +
        (pane.portrait.is_frozen[*node] ? "\nFrozen: training leaves it as it is." : "");
    if (!remarks.empty() || pane.zoom < 0.7) tip(diagram.nodes[*node].label + remarks);
  }
}

void Canvas::draw(Desk& desk) {
  Pane& pane = desk.panes.at(index_);
  if (ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
      ImGui::IsMouseClicked(ImGuiMouseButton_Left) && pane.sheet)
    desk.active = index_;
  if (!pane.sheet || !pane.portrait.model)
    return paragraph("A second model will show here. Add one with New network or Theories.");
  draw_header(desk, pane);
  const ImVec2 size = ImMax(ImGui::GetContentRegionAvail(), ImVec2{em(3), em(3)});
  const Scene::Box view{ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + size};
  ImGui::InvisibleButton(
      "network", size,
      ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
  landmark(std::format("Canvas {}", index_ + 1));
  const ImGuiIO& io = ImGui::GetIO();
  const bool is_hovered = ImGui::IsItemHovered();
  if (is_hovered && io.MouseWheel != 0)
    zoom_about(pane, io.MousePos - (view.low + view.high) / 2, std::pow(1.2, io.MouseWheel));
  const bool is_resized = std::exchange(size_, size) != size;
  if ((std::exchange(pane.needs_fit, false) || is_resized) && pane.follows) fit(pane, size);

  const Scene scene{pane, view};
  node_ = is_hovered ? scene.node_at(io.MousePos) : std::nullopt;
  edge_ = is_hovered && !node_ ? scene.edge_at(io.MousePos) : std::nullopt;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(view.low, view.high, true);
  scene.paint(desk.greys_out && desk.active == index_ ? desk.preview.get() : nullptr, node_,
              drag_ == Drag::none ? edge_ : std::nullopt);
  if (node_ && drag_ == Drag::none && pane.is_editable() &&
      pane.portrait.diagram.nodes[*node_].role != Diagram::Role::answer)
    list.AddCircleFilled(scene.port(*node_), em(0.33F), palette().accent);
  const std::size_t edges = pane.portrait.diagram.edges.size();
  if (scene.edges_shown() < edges)
    note_in_corner(view, std::format("The strongest {} of {} links", scene.edges_shown(), edges));
  if (edges == 0 && pane.portrait.terms == 0 && pane.is_editable())
    note_in_corner(view, "Paste parts of other models here, or add a condition.");

  if (ImGui::IsItemActivated()) press(desk, pane, scene);
  if (ImGui::IsItemActive()) drag(desk, pane, scene, view);
  if (ImGui::IsItemDeactivated()) release(desk, pane, scene, view);
  take_drop(desk, pane, view);
  list.PopClipRect();
  if (drag_ == Drag::none) describe(pane);
  if (ImGui::BeginPopup("context")) {
    draw_menu_items(desk, "Part");
    ImGui::EndPopup();
  }
}

}  // namespace limpid::editor
