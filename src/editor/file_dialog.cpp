#include "file_dialog.hpp"

#include <algorithm>

#include "dialogs.hpp"
#include "limpid/data/text.hpp"

namespace limpid::editor {
namespace {

namespace fs = std::filesystem;

class FileDialog {
 public:
  FileDialog(FileRequest request, const fs::path& folder) : request_{std::move(request)}, name_{request_.name} {
    enter(folder);
  }

  bool operator()(Desk& desk) {
    const float width = em(36);
    if (button("Up", "", folder_.has_relative_path())) enter(folder_.parent_path());
    ImGui::SameLine();
    if (const auto typed =
            edited("##Folder", folder_.string(), width - ImGui::GetItemRectSize().x - ImGui::GetStyle().ItemSpacing.x))
      enter(*typed);
    bool is_chosen = false;
    panel("files", {width, std::min(em(18), ImGui::GetIO().DisplaySize.y / 2)}, [&] { is_chosen = draw_entries(); });
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    is_chosen |= field("##File name", name_, "File name", width);
    if (ImGui::IsItemEdited()) std::tie(fault_, replaced_) = std::pair{"", fs::path{}};
    if (!fault_.empty()) text(fitted(fault_, width), palette().lowering);

    const Answer answer = dialog_buttons(!replaced_.empty() ? "Replace"
                                         : writes()         ? "Save"
                                                            : "Open",
                                         request_.takes_folder || !trimmed(name_).empty());
    if (answer == Answer::no) return false;
    return !((is_chosen || answer == Answer::yes) && choose(desk));
  }

 private:
  struct Entry {
    bool is_file = false;
    std::string key;
    std::string name;

    auto operator<=>(const Entry&) const = default;
  };

  [[nodiscard]] bool writes() const { return !request_.name.empty(); }

  void enter(const fs::path& folder) {
    std::error_code error;
    const fs::path whole = fs::canonical(folder, error);
    fs::directory_iterator entry{whole, error};
    fault_ = error ? std::format("Cannot open {}: {}.", folder.string(), error.message()) : "";
    if (error) return;
    folder_ = whole;
    replaced_.clear();
    entries_.clear();
    for (; entry != fs::directory_iterator{}; entry.increment(error)) {
      const std::string name = entry->path().filename().string();
      if (!name.starts_with('.')) entries_.push_back({!entry->is_directory(error), folded(name), name});
    }
    std::ranges::sort(entries_);
  }

  /// Returns whether a file was double-clicked.
  bool draw_entries() {
    std::optional<Entry> pressed;
    table("entries", {{"Name", -1}}, entries_.size(), [&](std::size_t i) {
      const Entry& entry = entries_[i];
      if (list_item(entry.name + (entry.is_file ? "" : "/"), entry.name == name_,
                    ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_NoAutoClosePopups))
        pressed = entry;
    });
    if (!pressed) return false;
    const bool is_double = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    if (pressed->is_file) name_ = pressed->name;
    if (!pressed->is_file && !is_double) enter(folder_ / pressed->name);
    return pressed->is_file && is_double;
  }

  /// Returns whether the dialog is done.
  bool choose(Desk& desk) {
    const std::string typed{trimmed(name_)};
    const char* home = std::getenv("HOME");
    fs::path file = typed.starts_with("~/") && home != nullptr ? fs::path{home} / typed.substr(2) : folder_ / typed;
    std::error_code unknown;
    if (fs::is_directory(file, unknown) && !(request_.takes_folder && typed.empty())) {
      enter(file);
      name_ = request_.name;
      return false;
    }
    if (writes() && !file.has_extension()) file += fs::path{request_.name}.extension();
    const bool exists = fs::exists(file, unknown);
    if (writes() ? exists && std::exchange(replaced_, file) != file : !exists) {
      fault_ = file.filename().string() + (exists ? " exists already." : " does not exist.");
      return false;
    }
    desk.folder = file.parent_path();
    desk.act([then = request_.then, file] { then(file); });
    return true;
  }

  FileRequest request_;
  fs::path folder_;
  std::vector<Entry> entries_;
  std::string name_;
  std::string fault_;
  /// A file that the user has been told would be replaced.
  fs::path replaced_;
};

}  // namespace

void open_file_dialog(Desk& desk, FileRequest request) {
  const std::string title = request.title;
  desk.dialog = {title, FileDialog{std::move(request), desk.folder}};
}

}  // namespace limpid::editor
