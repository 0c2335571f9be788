#include "limpid/workbench/session.hpp"

#include <catch2/catch_test_macros.hpp>

#include "limpid/workbench/project_file.hpp"
#include "support/projects.hpp"
#include "support/scratch.hpp"

namespace limpid::workbench {

using namespace testing;

namespace {

void wait_for(Session& session) {
  while (session.is_busy()) session.poll();
}

void open_penguins(Session& session) {
  for (const Shared<Step>& step : penguin_project().steps) {
    session.run(step->command);
    wait_for(session);
  }
}

}  // namespace

TEST_CASE("long work runs on a snapshot, and only what it reads must wait", "[workbench]") {
  Home home{""};
  Session session{home};
  open_penguins(session);
  session.run(Branch{SheetId{1}, "copy"});
  // Its result is only taken in by the next poll, however fast it is.
  session.run(Prune{SheetId{1}});
  CHECK_THROWS_WITH(session.run(Edit{SheetId{1}, "cut big"}), says("must wait"));
  CHECK_THROWS_WITH(session.run(Exclude{{0}}), says("must wait"));
  session.run(Edit{SheetId{2}, "cut long_bill"});
  session.undo();
  session.run(Edit{SheetId{2}, "cut big"});
  wait_for(session);
  CHECK(session.state().sheet("copy").model->terms() == 2);
  CHECK_THAT(session.state().sheet("gentoo").pruning, says("remove links"));
  CHECK(is_same(replay(session.project(), session.project().done).state(), session.state()));
}

TEST_CASE("cancelled or failed work changes nothing, and the next can start at once", "[workbench]") {
  Home home{""};
  Session session{home};
  open_penguins(session);
  session.run(FindRules{{.effort = Effort::thorough}});
  session.undo();
  session.run(Prune{SheetId{1}, "remove nonsense"}, FindRules{});
  wait_for(session);
  CHECK(session.project().steps.size() == 2);
  CHECK(session.project().done == 2);
  CHECK(session.messages.back().is_error);
}

TEST_CASE("unsaved work outlives its editor, but is not offered while that runs or once it is saved", "[workbench]") {
  const Scratch scratch;
  Home later{scratch.path() / "home"};
  State lost;
  {
    Home home{scratch.path() / "home"};
    Session session{home};
    open_penguins(session);
    CHECK_FALSE(session.has_unsaved_work());
    session.run(Edit{SheetId{1}, "cut big"});
    CHECK(session.has_unsaved_work());
    session.poll();
    lost = session.state();
    CHECK(later.abandoned_files().empty());
  }
  REQUIRE(later.abandoned_files().size() == 1);
  {
    Home home{scratch.path() / "home"};
    Session session{home};
    session.recover(later.abandoned_files()[0]);
    CHECK(is_same(session.state(), lost));
    CHECK(session.has_unsaved_work());
  }
  REQUIRE(later.abandoned_files().size() == 1);
  Session session{later};
  session.recover(later.abandoned_files()[0]);
  CHECK_THROWS(session.save(scratch.path() / "nowhere/p"));
  CHECK(session.has_unsaved_work());
  session.save(scratch.path() / "p");
  CHECK(Home{scratch.path() / "home"}.preferences.recent.at(0) == scratch.path() / "p");
  CHECK(std::distance(std::filesystem::directory_iterator{scratch.path() / "home"}, {}) == 1);
}

TEST_CASE("recovered changes go back to their project's file", "[workbench]") {
  const Scratch scratch;
  save_project(penguin_project(), scratch.path() / "p");
  {
    Home home{scratch.path()};
    Session session{home};
    session.open(scratch.path() / "p");
    session.run(Edit{SheetId{1}, "cut big"});
    session.poll();
  }
  Home home{scratch.path()};
  Session session{home};
  session.recover(home.abandoned_files().at(0));
  CHECK(session.file() == scratch.path() / "p");
}

}  // namespace limpid::workbench
