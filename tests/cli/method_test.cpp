#include <catch2/generators/catch_generators.hpp>

#include "support/shell.hpp"
#include "support/tables.hpp"

namespace limpid {

using namespace testing;

TEST_CASE("every command in the manual's worked examples runs", "[cli]") {
  const Shell shell;
  const std::string page =
      GENERATE("training", "recipes", "hard-rows", "levels", "theories", "decisions", "surgery", "editor-tutorial");
  const std::string commands =
      shell.output_of("sed -n 's/^\\$ //p' '" LIMPID_SOURCE "/docs/" + page + ".md' | grep -v us_elections");
  CHECK_THAT(commands, says("limpid "));
  const Outcome outcome = shell.run(commands);
  CAPTURE(page, outcome.errors);
  CHECK(outcome.status == 0);
}

TEST_CASE("no method's result depends on the number of threads", "[cli]") {
  const Shell shell;
  const std::string command = GENERATE(
      "train T -t sex --restarts 3 --json", "prune m.limpid T -p 'keep 85%; remove links; use steps' --tries 6",
      "suspects T -t sex --all --leave-one-out", "suspects T -t sex --exclude", "fit T -t sex --levels auto",
      "regimes examples/car_prices.csv -t price", "theories T -t sex", "study m.limpid T");
  CAPTURE(command);
  REQUIRE(shell.run("cp examples/penguins.csv T; limpid train T -t sex --layers 3 -o m.limpid").status == 0);
  CHECK(shell.output_of("limpid " + command + " --threads 1") == shell.output_of("limpid " + command + " --threads 2"));
}

TEST_CASE("every method gives a result when it is stopped at once", "[cli]") {
  const Shell shell;
  const std::string command =
      GENERATE("train T -t churn --sweep", "prune m.limpid T", "suspects T -t churn --leave-one-out",
               "suspects T -t churn --exclude", "fit T -t churn --levels 90,95", "regimes T -t churn",
               "theories T -t churn", "study m.limpid T");
  const Outcome outcome =
      shell.run("cp examples/churn.csv T; limpid train T -t churn --epochs 5 --quota 1 -o m.limpid >log; limpid " +
                command + " --time-limit 0");
  CAPTURE(command, outcome.errors);
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.errors, says("stopped early"));
}

TEST_CASE("suspects gives the fixed columns, numbers rows as the file does, and leaves the file alone", "[cli]") {
  const Shell shell;
  std::string csv = "x,y\n5,\n";
  for (int row = 2; row <= 60; ++row) csv += std::format("{},{}\n", row, yes_if(row > 30 || row == 9));
  shell.write("t.csv", csv);
  const Table listed = from_csv(shell.output_of("limpid suspects t.csv --target y --all --format csv --threads 1"));
  CHECK(listed.rows() == 59);
  CHECK(listed.at("row").numbers[0] == 9);
  CHECK(listed.at("flagged").text(0) == "yes");
  CHECK(listed.at("flagged").text(58) == "no");
  CHECK_THAT(shell.run("limpid suspects t.csv -t y --exclude --relabel ./t.csv").errors, says("also an input"));
  CHECK(shell.read("t.csv") == csv);
}

TEST_CASE("what prune and regimes print compiles to the model that they save", "[cli]") {
  const Shell shell;
  const std::string command = GENERATE("regimes T -t price", "prune m.limpid T");
  CHECK(shell
            .run("cp examples/car_prices.csv T; limpid train T -t price -o m.limpid; limpid " + command +
                 " -o a.limpid >text; limpid compile text -o b.limpid\n"
                 "limpid predict a.limpid T >a; limpid predict b.limpid T >b; cmp a b")
            .status == 0);
}

TEST_CASE("a level can be used alone", "[cli]") {
  const Shell shell;
  shell.write("rules", "y is the sum of:\n +1 per a\nlevel 2 adds to y:\n +10 per b\n");
  shell.write("only_a.csv", "a\n1\n2\n");
  CHECK(shell.output_of("limpid compile rules -o m.limpid; limpid predict m.limpid only_a.csv --level 1") ==
        "prediction\n1\n2\n");
  CHECK_THAT(shell.run("limpid predict m.limpid only_a.csv").errors, says("\"b\""));
}

TEST_CASE("models and rule text of format version 1 still mean what they did", "[cli]") {
  const Shell shell;
  const std::string name = GENERATE("penguins", "churn");
  const std::string stem = LIMPID_SOURCE "/tests/fixtures/" + name + "_v1";
  CHECK(shell.output_of("limpid rules '" + stem + ".limpid'") == read_bytes(stem + ".txt"));
  CHECK(shell.output_of(std::format(
            "limpid compile '{}.txt' -o m.limpid; limpid predict m.limpid examples/{}.csv --chances", stem, name)) ==
        shell.output_of(std::format("limpid predict '{}.limpid' examples/{}.csv --chances", stem, name)));
}

}  // namespace limpid
