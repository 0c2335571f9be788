#include "limpid/core/model_file.hpp"
#include "limpid/workbench/project_file.hpp"
#include "support/projects.hpp"
#include "support/shell.hpp"

namespace limpid {

using namespace testing;
using namespace workbench;

TEST_CASE("replay makes the saved model again, up to any step or from another table", "[cli]") {
  const Shell shell;
  Project project = penguin_project(shell.path() / "examples/penguins.csv");
  project.run(Edit{SheetId{1}, "cut input sex"});
  project.run(Prune{SheetId{1}, "retrain"});
  save_project(project, shell.path() / "p");

  const testing::Outcome outcome = shell.run("limpid replay p -o m.limpid");
  CHECK(outcome.errors.empty());
  CHECK(shell.read("m.limpid") == model_to_json(*project.state().sheets[0]->model));
  CHECK_THAT(shell.output_of("limpid replay p --steps 2"), says("sex is"));
  CHECK_THAT(shell.output_of("limpid replay p --list"), says("3  cut input sex"));
  CHECK(shell.output_of("sed '2~2d' examples/penguins.csv >half.csv; limpid replay p --table half.csv") !=
        outcome.output);
  CHECK_THAT(shell.run("limpid replay p --table examples/churn.csv").errors, says("step 1"));
  CHECK_THAT(shell.run("limpid replay p -o examples/penguins.csv").errors, says("would be lost"));
}

TEST_CASE("a project of format version 1, and a model of version 2, still open whole", "[cli]") {
  const Project project = load_project(LIMPID_SOURCE "/examples/churn.limpid-project");
  CHECK(project.state().table().rows() == 5000);
  CHECK(project.steps.size() == 16);
  CHECK(*project.last_changed().model == load_model(LIMPID_SOURCE "/tests/fixtures/joined_v2.limpid"));
  CHECK(to_rule_text(*project.last_changed().model) == read_bytes(LIMPID_SOURCE "/tests/fixtures/joined_v2.txt"));
}

TEST_CASE("without a display the editor says so, and can still take a screenshot", "[cli]") {
  const Shell shell;
  const testing::Outcome outcome = shell.run("env -u DISPLAY -u WAYLAND_DISPLAY limpid edit examples/penguins.csv");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.errors, says("no display"));
  std::ignore = shell.output_of(
      "limpid-editor examples/penguins.csv --screenshot a.png; limpid edit examples/penguins.csv -t sex --screenshot "
      "b.png");
  CHECK(shell.read("a.png").starts_with("\x89PNG"));
  CHECK(shell.read("a.png") != shell.read("b.png"));
  CHECK(shell.run("limpid-editor nothing.limpid --screenshot c.png").status == 1);
  CHECK(shell.run("limpid edit --nonsense").status == 2);
}

}  // namespace limpid
