#pragma once

// The fields of a project file.

#include "limpid/core/json_fields.hpp"
#include "limpid/workbench/project.hpp"

namespace limpid {

inline const auto& names_of(DateOrder /*tag*/) { return date_order_names; }
inline const auto& names_of(Form /*tag*/) { return form_names; }
inline const auto& names_of(Effort /*tag*/) { return effort_names; }
inline const auto& names_of(Method /*tag*/) { return method_names; }
inline const auto& names_of(Freedom /*tag*/) { return freedom_names; }

void fields(auto& file, ReadOptions& options) {
  file.always("encoding", options.encoding);
  file.always("decimal_mark", options.decimal_mark);
  file.always("date_order", options.date_order);
  file.always("missing", options.missing);
  file.always("kinds", options.kinds);
  file.always("orders", options.orders);
  file.always("ignored", options.ignored);
}

void fields(auto& file, Shares& shares) {
  file.always("test", shares.test);
  file.always("confirmation", shares.confirmation);
}

void fields(auto& file, Levels& levels) {
  file.always("quotas", levels.quotas);
  file.always("tolerances", levels.tolerances);
}

void fields(auto& file, Decision::Recall& recall) {
  file.always("label", recall.label);
  file.always("share", recall.share);
}

void fields(auto& file, Decision& decision) {
  file.always("costs", decision.costs);
  file.always("recall", decision.recall);
  file.always("least_chance", decision.least_chance);
}

void fields(auto& file, TheoryOptions& options) {
  file.always("count", options.count);
  file.always("starts", options.starts);
  file.always("generations", options.generations);
}

void fields(auto& file, ExclusionOptions& options) {
  file.always("quota", options.quota);
  file.always("tolerance", options.tolerance);
}

void fields(auto& file, Standard& standard) {
  file.always("tolerance", standard.tolerance);
  file.always("margin", standard.margin);
}

void fields(auto& file, Design& design) {
  file.always("layers", design.layers);
  file.always("cascade", design.cascade);
  file.always("activation", design.activation);
  file.always("slope", design.slope);
  file.always("method", design.method);
  file.always("rate", design.rate);
  file.always("epochs", design.epochs);
  file.always("decay", design.decay);
  file.always("standard", design.standard);
  file.always("quota", design.quota);
  file.always("restarts", design.restarts);
  file.always("shakes", design.shakes);
  file.always("sweeps", design.sweeps);
}

void fields(auto& file, Chart::Series& series) {
  file.always("name", series.name);
  file.always("values", series.values);
}

void fields(auto& file, Chart& chart) {
  file.always("x_label", chart.x.spec.name);
  file.always("x", chart.x.numbers);
  file.always("y_label", chart.y_label);
  file.always("series", chart.series);
}

void fields(auto& file, Point& point) {
  file.always("x", point.x);
  file.always("y", point.y);
}

namespace workbench {

void fields(auto& file, Setup& setup) {
  file.always("file", setup.file);
  file.always("reading", setup.reading);
  file.always("targets", setup.targets);
  file.always("task", setup.task);
  file.always("derived", setup.derived);
  file.always("roles", setup.roles);
  file.always("shares", setup.shares);
  file.always("seed", setup.seed);
}

void fields(auto& file, Dataset& data) {
  file.always("setup", data.setup);
  file.always("test", data.test);
  file.always("confirmation", data.confirmation);
  file.always("apart", data.apart);
}

void fields(auto& file, Fragment& fragment) {
  file.always("parts", fragment.parts);
  file.always("roots", fragment.roots);
  file.always("origin", fragment.origin);
}

void fields(auto& file, Findings& findings) {
  file.always("report", findings.report);
  file.always("charts", findings.charts);
  file.always("sizes", findings.sizes);
}

void fields(auto& file, Sheet& sheet) {
  file.always("id", sheet.id);
  file.always("name", sheet.name);
  file.always("model", sheet.model);
  file.always("original", sheet.original);
  file.always("previous", sheet.previous);
  file.always("findings", sheet.findings);
  file.always("pruning", sheet.pruning);
  file.always("is_confirmed", sheet.is_confirmed);
}

void fields(auto& file, State& state) {
  file.always("data", state.data);
  file.always("excluded", state.excluded);
  file.always("sheets", state.sheets);
  file.always("shelf", state.shelf);
  file.always("sheets_made", state.sheets_made);
}

void fields(auto& file, Step& step) {
  file.always("label", step.label);
  file.always("command", step.command);
  file.always("notes", step.notes);
  file.always("state", step.state);
}

void fields(auto& file, Search& search) {
  file.always("form", search.form);
  file.always("effort", search.effort);
  file.always("max_terms", search.max_terms);
  file.always("seed", search.seed);
}

void fields(auto& file, UseTable& command) { file.always("setup", command.setup); }

void fields(auto& file, FindRules& command) {
  file.always("search", command.search);
  file.always("levels", command.levels);
  file.always("decision", command.decision);
}

void fields(auto& file, FindTheories& command) {
  file.always("search", command.search);
  file.always("options", command.options);
}

void fields(auto& file, FindRegimes& command) { file.always("search", command.search); }

void fields(auto& file, TrainNetwork& command) {
  file.always("design", command.design);
  file.always("seed", command.seed);
}

void fields(auto& file, ExcludeUntilLearned& command) {
  file.always("search", command.search);
  file.always("options", command.options);
}

void fields(auto& file, Prune& command) {
  file.always("sheet", command.sheet);
  file.always("recipe", command.recipe);
  file.always("tries", command.tries);
  file.always("seed", command.seed);
}

void fields(auto& file, Decide& command) {
  file.always("sheet", command.sheet);
  file.always("decision", command.decision);
}

void fields(auto& file, Edit& command) {
  file.always("sheet", command.sheet);
  file.always("script", command.script);
  file.always("label", command.label);
}

void fields(auto& file, Rewrite& command) {
  file.always("sheet", command.sheet);
  file.always("rules", command.rules);
}

void fields(auto& file, Paste& command) {
  file.always("sheet", command.sheet);
  file.always("fragment", command.fragment);
  file.always("freedom", command.freedom);
}

void fields(auto& file, Resize& command) {
  file.always("sheet", command.sheet);
  file.always("index", command.index);
}

void fields(auto& file, KeepLevels& command) {
  file.always("sheet", command.sheet);
  file.always("last", command.last);
}

void fields(auto& file, Confirm& command) { file.always("sheet", command.sheet); }

void fields(auto& file, AddModel& command) {
  file.always("name", command.name);
  file.always("model", command.model);
}

void fields(auto& file, Branch& command) {
  file.always("from", command.from);
  file.always("name", command.name);
  file.always("script", command.script);
}

void fields(auto& file, RenameSheet& command) {
  file.always("sheet", command.sheet);
  file.always("name", command.name);
}

void fields(auto& file, CloseSheet& command) { file.always("sheet", command.sheet); }

void fields(auto& file, Shelve& command) { file.always("fragment", command.fragment); }

void fields(auto& file, Unshelve& command) { file.always("index", command.index); }

void fields(auto& file, Exclude& command) {
  file.always("rows", command.rows);
  file.always("restores", command.restores);
}

void fields(auto& file, Arrangement& arrangement) {
  file.always("places", arrangement.places);
  file.always("is_by_hand", arrangement.is_by_hand);
}

void fields(auto& file, Project& project) {
  file.always("steps", project.steps);
  file.always("done", project.done);
  file.always("arrangements", project.arrangements);
  file.always("looks", project.looks);
}

}  // namespace workbench
}  // namespace limpid
