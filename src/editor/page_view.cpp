#include "page_view.hpp"

#include <imgui_internal.h>

#include <numbers>

#include "file_actions.hpp"

namespace limpid::editor {
namespace {

constexpr std::size_t most_columns = 64;

ImU32 opaque(Colour colour) { return IM_COL32(colour >> 16U, (colour >> 8U) & 255U, colour & 255U, 255); }

void paint_text(ImDrawList& list, const Figure::Text& text, ImVec2 place, float scale) {
  ImFont* face = font(text.is_bold ? Face::bold : Face::plain);
  // ImGui's size is that of a whole line.
  const float size = std::round(1.1F * Figure::font_size * scale);
  const float width = face->CalcTextSizeA(size, FLT_MAX, 0, text.words.c_str()).x;
  const ImVec2 start = ImFloor(place - ImVec2{width * static_cast<int>(text.anchor) / 2, 0.82F * size});
  if (text.angle == 0) return list.AddText(face, size, start, opaque(text.colour), text.words.c_str());
  // It must not be clipped where it lies before it is turned.
  const int first = list.VtxBuffer.Size;
  face->RenderText(&list, size, start, opaque(text.colour), {-FLT_MAX, -FLT_MAX, FLT_MAX, FLT_MAX}, text.words.data(),
                   text.words.data() + text.words.size());
  const float angle = text.angle * std::numbers::pi_v<float> / 180;
  ImGui::ShadeVertsTransformPos(&list, first, list.VtxBuffer.Size, place, std::cos(angle), std::sin(angle), place);
}

void draw_figure(Desk& desk, const Figure& figure) {
  const float scale =
      std::min<float>(1.1F * ImGui::GetStyle().FontScaleDpi, (ImGui::GetWindowWidth() - em(3)) / figure.size.x);
  const ImVec2 origin = ImGui::GetCursorScreenPos();
  ImGui::InvisibleButton("figure", ImMax(ImVec2(figure.size.x, figure.size.y) * scale, ImVec2{1, 1}));
  landmark("Figure");
  if (!ImGui::IsItemVisible()) return;
  const auto at = [&](Point point) { return origin + ImVec2(point.x, point.y) * scale; };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (palette().panel != IM_COL32_WHITE) list.AddRectFilled(origin, at(figure.size), IM_COL32_WHITE, em(0.3F));
  for (const Figure::Box& box : figure.boxes)
    list.AddRectFilled(at(box.corner), at({box.corner.x + box.size.x, box.corner.y + box.size.y}), opaque(box.colour));
  for (const Figure::Line& line : figure.lines) {
    for (std::size_t i = 1; i < line.points.size(); ++i)
      list.AddLine(at(line.points[i - 1]), at(line.points[i]), opaque(line.colour), line.width * scale);
  }
  for (const Figure::Dot& dot : figure.dots)
    list.AddCircleFilled(at(dot.centre), dot.radius * scale, opaque(dot.colour));
  for (const Figure::Text& text : figure.texts) paint_text(list, text, at(text.place), scale);
  if (!ImGui::BeginPopupContextItem("export")) return;
  if (list_item("Export as SVG…", false))
    export_file(desk, "Export the figure", "figure.svg",
                [figure](const std::string& /*ending*/) { return to_svg(figure); });
  ImGui::EndPopup();
}

/// Returns whether its content is to be shown.
bool draw_caption(const std::string& words, bool is_folded) {
  if (!is_folded) {
    paragraph(words);
    return true;
  }
  const bool is_open = ImGui::TreeNodeEx(literal(words).c_str(), ImGuiTreeNodeFlags_NoTreePushOnOpen);
  landmark(words);
  return is_open;
}

void draw_listing(const Page::Listing& listing) {
  const Cells& cells = listing.cells;
  const std::size_t columns = std::min(cells[0].size(), most_columns);
  std::vector<Heading> headings;
  for (std::size_t column = 0; column < columns; ++column) headings.push_back({cells[0][column]});
  const float height =
      std::min<std::size_t>(cells.size(), 32) * (ImGui::GetTextLineHeight() + 2 * ImGui::GetStyle().CellPadding.y) +
      em();
  table("cells", headings, cells.size() - 1,
        [&](std::size_t row) {
          for (std::size_t column = 0; column < std::min(columns, cells[row + 1].size()); ++column) {
            ImGui::TableSetColumnIndex(static_cast<int>(column));
            text(cells[row + 1][column]);
          }
        },
        {0, height});
}

void draw_figures(Desk& desk, const Page::Figures& block) {
  const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  for (std::size_t i = 0; i < block.figures.size(); ++i) {
    if (i > 0 && ImGui::GetItemRectMax().x + ImGui::GetItemRectSize().x + em() < right) ImGui::SameLine(0, em());
    ImGui::PushID(static_cast<int>(i));
    draw_figure(desk, block.figures[i]);
    ImGui::PopID();
  }
}

}  // namespace

const Page::Rules* PageView::draw(Desk& desk, const Page::Section& section) {
  std::erase_if(rules_, [](const auto& entry) { return entry.first.use_count() == 1; });
  const Page::Rules* wanted = nullptr;
  for (const Page::Block& block : section.blocks) {
    ImGui::PushID(static_cast<int>(&block - section.blocks.data()));
    if (const auto* words = std::get_if<Page::Paragraph>(&block)) {
      paragraph(sentence(words->words), palette().text);
    } else if (const auto* listing = std::get_if<Page::Listing>(&block)) {
      if (draw_caption(listing->caption, listing->is_folded)) draw_listing(*listing);
    } else if (const auto* figures = std::get_if<Page::Figures>(&block)) {
      if (draw_caption(figures->caption, figures->is_folded)) draw_figures(desk, *figures);
    } else if (const auto& rules = std::get<Page::Rules>(block); draw_caption(rules.caption, rules.is_folded)) {
      if (main_button("Open for surgery", "On the canvas, with the ratings as its table.")) wanted = &rules;
      draw_figure(desk, rules.picture);
      std::string& printed = rules_[rules.model];
      if (printed.empty()) printed = to_rule_text(*rules.model);
      panel("rules", {0, em(16)}, [&] { report("text", printed); });
    }
    ImGui::PopID();
    ImGui::Spacing();
  }
  return wanted;
}

}  // namespace limpid::editor
