#pragma once

#include "limpid/workbench/arrangement.hpp"
#include "limpid/workbench/commands.hpp"

namespace limpid::workbench {

struct Step {
  std::string label;
  Command command;
  Notes notes;
  /// After the command. Going back to a copy is exact, as reversing arithmetic would not be.
  State state;
};

/// A table, models and fragments, with the history that made them.
struct Project {
  /// Those from `done` on were undone.
  std::vector<Shared<Step>> steps;
  std::size_t done = 0;
  std::map<SheetId, Arrangement> arrangements;
  /// How often confirmation rows were looked at. No undo can make the user forget them.
  std::size_t looks = 0;

  [[nodiscard]] const State& state() const;
  /// The model that was last made or changed. Throws Error if there is none.
  [[nodiscard]] const Sheet& last_changed() const;

  /// Returns whether anything changed. Throws Error, and changes nothing, if the command is refused.
  bool run(const Command& command, const Work& work = {});
  /// The same for work that is done already. The steps that were undone are dropped.
  bool commit(const Command& command, Outcome outcome);
};

/// Runs a project's first `steps` commands afresh, on another table if one is given.
/// Throws Error with the step and the reason if one is refused.
[[nodiscard]] Project replay(const Project& project, std::size_t steps, const std::filesystem::path& table = {},
                             const Work& work = {});

}  // namespace limpid::workbench
