#pragma once

#include "commands.hpp"

namespace limpid::cli {

struct Invocation {
  /// Null if there is nothing to run, because help or a usage error has been printed.
  void (*command)(const Request&) = nullptr;
  Request request;
  int exit_status = 0;
};

[[nodiscard]] Invocation parse_arguments(int count, char** arguments);

}  // namespace limpid::cli
