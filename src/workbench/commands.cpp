#include <algorithm>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/levels.hpp"
#include "limpid/data/text.hpp"
#include "limpid/prune/study.hpp"
#include "limpid/verbalize/phrases.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "limpid/verbalize/surgery_text.hpp"
#include "outcomes.hpp"

namespace limpid::workbench {
namespace {

Model operated_on(const State& state, const Model& model, const std::string& script) {
  return run_surgery(
      model, script, state.table_for(model), [&](const std::string& name) { return *state.sheet(name).model; },
      state.data ? state.data->sets.training : std::span<const Row>{});
}

/// Whether they differ only in names and flags.
bool answers_alike(const Model& a, const Model& b) {
  const auto bare = [](Unit unit) {
    unit.name.clear();
    for (Link& link : unit.links) link = {link.source, link.weight};
    return unit;
  };
  return a.targets == b.targets && std::ranges::equal(a.network.units(), b.network.units(), {}, bare, bare);
}

/// The rows that the user can see count as seen by the model, and so do the confirmation rows if they were revealed.
Model with_rows_seen(const State& state, Model model, bool with_confirmation = false) {
  const auto is_there = [&](const std::string& name) { return state.table().find(name) != nullptr; };
  if (state.table_for(model) == nullptr || !std::ranges::all_of(model.targets, is_there, &Target::name)) return model;
  const Table& table = state.table();
  const Rows rows = with_confirmation ? table.all_rows() : state.data->open_rows();
  record_split(model, table, {{}, sets_by_record(model, table, rows).confirmation});
  return model;
}

Sheet confirmed(const State& state, Sheet sheet) {
  const Table& table = state.table();
  const Sets& sets = state.data->sets;
  const Rows unseen = sets_by_record(*sheet.model, table, sets.confirmation).confirmation;
  if (unseen.empty()) throw Error{"there is no confirmation row that this model has not seen."};
  Model model = *sheet.model;
  const std::size_t offered = std::ranges::count_if(model.schema, [&](const ColumnSpec& column) {
    return column.set_aside.empty() && std::ranges::count(model.targets, column.name, &Target::name) == 0;
  });
  Measurements measured =
      model.measured.value_or(Measurements{.training_rows = sets.training.size(), .columns_offered = offered});
  measured.validation = counted(unseen.size(), "confirmation row");
  measured.estimates = estimate(model, table, sets.training, unseen);
  measured.levels.clear();
  model.measured = std::move(measured);
  sheet.model = share(std::move(model));
  sheet.is_confirmed = true;
  return sheet;
}

class Worker {
 public:
  Worker(const State& state, const Work& work, const Glimpse& glimpse)
      : state_{state}, work_{work}, glimpse_{glimpse} {}

  Outcome operator()(const FindRules& command) const { return learn(command, state_, work_, glimpse_); }

  template <typename Learning>
  Outcome operator()(const Learning& command) const {
    return learn(command, state_, work_);
  }

  Outcome operator()(const UseTable& command) const {
    std::vector<const Model*> models;
    for (const Shared<Sheet>& sheet : state_.sheets) models.push_back(sheet->model.get());
    Notes notes;
    const Shared<Dataset> data = share(open_dataset(command.setup, state_.data.get(), models, notes));
    const bool has_same_rows = state_.data && state_.data->test == data->test &&
                               state_.data->confirmation == data->confirmation && !models.empty();
    std::vector<Shared<Sheet>> sheets = state_.sheets;
    for (Shared<Sheet>& sheet : has_same_rows ? std::span<Shared<Sheet>>{} : sheets) {
      Sheet own = *sheet;
      own.model = share(with_rows_seen(state_, *own.model, std::exchange(own.is_confirmed, false)));
      sheet = share(std::move(own));
    }
    return {std::format("Use {} for {}", data->setup.file.filename().string(), joined(data->setup.targets, ", ")),
            [=](State& next) {
              std::tie(next.data, next.sheets) = std::tie(data, sheets);
              if (!has_same_rows) next.excluded = share(Rows{});
            },
            std::move(notes)};
  }

  Outcome operator()(const Decide& command) const {
    const Table& table = state_.table();
    return changing(command.sheet, "Set how to decide",
                    decide(model_of(command), table, state_.data->open_rows(), command.decision));
  }

  Outcome operator()(const Edit& command) const {
    return changing(command.sheet, command.label.empty() ? command.script : command.label, edited(state_, command));
  }

  Outcome operator()(const Rewrite& command) const {
    return changing(command.sheet, "Edit the rule text", revise_rules(model_of(command), command.rules));
  }

  Outcome operator()(const Paste& command) const {
    Surgeon surgeon{model_of(command)};
    const std::vector<std::string> names = paste(surgeon, *command.fragment, command.freedom);
    return changing(command.sheet, "Paste " + joined(names, ", "), surgeon.model());
  }

  Outcome operator()(const Resize& command) const {
    const Sheet& sheet = state_.sheet(command.sheet);
    const std::vector<Shared<Model>>& sizes = sheet.findings->sizes;
    if (command.index >= sizes.size()) throw Error{"the search found no rules of that size."};
    const Shared<Model>& model = sizes[command.index];
    const std::string label = "Take the rules of " + counted(model->terms(), "term");
    if (sheet.is_as_found()) return changing(command.sheet, label, *model);
    return {label,
            [sheet, model](State& next) { next.add(sheet.name, model, sheet.findings); },
            {"They are a new model, so that your edits are kept."}};
  }

  Outcome operator()(const KeepLevels& command) const {
    return changing(command.sheet, "Keep " + counted(command.last, "level"),
                    up_to_level(model_of(command), command.last));
  }

  Outcome operator()(const Confirm& command) const {
    const Sheet& sheet = state_.sheet(command.sheet);
    return replacing("Look at the confirmation rows of " + sheet.name, confirmed(state_, sheet));
  }

  Outcome operator()(const AddModel& command) const {
    validate(*command.model);
    return {"Open " + command.name,
            [name = command.name, model = lettered(*command.model)](State& next) { next.add(name, model); }};
  }

  Outcome operator()(const Branch& command) const {
    const Sheet& from = state_.sheet(command.from);
    const bool is_copy = command.script.empty();
    return {
        "Add " + command.name,
        [name = command.name, model = is_copy ? from.model : lettered(operated_on(state_, *from.model, command.script)),
         findings = is_copy ? from.findings : share(Findings{})](State& next) { next.add(name, model, findings); }};
  }

  Outcome operator()(const RenameSheet& command) const {
    Sheet sheet = state_.sheet(command.sheet);
    const std::string name{trimmed(command.name)};
    if (name == sheet.name) return {};
    if (name.empty()) throw Error{"a name cannot be empty."};
    if (std::ranges::count(state_.sheets, name, &Sheet::name) > 0)
      throw Error{"another model is called {}.", in_quotes(name)};
    const std::string label = std::format("Rename {} to {}", std::exchange(sheet.name, name), name);
    return replacing(label, std::move(sheet));
  }

  Outcome operator()(const CloseSheet& command) const {
    return {"Close " + state_.sheet(command.sheet).name, [id = command.sheet](State& next) {
              std::erase_if(next.sheets, [&](const Shared<Sheet>& sheet) { return sheet->id == id; });
            }};
  }

  Outcome operator()(const Shelve& command) const {
    return {"Shelve " + command.fragment->title(),
            [fragment = command.fragment](State& next) { next.shelf.push_back(fragment); }};
  }

  Outcome operator()(const Unshelve& command) const {
    if (command.index >= state_.shelf.size()) throw Error{"the shelf has no such fragment."};
    return {std::format("Take {} off the shelf", state_.shelf[command.index]->title()),
            [index = command.index](State& next) { next.shelf.erase(next.shelf.begin() + index); }};
  }

  Outcome operator()(const Exclude& command) const {
    const Shared<Rows> excluded = excluded_after(state_, command);
    const std::size_t count = std::abs(std::ssize(*excluded) - std::ssize(*state_.excluded));
    if (count == 0) return {};
    return {(command.restores ? "Restore " : "Exclude ") + counted(count, "row"),
            [excluded](State& next) { next.excluded = excluded; },
            {"This takes effect at the next fit, retraining or pruning."}};
  }

 private:
  [[nodiscard]] const Model& model_of(const auto& command) const { return *state_.sheet(command.sheet).model; }

  /// A slip of the pen must not leave a model that cannot be scored, or one that reads its own answer.
  void require_columns(const Model& model, const Model& before) const {
    for (const std::string& input : model.inputs()) {
      if (std::ranges::count(model.targets, input, &Target::name) > 0)
        throw Error{"that reads the target {}, which would give the answer away.", in_quotes(input)};
    }
    if (const Table* table = state_.table_for(before)) std::ignore = Evaluator{model.network, model.roots(), *table};
  }

  [[nodiscard]] Outcome changing(SheetId id, std::string label, Model model) const {
    const Model& before = *state_.sheet(id).model;
    if (model.network == before.network && model.targets == before.targets && model.schema == before.schema) return {};
    require_columns(model, before);
    const bool stays_confirmed =
        state_.sheet(id).is_confirmed && answers_alike(model, before) && state_.table_for(model) != nullptr;
    const Sheet sheet = revised(state_, id, std::move(model));
    return replacing(std::move(label), stays_confirmed ? confirmed(state_, sheet) : sheet);
  }

  const State& state_;
  const Work& work_;
  const Glimpse& glimpse_;
};

std::optional<SheetId> sheet_of(const Command& command) {
  return std::visit(
      [](const auto& each) -> std::optional<SheetId> {
        if constexpr (requires { each.sheet; }) return each.sheet;
        return std::nullopt;
      },
      command);
}

}  // namespace

Model edited(const State& state, const Edit& edit) {
  try {
    return operated_on(state, *state.sheet(edit.sheet).model, edit.script);
  } catch (const Error& error) {
    // The user has never seen the script of an edit that has a label, so a place in it means nothing.
    const std::string_view message = error.what();
    if (edit.label.empty() || !message.starts_with("line ")) throw;
    throw Error{"{}", message.substr(message.find(": ") + 2)};
  }
}

Shared<Model> lettered(Model model) {
  name_units(model);
  return share(std::move(model));
}

Sheet revised(const State& state, SheetId id, Model model) {
  Sheet sheet = state.sheet(id);
  sheet.previous = std::exchange(sheet.model, lettered(with_rows_seen(state, std::move(model))));
  sheet.is_confirmed = false;
  return sheet;
}

Outcome replacing(std::string label, Sheet sheet, Notes notes) {
  return {std::move(label), [sheet = std::move(sheet)](State& next) { next.replace(sheet); }, std::move(notes)};
}

Shared<Rows> excluded_after(const State& state, const Exclude& command) {
  std::ignore = state.table();
  std::set<Row> rows{state.excluded->begin(), state.excluded->end()};
  for (const Row row : command.rows) {
    if (command.restores) {
      rows.erase(row);
    } else if (std::ranges::binary_search(state.data->sets.training, row)) {
      rows.insert(row);
    } else {
      throw Error{"row {} is not a training row, so it cannot be excluded.", std::size_t{row} + 1};
    }
  }
  return share(Rows{rows.begin(), rows.end()});
}

Outcome work_out(const Command& command, const State& state, const Work& work, const Glimpse& glimpse) {
  return std::visit(Worker{state, work, glimpse}, command);
}

std::string_view activity_of(const Command& command) {
  // In the order of the variant.
  constexpr std::array activities{
      "Reading the table", "Training and pruning", "Looking for theories", "Looking for regimes",
      "Training",          "Excluding hard rows",  "Following the recipe"};
  return command.index() < activities.size() ? activities.at(command.index()) : "";
}

bool depends_on(const Command& command, const Command& other) {
  const bool changes_rows = std::holds_alternative<UseTable>(other) || std::holds_alternative<Exclude>(other);
  // Reading a table chooses the reserved rows by what the models have seen.
  return changes_rows || std::holds_alternative<UseTable>(command) ||
         (sheet_of(command) && sheet_of(command) == sheet_of(other));
}

}  // namespace limpid::workbench
