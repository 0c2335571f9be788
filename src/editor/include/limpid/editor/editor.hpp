#pragma once

#include <memory>

#include "limpid/editor/window.hpp"
#include "limpid/workbench/session.hpp"

namespace limpid::editor {

/// The whole interface, in a window that must outlive it.
class Editor {
 public:
  /// See `workbench::Home` for the folder.
  Editor(Window& window, std::filesystem::path home_folder);
  ~Editor();
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;

  /// Opens a project, or models and a table for them. With targets and no model, it goes on to find rules.
  /// Throws Error if a file cannot be opened.
  void open(std::vector<std::filesystem::path> files, const std::vector<std::string>& targets = {});

  /// The ratings of a semantic-differential study.
  void open_study(const std::filesystem::path& file);

  /// Draws one frame, and makes a PNG file's bytes of it if asked.
  void frame(std::string* picture = nullptr);
  /// Draws frames until nothing is being worked out or moving.
  void settle();
  /// Draws frames for as long as the user keeps the window open, but none while nothing happens.
  void run();

  [[nodiscard]] bool is_closing() const;
  [[nodiscard]] const workbench::Session& session() const;
  [[nodiscard]] workbench::Preferences& preferences();
  /// The last error, if it is still on show.
  [[nodiscard]] std::string error() const;
  /// Of the last frame: the seconds up to the point where OpenGL takes over.
  [[nodiscard]] double own_time() const { return own_time_; }

 private:
  struct Parts;

  Window& window_;
  std::unique_ptr<Parts> parts_;
  double own_time_ = 0;
};

}  // namespace limpid::editor
