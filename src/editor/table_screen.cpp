#include <algorithm>

#include "file_actions.hpp"
#include "file_dialog.hpp"
#include "forms.hpp"
#include "limpid/data/text.hpp"
#include "panels.hpp"

namespace limpid::editor {
namespace {

struct Reading {
  Table table;
  Notes notes;
  /// By column.
  std::vector<std::string> summaries;
};

Reading read(const std::filesystem::path& file, const ReadOptions& options) {
  Notes notes;
  Reading reading{read_table(file, options, notes), notes};
  for (const Column& column : reading.table.columns()) reading.summaries.push_back(summary_of(column));
  return reading;
}

void toggle(std::vector<std::string>& names, const std::string& name, bool is_in) {
  std::erase(names, name);
  if (is_in) names.push_back(name);
}

void draw_column(Setup& setup, const ColumnSpec& column, const std::string& summary) {
  const std::string& name = column.name;
  ReadOptions& reading = setup.reading;
  const bool is_target = std::ranges::count(setup.targets, name) > 0;
  if (is_target) ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg1, palette().answer_fill);
  if (ImGui::RadioButton("##target", is_target)) {
    if (!ImGui::GetIO().KeyCtrl) setup.targets.clear();
    toggle(setup.targets, name, !ImGui::GetIO().KeyCtrl || !is_target);
    std::erase(reading.ignored, name);
  }
  landmark("Target: " + name);

  ImGui::TableNextColumn();
  bool is_input = column.set_aside.empty() && std::ranges::count(reading.ignored, name) == 0;
  if (!is_target && checkbox("##Input: " + literal(name), is_input)) {
    toggle(reading.ignored, name, !is_input);
    if (is_input && column.set_aside != ignored_on_request) reading.kinds[name] = column.kind;
  }

  ImGui::TableNextColumn();
  ImGui::AlignTextToFramePadding();
  text(fitted(name, ImGui::GetContentRegionAvail().x), is_input || is_target ? palette().text : palette().faint);
  tip(name);

  ImGui::TableNextColumn();
  if (const auto index = pick(
          "##Kind: " + literal(name), kind_names[column.kind],
          [] { return std::vector<std::string>{kind_names.words.begin(), kind_names.words.end()}; }, -FLT_MIN)) {
    reading.kinds[name] = static_cast<Kind>(*index);
    reading.orders.erase(name);
  }

  ImGui::TableNextColumn();
  if (column.kind == Kind::ordered && is_input) {
    if (const auto order = edited("##order", joined(column.labels, "; "), -FLT_MIN))
      reading.orders[name] = split_at(*order, ";");
    return tip("From lowest to highest.");
  }
  const std::string words = column.set_aside.empty() || is_target ? summary : "Set aside: " + column.set_aside;
  ImGui::AlignTextToFramePadding();
  faint(fitted(words, ImGui::GetContentRegionAvail().x));
  tip(words);
}

void ask_role(const std::string& words, std::optional<std::string>& role, const Table& table, std::string_view help) {
  std::vector<std::string> choices{"none"};
  for (const Column& column : table.columns()) choices.push_back(column.spec.name);
  if (const auto index = ask_choice(words, role.value_or(choices[0]), choices, help))
    role = *index == 0 ? std::nullopt : std::optional{choices[*index]};
}

void ask_rows(Setup& setup, const Table& table) {
  ask_percent("Test rows", setup.shares.test, "Held out, to guide pruning and your edits.");
  ask_percent("Confirmation", setup.shares.confirmation, "Reserved now and left alone, for a fair score at the end.");
  ask_texts("Only where", setup.roles.filters, "year <= 1980; sex = f", "Use only the rows that pass these tests.");
  ask_role("Weight", setup.roles.weight, table, "A column that says how much each row counts.");
  ask_role("Group", setup.roles.group, table, "Rows with the same value are held out together.");
  ask_role("Time", setup.roles.time, table, "Later rows are held out, and earlier ones are trained on.");
  ask_flag("Balance classes", setup.roles.balance, "Give every class the same total weight.");
  ask_word("Task", setup.task, task_names, "How to treat a target of numbers.");
  ask_texts("Derived inputs", setup.derived, "ratio = water / cement", "Further inputs, worked out from the columns.");
}

void ask_spelling(ReadOptions& reading) {
  const char* help =
      "If the file is not in UTF-8, as --encoding on the command line: windows-1251, windows-1252 and so on.";
  if (const auto typed = edited("##Encoding:", reading.encoding, form_line("Encoding", help), "UTF-8"))
    reading.encoding = trimmed(*typed);
  const std::vector<std::string> marks{"automatic", "point", "comma"};
  if (const auto index = ask_choice("Decimal mark",
                                    marks[!reading.decimal_mark         ? 0
                                          : reading.decimal_mark == '.' ? 1
                                                                        : 2],
                                    marks, "Where the file leaves it open."))
    reading.decimal_mark = *index == 0 ? std::nullopt : std::optional{*index == 1 ? '.' : ','};
  ask_word("Dates", reading.date_order, date_order_names, "How to read 03/04/2020.");
  ask_texts("Missing", reading.missing, "-999; unknown", "Further spellings of a missing value.");
}

class TableScreen {
 public:
  void draw(Desk& desk) {
    if (!desk.setup) return;
    Setup& setup = *desk.setup;
    const Shared<Reading> fresh =
        reader_.get({setup.file, setup.reading}, desk.waiting,
                    [file = setup.file, options = setup.reading](const Work& /*work*/) { return read(file, options); });
    if (std::exchange(file_, setup.file) != setup.file) shown_.reset();
    if (fresh) shown_ = fresh;
    if (fresh && setup.targets.empty()) setup.targets = likely_targets(fresh->table);

    panel("columns", {-em(24.2F), 0}, [&] { draw_columns(setup); });
    surround();
    ImGui::SameLine();
    panel("options", {}, [&] { draw_options(desk, setup, fresh && !setup.targets.empty()); });
    surround();
  }

 private:
  void draw_columns(Setup& setup) {
    {
      const InFace large{Face::bold, 1.3F};
      text(fitted(setup.file.filename().string(), ImGui::GetContentRegionAvail().x));
    }
    if (const std::string fault = reader_.error(); !fault.empty()) {
      paragraph(sentence(fault), palette().lowering);
      for (const char* encoding : {"windows-1252", "windows-1251", "windows-1250", "koi8-r"}) {
        if (fault.find("--encoding") == std::string::npos) break;
        if (button(std::format("Try {}", encoding))) setup.reading.encoding = encoding;
        ImGui::SameLine();
      }
      ImGui::NewLine();
      if (setup.reading != ReadOptions{} && button("Read it afresh", "Without any of the settings for reading."))
        setup.reading = {};
    }
    if (!shown_) return reader_.error().empty() ? faint("Reading…") : void();
    const std::vector<Column>& columns = shown_->table.columns();
    paragraph(std::format("{} and {}. Check how each column is understood, and pick the one to predict. {}",
                          counted(shown_->table.rows(), "row"), counted(columns.size(), "column"),
                          sentence(joined(shown_->notes, " "))));
    table("columns",
          {{"Target", 3, "With Ctrl, several."}, {"Input", 2.5F}, {"Column", -1}, {"Kind", 7}, {"Values", -2}},
          columns.size(), [&](std::size_t i) { draw_column(setup, columns[i].spec, shown_->summaries[i]); });
  }

  void draw_options(Desk& desk, Setup& setup, bool is_ready) {
    const bool has_models = !desk.state().sheets.empty();
    const bool can_go = is_ready && desk.session.activity().empty();
    const auto send = [&](std::optional<Command> then) {
      desk.act([&desk, command = UseTable{setup}, then = std::move(then)] { desk.session.run(command, then); });
    };
    const ImVec2 size{-FLT_MIN, em(2.4F)};
    if (main_button(has_models ? "Use the table" : "Find rules",
                    has_models ? "" : "Reserve the held-out rows, then train and prune.", can_go, size))
      send(has_models ? std::nullopt : std::optional<Command>{FindRules{search_}});
    if (button(has_models ? "Find rules too" : "Only open it", "", can_go))
      send(has_models ? std::optional<Command>{FindRules{search_}} : std::nullopt);
    ImGui::SameLine();
    if (button("Another file…")) {
      open_file_dialog(desk, {"Choose the table", "", [&desk](const std::filesystem::path& file) {
                                if (desk.state().sheets.empty()) desk.setup = Setup{};
                                if (auto& own = desk.setup) own->file = file;
                              }});
    }
    ImGui::SameLine();
    if (button("A study", "Read it as the ratings of a semantic-differential study instead."))
      desk.act([&desk, file = setup.file] { open_study(desk, file); });
    ImGui::SameLine();
    if (button("Back")) desk.act([&desk] { desk.setup.reset(); });
    ImGui::BeginChild("forms");
    section("Rules");
    ask_search(search_);
    section("Reading the file");
    ask_spelling(setup.reading);
    if (shown_) {
      section("Rows");
      ask_rows(setup, shown_->table);
    }
    ImGui::EndChild();
  }

  static void section(std::string_view words) {
    ImGui::Dummy({0, em(0.1F)});
    heading(words);
  }

  Later<std::pair<std::filesystem::path, ReadOptions>, Reading> reader_;
  std::filesystem::path file_;
  /// The last table that could be read, so that a setting which spoils it can be taken back.
  Shared<Reading> shown_;
  Search search_;
};

}  // namespace

View table_screen() { return view_of<TableScreen>(); }

}  // namespace limpid::editor
