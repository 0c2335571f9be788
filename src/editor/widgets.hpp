#pragma once

// Controls with tooltips and landmarks. Text is shown as it is; only a `label` follows ImGui's rule that `##` hides
// what comes after it.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "theme.hpp"

namespace limpid::editor {

/// Records the last item, or any box, under its words.
void landmark(std::string_view words);
void landmark(std::string_view words, ImVec2 low, ImVec2 high);

[[nodiscard]] float width_of(std::string_view words);
/// A label that shows all of a user's text.
[[nodiscard]] std::string literal(std::string_view text);
/// A message of the library, with a capital first and controls in the place of options.
[[nodiscard]] std::string sentence(std::string text);
/// Cut short with an ellipsis if it is wider.
[[nodiscard]] std::string fitted(std::string_view text, float width);

void text(std::string_view words, ImU32 colour = palette().text);
void faint(std::string_view words);
void paragraph(std::string_view words, ImU32 colour = palette().faint);
void heading(std::string_view words);
/// In the mono face, in a box that scrolls and fills the room.
void report(const char* id, std::string_view words);
/// Text on the line of the controls around it.
void caption(std::string_view words, ImU32 colour = palette().faint);
void right_aligned(std::string_view words, ImU32 colour = palette().text);

/// For the last item.
void tip(std::string_view words);

bool button(const std::string& label, std::string_view help = "", bool is_enabled = true);
bool main_button(const std::string& label, std::string_view help = "", bool is_enabled = true, ImVec2 size = {});
bool checkbox(const std::string& label, bool& value, std::string_view help = "");
/// A line of a list, or of a table across all its columns.
bool list_item(std::string_view words, bool is_selected, ImGuiSelectableFlags flags = 0);

/// The index of an item, if the user has just picked one. The items are only asked for while the list is open.
std::optional<std::size_t> pick(const std::string& label, std::string_view current,
                                const std::function<std::vector<std::string>()>& items, float width);
/// Returns whether Enter was pressed.
bool field(const std::string& label, std::string& value, std::string_view hint, float width);
/// Shows a value that is kept elsewhere. Returns the new one when the user has finished changing it.
std::optional<std::string> edited(const std::string& label, const std::string& current, float width,
                                  std::string_view hint = "");

/// A box with a border.
void panel(const char* id, ImVec2 size, const std::function<void()>& content, ImGuiWindowFlags flags = 0);

/// Paints the ground around the last panel. The window is cleared to the panels' colour, since filling them
/// would cost software rendering a third of its speed.
void surround();

struct Heading {
  std::string words;
  /// In ems. Otherwise the column fits its cells or, if this is negative, takes the room that is left.
  float width = 0;
  std::string help;
};

/// A table that scrolls under its headings. `draw_row` is called for the rows in view, and moves from cell to cell.
void table(const char* id, const std::vector<Heading>& headings, std::size_t rows,
           const std::function<void(std::size_t)>& draw_row, ImVec2 size = {});

}  // namespace limpid::editor
