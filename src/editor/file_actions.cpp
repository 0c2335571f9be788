#include "file_actions.hpp"

#include <algorithm>

#include "actions.hpp"
#include "dialogs.hpp"
#include "file_dialog.hpp"
#include "limpid/core/model_file.hpp"
#include "limpid/data/atomic_file.hpp"
#include "limpid/data/text.hpp"
#include "limpid/files/csv_writer.hpp"
#include "limpid/report/picture.hpp"
#include "limpid/workbench/model_tables.hpp"
#include "limpid/workbench/project_file.hpp"

namespace limpid::editor {
namespace {

namespace fs = std::filesystem;

void unless_work_is_lost(Desk& desk, const std::function<void()>& go_on) {
  if (!desk.has_unsaved_work()) return go_on();
  desk.dialog = {"Unsaved work", [go_on](Desk& asking) {
                   text("The project has changes that are not saved.");
                   const Answer answer = dialog_buttons("Save");
                   if (answer == Answer::yes) asking.act([&asking, go_on] { save(asking, go_on); });
                   ImGui::SameLine(0, em(3));
                   const bool discards = button("Discard them");
                   if (discards) asking.act(go_on);
                   return answer == Answer::none && !discards;
                 }};
}

void open_table(Desk& desk, const fs::path& file) {
  const State& state = desk.state();
  if (desk.has_table() && !state.sheets.empty()) {
    return unless_work_is_lost(desk, [&desk, file] {
      desk.session.close();
      desk.forget_project();
      desk.setup = Setup{file};
    });
  }
  desk.setup = state.sheets.empty() ? Setup{}
               : state.data         ? state.data->setup
                                    : setup_for(*state.sheets.back()->model, file);
  desk.setup->file = file;
}

void open_model(Desk& desk, const fs::path& file) {
  Model model;
  try {
    model = read_model_or_rules(file);
  } catch (const Error& error) {
    throw Error{"{}: {}", file.filename().string(), error.what()};
  }
  const bool is_fragment = model.targets.empty();
  desk.session.run(is_fragment ? Command{Shelve{share(fragment_of(std::move(model)))}}
                               : AddModel{file.stem().string(), share(std::move(model))});
  desk.home.remember(file);
}

void require_free(const Desk& desk, const fs::path& file, const fs::path& input) {
  std::error_code unknown;
  if (fs::equivalent(file, input, unknown) || (desk.study && fs::equivalent(file, desk.study->file, unknown)) ||
      (desk.state().data && fs::equivalent(file, desk.state().data->setup.file, unknown)))
    throw Error{"{} is in use here, and would be lost. Choose another name.", file.filename().string()};
}

std::string name_for(const Desk& desk, std::string_view ending) {
  std::string name = desk.pane().sheet->name;
  std::ranges::replace(name, '/', '-');
  return name += ending;
}

/// As the project's own table is spelled.
Table read_like(const Desk& desk, const Model& model, const fs::path& file, bool with_targets, Notes& notes) {
  const ReadOptions own = desk.state().data ? desk.state().data->setup.reading : ReadOptions{};
  ReadOptions options = reading_for(model, {own.encoding, own.decimal_mark, own.date_order}, with_targets);
  options.only = with_targets ? model.inputs_and_targets() : model.inputs();
  Table table = read_table(file, options, notes);
  std::ranges::copy(unfamiliar_cells(model, table), std::back_inserter(notes));
  return table;
}

}  // namespace

void open_file(Desk& desk, const fs::path& file) {
  if (fs::is_directory(file) || folded(file.extension().string()) == ".sav") return open_study(desk, file);
  desk.shows_study = false;
  if (std::error_code unknown; !fs::is_regular_file(file, unknown))
    throw Error{"there is no file {}. Check the path.", file.string()};
  const FileKind kind = kind_of_file(file);
  if (kind == FileKind::table) return open_table(desk, file);
  if (kind == FileKind::model) return open_model(desk, file);
  unless_work_is_lost(desk, [&desk, file] {
    desk.session.open(file);
    desk.forget_project();
  });
}

void choose_and_open(Desk& desk) {
  open_file_dialog(
      desk, {"Open a table, a model or a project", "", [&desk](const fs::path& file) { open_file(desk, file); }});
}

void open_study(Desk& desk, const fs::path& file) {
  desk.leave_draft();
  desk.study = StudyRequest{file};
  desk.shows_study = true;
  desk.setup.reset();
}

void choose_study(Desk& desk) {
  open_file_dialog(desk, {"Open a study. For a whole folder, leave the name empty", "",
                          [&desk](const fs::path& file) { open_study(desk, file); }, true});
}

void open_study_network(Desk& desk, const semantic::Study& study, const Page::Rules& rules) {
  const std::string csv = to_csv(study.table());
  const auto add = [=, &desk](const fs::path& table) {
    const std::string name = rules.person.empty() ? counted(rules.model->inputs().size(), "scale") : rules.person;
    desk.session.run(UseTable{setup_for(rules, study, table)}, AddModel{name, rules.model});
    desk.shows_study = false;
  };
  const bool is_in_use = desk.has_table() && desk.state().data->setup.file == desk.study_table;
  if (is_in_use && fs::exists(desk.study_table) && read_bytes(desk.study_table) == csv) return add(desk.study_table);
  unless_work_is_lost(desk, [=, &desk] {
    open_file_dialog(desk, {"Save the ratings as a table", "ratings.csv", [=, &desk](const fs::path& file) {
                              require_free(desk, file, desk.session.file());
                              write_atomically(file, csv);
                              desk.session.close();
                              desk.forget_project();
                              add(desk.study_table = fs::absolute(file).lexically_normal());
                            }});
  });
}

void recover(Desk& desk, const fs::path& file) {
  unless_work_is_lost(desk, [&desk, file] {
    desk.session.recover(file);
    desk.forget_project();
  });
}

void save(Desk& desk, const std::function<void()>& then) {
  if (desk.session.file().empty()) return save_as(desk, then);
  apply_draft(desk);
  desk.session.save(desk.session.file());
  if (then) then();
}

void save_as(Desk& desk, const std::function<void()>& then) {
  apply_draft(desk);
  const fs::path known = !desk.session.file().empty() ? desk.session.file()
                         : desk.state().data          ? desk.state().data->setup.file
                                                      : "project";
  open_file_dialog(
      desk, {"Save the project", known.stem().string().append(project_extension), [&desk, then](const fs::path& file) {
               require_free(desk, file, {});
               desk.session.save(file);
               if (then) then();
             }});
}

void close_project(Desk& desk) {
  unless_work_is_lost(desk, [&desk] {
    desk.session.close();
    desk.forget_project();
  });
}

void quit(Desk& desk) {
  unless_work_is_lost(desk, [&desk] {
    desk.session.close();
    desk.is_closing = true;
  });
}

void export_file(Desk& desk, std::string title, std::string name,
                 std::function<std::string(const std::string&)> content) {
  open_file_dialog(desk,
                   {std::move(title), std::move(name), [&desk, content = std::move(content)](const fs::path& file) {
                      require_free(desk, file, desk.session.file());
                      write_atomically(file, content(folded(file.extension().string())));
                      desk.session.messages.push_back({std::format("Wrote {}.", file.string())});
                    }});
}

void export_rules(Desk& desk) {
  export_file(desk, "Export the rules", name_for(desk, ".txt"),
              [model = desk.pane().sheet->model](const std::string& /*ending*/) { return to_rule_text(*model); });
}

void export_model(Desk& desk) {
  export_file(desk, "Export the model", name_for(desk, ".limpid"),
              [model = desk.pane().sheet->model](const std::string& /*ending*/) { return model_to_json(*model); });
}

void export_network(Desk& desk) {
  constexpr double points_a_unit = 0.9;
  Places places = desk.session.arrangement(desk.pane().sheet->id).places;
  for (auto& [id, place] : places) place = {place.x * points_a_unit, place.y * points_a_unit};
  export_file(
      desk, "Export the network as .svg, .png or .dot", name_for(desk, ".svg"),
      [places, model = desk.pane().sheet->model](const std::string& ending) {
        if (ending != ".svg" && ending != ".png" && ending != ".dot")
          throw Error{"end the name in .svg, .png or .dot."};
        return ending == ".svg" ? to_svg(*model, places) : ending == ".png" ? to_png(*model, places) : to_dot(*model);
      });
}

void export_window(Desk& desk) {
  open_file_dialog(desk, {"Export the window", "limpid.png", [&desk](const fs::path& file) {
                            require_free(desk, file, desk.session.file());
                            desk.picture_wanted = file;
                          }});
}

void predict_table(Desk& desk) {
  open_file_dialog(
      desk, {"Choose the table to answer for", "", [&desk, model = desk.pane().sheet->model](const fs::path& input) {
               Notes notes;
               const Table table = read_like(desk, *model, input, false, notes);
               const bool has_chances = std::ranges::any_of(model->targets, &Target::has_chances);
               const std::string csv =
                   to_csv(prediction_table(*model, table, has_chances ? Chances::with : Chances::without));
               open_file_dialog(
                   desk,
                   {"Save the answers", input.stem().string() + "-answers.csv", [=, &desk](const fs::path& file) {
                      require_free(desk, file, input);
                      require_free(desk, file, desk.session.file());
                      write_atomically(file, csv);
                      desk.session.messages.push_back({std::format("Wrote {}. {}", file.string(), joined(notes, " "))});
                    }});
             }});
}

void evaluate_table(Desk& desk) {
  open_file_dialog(
      desk, {"Choose the table to compare with", "", [&desk, model = desk.pane().sheet->model](const fs::path& file) {
               Notes notes;
               const Table table = read_like(desk, *model, file, true, notes);
               const Rows rows = desk.state().data ? desk.state().data->unsealed_rows(table) : table.all_rows();
               if (rows.size() < table.rows()) notes.emplace_back("The project's confirmation rows are left out.");
               open_report_dialog(desk, file.filename().string(),
                                  to_text(evaluate(*model, table, rows), *model) + joined(notes, "\n"));
             }});
}

}  // namespace limpid::editor
