#pragma once

#include <chrono>
#include <deque>

#include "limpid/workbench/home.hpp"
#include "limpid/workbench/later.hpp"
#include "limpid/workbench/project.hpp"

namespace limpid::workbench {

/// A project that is being worked on: its file, its autosave, and the command that runs in the background.
/// For one thread. The home must outlive it.
class Session {
 public:
  struct Message {
    std::string text;
    bool is_error = false;
  };

  explicit Session(Home& home) : home_{home} {}

  [[nodiscard]] const Project& project() const { return project_; }
  [[nodiscard]] const State& state() const { return project_.state(); }
  [[nodiscard]] Arrangement& arrangement(SheetId id) { return project_.arrangements[id]; }
  /// To be called when the user has changed an arrangement.
  void note_rearrangement() { ++changes_; }

  /// A long command starts in the background, on the state as it is now, and `then` follows it if it succeeds.
  /// Throws Error if the command is refused, or would disturb one that is running.
  void run(Command command, std::optional<Command> then = std::nullopt);
  /// Takes in the result of background work, and saves unsaved work aside. To be called often.
  void poll();
  /// Empty if no command is running.
  [[nodiscard]] std::string_view activity() const;
  [[nodiscard]] double progress() const { return job_ && !job_->is_cancelled() ? job_->progress() : 0; }
  /// The latest rules that a running fit has found; often empty.
  [[nodiscard]] std::string glimpse() const;
  [[nodiscard]] bool is_busy() const { return job_ || !queue_.empty(); }
  /// The running command will have no result.
  void cancel();

  /// A running command counts as a step, which is undone by cancelling it.
  void undo();
  void redo() { go_to(project_.done + 1); }
  /// To the state after so many steps.
  void go_to(std::size_t done);

  /// Empty until the project is saved.
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] bool has_unsaved_work() const;
  /// These throw Error and change nothing if the file cannot be written or read.
  void save(const std::filesystem::path& file);
  void open(const std::filesystem::path& file);
  /// Opens an abandoned autosave as unsaved work.
  void recover(const std::filesystem::path& file);
  /// Drops the project, with any unsaved work.
  void close();

  /// What has happened since the caller last emptied this.
  std::vector<Message> messages;

 private:
  void commit(const Command& command, Outcome outcome);
  void finish_job();
  void autosave();
  void drop_autosave();

  Home& home_;
  Project project_;
  std::filesystem::path file_;

  /// The first is running, unless the job is a cancelled one that has yet to stop.
  std::deque<Command> queue_;
  std::unique_ptr<Job<Outcome>> job_;
  std::shared_ptr<std::atomic<Shared<std::string>>> glimpse_;
  /// If steps were made meanwhile, how many there were before them.
  std::optional<std::size_t> started_after_;

  /// Counts of changes: in all, and at the last save and autosave.
  std::size_t changes_ = 0;
  std::size_t saved_ = 0;
  std::size_t autosaved_ = 0;
  std::filesystem::path autosave_file_;
  std::chrono::steady_clock::time_point next_autosave_;
  std::unique_ptr<Job<bool>> autosave_;
};

}  // namespace limpid::workbench
