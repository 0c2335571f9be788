#include "plots.hpp"

#include "file_actions.hpp"
#include "limpid/data/dates.hpp"

namespace limpid::editor {
namespace {

int write_date(double days, char* buffer, int size, void* /*data*/) {
  return std::snprintf(buffer, size, "%s", format_date(std::round(days)).value_or("").c_str());
}

int write_count(double value, char* buffer, int size, void* /*data*/) {
  return std::snprintf(buffer, size, "%s",
                       std::abs(value - std::round(value)) < 1e-6 ? std::to_string(std::llround(value)).c_str() : "");
}

}  // namespace

bool begin_plot(const char* id, std::string_view x_label, std::string_view y_label, ImVec2 size) {
  if (!ImPlot::BeginPlot(id, size,
                         ImPlotFlags_NoTitle | ImPlotFlags_NoMenus | ImPlotFlags_NoBoxSelect | ImPlotFlags_NoMouseText))
    return false;
  constexpr ImPlotAxisFlags flags = ImPlotAxisFlags_AutoFit | ImPlotAxisFlags_NoHighlight | ImPlotAxisFlags_NoTickMarks;
  ImPlot::SetupAxes(literal(x_label).c_str(), literal(fitted(y_label, ImGui::GetWindowHeight() - em(4))).c_str(), flags,
                    flags);
  if (x_label.starts_with("terms") || x_label == "epoch" || x_label == "units")
    ImPlot::SetupAxisFormat(ImAxis_X1, write_count);
  ImPlot::SetupLegend(ImPlotLocation_East, ImPlotLegendFlags_Outside);
  return true;
}

void draw_chart(Desk& desk, const char* id, const Chart& chart, ImVec2 size) {
  if (!begin_plot(id, chart.x.spec.name, chart.y_label, size)) return;
  std::vector<double> places = chart.x.numbers;
  places.insert(places.end(), chart.x.codes.begin(), chart.x.codes.end());
  const int count = static_cast<int>(places.size());
  if (chart.x.spec.kind == Kind::date) ImPlot::SetupAxisFormat(ImAxis_X1, write_date);
  if (!chart.x.numeric()) {
    std::vector<std::string> labels;
    for (const std::uint32_t code : chart.x.codes)
      labels.push_back(fitted(chart.x.spec.labels[code], std::max(ImGui::GetWindowWidth() * 0.5F / count, em())));
    std::vector<const char*> pointers;
    for (const std::string& label : labels) pointers.push_back(label.c_str());
    ImPlot::SetupAxisTicks(ImAxis_X1, places.data(), count, pointers.data());
    ImPlot::SetupAxisLimits(ImAxis_X1, -0.5, count - 0.5, ImPlotCond_Always);
  }
  for (const Chart::Series& series : chart.series) {
    const std::string label = (chart.series.size() == 1 ? "##" : "") + literal(fitted(series.name, em(12)));
    if (!chart.x.numeric() || count < 16) ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle);
    if (chart.x.spec.kind == Kind::category) {
      ImPlot::PlotScatter(label.c_str(), places.data(), series.values.data(), count);
    } else {
      ImPlot::PlotLine(label.c_str(), places.data(), series.values.data(), count);
    }
  }
  ImPlot::EndPlot();
  offer_export(desk, chart);
}

void offer_export(Desk& desk, const Chart& chart) {
  const std::string id = "export " + literal(chart.x.spec.name);
  landmark("Chart");
  if (ImGui::IsMouseHoveringRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax()) && ImGui::IsWindowHovered() &&
      ImGui::IsMouseReleased(ImGuiMouseButton_Right))
    ImGui::OpenPopup(id.c_str());
  if (!ImGui::BeginPopup(id.c_str())) return;
  if (list_item("Export as SVG…", false))
    export_file(desk, "Export the chart", "chart.svg",
                [chart](const std::string& /*ending*/) { return to_svg(chart); });
  ImGui::EndPopup();
}

}  // namespace limpid::editor
