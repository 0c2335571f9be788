#pragma once

// The fixed parts of the workspace. Each fills the room that it is given.

#include "desk.hpp"

namespace limpid::editor {

using View = std::function<void(Desk&)>;

/// A view that keeps a state of its own.
template <typename Kind>
[[nodiscard]] View view_of() {
  return [kept = std::make_shared<Kind>()](Desk& desk) { kept->draw(desk); };
}

/// For as long as there is no model.
[[nodiscard]] View start_screen();
[[nodiscard]] View table_screen();
[[nodiscard]] View study_screen();
[[nodiscard]] View workspace();
[[nodiscard]] View rules_panel();

/// The models, the shelf and the columns.
void draw_sidebar(Desk& desk);
void draw_scores(Desk& desk);
/// The selection's settings, and what cutting it would do.
void draw_inspector(Desk& desk);

/// Of the command that is running, with a bar of this width and a way to cancel it.
void draw_progress(Desk& desk, float width);

/// An accuracy in percent, or R²; with targets of both kinds, a plain number.
[[nodiscard]] std::string score_text(double score, const Model& model);
/// With its sign.
[[nodiscard]] std::string change_text(double change, const Model& model);
[[nodiscard]] ImU32 colour_of_change(double change);

}  // namespace limpid::editor
