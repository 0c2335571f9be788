#pragma once

#include "desk.hpp"

namespace limpid::editor {

struct FileRequest {
  std::string title;
  /// For a file to write: its suggested name, whose ending is added to a name that has none. Otherwise empty.
  std::string name;
  /// Called after the frame, with the file that was chosen.
  std::function<void(const std::filesystem::path&)> then;
  /// Whether an empty name chooses the folder.
  bool takes_folder = false;
};

/// It starts in the folder of the last file, and asks before one is replaced.
void open_file_dialog(Desk& desk, FileRequest request);

}  // namespace limpid::editor
