#pragma once

#include <implot.h>

#include "desk.hpp"

namespace limpid::editor {

/// A plot that fits itself to what is in it, and fills the room but for `size`. If it begins, `ImPlot::EndPlot` ends
/// it.
[[nodiscard]] bool begin_plot(const char* id, std::string_view x_label, std::string_view y_label,
                              ImVec2 size = {-1, -1});

/// A right click offers to export it.
void draw_chart(Desk& desk, const char* id, const Chart& chart, ImVec2 size = {-1, -1});

/// For the plot that has just ended.
void offer_export(Desk& desk, const Chart& chart);

}  // namespace limpid::editor
