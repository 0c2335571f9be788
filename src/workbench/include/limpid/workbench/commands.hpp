#pragma once

// All that can change a project. A command is plain data, so that a history can be saved and run again.

#include <variant>

#include "limpid/prune/design.hpp"
#include "limpid/prune/suspects.hpp"
#include "limpid/prune/theories.hpp"
#include "limpid/workbench/state.hpp"

namespace limpid::workbench {

struct UseTable {
  static constexpr std::string_view verb = "use table";
  Setup setup;
};

/// See `FitOptions`.
struct Search {
  Form form = Form::rules;
  Effort effort = Effort::normal;
  std::optional<std::size_t> max_terms;
  std::uint64_t seed = 0;
};

struct FindRules {
  static constexpr std::string_view verb = "fit";
  Search search;
  std::optional<Levels> levels;
  Decision decision;
};

struct FindTheories {
  static constexpr std::string_view verb = "theories";
  Search search;
  TheoryOptions options;
};

struct FindRegimes {
  static constexpr std::string_view verb = "regimes";
  Search search;
};

struct TrainNetwork {
  static constexpr std::string_view verb = "train";
  Design design;
  std::uint64_t seed = 0;
};

/// Excludes the hardest rows until the rest can be learned, and adds the rules for those and for any cluster.
struct ExcludeUntilLearned {
  static constexpr std::string_view verb = "exclude hard rows";
  Search search;
  ExclusionOptions options;
};

struct Prune {
  static constexpr std::string_view verb = "prune";
  SheetId sheet{};
  std::string recipe;
  std::optional<std::size_t> tries;
  std::uint64_t seed = 0;
};

struct Decide {
  static constexpr std::string_view verb = "decide";
  SheetId sheet{};
  Decision decision;
};

struct Edit {
  static constexpr std::string_view verb = "surgery";
  SheetId sheet{};
  /// For `run_surgery`. What it grafts from are the project's models, by their names.
  std::string script;
  /// By default the script.
  std::string label;
};

struct Rewrite {
  static constexpr std::string_view verb = "rewrite";
  SheetId sheet{};
  std::string rules;
};

struct Paste {
  static constexpr std::string_view verb = "paste";
  SheetId sheet{};
  Shared<Fragment> fragment;
  Freedom freedom = Freedom::trainable;
};

/// Takes one of the sizes in the sheet's findings, as a new sheet if this one was edited.
struct Resize {
  static constexpr std::string_view verb = "resize";
  SheetId sheet{};
  std::size_t index = 0;
};

struct KeepLevels {
  static constexpr std::string_view verb = "keep levels";
  SheetId sheet{};
  std::size_t last = 1;
};

/// Looks at the confirmation rows. The model's estimate becomes its score on them.
struct Confirm {
  static constexpr std::string_view verb = "confirm";
  SheetId sheet{};
};

struct AddModel {
  static constexpr std::string_view verb = "add model";
  std::string name;
  Shared<Model> model;
};

/// Adds a copy of a model, after any edits, and leaves the model itself alone.
struct Branch {
  static constexpr std::string_view verb = "branch";
  SheetId from{};
  std::string name;
  std::string script;
};

struct RenameSheet {
  static constexpr std::string_view verb = "rename model";
  SheetId sheet{};
  std::string name;
};

struct CloseSheet {
  static constexpr std::string_view verb = "close model";
  SheetId sheet{};
};

struct Shelve {
  static constexpr std::string_view verb = "shelve";
  Shared<Fragment> fragment;
};

struct Unshelve {
  static constexpr std::string_view verb = "unshelve";
  std::size_t index = 0;
};

struct Exclude {
  static constexpr std::string_view verb = "exclude";
  Rows rows;
  bool restores = false;
};

using Command = std::variant<UseTable, FindRules, FindTheories, FindRegimes, TrainNetwork, ExcludeUntilLearned, Prune,
                             Decide, Edit, Rewrite, Paste, Resize, KeepLevels, Confirm, AddModel, Branch, RenameSheet,
                             CloseSheet, Shelve, Unshelve, Exclude>;

/// What a command has worked out.
struct Outcome {
  /// What it did, in a few words.
  std::string label;
  /// Empty if nothing changes. It also suits a later state, if nothing that the command `depends_on` came between.
  std::function<void(State&)> change;
  Notes notes;
};

/// See `FitOptions::glimpse`.
using Glimpse = std::function<void(const Model&)>;

/// Does the work of a command. Throws Error if it is refused.
[[nodiscard]] Outcome work_out(const Command& command, const State& state, const Work& work = {},
                               const Glimpse& glimpse = {});

/// For a command that may take long, what it is doing meanwhile; else empty.
[[nodiscard]] std::string_view activity_of(const Command& command);

/// Whether `other` changes what a long command reads.
[[nodiscard]] bool depends_on(const Command& command, const Command& other);

}  // namespace limpid::workbench
