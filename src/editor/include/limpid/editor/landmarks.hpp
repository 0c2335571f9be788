#pragma once

#include <imgui.h>

#include <map>
#include <string>

namespace limpid::editor {

/// Where each control, unit and line was drawn, by its words. It is filled in while ImGui's `UserData` points to it,
/// so that a program can operate the editor as a person would.
struct Landmarks {
  struct Box {
    ImVec2 low;
    ImVec2 high;
  };
  std::multimap<std::string, Box, std::less<>> boxes;
};

}  // namespace limpid::editor
