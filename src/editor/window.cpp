#include "limpid/editor/window.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <implot.h>
#include <png.h>

#include <cstdlib>

#include "limpid/data/error.hpp"

namespace limpid::editor {
namespace {

std::string last_fault() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason is given";
}

GLFWwindow* open_window(const Window::Options& options) {
  // A machine without a display may have no driver, and EGL does not look where ours is installed.
  if (options.is_offscreen) setenv("__EGL_VENDOR_LIBRARY_DIRS", LIMPID_EGL_DRIVERS, 0);
  const bool has_wayland = std::getenv("WAYLAND_DISPLAY") != nullptr;
  const bool has_display = has_wayland || std::getenv("DISPLAY") != nullptr;
  glfwInitHint(GLFW_PLATFORM, options.is_offscreen ? GLFW_PLATFORM_NULL
                              : has_wayland        ? GLFW_ANY_PLATFORM
                                                   : GLFW_PLATFORM_X11);
  if ((!options.is_offscreen && !has_display) || glfwInit() == GLFW_FALSE) {
    throw Error{"there is no display to open a window on{}. Run the editor on a desktop, or add --screenshot.",
                has_display ? " (" + last_fault() + ')' : ""};
  }
  glfwWindowHint(GLFW_CONTEXT_CREATION_API, options.is_offscreen ? GLFW_EGL_CONTEXT_API : GLFW_NATIVE_CONTEXT_API);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  int width = options.width;
  int height = options.height;
  if (GLFWmonitor* monitor = options.is_offscreen ? nullptr : glfwGetPrimaryMonitor()) {
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
  }
  GLFWwindow* window =
      glfwCreateWindow(std::min(width, options.width), std::min(height, options.height), "Limpid", nullptr, nullptr);
  if (window == nullptr) throw Error{"cannot open a window with OpenGL 3: {}.", last_fault()};
  return window;
}

std::string read_png(int width, int height) {
  std::vector<unsigned char> pixels(std::size_t{3} * width * height);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width),
                  .height = static_cast<png_uint_32>(height),
                  .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  // OpenGL's rows run upward.
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), -3 * width, nullptr) == 0)
    throw Error{"cannot make a picture: {}.", image.message};
  bytes.resize(size);
  return bytes;
}

}  // namespace

Window::Window(const Options& options) : options_{options}, window_{open_window(options)} {
  glfwMakeContextCurrent(window_);
  ImGui::CreateContext();
  ImPlot::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplOpenGL3_Init("#version 130");
  if (options.is_offscreen) return;
  glfwSwapInterval(1);
  glfwSetWindowSizeLimits(window_, 900, 560, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSetWindowUserPointer(window_, this);
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    std::vector<std::filesystem::path>& files = static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped;
    files.insert(files.end(), paths, paths + count);
  });
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  if (!options_.is_offscreen) ImGui_ImplGlfw_Shutdown();
  ImPlot::DestroyContext();
  ImGui::DestroyContext();
  glfwTerminate();
}

void Window::frame(const std::function<void()>& draw, std::string* picture) {
  int width = 0;
  int height = 0;
  glfwPollEvents();
  glfwGetFramebufferSize(window_, &width, &height);
  ImGui_ImplOpenGL3_NewFrame();
  if (options_.is_offscreen) {
    ImGui::GetIO().DisplaySize = ImVec2(width, height);
  } else {
    ImGui_ImplGlfw_NewFrame();
  }
  ImGui::NewFrame();
  draw();
  ImGui::Render();
  const ImVec4 ground = ImGui::GetStyleColorVec4(ImGuiCol_PopupBg);
  glViewport(0, 0, width, height);
  glClearColor(ground.x, ground.y, ground.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  if (picture != nullptr) *picture = read_png(width, height);
  options_.is_offscreen ? glFinish() : glfwSwapBuffers(window_);
}

bool Window::wait(double seconds) {
  const double start = glfwGetTime();
  glfwWaitEventsTimeout(seconds);
  return glfwGetTime() - start < seconds;
}

float Window::scale() const {
  float content = 1;
  glfwGetWindowContentScale(window_, &content, nullptr);
  // Some platforms enlarge the pixels themselves.
  return std::max(content / std::max(ImGui::GetIO().DisplayFramebufferScale.x, 1.0F), 0.5F);
}

void Window::set_title(const std::string& title) {
  if (title != title_) glfwSetWindowTitle(window_, (title_ = title).c_str());
}

bool Window::take_close_request() {
  const bool wanted = glfwWindowShouldClose(window_) != 0;
  glfwSetWindowShouldClose(window_, GLFW_FALSE);
  return wanted;
}

}  // namespace limpid::editor
