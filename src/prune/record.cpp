#include "record.hpp"

#include <algorithm>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/graph.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/core/surgery.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

/// Labels are kept only for the columns that the rules read, so that a shared model names no people or places it does
/// not need.
ColumnSpec trained_spec(const Column& column, const Rows& rows, bool used) {
  ColumnSpec spec{.name = column.spec.name,
                  .kind = column.spec.kind,
                  .set_aside = column.spec.set_aside,
                  .missing_spellings = column.spec.missing_spellings};
  spec.has_missing = column.spec.has_missing && std::ranges::any_of(rows, [&](Row row) { return column.missing(row); });
  if (!used || column.numeric()) return spec;
  std::vector<bool> seen(column.missing_code() + 1);
  for (const Row row : rows) seen[column.codes[row]] = true;
  for (std::uint32_t code = 0; code < column.missing_code(); ++code) {
    if (seen[code]) spec.labels.push_back(column.spec.labels[code]);
  }
  return spec;
}

std::map<UnitId, double> coverage_of(const Model& model, const Problem& problem) {
  std::map<UnitId, double> coverage;
  for (const UnitId id : feeding_order(model.network, model.outputs())) {
    if (model.network[id].is_condition()) coverage[id] = 0;
  }
  Evaluator evaluator{model.network, model.outputs(), *problem.table};
  evaluator.run_blocks(problem.rows, [&](std::size_t /*first*/, std::size_t /*count*/) {
    for (auto& [id, rows] : coverage) rows += std::ranges::count(evaluator.values(id), 1.0);
  });
  for (auto& [id, rows] : coverage) rows = round_to_digits(rows / problem.rows.size(), 6);
  return coverage;
}

}  // namespace

void record_training(Model& model, const Problem& problem, Measurements measured) {
  model.roles = problem.roles;
  model.network.derived = problem.derived;
  drop_unused(model);
  const std::vector<std::string> used = model.inputs_and_targets();
  model.schema.clear();
  for (const Column& column : problem.table->columns()) {
    model.schema.push_back(trained_spec(column, problem.rows, std::ranges::count(used, column.spec.name) > 0));
  }
  if (model.seen.empty()) record_split(model, *problem.table, {problem.rows, {}});
  measured.training_rows = problem.rows.size();
  measured.columns_offered = problem.inputs.size();
  measured.coverage = coverage_of(model, problem);
  model.measured = std::move(measured);
}

void note_rare_classes(const Model& model, const Problem& problem, bool was_decided, Notes& notes) {
  const std::vector<Answers> answers = predict(model, *problem.table, problem.rows);
  for (std::size_t t = 0; t < answers.size(); ++t) {
    const Target& target = model.targets[t];
    if (target.task != Task::classes) continue;
    std::vector<bool> given(target.classes.size());
    for (const std::uint32_t answer : answers[t].classes) given[answer] = true;
    std::vector<std::string> never;
    for (std::size_t k = 0; k < given.size(); ++k) {
      if (!given[k]) never.push_back(target.classes[k]);
    }
    if (was_decided) {
      if (!never.empty())
        notes.push_back(std::format(
            "At these costs or this recall, no training row gets the answer {}. Ask for less, or allow more terms.",
            listed(never, 20)));
      continue;
    }
    const bool balanced = !problem.targets[t].class_weights.empty();
    if (!never.empty()) {
      notes.push_back(std::format("No training row gets the answer {} for {}: it is never the likeliest class.{}",
                                  listed(never, 20), in_quotes(target.name),
                                  balanced ? "" : " --balance gives every class equal weight."));
    }
    if (!balanced && target.odds && target.has_cutoff() && std::abs(target.cutoff - target.odds->even_at) > 1) {
      notes.push_back(
          std::format("The cut-off for {} is not at even odds, where the rarer class would hardly ever be the answer.",
                      in_quotes(target.name)));
    }
  }
}

}  // namespace limpid
