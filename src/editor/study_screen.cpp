#include "file_actions.hpp"
#include "file_dialog.hpp"
#include "forms.hpp"
#include "limpid/data/atomic_file.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/files/text_file.hpp"
#include "limpid/report/study_page.hpp"
#include "page_view.hpp"
#include "panels.hpp"

namespace limpid::editor {
namespace {

namespace fs = std::filesystem;

struct Finished {
  semantic::Design design;
  semantic::Analysis analysis;
  Page page;
};

Finished finish(const StudyRequest& request, const Work& work) {
  ReadStudy read = read_study(request);
  Finished result{read.design, analyse(std::move(read.study), request.options, work)};
  result.page = study_page(result.analysis, title_of(request));
  result.page.sections[0].say(layout_words(result.design));
  return result;
}

/// A field that takes effect when it is left, since each change starts the analysis again.
void ask_words(const std::string& words, std::string& value, std::string_view hint, std::string_view help) {
  const float width = form_line(words, help);
  if (const auto typed = edited("##" + words + ':', value, width, hint)) value = trimmed(*typed);
  tip(help);
}

void ask_design(StudyRequest& request, const semantic::Design& found) {
  using semantic::Design;
  for (const auto& [words, role, help] :
       {std::tuple{"Respondent", &Design::respondent, "The column that says who gave a row's ratings."},
        {"Concept", &Design::notion, "The column that says what they are of."},
        {"Scale", &Design::scale, "The column that says which scale they are on."},
        {"Group", &Design::group, "A column by which to compare different people."},
        {"Occasion", &Design::occasion, "A column by which to compare the same people, as before and after."}})
    ask_words(words, request.design.*role, (found.*role).empty() ? "none" : found.*role, help);
  const auto spelled = [](const std::vector<double>& range) {
    return range.size() == 2 ? format_number(range[0]) + ".." + format_number(range[1]) : "";
  };
  std::string range = spelled(request.design.range);
  ask_words("Range", range, spelled(found.range), "The lowest and the highest rating, such as 1..7.");
  request.design.range = semantic::parse_range(range);
  ask_texts("Reverse", request.reversed, "scales or poles",
            "Swaps the numbers and the poles of these scales, with ; between them.");
  ask_texts("Exclude", request.design.excluded_people, "respondents", "Leaves these people out, with ; between them.");
  ask_words("Encoding", request.encoding, "UTF-8", "Such as windows-1251.");
}

void ask_analysis(semantic::AnalysisOptions& options) {
  ask_count("Factors", options.factors, "by parallel analysis", "How many to extract.");
  ask_word("Matrix", options.matrix, semantic::matrix_names,
           "Correlate every person's rows, concept means, or rows centred by person.");
  ask_count("k", options.personal, "The size of people's own sets of scales, and of the one that is shown.");
  ask_number("Tolerance", options.tolerance, "the least, plus 10%",
             "The error within which the smallest set is looked for.");
  ask_texts("Named scales", options.named, "good; strong; active", "A set to judge beside the best ones.");
  std::vector<std::string> keys;
  for (const auto& [name, scales] : options.keys) keys.push_back(name + '=' + joined(scales, ","));
  ask_texts("Keys", keys, "evaluation=good,kind", "Scores of your own, by the poles that count as high.");
  options.keys.clear();
  for (const std::string& key : keys) options.add_key(key);
}

class StudyScreen {
 public:
  void draw(Desk& desk) {
    if (!desk.study) return;
    StudyRequest& request = *desk.study;
    const Shared<Finished> result =
        analyst_.get(request, desk.waiting, [request](const Work& work) { return finish(request, work); });
    panel("settings", {em(23.6F), 0}, [&] { draw_settings(desk, request, result); });
    surround();
    ImGui::SameLine();
    panel("page", {}, [&] { draw_page(desk, request, result); }, ImGuiWindowFlags_NoScrollbar);
    surround();
  }

 private:
  static void draw_settings(Desk& desk, StudyRequest& request, const Shared<Finished>& result) {
    if (main_button("Report…", "Write the whole report as one page.", result != nullptr))
      export_file(desk, "Write the report", request.file.stem().string() + ".html",
                  [result](const std::string& /*ending*/) { return to_html(result->page); });
    ImGui::SameLine();
    if (button("Tables…", "Write tidy CSV tables and the networks into a new folder.", result != nullptr)) {
      open_file_dialog(desk,
                       {"Name a new folder for the tables", "tables", [&desk, result](const fs::path& folder) {
                          fs::create_directory(folder);
                          for (const auto& [name, bytes] : study_files(result->analysis))
                            write_atomically(folder / name, bytes);
                          desk.session.messages.push_back({std::format("Wrote the tables into {}.", folder.string())});
                        }});
    }
    ImGui::SameLine();
    if (button(desk.state().sheets.empty() ? "Close" : "To the models")) desk.shows_study = false;
    heading("Reading the file");
    ask_design(request, result ? result->design : semantic::Design{});
    if (button("Save the design…", "How the file was understood, to correct by hand.", result != nullptr))
      export_file(desk, "Save the design", "design.json",
                  [result](const std::string& /*ending*/) { return design_to_json(result->design); });
    ImGui::SameLine();
    if (button("Use a design…")) {
      open_file_dialog(desk, {"Choose a design file", "", [&desk](const fs::path& file) {
                                if (auto& study = desk.study)
                                  study->design = semantic::design_from_json(read_text(file));
                              }});
    }
    heading("Analysing");
    ask_analysis(request.options);
  }

  void draw_page(Desk& desk, const StudyRequest& request, const Shared<Finished>& result) {
    if (!result) {
      heading(title_of(request));
      if (!analyst_.error().empty()) return paragraph(sentence(analyst_.error()), palette().lowering);
      return ImGui::ProgressBar(analyst_.progress(), {em(20), 0}, "");
    }
    if (!ImGui::BeginTabBar("sections", ImGuiTabBarFlags_FittingPolicyScroll)) return;
    for (const Page::Section& section : result->page.sections) {
      const std::string name = section.title.substr(0, section.title.find(','));
      const bool is_open = ImGui::BeginTabItem(name.c_str());
      landmark("Tab: " + name);
      if (!is_open) continue;
      ImGui::BeginChild("section");
      if (&section == result->page.sections.data()) heading(result->page.title);
      if (const Page::Rules* rules = view_.draw(desk, section))
        desk.act([&desk, result, own = *rules] { open_study_network(desk, result->analysis.study, own); });
      ImGui::EndChild();
      ImGui::EndTabItem();
    }
    ImGui::EndTabBar();
  }

  Later<StudyRequest, Finished> analyst_;
  PageView view_;
};

}  // namespace

View study_screen() { return view_of<StudyScreen>(); }

}  // namespace limpid::editor
