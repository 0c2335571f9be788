#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

struct GLFWwindow;

namespace limpid::editor {

/// A window with Dear ImGui in it. There can be one at a time.
class Window {
 public:
  struct Options {
    int width = 1440;
    int height = 860;
    /// Needs no display, and takes only the input that is put in ImGui's queue.
    bool is_offscreen = false;
  };

  /// Throws Error if there is no display, or no OpenGL.
  explicit Window(const Options& options);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// Takes in events, calls `draw` and shows the result, of which it can also make a PNG file's bytes.
  void frame(const std::function<void()>& draw, std::string* picture = nullptr);
  /// Until there is an event, or for this long. Returns whether there was one.
  bool wait(double seconds);

  /// What the display asks interfaces to be enlarged by.
  [[nodiscard]] float scale() const;
  void set_title(const std::string& title);
  /// Whether the user has tried to close the window since the last call.
  [[nodiscard]] bool take_close_request();

  /// Files that were dropped on the window, until the caller empties this.
  std::vector<std::filesystem::path> dropped;

 private:
  Options options_;
  GLFWwindow* window_ = nullptr;
  std::string title_;
};

}  // namespace limpid::editor
