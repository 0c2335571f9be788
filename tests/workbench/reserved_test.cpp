#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "limpid/files/csv_writer.hpp"
#include "limpid/workbench/appraisal.hpp"
#include "support/projects.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid::workbench {

using namespace testing;

namespace {

const Search quick{.effort = Effort::quick};

/// The concrete table with the cells of these rows turned into nonsense.
Table spoiled(const Table& table, const Rows& rows) {
  std::vector<Column> columns = table.columns();
  Random random{1};
  for (Column& column : columns) {
    for (const Row row : rows) column.numbers[row] = std::round(random.uniform(0, 900));
  }
  return Table{std::move(columns)};
}

State with_table(State state, Table table) {
  Dataset data = *state.data;
  data.table = share(std::move(table));
  state.data = share(std::move(data));
  return state;
}

Network learned(const Command& command, State state) {
  work_out(command, state).change(state);
  return state.sheets.back()->model->network;
}

}  // namespace

TEST_CASE("nothing that is learned depends on the confirmation rows", "[workbench]") {
  Project project;
  project.run(UseTable{{.file = examples() / "concrete.csv", .targets = {"compressive_strength"}}});
  project.run(TrainNetwork{{.layers = std::vector<std::size_t>{3}, .epochs = 20}});
  const State& state = project.state();
  CHECK(state.data->sets.confirmation.size() == 155);
  const State other = with_table(state, spoiled(state.table(), state.data->sets.confirmation));
  const Command command = GENERATE(Command{FindRules{quick}}, Command{FindRules{quick, Levels{{0.6, 0.8}}}},
                                   Command{FindTheories{quick, {2, 2, 1}}}, Command{FindRegimes{quick}},
                                   Command{TrainNetwork{{.epochs = 20}}}, Command{Prune{SheetId{1}}},
                                   Command{ExcludeUntilLearned{quick}}, Command{Edit{SheetId{1}, "cut input age"}});
  CAPTURE(command.index());
  CHECK(learned(command, state) == learned(command, other));
}

TEST_CASE("rules are fitted without the test rows and the excluded ones, but those count in the estimate",
          "[workbench]") {
  const Scratch scratch;
  const Table table = Synthetic{.rows = 1000, .columns = 2}.classes(
      [](Synthetic::Cells x, Random& /*random*/) { return yes_if(x[1] < 10 ? x[0] < 50 : x[0] >= 50); });
  Project project;
  project.run(UseTable{{.file = scratch.write("t.csv", to_csv(table)), .targets = {"y"}}});
  const Sets sets = project.state().data->sets;
  Rows exceptions = sets.training;
  std::erase_if(exceptions, [&](Row row) { return table.at("x1").numbers[row] >= 10; });
  project.run(Exclude{exceptions});
  CHECK_THROWS_WITH(project.run(Exclude{{sets.test[0]}}), says("not a training row"));
  project.run(FindRules{});

  const Model& model = *project.state().sheets[0]->model;
  CHECK(model.inputs() == std::vector<std::string>{"x0"});
  const Sets recorded = sets_by_record(model, table, table.all_rows());
  CHECK(recorded.training.size() == sets.training.size() - exceptions.size());
  CHECK(std::ranges::includes(sets.training, recorded.training));
  const double right = 1 - static_cast<double>(exceptions.size()) / sets.training.size();
  CHECK(std::abs(model.measured.value_or(Measurements{}).estimates.at(0).score - right) < 0.02);
  CHECK(appraise(model, project.state()).training.metrics[0].rows == sets.training.size());
}

TEST_CASE("after an edit by hand only the confirmation rows count as unseen", "[workbench]") {
  Project project = penguin_project();
  project.run(Edit{SheetId{1}, "cut long_bill"});
  const State edited = project.state();
  const Sets& sets = edited.data->sets;
  CHECK(sets_by_record(*edited.sheets[0]->model, edited.table(), edited.table().all_rows()).confirmation ==
        sets.confirmation);
  CHECK(appraise(*edited.sheets[0]->model, edited).confirmation.rows.empty());

  project.run(Confirm{SheetId{1}});
  const Model& model = *project.state().sheets[0]->model;
  const Table& table = edited.table();
  const double right = std::ranges::count_if(sets.confirmation, [&](Row row) {
    const bool is_big =
        table.at("flipper_length_mm").numbers[row] >= 207 && table.at("body_mass_g").numbers[row] >= 4000;
    return table.at("species").text(row) == (is_big ? "Gentoo" : "Adelie");
  });
  CHECK(std::abs(model.measured.value_or(Measurements{}).estimates.at(0).score - right / sets.confirmation.size()) <
        1e-12);
  project.done -= 1;
  project.run(Edit{SheetId{1}, "rename big to large"});
  CHECK(project.looks == 1);
  CHECK_FALSE(project.state().sheets[0]->is_confirmed);
}

TEST_CASE("the reserved rows stay when the target or the columns change", "[workbench]") {
  Project project = penguin_project();
  const Rows sealed = project.state().data->sealed;
  project.run(UseTable{{.file = examples() / "penguins.csv", .reading = {.ignored = {"island"}}, .targets = {"sex"}}});
  CHECK(project.state().data->sealed == sealed);
}

TEST_CASE("other shares or an order in time reserve other rows, and none that was seen confirms an old model",
          "[workbench]") {
  Project project;
  Setup setup{.file = examples() / "concrete.csv", .targets = {"compressive_strength"}};
  project.run(UseTable{setup});
  project.run(FindRules{quick});
  const Rows sealed = project.state().data->sealed;
  CHECK(project.state().data->unsealed_rows(example("concrete")).size() == 1030 - sealed.size());
  setup.shares = {0.3, 0.3};
  project.run(UseTable{setup});
  CHECK(project.state().data->sets.confirmation.size() == 309);
  CHECK(std::ranges::includes(sealed,
                              appraise(*project.state().sheets[0]->model, project.state(), true).confirmation.rows));
  setup.roles.time = "cement";
  project.run(UseTable{setup});
  const auto cement = [&](Row row) { return project.state().table().at("cement").numbers[row]; };
  const Sets& sets = project.state().data->sets;
  CHECK(cement(std::ranges::max(sets.training, {}, cement)) < cement(std::ranges::min(sets.confirmation, {}, cement)));
}

TEST_CASE("a new name costs no second look, and another size no edit", "[workbench]") {
  Project project = penguin_project();
  project.run(Confirm{SheetId{1}});
  project.run(Edit{SheetId{1}, "rename big to large"});
  CHECK(project.state().sheets[0]->is_confirmed);
  project.run(FindRules{quick});
  project.run(Edit{SheetId{2}, "add mine if body_mass_g > 5000"});
  project.run(Resize{SheetId{2}, 1});
  CHECK_THAT(to_rule_text(*project.state().sheets.at(1)->model), says("mine"));
  CHECK(project.state().sheets.at(2)->is_as_found());
}

TEST_CASE("a model from elsewhere is not scored on rows that it has learned from", "[workbench]") {
  const Table table = example("penguins");
  const FitOptions options{.targets = {"species"}, .effort = Effort::quick};
  const bool has_seen_all = GENERATE(true, false);
  const Model model = has_seen_all ? fit(table, options).model : design_and_train(table, options, {.epochs = 10}).model;
  Project project;
  project.run(AddModel{"old", share(model)});
  project.run(UseTable{setup_for(model, examples() / "penguins.csv")});
  const Appraisal appraisal = appraise(model, project.state(), true);
  const Sets own = sets_by_record(model, table, table.all_rows());
  CHECK(appraisal.test.rows == own.test);
  CHECK(appraisal.confirmation.rows == own.confirmation);
  CHECK(own.confirmation.empty() == has_seen_all);
}

}  // namespace limpid::workbench
