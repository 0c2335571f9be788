#include "limpid/workbench/home.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>

#include "limpid/data/atomic_file.hpp"
#include "limpid/data/error.hpp"
#include "limpid/workbench/project_file.hpp"

namespace limpid::workbench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Preferences, is_dark, zoom, recent)

namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_recent = 5;
constexpr const char* preferences_name = "preferences.json";

fs::path lock_of(fs::path autosave) { return autosave.replace_extension(".lock"); }

/// The open file, or -1 if another holds the lock.
int take_lock(const fs::path& autosave) {
  const int file = ::open(lock_of(autosave).c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
  if (file < 0 || ::flock(file, LOCK_EX | LOCK_NB) == 0) return file;
  ::close(file);
  return -1;
}

void make_private_folder(const fs::path& folder) {
  std::error_code unknown;
  if (fs::create_directories(folder, unknown)) fs::permissions(folder, fs::perms::owner_all, unknown);
}

}  // namespace

Home::Home(fs::path folder) : folder_{std::move(folder)} {
  try {
    if (!folder_.empty()) nlohmann::json::parse(read_bytes(folder_ / preferences_name)).get_to(preferences);
    preferences.zoom = std::clamp(preferences.zoom, 0.5, 3.0);
  } catch (const std::exception&) {
    preferences = {};
  }
}

Home::~Home() {
  if (lock_ >= 0) ::close(lock_);
}

fs::path Home::usual_folder() {
  if (const char* state = std::getenv("XDG_STATE_HOME"); state != nullptr && fs::path{state}.is_absolute())
    return fs::path{state} / "limpid";
  const char* home = std::getenv("HOME");
  return home == nullptr ? fs::path{} : fs::path{home} / ".local/state/limpid";
}

void Home::remember(const fs::path& file) {
  const fs::path whole = fs::absolute(file).lexically_normal();
  std::vector<fs::path>& recent = preferences.recent;
  std::erase(recent, whole);
  recent.insert(recent.begin(), whole);
  recent.resize(std::min(recent.size(), most_recent));
  save_preferences();
}

void Home::save_preferences() const {
  if (folder_.empty()) return;
  make_private_folder(folder_);
  try {
    write_atomically(folder_ / preferences_name,
                     nlohmann::json(preferences).dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
  } catch (const Error&) {
    return;
  }
}

fs::path Home::origin_of(const fs::path& autosave) { return read_bytes(lock_of(autosave)); }

fs::path Home::autosave_file(const fs::path& origin) {
  if (folder_.empty() || lock_ >= 0) return autosave_;
  make_private_folder(folder_);
  autosave_ = folder_ / std::format("unsaved-{:08x}{}", std::random_device{}(), project_extension);
  lock_ = take_lock(autosave_);
  const std::string whole = origin.empty() ? "" : fs::absolute(origin).string();
  if (lock_ < 0 || ::write(lock_, whole.data(), whole.size()) < 0)
    throw Error{"cannot write in {}. Check its permissions.", folder_.string()};
  return autosave_;
}

std::vector<fs::path> Home::abandoned_files() const {
  std::vector<std::pair<fs::file_time_type, fs::path>> found;
  std::error_code unknown;
  for (const fs::directory_entry& entry : fs::directory_iterator{folder_, unknown}) {
    const int lock = entry.path().extension() == project_extension ? take_lock(entry.path()) : -1;
    if (lock < 0) continue;
    ::close(lock);
    found.emplace_back(entry.last_write_time(unknown), entry.path());
  }
  std::ranges::sort(found, std::greater{});
  std::vector<fs::path> files;
  for (const auto& [time, file] : found) files.push_back(file);
  return files;
}

void Home::discard(const fs::path& file) {
  std::error_code unknown;
  fs::remove(file, unknown);
  fs::remove(lock_of(file), unknown);
  if (file == autosave_ && lock_ >= 0) ::close(std::exchange(lock_, -1));
}

}  // namespace limpid::workbench
