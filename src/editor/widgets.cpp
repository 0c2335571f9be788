#include "widgets.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "limpid/editor/landmarks.hpp"

namespace limpid::editor {
namespace {

void mark_control(std::string_view label, std::string_view help) {
  const std::size_t hidden = label.find("##");
  landmark(hidden == 0 ? label.substr(2) : label.substr(0, hidden));
  tip(help);
}

}  // namespace

void landmark(std::string_view words) {
  if (ImGui::IsItemVisible()) landmark(words, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
}

void landmark(std::string_view words, ImVec2 low, ImVec2 high) {
  if (auto* landmarks = static_cast<Landmarks*>(ImGui::GetIO().UserData))
    landmarks->boxes.emplace(words, Landmarks::Box{low, high});
}

float width_of(std::string_view words) { return ImGui::CalcTextSize(words.data(), words.data() + words.size()).x; }

std::string literal(std::string_view text) {
  std::string label;
  // A space of no width keeps two marks apart.
  for (const char c : text) label += c == '#' ? "#\u200B" : std::string{c == '\n' ? ' ' : c};
  return label;
}

std::string sentence(std::string text) {
  for (const auto& [option, control] : {std::pair<std::string_view, const char*>{"--balance", "“Balance classes”"},
                                        {"--where", "“Only where”"},
                                        {"--encoding", "“Encoding”"},
                                        {"--decimal", "“Decimal mark”"},
                                        {"--dates", "“Dates”"},
                                        {"--missing", "“Missing”"},
                                        {"--task", "“Task”"},
                                        {"--type", "the kind"},
                                        {"--order", "the order"},
                                        {"--respondent", "“Respondent”"},
                                        {"--concept", "“Concept”"},
                                        {"--scale ", "“Scale” "},
                                        {"--occasion", "“Occasion”"},
                                        {"--range", "“Range”"},
                                        {"--exclude", "“Exclude”"}}) {
    while (text.find(option) != std::string::npos) text.replace(text.find(option), option.size(), control);
  }
  const bool is_word = text.find_first_of("./_") > text.find(' ');
  if (!text.empty() && is_word && text[0] >= 'a' && text[0] <= 'z') text[0] -= 'a' - 'A';
  return text;
}

std::string fitted(std::string_view text, float width) {
  std::string line{text};
  std::ranges::replace(line, '\n', ' ');
  if (width_of(line) <= width) return line;
  const char* end = nullptr;
  ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), std::max(width - width_of("…"), 1.0F), 0, line.c_str(), nullptr,
                                  &end);
  return std::string{line.c_str(), end} + "…";
}

void text(std::string_view words, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(words.empty() ? "" : words.data(), words.empty() ? nullptr : words.data() + words.size());
  ImGui::PopStyleColor();
  landmark(words);
}

void faint(std::string_view words) { text(words, palette().faint); }

void paragraph(std::string_view words, ImU32 colour) {
  // Left to itself, ImGui breaks a line after a decimal point.
  std::string broken{words};
  const float width = ImGui::GetContentRegionAvail().x;
  for (std::size_t start = 0, last_space = 0, end = 0; end < broken.size(); last_space = end) {
    end = std::min(broken.find_first_of(" \n", end + 1), broken.size());
    if (last_space > start && ImGui::CalcTextSize(&broken[start], &broken[end]).x > width) broken[last_space] = '\n';
    if (broken[last_space] == '\n') start = last_space + 1;
  }
  ImGui::PushTextWrapPos();
  ImGui::TextColored(ImColor{colour}, "%s", broken.c_str());
  ImGui::PopTextWrapPos();
  landmark(words);
}

void heading(std::string_view words) {
  const InFace bold{Face::bold};
  text(words);
}

void report(const char* id, std::string_view words) {
  ImGui::BeginChild(id, {}, 0, ImGuiWindowFlags_HorizontalScrollbar);
  {
    const InFace mono{Face::mono};
    text(words);
  }
  ImGui::EndChild();
}

void caption(std::string_view words, ImU32 colour) {
  ImGui::AlignTextToFramePadding();
  text(words, colour);
  ImGui::SameLine();
}

void right_aligned(std::string_view words, ImU32 colour) {
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(ImGui::GetContentRegionAvail().x - width_of(words), 0.0F));
  text(words, colour);
}

void tip(std::string_view words) {
  if (words.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_ForTooltip | ImGuiHoveredFlags_AllowWhenDisabled))
    return;
  if (!ImGui::BeginTooltip()) return;
  {
    const InFace plain{Face::plain};
    ImGui::PushTextWrapPos(em(26));
    text(words);
    ImGui::PopTextWrapPos();
  }
  ImGui::EndTooltip();
}

bool button(const std::string& label, std::string_view help, bool is_enabled) {
  ImGui::BeginDisabled(!is_enabled);
  const bool pressed = ImGui::Button(label.c_str());
  ImGui::EndDisabled();
  mark_control(label, help);
  return pressed;
}

bool main_button(const std::string& label, std::string_view help, bool is_enabled, ImVec2 size) {
  ImGui::BeginDisabled(!is_enabled);
  ImGui::PushStyleColor(ImGuiCol_Button, palette().accent);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, faded(palette().accent, 0.85F));
  ImGui::PushStyleColor(ImGuiCol_ButtonActive, faded(palette().accent, 0.7F));
  ImGui::PushStyleColor(ImGuiCol_Text, palette().on_accent);
  const bool pressed = ImGui::Button(label.c_str(), size);
  ImGui::PopStyleColor(4);
  ImGui::EndDisabled();
  mark_control(label, help);
  return pressed;
}

bool checkbox(const std::string& label, bool& value, std::string_view help) {
  const bool changed = ImGui::Checkbox(label.c_str(), &value);
  mark_control(label, help);
  return changed;
}

bool list_item(std::string_view words, bool is_selected, ImGuiSelectableFlags flags) {
  const bool pressed = ImGui::Selectable(literal(words).c_str(), is_selected, flags);
  landmark(words);
  return pressed;
}

std::optional<std::size_t> pick(const std::string& label, std::string_view current,
                                const std::function<std::vector<std::string>()>& items, float width) {
  std::optional<std::size_t> picked;
  ImGui::SetNextItemWidth(width);
  if (!ImGui::BeginCombo(label.c_str(), literal(current).c_str(), ImGuiComboFlags_HeightLarge)) {
    mark_control(label, "");
    return picked;
  }
  const std::vector<std::string> words = items();
  for (std::size_t i = 0; i < words.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (list_item(words[i], words[i] == current)) picked = i;
    ImGui::PopID();
  }
  ImGui::EndCombo();
  return picked;
}

bool field(const std::string& label, std::string& value, std::string_view hint, float width) {
  ImGui::SetNextItemWidth(width);
  const bool entered =
      ImGui::InputTextWithHint(label.c_str(), std::string{hint}.c_str(), &value,
                               ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  mark_control(label, "");
  return entered;
}

std::optional<std::string> edited(const std::string& label, const std::string& current, float width,
                                  std::string_view hint) {
  // While the field is active, ImGui holds the text and writes it back at every frame.
  std::string value = current;
  ImGui::SetNextItemWidth(width);
  ImGui::InputTextWithHint(label.c_str(), std::string{hint}.c_str(), &value, ImGuiInputTextFlags_AutoSelectAll);
  const bool is_done = ImGui::IsItemDeactivatedAfterEdit();
  mark_control(label, "");
  return is_done && value != current ? std::optional{value} : std::nullopt;
}

void panel(const char* id, ImVec2 size, const std::function<void()>& content, ImGuiWindowFlags flags) {
  if (ImGui::BeginChild(id, size, ImGuiChildFlags_Borders, flags)) content();
  ImGui::EndChild();
}

void surround() {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const float gap = em(0.5F);
  const float corner = 0.6F * ImGui::GetStyle().ChildRounding;
  for (const auto& [near, far, out] : {std::tuple{low, high, -1.0F}, {high, low, 1.0F}}) {
    const ImVec2 outer = near + ImVec2{gap, gap} * out;
    list.AddRectFilled(outer, {far.x - gap * out, near.y}, palette().ground);
    list.AddRectFilled(outer, {near.x, far.y - gap * out}, palette().ground);
    for (const auto& [x, in] : {std::pair{low.x, corner}, {high.x, -corner}})
      list.AddTriangleFilled({x, near.y}, {x + in, near.y}, {x, near.y - corner * out}, palette().ground);
  }
}

void table(const char* id, const std::vector<Heading>& headings, std::size_t rows,
           const std::function<void(std::size_t)>& draw_row, ImVec2 size) {
  const bool stretches = std::ranges::any_of(headings, [](const Heading& each) { return each.width < 0; });
  const ImGuiTableFlags flags = ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX |
                                ImGuiTableFlags_SizingFixedFit | (stretches ? 0 : ImGuiTableFlags_ScrollX);
  if (!ImGui::BeginTable(id, static_cast<int>(headings.size()), flags, size)) return;
  ImGui::TableSetupScrollFreeze(0, 1);
  for (const Heading& each : headings)
    ImGui::TableSetupColumn("", each.width < 0 ? ImGuiTableColumnFlags_WidthStretch : 0,
                            each.width < 0 ? -each.width : em(each.width));
  // As a row of headers, it would not count for the widths.
  ImGui::TableNextRow();
  ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, palette().ground);
  for (const Heading& each : headings) {
    ImGui::TableNextColumn();
    faint(each.words);
    tip(each.help);
  }
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(rows));
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      ImGui::TableNextRow();
      ImGui::TableNextColumn();
      ImGui::PushID(row);
      draw_row(row);
      ImGui::PopID();
    }
  }
  ImGui::EndTable();
}

}  // namespace limpid::editor
