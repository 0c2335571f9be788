#pragma once

#include "desk.hpp"

namespace limpid::editor {

enum class Answer { none, yes, no };

/// The last line of a dialog. Enter outside a field answers yes, and Escape no.
Answer dialog_buttons(const std::string& yes, bool is_enabled = true);

/// The desk's dialog, if it has one.
void draw_dialog(Desk& desk);

void open_report_dialog(Desk& desk, std::string title, std::string words);
void open_help_dialog(Desk& desk);
void open_naming_dialog(Desk& desk);
void open_join_dialog(Desk& desk);
void open_condition_dialog(Desk& desk);

void open_rules_dialog(Desk& desk);
void open_theories_dialog(Desk& desk);
void open_regimes_dialog(Desk& desk);
void open_training_dialog(Desk& desk);
void open_exclusion_dialog(Desk& desk);
void open_decision_dialog(Desk& desk);

}  // namespace limpid::editor
