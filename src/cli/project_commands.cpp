// The commands that have to do with the editor.

#include <unistd.h>

#include <system_error>

#include "commands.hpp"
#include "files.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/metrics_text.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "limpid/workbench/project_file.hpp"

namespace limpid::cli {
namespace {

using workbench::Project;

std::string history_text(const Project& project) {
  Cells cells;
  for (std::size_t i = 0; i < project.steps.size(); ++i)
    cells.push_back({std::to_string(i + 1), project.steps[i]->label + (i < project.done ? "" : " (undone)")});
  return to_columns(cells, 2);
}

}  // namespace

void run_edit(const Request& request) {
  std::vector<std::string> arguments = request.editor_arguments;
  arguments.insert(arguments.begin(),
                   std::filesystem::read_symlink("/proc/self/exe").replace_filename("limpid-editor"));
  std::vector<char*> pointers;
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  ::execv(pointers[0], pointers.data());
  throw Error{"cannot start {}: {}.", arguments[0], std::generic_category().message(errno)};
}

void run_replay(const Request& request) {
  check_outputs(request, {request.output});
  const Project saved = workbench::load_project(request.project);
  if (request.lists) return print(history_text(saved));
  for (const auto& step : saved.steps) {
    if (step->state.data) check_outputs({.table = step->state.data->setup.file}, {request.output});
  }
  const std::size_t steps = request.steps.value_or(saved.done);
  const Project again = [&] {
    Watch watch{std::nullopt};
    return replay(saved, steps, request.table, watch.begin(request.threads));
  }();
  const workbench::Sheet& sheet = request.sheet ? again.state().sheet(*request.sheet) : again.last_changed();
  const auto original = saved.steps[steps - 1]->state.find(sheet.id);
  if (request.table.empty() && (!original || *original->model != *sheet.model))
    show({"The result differs from the saved one. The table, the processor or Limpid's version may have changed."});
  save(request, *sheet.model);
  print(commented(history_text(again)) + '\n' + to_rule_text(*sheet.model));
}

}  // namespace limpid::cli
