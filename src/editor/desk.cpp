#include "desk.hpp"

#include <algorithm>

#include "limpid/data/text.hpp"

namespace limpid::editor {
namespace {

constexpr double seconds_playing = 1.6;

std::vector<Point> sizes_of(const Diagram& diagram) {
  std::vector<Point> sizes;
  for (const Diagram::Node& node : diagram.nodes) {
    const Face face = node.role == Diagram::Role::column ? Face::plain : Face::bold;
    const ImVec2 size = font(face)->CalcTextSizeA(Desk::canvas_font_size, FLT_MAX, 0, node.label.c_str());
    sizes.push_back({1.03 * size.x + 16, size.y + 9.0});
  }
  return sizes;
}

}  // namespace

Desk::Desk(std::filesystem::path home_folder) : home{std::move(home_folder)} {}

void Desk::run(Command command) {
  act([this, command = std::move(command)] { session.run(command); });
}

void Desk::edit(std::function<Command(const Sheet&, const Selection&)> make) {
  if (!pane().is_editable()) return;
  act([this, make = std::move(make), sheet = pane().sheet, selection = pane().selection] {
    session.run(make(*sheet, selection));
  });
}

void Desk::show(SheetId id, std::size_t in_pane) {
  act([=, this] {
    leave_draft();
    is_split |= in_pane == 1;
    Pane& other = panes.at(1 - in_pane);
    if (other.sheet && other.sheet->id == id) other.sheet = panes.at(in_pane).sheet;
    panes.at(in_pane).sheet = state().find(id);
    active = in_pane;
    playing_.reset();
    for (Pane& each : panes) each.ghost.reset();
  });
}

void Desk::leave_draft() {
  if (has_typed()) throw Error{"apply or discard the rule text first."};
  if (draft) pane().ghost.reset();
  draft.reset();
}

void Desk::forget_project() {
  panes = {};
  bases_ = {};
  is_split = false;
  setup.reset();
  shows_study = false;
  draft.reset();
  status = {};
  playing_.reset();
  sheets_seen_.reset();
  data_seen_ = state().data;
}

void Desk::select(Selection selection) {
  pane().selection = std::move(selection);
  proposal.reset();
}

Desk::Scores Desk::scores(const Shared<Model>& model, bool confirms) {
  if (!model || !has_table()) return {};
  Scoring& scoring = scorings_[{model, state().data, confirms}];
  scoring.idle_frames = 0;
  if (!scoring.job) {
    scoring.job = std::make_unique<Job<Appraisal>>(
        [=, snapshot = state()](const Work& /*work*/) { return appraise(*model, snapshot, confirms); });
  }
  if (scoring.job->is_done()) return {scoring.job->result(), scoring.job->error()};
  ++waiting;
  return {};
}

void Desk::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    session.messages.push_back({error.what(), true});
  }
}

void Desk::update() {
  waiting = actions_.size();
  for (const std::function<void()>& action : std::exchange(actions_, {})) attempt(action);
  session.poll();
  waiting += session.is_busy() ? 1 : 0;
  follow_project();
  play_sizes();
  for (std::size_t i = 0; i < panes.size(); ++i) attempt([&] { refresh(panes.at(i), bases_.at(i)); });
  update_preview();
  std::erase_if(scorings_, [](auto& entry) { return ++entry.second.idle_frames > 100 && entry.second.job->is_done(); });
  for (Session::Message& message : std::exchange(session.messages, {})) status = std::move(message);
}

void Desk::follow_project() {
  const Project& project = session.project();
  const std::vector<Shared<Sheet>>& sheets = state().sheets;
  const Shared<Step> step = project.done == 0 ? nullptr : project.steps[project.done - 1];
  const bool is_new_step = std::exchange(last_step_, step) != step;
  if (!is_split) active = 0;
  if (draft) active = panes[1].sheet && panes[1].sheet->id == draft->sheet ? 1 : 0;
  // The table's screen stays until its settings have worked.
  if (is_new_step && state().data != std::exchange(data_seen_, state().data)) setup.reset();

  // What has just been made, changed or brought back comes into view.
  const auto is_new = [&](const Shared<Sheet>& sheet) { return sheet->id > SheetId{sheets_seen_.value_or(0)}; };
  const bool is_opened = !sheets_seen_;
  if (const auto first = std::ranges::find_if(sheets, is_new); first != sheets.end() && !draft) {
    pane().sheet = is_opened ? state().find(project.last_changed().id) : *first;
    pane().ghost.reset();
    if (step && !is_opened && std::holds_alternative<FindRules>(step->command)) playing_ = 0;
    if (step && std::holds_alternative<FindTheories>(step->command)) wanted = "Theories";
    if (step && std::holds_alternative<TrainNetwork>(step->command)) wanted = "Learning";
  } else if (is_new_step && !draft) {
    playing_.reset();
    for (Pane& each : panes) each.ghost.reset();
  }
  sheets_seen_ = state().sheets_made;

  for (Pane& each : panes) each.sheet = each.sheet ? state().find(each.sheet->id) : nullptr;
  if (panes[1].sheet == panes[0].sheet) panes[1].sheet.reset();
  for (std::size_t i = 0; i < (is_split ? 2U : 1U); ++i) {
    for (auto sheet = sheets.rbegin(); sheet != sheets.rend() && !panes.at(i).sheet; ++sheet) {
      if (i == 0 || *sheet != panes[0].sheet) panes.at(i).sheet = *sheet;
    }
  }
  if (!is_split || panes[1].sheet == panes[0].sheet) panes[1].sheet.reset();
}

void Desk::play_sizes() {
  if (!playing_ || !pane().sheet) return;
  const std::vector<Shared<Model>>& sizes = pane().sheet->findings->sizes;
  const std::size_t terms = pane().sheet->model->terms();
  const std::size_t larger =
      std::ranges::count_if(sizes, [&](const Shared<Model>& size) { return size->terms() > terms; });
  const double seconds = playing_.value_or(0);
  const auto passed = static_cast<std::size_t>(seconds / std::min(seconds_playing / (larger + 1), 0.25));
  playing_ = seconds + std::min(ImGui::GetIO().DeltaTime, 0.1F);
  pane().ghost = passed < larger && !ImGui::IsAnyMouseDown() ? sizes[sizes.size() - 1 - passed] : nullptr;
  if (!pane().ghost) playing_.reset();
  ++waiting;
}

void Desk::refresh(Pane& shown, Basis& basis) {
  const std::optional<SheetId> id = shown.sheet ? std::optional{shown.sheet->id} : std::nullopt;
  if (std::exchange(basis.sheet, id) != id) shown = {shown.sheet, shown.ghost};
  if (!shown.sheet) return;
  const Shared<Model> model = shown.ghost ? shown.ghost : shown.sheet->model;
  const bool is_draft = draft && draft->sheet == shown.sheet->id;
  Arrangement& own = session.arrangement(shown.sheet->id);
  Arrangement& arrangement = shown.ghost ? basis.ghost_arrangement : own;
  const auto is_placed = [&](const Diagram::Node& node) { return arrangement.places.contains(node.id); };

  if (model != shown.portrait.model || basis.data != state().data ||
      !std::ranges::all_of(shown.portrait.diagram.nodes, is_placed)) {
    Portrait portrait = portray(model, state());
    std::vector<Point> sizes = sizes_of(portrait.diagram);
    if (shown.ghost) arrangement = is_draft ? own : Arrangement{};
    const bool is_laid_out = arrange(arrangement, portrait.diagram, sizes);
    // Units glide from where they were, unless this is another network altogether.
    const bool is_same = (!shown.ghost || is_draft) && shown.portrait.model &&
                         (shown.portrait.model == shown.sheet->previous || shown.portrait.model == model);
    Places before;
    for (std::size_t i = 0; is_same && i < shown.places.size(); ++i)
      before[shown.portrait.diagram.nodes[i].id] = shown.places[i];
    shown.needs_fit |= is_laid_out || !is_same || sizes.size() > shown.sizes.size();
    shown.follows |= is_laid_out;
    shown.places.clear();
    for (const Diagram::Node& node : portrait.diagram.nodes)
      shown.places.push_back(before.contains(node.id) ? before[node.id] : arrangement.places.at(node.id));
    std::tie(shown.portrait, shown.sizes) = std::pair{std::move(portrait), std::move(sizes)};
    shown.found = search(shown.portrait, shown.search);
    basis.data = state().data;
    basis.selection.reset();
  }
  move_units(shown, arrangement.places);

  if (basis.selection == shown.selection) return;
  shown.selection = shown.ghost ? Selection{.row = shown.selection.row} : shown.selection.within(*model);
  basis.selection = shown.selection;
  shown.light = light_up(*model, shown.selection, shown.selection.row ? state().table_for(*model) : nullptr);
}

void Desk::move_units(Pane& shown, const Places& places) {
  const double share = std::min(14.0 * ImGui::GetIO().DeltaTime, 1.0);
  for (std::size_t i = 0; i < shown.places.size(); ++i) {
    const Point goal = places.at(shown.portrait.diagram.nodes[i].id);
    Point& place = shown.places[i];
    if (place == goal) continue;
    const bool is_there = std::hypot(goal.x - place.x, goal.y - place.y) < 1;
    place = is_there ? goal : Point{std::lerp(place.x, goal.x, share), std::lerp(place.y, goal.y, share)};
    shown.needs_fit = true;
    ++waiting;
  }
}

void Desk::update_preview() {
  const Pane& shown = pane();
  if (std::exchange(proposed_for_, shown.portrait.model) != shown.portrait.model) proposal.reset();
  const std::optional<Edit> given = hovered ? std::exchange(hovered, std::nullopt) : proposal;
  greys_out = given.has_value();
  preview.reset();
  refusal.clear();
  if (!shown.is_editable() || (!given && !shown.selection.has_part()) || (given && given->sheet != shown.sheet->id))
    return;
  const Scores before = scores(shown.sheet->model);
  if (has_table() && !before.appraisal && before.error.empty()) return;
  const Edit asked = given.value_or(Edit{});
  const bool cuts = asked.script.empty();
  const Selection part =
      cuts ? Selection{shown.selection.units, shown.selection.link, shown.selection.column} : Selection{};
  preview =
      previewer_.get({shown.sheet->model, before.appraisal, asked.script, part}, waiting,
                     [=, snapshot = state(), sheet = shown.sheet](const Work& /*work*/) {
                       return workbench::preview(cuts ? cut(*sheet, part) : asked, snapshot, before.appraisal.get());
                     });
  refusal = previewer_.error();
}

}  // namespace limpid::editor
