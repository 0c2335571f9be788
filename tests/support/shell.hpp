#pragma once

#include <sys/wait.h>

#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <format>

#include "limpid/data/atomic_file.hpp"
#include "support/scratch.hpp"

namespace limpid::testing {

struct Outcome {
  int status;
  std::string output;
  std::string errors;
};

/// A shell in a scratch folder, with `limpid` on its path and the shipped tables under examples/.
class Shell : public Scratch {
 public:
  Shell() {
    std::filesystem::copy(LIMPID_SOURCE "/examples", path() / "examples", std::filesystem::copy_options::recursive);
  }

  Outcome run(const std::string& script) const {
    write("script", script);
    const std::string command =
        std::format("cd '{}' && PATH='{}':$PATH bash -e script >output 2>errors", path().string(),
                    std::filesystem::path{LIMPID_PROGRAM}.parent_path().string());
    const int status =
        std::system(command.c_str());  // NOLINT(bugprone-command-processor): users run it from a shell too
    return {WEXITSTATUS(status), read("output"), read("errors")};
  }

  [[nodiscard]] std::string output_of(const std::string& script) const {
    const Outcome outcome = run(script);
    CAPTURE(script, outcome.errors);
    REQUIRE(outcome.status == 0);
    return outcome.output;
  }

  [[nodiscard]] std::string read(const std::string& name) const { return read_bytes(path() / name); }
};

}  // namespace limpid::testing
