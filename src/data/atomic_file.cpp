#include "limpid/data/atomic_file.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "limpid/data/error.hpp"

namespace limpid {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::string last_reason() { return std::generic_category().message(errno); }

bool write_all(const File& file, std::string_view bytes) {
  return file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() && std::fflush(file.get()) == 0;
}

}  // namespace

std::string read_bytes(const fs::path& path) {
  const File file{std::fopen(path == "-" ? "/dev/stdin" : path.c_str(), "rb")};
  std::string bytes;
  if (file) {
    std::error_code unknown;
    if (const auto size = fs::file_size(path, unknown); !unknown) bytes.reserve(size);
    std::array<char, 1U << 16U> buffer{};
    while (std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
      bytes.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file.get()));
    }
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw Error{"cannot read {}: {}. Check the path.", path.string(), last_reason()};
  }
  return bytes;
}

void write_atomically(const fs::path& path, std::string_view bytes) {
  const auto failure = [&](const std::string& reason) {
    return Error{"cannot write {}: {}. Check the folder, its permissions and its free space.", path.string(), reason};
  };
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    // A device or a pipe is written to, never replaced.
    if (!write_all(File{std::fopen(path.c_str(), "wb")}, bytes)) throw failure(last_reason());
    return;
  }
  if (fs::exists(status) && ::access(path.c_str(), W_OK) != 0) throw failure(last_reason());

  const fs::path target = fs::exists(status) ? fs::canonical(path) : path;
  const fs::path draft = target.parent_path() / std::format(".limpid-{:08x}.tmp", std::random_device{}());
  const File file{std::fopen(draft.c_str(), "wbx")};
  if (!file) throw failure(last_reason());
  if (fs::exists(status)) fs::permissions(draft, status.permissions(), error);
  if (!write_all(file, bytes) || ::fsync(::fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const std::string reason = last_reason();
    fs::remove(draft, error);
    throw failure(reason);
  }
}

}  // namespace limpid
