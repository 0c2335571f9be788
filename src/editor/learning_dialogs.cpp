// The options of the commands that learn from the table.

#include <algorithm>

#include "dialogs.hpp"
#include "forms.hpp"
#include "limpid/data/text.hpp"

namespace limpid::editor {
namespace {

/// It starts from the last command of its kind, and with the last search of any kind.
template <typename Kind>
void open_command_dialog(Desk& desk, const std::string& title, const std::string& verb, std::function<void(Kind&)> ask,
                         Kind command = {}) {
  for (const Shared<Step>& step : desk.session.project().steps) {
    if (const Kind* used = std::get_if<Kind>(&step->command); used != nullptr && !std::same_as<Kind, Decide>)
      command = *used;
    std::visit(
        [&]([[maybe_unused]] const auto& earlier) {
          if constexpr (requires { command.search = earlier.search; }) command.search = earlier.search;
        },
        step->command);
  }
  desk.dialog = {title, [verb, ask = std::move(ask), command](Desk& asking) mutable {
                   ask(command);
                   const Answer answer = dialog_buttons(verb);
                   if (answer == Answer::yes) asking.run(command);
                   return answer == Answer::none;
                 }};
}

/// Empty unless there is one target, and it has categories.
std::vector<std::string> classes_of(const Desk& desk) {
  const Setup& setup = desk.state().data->setup;
  if (setup.targets.size() > 1 || setup.task == Task::numbers) return {};
  const std::vector<std::string> labels = as_categories(desk.state().table().at(setup.targets[0])).spec.labels;
  return labels.size() <= 5 || !desk.state().table().at(setup.targets[0]).numeric() ? labels
                                                                                    : std::vector<std::string>{};
}

void ask_design(Design& design) {
  std::vector<double> layers;
  if (const auto& sizes = design.layers) layers.assign(sizes->begin(), sizes->end());
  if (design.layers && layers.empty()) layers = {0};
  ask_numbers("Hidden layers", layers, "one, as the rows allow", "The units in each, such as 8 4, or 0 for none.");
  design.layers = layers.empty() ? std::nullopt : std::optional{std::vector<std::size_t>(layers.begin(), layers.end())};
  if (auto& sizes = design.layers) std::erase(*sizes, 0);
  ask_flag("Try all sizes", design.sweeps, "Train a range of sizes, and keep the smallest good one.");
  ask_flag("Cascade", design.cascade, "The inputs and each unit feed all later units.");
  const std::span trainable = std::span{activation_names.words}.first(static_cast<std::size_t>(Activation::hinge) + 1);
  if (const auto index =
          ask_choice("Activation", activation_names[design.activation], {trainable.begin(), trainable.end()}, ""))
    design.activation = static_cast<Activation>(*index);
  std::optional slope = design.slope;
  ask_number("Slope", slope, "1", "The activation's steepness.");
  design.slope = slope.value_or(1);
  ask_word("Optimiser", design.method, method_names, "");
  ask_number("Step size", design.rate, "the usual", "For the optimisers that take one.");
  ask_count("Epochs", design.epochs, "The most passes over the rows.");
  ask_number("Decay", design.decay, "slight", "The penalty on squared weights.");
  ask_number("Tolerance", design.standard.tolerance, "none", "A number this close counts as solved.");
  std::optional<double> margin = design.standard.margin > 0 ? std::optional{design.standard.margin} : std::nullopt;
  ask_number("Margin", margin, "none", "A class that leads by this many points counts as solved.");
  design.standard.margin = margin.value_or(0);
  ask_percent("Quota", design.quota, "95", "Say why if fewer rows are solved, or R² is lower.");
  ask_count("Restarts", design.restarts, "Further starts from new weights.");
  ask_count("Shakes", design.shakes, "How often to shake the weights and train on.");
}

}  // namespace

void open_rules_dialog(Desk& desk) {
  open_command_dialog<FindRules>(desk, "Find rules", "Find rules", [classes = classes_of(desk)](FindRules& command) {
    ask_search(command.search);
    bool has_levels = command.levels.has_value();
    ask_flag("In levels", has_levels, "Main rules first, then refinements that leave them as they are.");
    command.levels = has_levels ? std::optional{command.levels.value_or(Levels{})} : std::nullopt;
    if (auto& levels = command.levels) {
      ask_numbers("Quotas, %", levels->quotas, "up to three levels",
                  "For each level, the rows to solve or the R² to reach: 80 90 95.", 0.01);
      if (classes.empty())
        ask_numbers("Tolerances", levels->tolerances, "none", "How far off a number may be, in all levels or in each.");
    }
    std::erase_if(command.decision.costs,
                  [&](const auto& cost) { return std::ranges::count(classes, cost.first) == 0; });
    if (classes.empty()) return void(command.decision = {});
    ImGui::Separator();
    ask_decision(command.decision, classes);
  });
}

void open_theories_dialog(Desk& desk) {
  open_command_dialog<FindTheories>(desk, "Find rival theories", "Find theories", [](FindTheories& command) {
    ask_count("Theories", command.options.count, "The most to keep.");
    ask_search(command.search);
    ask_count("Starts", command.options.starts, "Independent searches.");
    ask_count("Generations", command.options.generations, "Rounds of breeding.");
  });
}

void open_regimes_dialog(Desk& desk) {
  open_command_dialog<FindRegimes>(desk, "Find regimes", "Find regimes",
                                   [](FindRegimes& command) { ask_search(command.search); });
}

void open_training_dialog(Desk& desk) {
  open_command_dialog<TrainNetwork>(desk, "Train a dense network", "Train", [](TrainNetwork& command) {
    ask_design(command.design);
    ask_count("Seed", command.seed, "Another seed gives other starting weights.");
  });
}

void open_exclusion_dialog(Desk& desk) {
  open_command_dialog<ExcludeUntilLearned>(
      desk, "Exclude rows until the rest can be learned", "Exclude", [](ExcludeUntilLearned& command) {
        ask_percent("Quota", command.options.quota, "The share of the other rows that rules must then solve.");
        ask_number("Tolerance", command.options.tolerance, "thrice the usual error", "How far off a number may be.");
        ask_search(command.search);
      });
}

void open_decision_dialog(Desk& desk) {
  const Model& model = *desk.pane().sheet->model;
  check(Decision{}, model.targets.size(), model.targets[0]);
  if (!model.targets[0].odds)
    throw Error{"these rules state no odds to decide by. Give the costs to Find rules instead."};
  open_command_dialog<Decide>(
      desk, "How to decide", "Decide",
      [classes = model.targets[0].classes](Decide& command) { ask_decision(command.decision, classes); },
      {desk.pane().sheet->id});
}

}  // namespace limpid::editor
