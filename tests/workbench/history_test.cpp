#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "limpid/core/model_file.hpp"
#include "limpid/data/atomic_file.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/files/csv_writer.hpp"
#include "limpid/workbench/edits.hpp"
#include "limpid/workbench/portrait.hpp"
#include "limpid/workbench/project_file.hpp"
#include "limpid/workbench/session.hpp"
#include "support/projects.hpp"
#include "support/random_model.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid::workbench {

using namespace testing;

namespace {

/// Any command, whether or not it makes sense.
Command random_command(const State& state, Random& random) {
  const auto any_of = [&](const auto& items) -> const auto& { return items[random.below(items.size())]; };
  const Sheet& sheet = *any_of(state.sheets);
  const Sheet& other = *any_of(state.sheets);
  const auto unit = [&](const Sheet& in) { return any_of(in.model->network.units()).id; };
  const UnitId a = unit(sheet);
  const UnitId b = unit(sheet);
  const std::vector<Link>& links = sheet.model->network[a].links;
  const UnitId source = links.empty() ? b : any_of(links).source;
  const std::string number = format_number(round_to_digits(random.uniform(-3, 5), 1 + random.below(3)));
  const std::string name = any_of(std::array{"frail", "points", "a b", "ёж", "`", "unit", "A", "species"});
  switch (random.below(22)) {
    case 0:
      return cut(sheet, {.units = {a}});
    case 1:
      return cut(sheet, {.units = {a, b, unit(sheet)}});
    case 2:
      return cut(sheet, {.link = {{source, a}}});
    case 3:
      return cut(sheet, {.column = any_of(sheet.model->schema).name});
    case 4:
      return link(sheet, a, b);
    case 5:
      return link(sheet, a, any_of(sheet.model->outputs()));
    case 6:
      return merge(sheet, a, b);
    case 7:
      return rewire(sheet, source, a, b);
    case 8:
      return rename(sheet, a, name);
    case 9:
      return set_weight(sheet, source, a, number);
    case 10:
      return random.below(2) == 0 ? set_threshold(sheet, a, number) : set_bias(sheet, a, number);
    case 11:
      return set_freedom(sheet, {a}, static_cast<Freedom>(random.below(3)));
    case 12:
      return join(sheet, {a, b},
                  {name, random.below(2) == 0 ? std::optional<std::size_t>{1} : std::nullopt, Activation::tanh});
    case 13:
    case 14:
      return Paste{sheet.id, share(copy_fragment(*other.model, {unit(other), unit(other)}, other.name))};
    case 15:
      return Shelve{share(copy_fragment(*sheet.model, {a}, sheet.name))};
    case 16:
      return random.below(2) == 0 ? new_network(sheet) : extract(sheet, a);
    case 17:
      return Rewrite{sheet.id, to_rule_text(*other.model)};
    case 18:
      return Exclude{{static_cast<Row>(random.below(60))}, random.below(3) == 0};
    case 19:
      return Confirm{sheet.id};
    case 20:
      return Prune{sheet.id, "retrain"};
    default:
      return Prune{sheet.id, "remove links"};
  }
}

std::vector<std::string> files_of(const State& state) {
  std::vector<std::string> files;
  for (const Shared<Sheet>& sheet : state.sheets) files.push_back(sheet->name + model_to_json(*sheet->model));
  files.push_back(std::format("{} {}", state.shelf.size(), state.excluded->size()));
  return files;
}

/// Returns the state after each step as text, so that nothing in it can be shared with the session's.
std::vector<std::vector<std::string>> edit_at_random(Session& session, Random random) {
  std::vector<std::vector<std::string>> files(session.project().done + 1);
  files.back() = files_of(session.state());
  for (int turn = 0; turn < 60; ++turn) {
    if (random.below(8) == 0 && !files[session.project().done - 1].empty()) session.undo();
    try {
      session.run(random_command(session.state(), random));
      while (session.is_busy()) session.poll();
    } catch (const Error&) {
      REQUIRE(files_of(session.state()) == files[session.project().done]);
    }
    files.resize(session.project().steps.size() + 1);
    files[session.project().done] = files_of(session.state());
    for (const Shared<Sheet>& sheet : session.state().sheets) {
      const Model& model = *sheet->model;
      REQUIRE_NOTHROW(validate(model));
      REQUIRE_NOTHROW(portray(sheet->model, session.state()));
      CAPTURE(to_rule_text(model));
      const Table& table = session.state().table();
      const Rows rows = spaced(table.all_rows(), 30);
      if (session.state().table_for(model) == nullptr) continue;
      REQUIRE(to_csv(prediction_table(parse_rules(to_rule_text(model)), table.take(rows), Chances::without)) ==
              to_csv(prediction_table(model, table.take(rows), Chances::without)));
    }
  }
  return files;
}

}  // namespace

TEST_CASE("any sequence of edits keeps the models valid, undoes exactly, and is saved and replayed whole",
          "[workbench]") {
  const std::uint64_t seed = GENERATE(range(0, 24));
  CAPTURE(seed);
  const Scratch scratch;
  Home home{""};
  Session session{home};
  const auto wait = [&] {
    while (session.is_busy()) session.poll();
  };
  if (seed % 3 == 0) {
    const Specimen specimen = random_specimen(seed, 1);
    session.run(AddModel{"any", share(specimen.model)});
  }
  session.run(UseTable{{.file = examples() / "penguins.csv", .targets = {seed % 2 == 0 ? "species" : "body_mass_g"}}},
              FindRules{{static_cast<Form>(seed % 3), Effort::quick, 8, seed}});
  wait();
  session.run(AddModel{"gentoo", share(parse_rules(gentoo_rules))});

  const std::vector<std::vector<std::string>> files = edit_at_random(session, Random{seed});
  const std::size_t steps = session.project().steps.size();
  CHECK(steps > 12);
  session.go_to(steps);
  for (std::size_t step = steps; !files[step].empty(); --step, session.undo())
    REQUIRE(files_of(session.state()) == files[step]);
  for (session.redo(); session.project().done < steps; session.redo())
    REQUIRE(files_of(session.state()) == files[session.project().done]);

  session.save(scratch.path() / "saved");
  const Project saved = load_project(scratch.path() / "saved");
  const Project again = replay(saved, steps, {}, {.threads = 1});
  REQUIRE(again.steps.size() == steps);
  for (std::size_t step = 0; step < steps; ++step) {
    CAPTURE(step, saved.steps[step]->label);
    REQUIRE(is_same(saved.steps[step]->state, session.project().steps[step]->state));
    REQUIRE(is_same(again.steps[step]->state, session.project().steps[step]->state));
  }
}

TEST_CASE("every option of the commands that learn survives saving", "[workbench]") {
  const Scratch scratch;
  Project project;
  const Search search{Form::logic, Effort::quick, 5, 3};
  project.run(UseTable{{.file = examples() / "penguins.csv",
                        .reading = {.missing = {"-999"},
                                    .kinds = {{"species", Kind::category}},
                                    .orders = {{"island", {"Dream", "Biscoe", "Torgersen"}}},
                                    .ignored = {"bill_depth_mm"}},
                        .targets = {"sex"},
                        .derived = {"ratio = body_mass_g / flipper_length_mm"},
                        .roles = {.filters = {"bill_length_mm > 34"}, .balance = true},
                        .shares = {0.2, 0.1},
                        .seed = 4}});
  project.run(FindRules{search, std::nullopt, {{{"male", 2}}, Decision::Recall{"female", 0.8}, 0.6}});
  project.run(Resize{SheetId{1}, 1});
  project.run(Decide{SheetId{1}, {{{"female", 3}}}});
  project.run(FindRules{search, Levels{{0.7, 0.9}}});
  project.run(KeepLevels{SheetId{2}, 1});
  project.run(FindTheories{search, {2, 3, 1}});
  project.run(FindRegimes{search});
  project.run(TrainNetwork{{.layers = std::vector<std::size_t>{3, 2},
                            .cascade = true,
                            .activation = Activation::softsign,
                            .slope = 2,
                            .method = Method::rprop,
                            .epochs = 20,
                            .decay = 0.5,
                            .restarts = 1},
                           2});
  project.run(ExcludeUntilLearned{search, {0.95}});
  project.run(RenameSheet{SheetId{1}, "first"});
  project.run(CloseSheet{SheetId{2}});
  save_project(project, scratch.path() / "saved");
  const Project saved = load_project(scratch.path() / "saved");
  CHECK(is_same(saved.state(), project.state()));
  CHECK(is_same(replay(saved, saved.done).state(), project.state()));
  CHECK_FALSE(project.state().excluded->empty());
}

TEST_CASE("a project finds its table when both have moved, and opens whole without it", "[workbench]") {
  const Scratch scratch;
  std::filesystem::create_directory(scratch.path() / "old");
  const std::string csv = read_bytes(examples() / "penguins.csv");
  const Project project = penguin_project(scratch.write("old/t.csv", csv));
  save_project(project, scratch.path() / "old/p");
  std::filesystem::rename(scratch.path() / "old", scratch.path() / "new");
  const auto reopened = [&] { return load_project(scratch.path() / "new/p"); };
  CHECK(reopened().state().data->sets.confirmation == project.state().data->sets.confirmation);

  scratch.write("new/t.csv", csv + "Adelie,Dream,40,18,190,3500,male\n");
  CHECK(reopened().state().data->sets.training.back() == 344);

  const Table table = example("penguins");
  Rows shuffled = table.all_rows();
  Random{1}.shuffle(shuffled);
  scratch.write("new/t.csv", to_csv(table.take(shuffled)));
  CHECK_THAT(reopened().state().data->trouble, says("no longer has the rows"));

  std::filesystem::remove(scratch.path() / "new/t.csv");
  Project alone = reopened();
  CHECK(*alone.state().sheet("gentoo").model == *project.state().sheet("gentoo").model);
  CHECK_THROWS_WITH(alone.run(Prune{SheetId{1}}), says("Open the table again"));
  alone.run(UseTable{{.file = examples() / "penguins.csv", .targets = {"species"}}});
  CHECK(alone.state().data->sets.confirmation == project.state().data->sets.confirmation);
}

TEST_CASE("a damaged project is refused or opens as a sound one", "[workbench]") {
  const Scratch scratch;
  Project project = penguin_project();
  project.run(Shelve{share(fragment_of(parse_fragments("syndrome old if body_mass_g > 4000")))});
  project.run(Paste{SheetId{1}, project.state().shelf[0]});
  save_project(project, scratch.path() / "p");
  const std::string text = read_bytes(scratch.path() / "p");
  std::size_t refused = 0;
  for (std::size_t colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1)) {
    for (const char* value : {"null", "7"}) {
      const std::size_t end = text.find_first_of(",}", colon);
      try {
        const Project opened =
            load_project(scratch.write("damaged", text.substr(0, colon + 1) + value + text.substr(end)));
        for (const Shared<Sheet>& sheet : opened.state().sheets)
          REQUIRE(portray(sheet->model, opened.state()).lines.size() > 1);
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  CHECK(refused > 100);
  CHECK_THROWS_WITH(load_project(scratch.write("newer", R"({"format": "limpid-project", "version": 99})")),
                    says("Upgrade"));
}

}  // namespace limpid::workbench
