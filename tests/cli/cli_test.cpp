#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "limpid/files/csv_writer.hpp"
#include "support/shell.hpp"
#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;

const char* const fit_penguins = "limpid fit examples/penguins.csv --target species -o m.limpid";

}  // namespace

TEST_CASE("fit, rules, compile and predict agree with each other", "[cli]") {
  const Shell shell;
  const std::string rules = shell.output_of(fit_penguins);
  CHECK(shell.output_of("limpid rules m.limpid") == rules);
  const std::string answers = shell.output_of("limpid predict m.limpid examples/penguins.csv");
  CHECK(from_csv(answers).at("prediction").size() == 344);
  CHECK(shell.output_of("limpid rules m.limpid -o r.txt; limpid compile r.txt -o again.limpid; limpid predict "
                        "again.limpid - <examples/penguins.csv") == answers);
}

TEST_CASE("the path marks the size whose score the heading gives", "[cli]") {
  const std::string text = Shell{}.output_of(
      "limpid fit examples/churn.csv -t churn --form logic --max-terms 10 -o m.limpid --json | grep -o "
      "'\"estimate\":[0-9.]*' | head -1 | cut -d: -f2\n"
      "limpid rules m.limpid --format path | awk '/this model/ {print $2}'");
  CHECK(std::abs(std::stod(text) - std::stod(text.substr(text.find('\n')))) < 0.001);
}

TEST_CASE("the JSON summary has the fixed fields", "[cli]") {
  const Shell shell;
  const auto summary = nlohmann::json::parse(
      shell.output_of("limpid fit examples/churn.csv --target churn --max-terms 1 --effort quick --json"));
  CHECK(summary["terms"] == 1);
  CHECK(summary["inputs"].size() == 1);
  CHECK(summary["estimate"] > 0.8);
}

TEST_CASE("the model file is the same at one and two threads", "[cli]") {
  const Shell shell;
  CHECK(shell.run("for n in 1 2; do limpid fit examples/churn.csv -t churn --seed 3 --threads $n -o $n.limpid; done")
            .status == 0);
  CHECK(shell.read("1.limpid") == shell.read("2.limpid"));
}

TEST_CASE("predict needs only the columns that the rules use, and reports unseen categories", "[cli]") {
  const Shell shell;
  shell.write(
      "train.csv", "town,noise,y\n" + [] {
        std::string rows;
        for (int row = 0; row < 60; ++row) rows += std::format("t{},{},{}\n", row % 3, row % 7, yes_if(row % 3 == 0));
        return rows;
      }());
  shell.write("new.csv", "other,town\n\"1,234\",t0\n,t9\n,t9\n,\n");
  const Outcome outcome = shell.run("limpid fit train.csv -t y -o m.limpid >rules; limpid predict m.limpid new.csv");
  CHECK(outcome.output == "prediction\nyes\nno\nno\nno\n");
  CHECK_THAT(outcome.errors, says("not seen in training in 2 rows: \"t9\"") && says("missing in 1 row"));
}

TEST_CASE("a declared spelling of a missing value travels with the model and its text", "[cli]") {
  const Shell shell;
  shell.write("train.csv", "x,y\n1,2\n2,4\n3,6\n-999,6\n4,8\n5,10\n3,6\n1,2\n5,10\n");
  shell.write("new.csv", "x\n-999.0\n4\n");
  CHECK(shell.output_of("limpid fit train.csv -t y --task numbers --missing -999 -o m.limpid >rules; limpid compile "
                        "rules -o c.limpid\n"
                        "limpid predict m.limpid new.csv; limpid predict c.limpid new.csv") ==
        "prediction\n6\n8\nprediction\n6\n8\n");
}

TEST_CASE("a mistyped category in written rules is pointed out", "[cli]") {
  const Shell shell;
  shell.write("rules", "if island is \"Draem\" then y is \"a\"\notherwise y is \"b\"\n");
  CHECK_THAT(shell.run("limpid compile rules -o m.limpid; limpid predict m.limpid examples/penguins.csv").errors,
             says("Did you mean \"Dream\"?"));
}

TEST_CASE("evaluate keeps seen and unseen rows apart", "[cli]") {
  const Shell shell;
  const std::string text = shell.output_of(
      std::string{fit_penguins} + " --where 'sex = male' >rules; limpid evaluate m.limpid examples/penguins.csv");
  CHECK_THAT(text, says("on 176 rows that the model has not seen") &&
                       says("on 168 rows that the model was trained on") && says("recall"));
}

TEST_CASE("an overridden schema travels with the model", "[cli]") {
  const Shell shell;
  const std::string schema = shell.output_of(
      "limpid fit examples/perm_flats.csv -t price_usd_per_m2 --type distance_zone=ordered --ignore floor -o m.limpid "
      ">rules\n"
      "limpid predict m.limpid examples/perm_flats.csv >answers; limpid schema m.limpid | tr -s ' '");
  CHECK_THAT(schema, says("distance_zone ordered \"1\", \"2\"") && says("floor set aside"));
}

TEST_CASE("bad input gets one message and status 1, and leaves files as they were", "[cli]") {
  const auto [command, message] = GENERATE(table<std::string, std::string>({
      {"fit none.csv -t y -o kept", "cannot read none.csv"},
      {"fit examples/penguins.csv -t speceis -o kept", "Did you mean \"species\"?"},
      {"fit examples/penguins.csv -t species --where 'island = Torgersen' -o kept", "only one class"},
      {"fit ragged.csv -t b -o kept", "ragged.csv: line 3"},
      {"fit examples/penguins.csv -t species -o none/m.limpid", "there is no folder"},
      {"fit kept -t b -o ./kept", "also an input"},
      {"predict kept examples/penguins.csv", "kept: this is not a Limpid model"},
      {"compile ragged.csv -o kept", "ragged.csv: line 2, column 1"},
  }));
  const Shell shell;
  shell.write("kept", "a,b\n1,x\n2,y\n");
  shell.write("ragged.csv", "a,b\n1,2\n3\n4,5\n");
  const Outcome outcome = shell.run("limpid " + command);
  CHECK(outcome.status == 1);
  CHECK(outcome.output.empty());
  CHECK_THAT(outcome.errors, says(message));
  CHECK(std::ranges::count(outcome.errors, '\n') == 1);
  CHECK(shell.read("kept") == "a,b\n1,x\n2,y\n");
}

TEST_CASE("bad usage gets status 2", "[cli]") {
  const std::string arguments = GENERATE("", "fly", "fit t.csv", "fit t.csv -t y --form logik",
                                         "fit t.csv -t y --threads 0", "explain m t --row -1");
  CHECK(Shell{}.run("limpid " + arguments).status == 2);
}

TEST_CASE("every example in the help runs", "[cli]") {
  const Shell shell;
  const std::string examples = shell.output_of(
      "for c in fit predict rules compile explain evaluate schema train prune suspects regimes theories decide surgery "
      "study semantic edit replay; "
      "do limpid $c --help; done | grep '^  limpid '");
  CHECK(std::ranges::count(examples, '\n') >= 14);
  CHECK(shell.run(examples).status == 0);
}

TEST_CASE("Ctrl-C and the time limit keep a model", "[cli]") {
  const Shell shell;
  shell.write("big.csv", to_csv(Synthetic{.rows = 20'000, .columns = 30}.numbers(
                             [](auto x, Random& random) { return x[0] * x[1] + x[2] * x[3] + random.uniform(); })));
  const std::string fit = "limpid fit big.csv -t y --effort thorough --threads 1 -o m.limpid";
  // Waits until the program listens for Ctrl-C.
  const std::string interrupt =
      " & until grep -qE 'SigCgt:.*[2367abef]$' /proc/$!/status && [ $(cat /proc/$!/comm) = limpid ]; do sleep 0.01; "
      "done; kill -INT $!; wait $!";
  const Outcome outcome = shell.run(fit + GENERATE_COPY(std::string{" --time-limit 0.1"}, interrupt));
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.errors, says("stopped early"));
  CHECK(shell.output_of("limpid rules m.limpid") == outcome.output);
}

}  // namespace limpid
