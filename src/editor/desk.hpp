#pragma once

#include <array>

#include "limpid/workbench/edits.hpp"
#include "limpid/workbench/portrait.hpp"
#include "limpid/workbench/session.hpp"
#include "limpid/workbench/study_work.hpp"
#include "widgets.hpp"

namespace limpid::editor {

using namespace workbench;

/// One canvas, and the model on it.
struct Pane {
  /// Null if it is empty.
  Shared<Sheet> sheet;
  /// A model that stands in for the sheet's, and cannot be edited: rules of another size, or a draft of the text.
  Shared<Model> ghost;
  Portrait portrait;
  Selection selection;
  Light light;

  // By node, in the canvas's own units.
  std::vector<Point> sizes;
  std::vector<Point> places;

  /// The point of the canvas in the middle of the view.
  Point centre;
  double zoom = 1;
  /// Whether the view keeps all of the network in sight, as it does until the user moves it.
  bool follows = true;
  bool needs_fit = true;
  std::string search;
  std::set<UnitId> found;

  [[nodiscard]] bool is_editable() const { return sheet && !ghost; }
};

struct Desk;

struct Dialog {
  std::string title;
  /// Returns false to close it.
  std::function<bool(Desk&)> draw;
};

/// What the views share. They read it, and ask for changes through `act`.
struct Desk {
  static constexpr float canvas_font_size = 14;

  explicit Desk(std::filesystem::path home_folder);

  Home home;
  Session session{home};

  std::array<Pane, 2> panes;
  bool is_split = false;
  std::size_t active = 0;

  /// The table that is being set up, in place of the workspace.
  std::optional<Setup> setup;
  /// A semantic-differential study, which can be shown in its place too, and where its ratings were saved as a table.
  std::optional<StudyRequest> study;
  bool shows_study = false;
  std::filesystem::path study_table;
  std::optional<Dialog> dialog;
  /// Rule text that is being written, and what it was at first. Its model stays in the active pane meanwhile.
  std::optional<Rewrite> draft;
  std::string draft_start;
  /// An edit that waits for the user's word. Meanwhile what it would remove is greyed out.
  /// Without a script, it is the cut of the selection.
  std::optional<Edit> proposal;
  /// The same while the pointer rests on a control; it lasts one frame.
  std::optional<Edit> hovered;
  /// Of that, of the proposal, or else of cutting the selection. Null until it is worked out, or if it is refused.
  Shared<Preview> preview;
  std::string refusal;
  bool greys_out = false;

  Shared<Fragment> copied;
  /// What is being dragged out of a canvas or off the shelf, for as long as the button is down and one frame more.
  Shared<Fragment> carried;
  std::optional<std::size_t> carried_from;

  Session::Message status;
  /// The tab or the field, by its label, that should come forward.
  std::string wanted;
  bool lists_flipped_rows = false;
  /// How many things are still being worked out or moving, as of this frame.
  std::size_t waiting = 0;
  bool is_closing = false;
  std::filesystem::path picture_wanted;
  /// Where file dialogs start.
  std::filesystem::path folder = ".";

  [[nodiscard]] const State& state() const { return session.state(); }
  [[nodiscard]] Pane& pane() { return panes.at(active); }
  [[nodiscard]] const Pane& pane() const { return panes.at(active); }
  [[nodiscard]] bool shows_project() const { return !setup && !shows_study; }
  [[nodiscard]] bool has_table() const { return state().data && state().data->table; }
  [[nodiscard]] bool has_typed() const { return draft && draft->rules != draft_start; }
  [[nodiscard]] bool has_unsaved_work() const { return session.has_unsaved_work() || has_typed(); }

  /// Done after this frame, so that nothing changes under a view. An error goes to the status line.
  void act(std::function<void()> action) { actions_.push_back(std::move(action)); }
  void run(Command command);
  /// The same for a command that is made from the active sheet and its selection.
  void edit(std::function<Command(const Sheet&, const Selection&)> make);
  void show(SheetId id, std::size_t in_pane);
  /// Throws Error if the draft has changes, which must be applied or discarded first. Otherwise it is closed.
  void leave_draft();
  /// To be called when another project has taken the place of this one.
  void forget_project();
  void select(Selection selection);

  struct Scores {
    /// Null while it is being worked out, and if it fails.
    Shared<Appraisal> appraisal;
    std::string error;
  };
  Scores scores(const Shared<Model>& model, bool confirms = false);
  /// Of the model on the active canvas.
  Shared<Appraisal> appraisal() { return pane().sheet ? scores(pane().portrait.model).appraisal : nullptr; }

  /// Between frames: does what was asked for, and brings everything up to date with the project.
  void update();

 private:
  /// What a pane's portrait, light and places were made from.
  struct Basis {
    Shared<Dataset> data;
    std::optional<Selection> selection;
    Arrangement ghost_arrangement;
    std::optional<SheetId> sheet;
  };

  struct Scoring {
    std::unique_ptr<Job<Appraisal>> job;
    std::size_t idle_frames = 0;
  };

  void attempt(const std::function<void()>& action);
  void follow_project();
  void play_sizes();
  void refresh(Pane& shown, Basis& basis);
  void move_units(Pane& shown, const Places& places);
  void update_preview();

  std::vector<std::function<void()>> actions_;
  std::array<Basis, 2> bases_;
  std::map<std::tuple<Shared<Model>, Shared<Dataset>, bool>, Scoring> scorings_;
  Later<std::tuple<Shared<Model>, Shared<Appraisal>, std::string, Selection>, Preview> previewer_;
  Shared<Step> last_step_;
  Shared<Dataset> data_seen_;
  /// Nothing until a project has been shown.
  std::optional<std::uint32_t> sheets_seen_ = 0;
  Shared<Model> proposed_for_;
  /// How far new rules have come down from their largest size, in seconds.
  std::optional<double> playing_;
};

}  // namespace limpid::editor
