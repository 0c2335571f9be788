#include "support/scratch.hpp"

#include <fstream>
#include <random>

namespace limpid::testing {

Scratch::Scratch()
    : path_{std::filesystem::temp_directory_path() / ("limpid-test-" + std::to_string(std::random_device{}()))} {
  std::filesystem::create_directory(path_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Scratch::write(const std::string& name, std::string_view bytes) const {
  std::ofstream{path_ / name, std::ios::binary} << bytes;
  return path_ / name;
}

}  // namespace limpid::testing
