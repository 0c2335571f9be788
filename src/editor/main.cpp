#include <CLI/CLI.hpp>
#include <iostream>

#include "limpid/data/atomic_file.hpp"
#include "limpid/editor/editor.hpp"

namespace {

using namespace limpid;

struct Request {
  std::vector<std::filesystem::path> files;
  std::vector<std::string> targets;
  std::filesystem::path study;
  std::filesystem::path screenshot;
  std::pair<int, int> size{editor::Window::Options{}.width, editor::Window::Options{}.height};
  std::string theme;
};

void run(const Request& request) {
  const bool is_offscreen = !request.screenshot.empty();
  std::vector inputs = request.files;
  inputs.push_back(request.study);
  for (const std::filesystem::path& file : inputs) {
    if (std::error_code unknown; std::filesystem::equivalent(file, request.screenshot, unknown))
      throw Error{"the output {} is also an input, and would be lost. Choose another name.", file.string()};
  }
  editor::Window window{{request.size.first, request.size.second, is_offscreen}};
  editor::Editor editor{window, is_offscreen ? "" : workbench::Home::usual_folder()};
  if (!request.theme.empty()) editor.preferences().is_dark = request.theme == "dark";
  editor.open(request.files, request.targets);
  if (!request.study.empty()) editor.open_study(request.study);
  if (!is_offscreen) return editor.run();
  editor.settle();
  if (const std::string error = editor.error(); !error.empty()) throw Error{"{}", error};
  std::string picture;
  editor.frame(&picture);
  write_atomically(request.screenshot, picture);
}

}  // namespace

int main(int count, char** arguments) {
  try {
    Request request;
    CLI::App app{"Limpid's visual editor: find rules, and cut and join the parts of networks.", "limpid-editor"};
    app.set_version_flag("--version", "limpid-editor " LIMPID_VERSION);
    app.add_option("FILE", request.files, "A table, a project, or models or rule text with their table")->type_name("");
    app.add_option("-t,--target", request.targets, "Find rules for this column at once")
        ->type_name("COLUMN")
        ->allow_extra_args(false);
    app.add_option("--study", request.study, "Open the ratings of a semantic-differential study")->type_name("FILE");
    app.add_option("--screenshot", request.screenshot, "Save a picture of the window and exit; needs no display")
        ->type_name("PICTURE.png");
    app.add_option("--size", request.size, "Of the window, such as 1280x720")
        ->delimiter('x')
        ->check(CLI::Range(400, 8000).description(""))
        ->type_name("WxH");
    app.add_option("--theme", request.theme, "Default: the one that was used last")
        ->check(CLI::IsMember({"light", "dark"}).description(""))
        ->type_name("light|dark");
    try {
      app.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? 0 : 2;
    }
    run(request);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
  }
  return 1;
}
