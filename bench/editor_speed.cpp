// Times the editor's frames in software rendering, and the preview of a cut, on synthetic tables of 10,000 rows.

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "limpid/data/atomic_file.hpp"
#include "limpid/data/random.hpp"
#include "limpid/files/csv_writer.hpp"
#include "limpid/workbench/edits.hpp"
#include "limpid/workbench/project_file.hpp"
#include "support/robot.hpp"

namespace {

using namespace limpid;
using namespace limpid::workbench;

Table synthetic(std::size_t inputs) {
  constexpr std::size_t rows = 10'000;
  Random random{1};
  std::vector<Column> columns;
  std::vector<double> sums(rows);
  for (std::size_t input = 0; input < inputs; ++input) {
    std::vector<double> cells(rows);
    for (std::size_t row = 0; row < rows; ++row)
      sums[row] += std::sin((cells[row] = random.below(100)) / 20) / (input + 1);
    columns.push_back(number_column(std::format("input_{}", input), std::move(cells)));
  }
  columns.push_back(number_column("y", std::move(sums)));
  return Table{std::move(columns)};
}

double milliseconds(const std::function<void()>& job) {
  const auto start = std::chrono::steady_clock::now();
  job();
  return std::chrono::duration<double, std::milli>{std::chrono::steady_clock::now() - start}.count();
}

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[share * (values.size() - 1)];
}

/// While the view is dragged about with a unit selected.
void time_frames(const std::filesystem::path& project, int width, int height) {
  testing::Robot robot{"", width, height};
  robot.drop(project);
  robot.click("Rule: h1 =*");
  const ImVec2 start = robot.place("Canvas 1");
  robot.hold(start, start, ImGuiMouseButton_Right);
  ImGui::GetIO().UserData = nullptr;
  std::vector<double> own;
  std::vector<double> whole;
  for (int frame = 0; frame < 200; ++frame) {
    ImGui::GetIO().AddMousePosEvent(start.x + frame % 20, start.y + frame % 7);
    whole.push_back(milliseconds([&] { robot.editor.frame(); }));
    own.push_back(1000 * robot.editor.own_time());
  }
  std::cout << std::format("  {}x{}: own time {:.2f} ms (95%: {:.2f}), {:.0f} frames a second (95%: {:.0f})\n", width,
                           height, quantile(own, 0.5), quantile(own, 0.95), 1000 / quantile(whole, 0.5),
                           1000 / quantile(whole, 0.95));
}

void time_network(const std::filesystem::path& folder, std::size_t inputs, std::size_t units) {
  write_atomically(folder / "table.csv", to_csv(synthetic(inputs)));
  Project project;
  // No row is reserved for confirmation, so that the preview works on all 10,000.
  project.run(UseTable{{.file = folder / "table.csv", .targets = {"y"}, .shares = {0.15, 0}}});
  project.run(TrainNetwork{{.layers = std::vector{units}, .epochs = 10, .quota = 0.01}});
  const Sheet& sheet = *project.state().sheets[0];
  const Appraisal before = appraise(*sheet.model, project.state());
  std::vector<double> times;
  for (const Link& link : sheet.model->network[sheet.model->outputs()[0]].links)
    times.push_back(
        milliseconds([&] { std::ignore = preview(cut(sheet, {.units = {link.source}}), project.state(), &before); }));
  std::cout << std::format("{} links\n  preview of a cut: {:.1f} ms (slowest {:.1f})\n",
                           diagram_of(*sheet.model).edges.size(), quantile(times, 0.5), quantile(times, 1));
  save_project(project, folder / "timed.limpid-project");
  time_frames(folder / "timed.limpid-project", 1280, 720);
  time_frames(folder / "timed.limpid-project", 1920, 1080);
}

}  // namespace

int main() {
  try {
    const std::filesystem::path folder =
        std::filesystem::temp_directory_path() / std::format("limpid-bench-{}", ::getpid());
    std::filesystem::create_directory(folder);
    time_network(folder, 19, 10);
    time_network(folder, 99, 60);
    std::filesystem::remove_all(folder);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
