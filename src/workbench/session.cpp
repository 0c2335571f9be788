#include "limpid/workbench/session.hpp"

#include <algorithm>

#include "limpid/data/text.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "limpid/workbench/project_file.hpp"

namespace limpid::workbench {
namespace {

constexpr std::chrono::seconds autosave_pause{2};

}  // namespace

void Session::run(Command command, std::optional<Command> then) {
  const bool is_long = !activity_of(command).empty();
  for (const Command& running : queue_) {
    if (is_long || depends_on(running, command))
      throw Error{"that must wait: {} is under way. Let it finish, or cancel it.", folded(activity())};
  }
  if (!is_long) {
    commit(command, work_out(command, state()));
    if (then) run(std::move(*then));
    return;
  }
  queue_.push_back(std::move(command));
  started_after_.reset();
  if (then) queue_.push_back(std::move(*then));
  poll();
}

void Session::commit(const Command& command, Outcome outcome) {
  Notes said = outcome.notes;
  said.insert(said.begin(), std::format("✓ {}.", outcome.label));
  const std::size_t before = project_.done;
  if (!project_.commit(command, std::move(outcome))) return;
  if (activity_of(command).empty() && !started_after_) started_after_ = before;
  ++changes_;
  messages.push_back({joined(said, " ")});
  if (const auto* use = std::get_if<UseTable>(&command)) home_.remember(use->setup.file);
}

void Session::finish_job() {
  const std::unique_ptr<Job<Outcome>> job = std::move(job_);
  if (job->is_cancelled()) return;
  if (job->result()) {
    commit(queue_.front(), *job->result());
    queue_.pop_front();
  } else {
    messages.push_back({job->error(), true});
    queue_.clear();
  }
}

void Session::poll() {
  if (job_ && job_->is_done()) finish_job();
  if (!job_ && !queue_.empty()) {
    glimpse_ = std::make_shared<std::atomic<Shared<std::string>>>();
    job_ = std::make_unique<Job<Outcome>>(
        [command = queue_.front(), snapshot = state(), latest = glimpse_](const Work& work) {
          return work_out(command, snapshot, work, [&](const Model& model) { *latest = share(to_rule_text(model)); });
        });
  }
  autosave();
}

std::string_view Session::activity() const { return queue_.empty() ? "" : activity_of(queue_.front()); }

std::string Session::glimpse() const {
  const Shared<std::string> rules = job_ && !job_->is_cancelled() ? glimpse_->load() : nullptr;
  return rules ? *rules : "";
}

void Session::cancel() {
  if (queue_.empty()) return;
  queue_.clear();
  if (job_) job_->cancel();
  messages.push_back({"Cancelled."});
}

void Session::undo() {
  if (!queue_.empty() && project_.done <= started_after_.value_or(project_.done)) return cancel();
  if (project_.done > 0) go_to(project_.done - 1);
}

void Session::go_to(std::size_t done) {
  if (done > project_.steps.size() || done == project_.done) return;
  if (!started_after_ || done < *started_after_) cancel();
  const bool undoes = done < project_.done;
  messages.push_back(
      {std::format("{}: {}.", undoes ? "Undone" : "Redone", project_.steps[undoes ? done : done - 1]->label)});
  project_.done = done;
  ++changes_;
}

bool Session::has_unsaved_work() const {
  // Opening files is no work to lose.
  const auto only_opens = [](const Shared<Step>& step) {
    return std::holds_alternative<AddModel>(step->command) || std::holds_alternative<UseTable>(step->command);
  };
  const bool is_arranged =
      std::ranges::any_of(project_.arrangements, [](const auto& entry) { return entry.second.is_by_hand; });
  return changes_ != saved_ && (!file_.empty() || is_arranged || !std::ranges::all_of(project_.steps, only_opens));
}

void Session::save(const std::filesystem::path& file) {
  save_project(project_, file);
  file_ = file;
  saved_ = changes_;
  drop_autosave();
  home_.remember(file);
  messages.push_back({std::format("Saved {}.", file.string())});
}

void Session::open(const std::filesystem::path& file) {
  Project opened = load_project(file);
  close();
  project_ = std::move(opened);
  file_ = file;
  home_.remember(file);
}

void Session::recover(const std::filesystem::path& file) {
  Project recovered = load_project(file);
  close();
  project_ = std::move(recovered);
  file_ = Home::origin_of(file);
  // The old file goes only once this editor has its own.
  autosave_file_ = home_.autosave_file(file_);
  save_project(project_, autosave_file_);
  home_.discard(file);
  autosaved_ = ++changes_;
  messages.push_back({"Recovered the unsaved work. Save it to keep it."});
}

void Session::close() {
  cancel();
  drop_autosave();
  project_ = {};
  file_.clear();
  saved_ = autosaved_ = changes_;
}

void Session::autosave() {
  if (autosave_ && !autosave_->is_done()) return;
  if (autosave_ && !autosave_->result()) messages.push_back({"autosave has failed: " + autosave_->error(), true});
  autosave_.reset();
  const auto now = std::chrono::steady_clock::now();
  if (changes_ == autosaved_ || now < next_autosave_ || !has_unsaved_work()) return;
  autosaved_ = changes_;
  next_autosave_ = now + autosave_pause;
  try {
    autosave_file_ = home_.autosave_file(file_);
  } catch (const Error& error) {
    next_autosave_ = now + std::chrono::minutes{10};
    return messages.push_back({std::format("autosave has failed: {}", error.what()), true});
  }
  if (autosave_file_.empty()) return;
  autosave_ = std::make_unique<Job<bool>>([project = project_, file = autosave_file_](const Work& /*work*/) {
    save_project(project, file);
    return true;
  });
}

void Session::drop_autosave() {
  autosave_.reset();
  if (!autosave_file_.empty()) home_.discard(std::exchange(autosave_file_, {}));
}

}  // namespace limpid::workbench
