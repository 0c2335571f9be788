#include "limpid/editor/editor.hpp"

#include <algorithm>

#include "actions.hpp"
#include "dialogs.hpp"
#include "file_actions.hpp"
#include "limpid/data/atomic_file.hpp"
#include "limpid/workbench/model_tables.hpp"
#include "panels.hpp"

namespace limpid::editor {
namespace {

namespace fs = std::filesystem;

/// ImGui needs a few frames to size what has just appeared.
constexpr int quiet_frames = 4;

void offer_recovery(Desk& desk) {
  const std::vector<fs::path> files = desk.home.abandoned_files();
  if (files.empty()) return;
  desk.dialog = {"Recover unsaved work", [file = files[0], more = files.size() - 1](Desk& asking) {
                   text("The editor stopped before some work was saved.");
                   if (more > 0)
                     faint(std::format("This is the latest of {}. The next is offered at the next start.", more + 1));
                   const Answer answer = dialog_buttons("Recover");
                   tip("It will be offered again next time.");
                   if (answer == Answer::yes) asking.act([&asking, file] { recover(asking, file); });
                   ImGui::SameLine(0, em(3));
                   const bool discards = button("Discard it");
                   if (discards) asking.home.discard(file);
                   return answer == Answer::none && !discards;
                 }};
}

/// An error takes the lines that it needs; other news takes one.
float status_height(const Desk& desk) {
  const float lines =
      !desk.status.is_error
          ? 0
          : ImGui::CalcTextSize(desk.status.text.c_str(), nullptr, false, ImGui::GetContentRegionAvail().x).y;
  return std::min(std::max(lines, em()), em(4)) + 2 * ImGui::GetStyle().FramePadding.y;
}

void draw_status(Desk& desk) {
  ImGui::AlignTextToFramePadding();
  if (!desk.session.activity().empty() && (desk.setup || !desk.state().sheets.empty())) {
    draw_progress(desk, em(16));
    ImGui::SameLine();
  }
  const std::string words = sentence(desk.status.text);
  if (desk.status.is_error) return paragraph(words, palette().lowering);
  if (!desk.session.activity().empty()) return;
  const std::string shown = fitted(words, ImGui::GetContentRegionAvail().x);
  faint(shown);
  if (shown != words) tip(words);
}

std::string title_of(const Desk& desk) {
  const fs::path file = !desk.session.file().empty() ? desk.session.file()
                        : desk.state().data          ? desk.state().data->setup.file
                                                     : "";
  return std::format("{}{}{}Limpid", desk.has_unsaved_work() ? "• " : "", file.filename().string(),
                     file.empty() ? "" : " – ");
}

}  // namespace

void draw_progress(Desk& desk, float width) {
  caption(std::format("{}…", desk.session.activity()), palette().text);
  const double progress = desk.session.progress();
  ImGui::ProgressBar(progress > 0 ? progress : -ImGui::GetTime(), {width, 0}, "");
  ImGui::SameLine();
  if (button("Cancel##work", "Nothing changes.")) desk.act([&desk] { desk.session.cancel(); });
}

struct Editor::Parts {
  explicit Parts(fs::path home_folder) : desk{std::move(home_folder)} {}

  void draw() {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({});
    ImGui::SetNextWindowSize(display);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2{em(0.4F), em(0.35F)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin("Limpid", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar(2);
    handle_keys(desk);
    draw_menu_bar(desk);
    ImGui::BeginChild("screen", {0, -status_height(desk) - ImGui::GetStyle().ItemSpacing.y}, 0,
                      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    (desk.shows_study ? study : desk.setup ? table : desk.state().sheets.empty() ? start : work)(desk);
    ImGui::EndChild();
    ImGui::GetBackgroundDrawList()->AddRectFilled({}, {display.x, ImGui::GetItemRectMin().y}, palette().ground);
    ImGui::GetBackgroundDrawList()->AddRectFilled({0, ImGui::GetItemRectMax().y}, display, palette().ground);
    draw_status(desk);
    draw_dialog(desk);
    ImGui::End();
  }

  Desk desk;
  View start = start_screen();
  View table = table_screen();
  View study = study_screen();
  View work = workspace();
  std::pair<bool, float> theme;
  int frames_before_picture = quiet_frames;
};

Editor::Editor(Window& window, fs::path home_folder)
    : window_{window}, parts_{std::make_unique<Parts>(std::move(home_folder))} {
  load_fonts();
  offer_recovery(parts_->desk);
}

Editor::~Editor() = default;

void Editor::open(std::vector<fs::path> files, const std::vector<std::string>& targets) {
  Desk& desk = parts_->desk;
  // A table is read as the models know it.
  std::ranges::stable_sort(files, std::greater{}, kind_of_file);
  for (const fs::path& file : files) {
    open_file(desk, file);
    desk.folder = fs::absolute(file).parent_path();
  }
  if (!desk.setup) return;
  if (!targets.empty()) desk.setup->targets = targets;
  const bool finds_rules = desk.state().sheets.empty();
  if (!desk.setup->targets.empty())
    desk.session.run(UseTable{*desk.setup}, finds_rules ? std::optional<Command>{FindRules{}} : std::nullopt);
}

void Editor::open_study(const fs::path& file) { editor::open_study(parts_->desk, file); }

void Editor::frame(std::string* picture) {
  Desk& desk = parts_->desk;
  if (!window_.dropped.empty()) desk.act([this, files = std::exchange(window_.dropped, {})] { open(files); });
  if (window_.take_close_request()) desk.act([&desk] { quit(desk); });
  // No larger than the window has room for, in steps that spare the fonts.
  const ImVec2 room = ImGui::GetIO().DisplaySize / ImVec2{1130, 600};
  const float largest = std::max(std::floor(8 * std::min(room.x, room.y)) / 8, 0.75F);
  desk.home.preferences.zoom =
      std::min<double>(desk.home.preferences.zoom, std::max(largest / window_.scale(), room.x > 0 ? 1.0F : 3.0F));
  const std::pair<bool, float> theme{desk.home.preferences.is_dark,
                                     std::min<float>(window_.scale() * desk.home.preferences.zoom, largest)};
  if (std::exchange(parts_->theme, theme) != theme) apply_theme(theme.first, theme.second);

  // The dialog that asked for the picture must be gone from it.
  std::string own_picture;
  const bool exports = !desk.picture_wanted.empty() && --parts_->frames_before_picture == 0;
  window_.frame(
      [&] {
        const auto start = std::chrono::steady_clock::now();
        desk.update();
        parts_->draw();
        own_time_ = std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
      },
      exports ? &own_picture : picture);
  desk.waiting += desk.picture_wanted.empty() ? 0 : 1;
  window_.set_title(title_of(desk));
  if (!exports) return;
  parts_->frames_before_picture = quiet_frames;
  desk.act([&desk, own_picture, file = std::exchange(desk.picture_wanted, {})] {
    write_atomically(file, own_picture);
    desk.session.messages.push_back({std::format("Wrote {}.", file.string())});
  });
}

void Editor::settle() {
  for (int quiet = 0; quiet < quiet_frames; quiet = parts_->desk.waiting > 0 ? 0 : quiet + 1) {
    if (session().is_busy()) std::this_thread::sleep_for(std::chrono::milliseconds{30});
    frame();
  }
}

void Editor::run() {
  for (int quiet = 0; !is_closing();) {
    // Tooltips, the cursor and autosave need a frame now and then. Background work needs the cores more than the bar
    // does.
    const bool is_idle = quiet >= quiet_frames;
    const bool had_event = (is_idle || session().is_busy()) && window_.wait(!is_idle ? 0.05 : quiet < 20 ? 0.1 : 0.6);
    frame();
    const bool is_stirred =
        had_event || parts_->desk.waiting > 0 || ImGui::IsAnyMouseDown() || ImGui::GetIO().MouseDelta != ImVec2{};
    quiet = is_stirred ? 0 : std::min(quiet + 1, 100);
  }
}

bool Editor::is_closing() const { return parts_->desk.is_closing; }

const Session& Editor::session() const { return parts_->desk.session; }

Preferences& Editor::preferences() { return parts_->desk.home.preferences; }

std::string Editor::error() const { return parts_->desk.status.is_error ? parts_->desk.status.text : ""; }

}  // namespace limpid::editor
