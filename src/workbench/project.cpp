#include "limpid/workbench/project.hpp"

#include "limpid/data/text.hpp"

namespace limpid::workbench {

const State& Project::state() const {
  static const State empty;
  return done == 0 ? empty : steps[done - 1]->state;
}

const Sheet& Project::last_changed() const {
  for (std::size_t step = done; step-- > 0;) {
    for (const Shared<Sheet>& sheet : steps[step]->state.sheets) {
      const Shared<Sheet> before = step == 0 ? nullptr : steps[step - 1]->state.find(sheet->id);
      if ((!before || before->model != sheet->model) && state().find(sheet->id)) return state().sheet(sheet->id);
    }
  }
  throw Error{"the project has no model at that step."};
}

bool Project::run(const Command& command, const Work& work) {
  return commit(command, work_out(command, state(), work));
}

bool Project::commit(const Command& command, Outcome outcome) {
  if (!outcome.change) return false;
  State next = state();
  outcome.change(next);
  // After an undo, a new model takes the identifier of one that is gone for good.
  std::erase_if(arrangements, [&](const auto& entry) { return entry.first > SheetId{state().sheets_made}; });
  // Rules of another size number their units afresh.
  if (const auto* resize = std::get_if<Resize>(&command); resize != nullptr && next.sheets_made == state().sheets_made)
    arrangements.erase(resize->sheet);
  steps.resize(done++);
  steps.push_back(share(Step{std::move(outcome.label), command, std::move(outcome.notes), std::move(next)}));
  looks += std::holds_alternative<Confirm>(command) ? 1 : 0;
  return true;
}

Project replay(const Project& project, std::size_t steps, const std::filesystem::path& table, const Work& work) {
  if (steps > project.steps.size()) throw Error{"the history has only {}.", counted(project.steps.size(), "step")};
  Project again;
  Progress progress{work, steps};
  for (std::size_t i = 0; i < steps; ++i) {
    Command command = project.steps[i]->command;
    if (auto* use = std::get_if<UseTable>(&command); use != nullptr && !table.empty()) use->setup.file = table;
    try {
      again.run(command, {.threads = work.threads, .stop = work.stop});
      if (work.stop.stop_requested()) throw Error{"the work was stopped."};
    } catch (const Error& error) {
      throw Error{"step {} ({}): {}", i + 1, project.steps[i]->label, error.what()};
    }
    progress.advance();
  }
  return again;
}

}  // namespace limpid::workbench
