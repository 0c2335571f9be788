#pragma once

// The views under the canvas. Each is drawn only while the active pane has a model.

#include "panels.hpp"

namespace limpid::editor {

[[nodiscard]] View size_tab();
[[nodiscard]] View answers_tab();
[[nodiscard]] View learning_tab();

[[nodiscard]] View cuts_tab();
[[nodiscard]] View recipe_tab();
[[nodiscard]] View levels_tab();

[[nodiscard]] View inputs_tab();
[[nodiscard]] View what_if_tab();

[[nodiscard]] View rows_tab();
[[nodiscard]] View hard_rows_tab();

[[nodiscard]] View gallery_tab();
[[nodiscard]] View history_tab();

/// Says why there is no result yet: an error, or else how far the work has come.
void draw_waiting(const std::string& error, double progress = 0);

/// The active model's appraisal, or null after saying why there is none.
[[nodiscard]] Shared<Appraisal> need_appraisal(Desk& desk);

}  // namespace limpid::editor
