#pragma once

#include <format>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace limpid {

/// Bad input. The message is for the user: it names the place and the remedy.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(std::format_string<Args...> message, Args&&... args)
      : std::runtime_error{std::format(message, std::forward<Args>(args)...)} {}
};

/// Things the user should know that did not stop the work, a sentence each.
using Notes = std::vector<std::string>;

}  // namespace limpid
