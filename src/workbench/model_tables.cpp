#include "limpid/workbench/model_tables.hpp"

#include "limpid/core/model_file.hpp"
#include "limpid/data/text.hpp"
#include "limpid/files/text_file.hpp"
#include "limpid/verbalize/metrics_text.hpp"
#include "limpid/verbalize/phrases.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "limpid/workbench/project_file.hpp"

namespace limpid::workbench {

ReadOptions reading_for(const Model& model, ReadOptions options, bool with_targets) {
  std::ranges::copy(model.missing_spellings(), std::back_inserter(options.missing));
  for (const std::string& name : model.inputs()) {
    const Kind kind = model.column(name).kind;
    options.kinds[name] = is_numeric(kind) ? kind : Kind::category;
  }
  for (const Target& target : with_targets ? std::span{model.targets} : std::span<const Target>{}) {
    const auto spec = std::ranges::find(model.schema, target.name, &ColumnSpec::name);
    const Kind known = spec != model.schema.end() && is_numeric(spec->kind) ? spec->kind : Kind::category;
    options.kinds.try_emplace(target.name, target.task == Task::numbers ? Kind::number : known);
  }
  return options;
}

Model read_model_or_rules(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  return trimmed(text).starts_with('{') ? model_from_json(text) : parse_fragments(text);
}

FileKind kind_of_file(const std::filesystem::path& path) {
  const std::string extension = folded(path.extension().string());
  if (extension == project_extension) return FileKind::project;
  if (extension == ".limpid") return FileKind::model;
  if (extension == ".csv" || extension == ".tsv") return FileKind::table;
  try {
    const std::string text = read_text(path);
    if (trimmed(text).starts_with('{'))
      return text.find(R"("limpid-project")") < 40 ? FileKind::project : FileKind::model;
    const std::string_view first_line = std::string_view{text}.substr(0, text.find('\n'));
    if (!trimmed(first_line).ends_with(':') && !first_line.starts_with("if "))
      std::ignore = parse_fragments(first_line);
    return FileKind::model;
  } catch (const Error&) {
    return FileKind::table;
  }
}

std::vector<Evaluation> evaluate(const Model& model, const Table& table, const Rows& rows) {
  const std::vector<bool> was_seen = find_seen(model.seen, table);
  std::vector<Evaluation> evaluations;
  for (const bool seen : {false, true}) {
    Rows part = rows;
    std::erase_if(part, [&](Row row) { return was_seen[row] != seen; });
    std::vector<Metrics> metrics = measure(model, table, part);
    for (std::size_t t = 0; t < metrics.size(); ++t) {
      if (metrics[t].rows > 0) evaluations.push_back({&model.targets[t], seen, std::move(metrics[t])});
    }
  }
  if (evaluations.empty())
    throw Error{"no row of the table has a value for the target, so there is nothing to compare with."};
  return evaluations;
}

std::string to_text(std::span<const Evaluation> evaluations, const Model& model) {
  std::vector<std::string> texts;
  for (const auto& [target, seen, metrics] : evaluations) {
    const std::string_view which = seen                 ? " that the model was trained on, which flatters it"
                                   : model.seen.empty() ? " (the model does not record which rows it has seen)"
                                                        : " that the model has not seen";
    texts.push_back(std::format("{}, on {}{}:\n{}", format_name(target->name), counted(metrics.rows, "row"), which,
                                limpid::to_text(metrics, target->task)));
  }
  return joined(texts, "\n");
}

}  // namespace limpid::workbench
