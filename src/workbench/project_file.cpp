#include "limpid/workbench/project_file.hpp"

#include "limpid/data/atomic_file.hpp"
#include "project_fields.hpp"

namespace limpid::workbench {
namespace {

namespace fs = std::filesystem;

constexpr FileFormat project_format{"project", project_format_version, "The editor saves those.",
                                    "Restore it from a copy."};

fs::path folder_of(const fs::path& file) { return fs::absolute(file).lexically_normal().parent_path(); }

void require(bool holds, std::string_view fault) {
  if (!holds) throw Error{"{}.", fault};
}

void check(const Sheet& sheet) {
  require(sheet.model && sheet.original && sheet.findings, "a model is missing");
  for (const Shared<Model>& size : sheet.findings->sizes) require(size != nullptr, "a model is missing");
  for (const Chart& chart : sheet.findings->charts) {
    for (const Chart::Series& series : chart.series)
      require(series.values.size() == chart.x.numbers.size(), "a curve has the wrong length");
  }
}

void check(const Dataset& data) {
  require(!data.setup.targets.empty(), "the table has no target");
  for (const SeenRows* record : {&data.test, &data.confirmation, &data.apart}) {
    Row last = 0;
    for (const auto& [first, end] : record->runs)
      require(std::exchange(last, end) <= first && first <= end && end <= record->table_rows, "a row is out of place");
  }
}

void check(const Shared<Step>& step) {
  require(step != nullptr, "a step is missing");
  const State& state = step->state;
  require(state.excluded && std::ranges::is_sorted(*state.excluded), "a row is out of place");
  require(std::ranges::count(state.shelf, nullptr) + std::ranges::count(state.sheets, nullptr) == 0,
          "a part is missing");
  for (const Shared<Sheet>& sheet : state.sheets) check(*sheet);
  if (state.data) check(*state.data);
  std::visit(
      [](const auto& command) {
        if constexpr (requires { command.fragment; }) require(command.fragment != nullptr, "a fragment is missing");
        if constexpr (requires { command.model; }) require(command.model != nullptr, "a model is missing");
      },
      step->command);
}

/// Reads the tables of a project that was saved in one folder and now lies in another.
void find_tables(Project& project, const fs::path& then, const fs::path& now) {
  const auto relocate = [&](fs::path& file) {
    const fs::path moved = (now / file.lexically_relative(then)).lexically_normal();
    if (std::error_code unknown; fs::is_regular_file(moved, unknown)) file = moved;
  };
  std::map<Shared<Dataset>, Shared<Dataset>> reopened;
  const Dataset* latest = nullptr;
  for (Shared<Step>& saved : project.steps) {
    Step step = *saved;
    if (auto* use = std::get_if<UseTable>(&step.command)) relocate(use->setup.file);
    if (Shared<Dataset>& data = step.state.data) {
      Shared<Dataset>& known = reopened[data];
      if (!known) {
        Dataset copy = *data;
        relocate(copy.setup.file);
        known = share(reopen_dataset(std::move(copy), latest));
        latest = known.get();
      }
      data = known;
    }
    saved = share(std::move(step));
  }
}

}  // namespace

void save_project(const Project& project, const fs::path& path) {
  JsonParts parts;
  JsonWriter writer{project_format.start(), &parts};
  writer.object["folder"] = folder_of(path);
  Project copy = project;
  fields(writer, copy);
  writer.object["parts"] = std::move(parts.list);
  write_atomically(path, to_lines(writer.object));
}

Project load_project(const fs::path& path) {
  const std::string text = read_bytes(path);
  Project project;
  fs::path folder;
  try {
    project_format.read(text, [&](const Json& root) {
      JsonParts parts;
      parts.list = root.value("parts", Json::array());
      const JsonReader reader{&root, &parts};
      reader.always("folder", folder);
      fields(reader, project);
      require(project.done <= project.steps.size(), "a step is missing");
      for (const Shared<Step>& step : project.steps) check(step);
    });
  } catch (const Error& error) {
    throw Error{"{}: {}", path.string(), error.what()};
  }
  find_tables(project, folder, folder_of(path));
  return project;
}

}  // namespace limpid::workbench
