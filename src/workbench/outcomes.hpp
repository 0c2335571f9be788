#pragma once

#include "limpid/workbench/commands.hpp"

namespace limpid::workbench {

[[nodiscard]] Model edited(const State& state, const Edit& edit);

/// With a name for every unit that rule text gives a letter, so that the letters last.
[[nodiscard]] Shared<Model> lettered(Model model);

/// The sheet with another model. The rows that the user could see meanwhile count as seen by it.
[[nodiscard]] Sheet revised(const State& state, SheetId id, Model model);

[[nodiscard]] Outcome replacing(std::string label, Sheet sheet, Notes notes = {});

// The commands that learn from the table.
[[nodiscard]] Outcome learn(const FindRules& command, const State& state, const Work& work, const Glimpse& glimpse);
[[nodiscard]] Outcome learn(const FindTheories& command, const State& state, const Work& work);
[[nodiscard]] Outcome learn(const FindRegimes& command, const State& state, const Work& work);
[[nodiscard]] Outcome learn(const TrainNetwork& command, const State& state, const Work& work);
[[nodiscard]] Outcome learn(const ExcludeUntilLearned& command, const State& state, const Work& work);
[[nodiscard]] Outcome learn(const Prune& command, const State& state, const Work& work);

/// The excluded rows with some more, or without them. Only training rows can be excluded.
[[nodiscard]] Shared<Rows> excluded_after(const State& state, const Exclude& command);

}  // namespace limpid::workbench
