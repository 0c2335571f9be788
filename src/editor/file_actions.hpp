#pragma once

// These run between frames, and throw Error on a fault. None loses unsaved work without asking.

#include "desk.hpp"

namespace limpid::editor {

/// A project replaces this one, and so does a table if there is one already. Models and fragments are added.
void open_file(Desk& desk, const std::filesystem::path& file);
void choose_and_open(Desk& desk);
void open_study(Desk& desk, const std::filesystem::path& file);
void choose_study(Desk& desk);
/// A project needs a table, so the first time this asks where to save the study's ratings as one.
void open_study_network(Desk& desk, const semantic::Study& study, const Page::Rules& rules);
void recover(Desk& desk, const std::filesystem::path& file);

/// `then` is called once the project is saved.
void save(Desk& desk, const std::function<void()>& then = {});
void save_as(Desk& desk, const std::function<void()>& then = {});
void close_project(Desk& desk);
void quit(Desk& desk);

/// Asks where to write what `content` makes for a file's ending, which is in lower case.
void export_file(Desk& desk, std::string title, std::string name,
                 std::function<std::string(const std::string&)> content);
void export_rules(Desk& desk);
void export_model(Desk& desk);
void export_network(Desk& desk);
void export_window(Desk& desk);
void predict_table(Desk& desk);
void evaluate_table(Desk& desk);

}  // namespace limpid::editor
