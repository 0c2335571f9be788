#include <catch2/catch_test_macros.hpp>

#include "limpid/data/atomic_file.hpp"
#include "limpid/files/csv_writer.hpp"
#include "support/robot.hpp"
#include "support/studies.hpp"

namespace limpid::workbench {

using namespace testing;

TEST_CASE("a study is read in the editor, and its network opens for surgery", "[editor]") {
  const Scratch scratch;
  const semantic::Study study = planted(6, 12, [](std::size_t /*person*/, std::size_t /*notion*/, auto q) {
    return std::vector{q[0], q[1], q[2], q[0] / 2, (q[1] - q[2]) / 2};
  });
  Robot robot{"", 1280, 1900};
  robot.drop(scratch.write("study.csv", to_csv(study.table())));
  robot.click("A study");
  CHECK(robot.sees("6 people, 12 concepts, 5 scales*"));
  robot.enter("Exclude:", "p0");
  CHECK(robot.sees("5 people, 12 concepts, 5 scales*"));
  for (const char* tab :
       {"Tab: Profiles", "Tab: Concepts", "Tab: Factors", "Tab: Individual spaces", "Tab: Determining scales"}) {
    robot.click(tab);
    CHECK(robot.sees("Figure"));
  }
  robot.click("Report…");
  robot.enter("File name", (scratch.path() / "page").string());
  CHECK_THAT(read_bytes(scratch.path() / "page.html"), says("Excluded on request"));

  robot.click("Open for surgery");
  robot.enter("File name", (scratch.path() / "ratings").string());
  REQUIRE(robot.state().sheet("3 scales").model->targets.size() == 2);
  CHECK(robot.state().table().rows() == 60);
  robot.click("Retrain");
  CHECK(robot.editor.error().empty());
  robot.click("The study");
  CHECK(robot.sees("Tab: Profiles"));
}

}  // namespace limpid::workbench
