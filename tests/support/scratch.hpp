#pragma once

#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>
#include <string>
#include <string_view>

namespace limpid::testing {

/// A folder that is removed with the object.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::string& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

inline auto says(const std::string& text) { return Catch::Matchers::ContainsSubstring(text); }

}  // namespace limpid::testing
