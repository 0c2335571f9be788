#pragma once

#include "support/projects.hpp"
#include "support/robot.hpp"
#include "support/scratch.hpp"

namespace limpid::testing {

/// The editor with the penguins and the rules for them that were written by hand.
struct GentooEditor {
  GentooEditor() {
    robot.drop(scratch.write("gentoo.txt", gentoo_rules));
    robot.drop(examples() / "penguins.csv");
  }

  [[nodiscard]] const Model& model(const std::string& name = "gentoo") const {
    return *robot.state().sheet(name).model;
  }
  [[nodiscard]] std::string rules() const { return to_rule_text(model()); }

  Scratch scratch;
  Robot robot;
};

}  // namespace limpid::testing
