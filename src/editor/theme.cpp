#include "theme.hpp"

#include <implot.h>

#include <array>
#include <cmath>
#include <filesystem>

#include "limpid/data/error.hpp"

namespace limpid::editor {
namespace {

constexpr float font_size = 15;

constexpr ImU32 rgb(unsigned hex) { return IM_COL32(hex >> 16U, (hex >> 8U) & 255U, hex & 255U, 255); }

constexpr Palette light{.ground = rgb(0xEEF1F4),
                        .panel = rgb(0xFFFFFF),
                        .line = rgb(0xD3D9E0),
                        .control = rgb(0xE2E7ED),
                        .text = rgb(0x1B232C),
                        .faint = rgb(0x66717D),
                        .accent = rgb(0x0072B2),
                        .on_accent = rgb(0xFFFFFF),
                        .raising = rgb(0x0072B2),
                        .lowering = rgb(0xC85200),
                        .neutral = rgb(0x7C8792),
                        .column_fill = rgb(0xF5F6F8),
                        .inner_fill = rgb(0xDCEBF7),
                        .answer_fill = rgb(0xFFF3C4),
                        .picked = rgb(0xC4E0F4),
                        .lit = rgb(0xE9F3FB)};

constexpr Palette dark{.ground = rgb(0x15191E),
                       .panel = rgb(0x1F252C),
                       .line = rgb(0x39424D),
                       .control = rgb(0x313A45),
                       .text = rgb(0xE6EAEF),
                       .faint = rgb(0x98A3AF),
                       .accent = rgb(0x56B4E9),
                       .on_accent = rgb(0x0C1116),
                       .raising = rgb(0x56B4E9),
                       .lowering = rgb(0xF08A3C),
                       .neutral = rgb(0x8793A0),
                       .column_fill = rgb(0x2A313A),
                       .inner_fill = rgb(0x22415A),
                       .answer_fill = rgb(0x4F4420),
                       .picked = rgb(0x2A5170),
                       .lit = rgb(0x243342)};

void set_colours(ImGuiStyle& style, const Palette& colours) {
  const auto set = [&](ImU32 colour, std::initializer_list<ImGuiCol> places) {
    for (const ImGuiCol place : places) style.Colors[place] = to_vector(colour);
  };
  set(colours.text, {ImGuiCol_Text, ImGuiCol_InputTextCursor});
  set(colours.faint, {ImGuiCol_TextDisabled});
  set(colours.ground,
      {ImGuiCol_WindowBg, ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_TableHeaderBg});
  set(colours.panel, {ImGuiCol_PopupBg});
  set(0, {ImGuiCol_ChildBg, ImGuiCol_Tab, ImGuiCol_ScrollbarBg, ImGuiCol_TableRowBg});
  set(colours.line, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab, ImGuiCol_TableBorderStrong,
                     ImGuiCol_TableBorderLight});
  set(colours.control, {ImGuiCol_Button, ImGuiCol_FrameBg});
  set(faded(colours.control, 0.35F), {ImGuiCol_TableRowBgAlt});
  set(faded(colours.picked, 0.7F), {ImGuiCol_HeaderHovered});
  set(colours.picked, {ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive,
                       ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TabSelected, ImGuiCol_TabHovered});
  set(colours.accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram, ImGuiCol_TextLink,
                       ImGuiCol_DragDropTarget});
  set(faded(colours.accent, 0.45F), {ImGuiCol_SliderGrab, ImGuiCol_TextSelectedBg});
  set(IM_COL32(0, 0, 0, 80), {ImGuiCol_ModalWindowDimBg});
}

void style_plots(const Palette& colours, float scale) {
  ImPlotStyle& style = ImPlot::GetStyle() = ImPlotStyle{};
  for (const ImPlotCol place : {ImPlotCol_FrameBg, ImPlotCol_PlotBg, ImPlotCol_LegendBorder}) style.Colors[place] = {};
  style.Colors[ImPlotCol_PlotBorder] = to_vector(colours.line);
  style.Colors[ImPlotCol_AxisGrid] = to_vector(faded(colours.line, 0.6F));
  style.Colors[ImPlotCol_AxisText] = to_vector(colours.faint);
  style.Colors[ImPlotCol_LegendBg] = to_vector(faded(colours.panel, 0.8F));
  style.PlotPadding = ImVec2{6, 6} * scale;
  style.FitPadding = {0.05F, 0.15F};
  style.PlotMinSize = {0, 0};
  style.LineWeight = 2 * scale;
  style.MarkerSize = 3 * scale;
  style.MinorAlpha = 0;
  constexpr std::array series{rgb(0x1C86C8), rgb(0xD55E00), rgb(0x009E73), rgb(0xCC79A7),
                              rgb(0xE69F00), rgb(0x56B4E9), rgb(0x888888)};
  const ImPlotColormap known = ImPlot::GetColormapIndex("series");
  style.Colormap = known >= 0 ? known : ImPlot::AddColormap("series", series.data(), series.size());
}

}  // namespace

const Palette& palette() {
  return ImGui::GetColorU32(ImGui::GetStyleColorVec4(ImGuiCol_WindowBg)) << 8U == dark.ground << 8U ? dark : light;
}

ImU32 faded(ImU32 colour, float opacity) {
  return (colour & ~IM_COL32_A_MASK) | (static_cast<ImU32>(opacity * (colour >> IM_COL32_A_SHIFT)) << IM_COL32_A_SHIFT);
}

ImFont* font(Face face) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(face)]; }

InFace::InFace(Face face, float size) {
  ImGui::PushFont(font(face), std::round(font_size * size * (face == Face::mono ? 0.93F : 1)));
}

float em(float count) { return std::round(count * font_size * ImGui::GetStyle().FontScaleDpi); }

void load_fonts() {
  const auto add = [](const char* name, bool merges) {
    const std::filesystem::path file = std::filesystem::path{LIMPID_FONTS} / name;
    if (!std::filesystem::exists(file)) throw Error{"the font {} is missing. Run ./run build again.", file.string()};
    ImFontConfig how;
    how.MergeMode = merges;
    ImGui::GetIO().Fonts->AddFontFromFileTTF(file.c_str(), font_size, &how);
  };
  // In the order of the faces. DejaVu has the signs and scripts that the others lack.
  for (const char* name : {"Ubuntu-R.ttf", "Ubuntu-M.ttf", "UbuntuMono-R.ttf"}) {
    add(name, false);
    add("DejaVuSans.ttf", true);
  }
}

void apply_theme(bool is_dark, float scale) {
  ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle{};
  set_colours(style, is_dark ? dark : light);
  style.WindowPadding = {10, 8};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 5};
  style.CellPadding = {6, 2};
  style.FrameRounding = style.GrabRounding = style.TabRounding = 4;
  style.ChildRounding = style.PopupRounding = style.WindowRounding = 6;
  style.ScrollbarSize = 11;
  style.TabBarOverlineSize = 0;
  style.HoverFlagsForTooltipMouse =
      ImGuiHoveredFlags_Stationary | ImGuiHoveredFlags_DelayNormal | ImGuiHoveredFlags_NoSharedDelay;
  style.HoverDelayNormal = 0.6F;
  style.DisabledAlpha = 0.45F;
  style.ScaleAllSizes(scale);
  style.FontSizeBase = font_size;
  style.FontScaleDpi = scale;
  style_plots(is_dark ? dark : light, scale);
}

}  // namespace limpid::editor
