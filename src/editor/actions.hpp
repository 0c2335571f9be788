#pragma once

// One table of actions serves the menus, the buttons and the keys.

#include "desk.hpp"

namespace limpid::editor {

/// The menus, and then buttons for the commonest actions.
void draw_menu_bar(Desk& desk);
void draw_menu_items(Desk& desk, std::string_view menu);
/// For the action that has this label in a menu. The button may show other words.
void action_button(Desk& desk, std::string_view label, const std::string& words = "");
void handle_keys(Desk& desk);

/// Throws Error if the selection makes no fragment.
[[nodiscard]] Shared<Fragment> copy_selection(const Desk& desk);
/// Into the active sheet, where it is then selected.
void paste_fragment(Desk& desk, const Shared<Fragment>& fragment);
/// Throws Error, and keeps the draft, if it has a fault.
void apply_draft(Desk& desk);

}  // namespace limpid::editor
