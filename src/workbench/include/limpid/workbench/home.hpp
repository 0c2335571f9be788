#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace limpid::workbench {

struct Preferences {
  bool is_dark = false;
  /// On top of the display's own scale.
  double zoom = 1;
  /// Latest first.
  std::vector<std::filesystem::path> recent;
};

/// The folder in which the editor keeps a user's preferences and unsaved work.
class Home {
 public:
  /// Nothing is kept if the path is empty.
  explicit Home(std::filesystem::path folder);
  ~Home();
  Home(const Home&) = delete;
  Home& operator=(const Home&) = delete;

  /// `limpid` under $XDG_STATE_HOME, or under ~/.local/state.
  [[nodiscard]] static std::filesystem::path usual_folder();

  Preferences preferences;
  void remember(const std::filesystem::path& file);
  /// A folder that cannot be written only costs the preferences.
  void save_preferences() const;

  /// Where this editor's unsaved work goes; empty if nothing is kept. Throws Error if the folder cannot be made.
  [[nodiscard]] std::filesystem::path autosave_file(const std::filesystem::path& origin);
  /// The project file that an autosave has changes to, if any.
  [[nodiscard]] static std::filesystem::path origin_of(const std::filesystem::path& autosave);
  /// The unsaved work of editors that no longer run, latest first.
  [[nodiscard]] std::vector<std::filesystem::path> abandoned_files() const;
  /// Removes an autosave, this editor's or an abandoned one.
  void discard(const std::filesystem::path& file);

 private:
  std::filesystem::path folder_;
  std::filesystem::path autosave_;
  /// Locked for as long as the process lives, however it ends.
  int lock_ = -1;
};

}  // namespace limpid::workbench
