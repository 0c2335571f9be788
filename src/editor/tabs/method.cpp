#include <imgui.h>
#include <imgui_stdlib.h>

#include "forms.hpp"
#include "limpid/core/levels.hpp"
#include "limpid/data/text.hpp"
#include "tabs/tabs.hpp"

namespace limpid::editor {
namespace {

class CutsTab {
 public:
  void draw(Desk& desk) {
    const Pane& pane = desk.pane();
    const Shared<Appraisal> before = need_appraisal(desk);
    if (!before || !pane.is_editable()) return;
    const auto found =
        scout_.get(before, desk.waiting, [before, state = desk.state(), id = pane.sheet->id](const Work& work) {
          return suggest(state, id, *before, work.stop);
        });
    if (!found) return draw_waiting(scout_.error());
    if (found->empty()) return paragraph("There is nothing that may be cut or merged.");
    const Model& model = *pane.sheet->model;
    table("cuts",
          {{"Cheapest for each term first. Point to see it; click to propose it.", -1},
           {"terms"},
           {"training"},
           {"test"},
           {"rows flip"}},
          found->size(), [&](std::size_t i) {
            const Preview& preview = (*found)[i];
            const bool is_proposed = desk.proposal && desk.proposal->script == preview.edit.script;
            if (list_item(fitted(preview.edit.label, ImGui::GetContentRegionAvail().x), is_proposed,
                          ImGuiSelectableFlags_SpanAllColumns))
              desk.proposal = preview.edit;
            landmark(std::format("Suggestion {}", i + 1));
            if (ImGui::IsItemHovered() && !desk.proposal) desk.hovered = preview.edit;
            ImGui::TableNextColumn();
            text(std::format("-{}", pane.portrait.terms - preview.terms));
            for (const auto set : {&Appraisal::training, &Appraisal::test}) {
              const double change =
                  preview.after ? ((*preview.after).*set).score() - ((*before).*set).score() : missing_number;
              ImGui::TableNextColumn();
              text(change_text(change, model), colour_of_change(change));
            }
            ImGui::TableNextColumn();
            text(std::to_string(preview.flipped.size()));
          });
  }

 private:
  Later<Shared<Appraisal>, std::vector<Preview>> scout_;
};

class RecipeTab {
 public:
  void draw(Desk& desk) {
    const Pane& pane = desk.pane();
    ImGui::BeginChild("recipe", {std::max(em(20), ImGui::GetContentRegionAvail().x * 0.36F), 0});
    if (main_button("Run", "Each pass changes a batch, retrains, and rolls back if the condition fails.",
                    pane.is_editable() && desk.session.activity().empty())) {
      command_.sheet = pane.sheet->id;
      desk.run(command_);
    }
    ImGui::SameLine();
    std::vector<std::string> statements{"remove inputs",     "remove units",
                                        "remove links",      "remove biases",
                                        "limit fan-in to 3", "snap weights to -1, 0, 1",
                                        "use ramps",         "use steps",
                                        "merge units",       "regrow 5",
                                        "retrain",           "keep held-out loss within 5%",
                                        "keep 95% of rows",  "keep 90% of rows within 2.5",
                                        "rank by surgeon",   "require COLUMN",
                                        "forbid COLUMN",     "rising COLUMN",
                                        "falling COLUMN",    "cost COLUMN 5"};
    if (const auto index = pick("##Add a line", "Add a line", [&] { return statements; }, em(7.5F)))
      command_.recipe = std::format("{}\n{}\n", trimmed(command_.recipe), statements[*index]);
    ImGui::SameLine();
    if (button("More")) ImGui::OpenPopup("more");
    if (ImGui::BeginPopup("more")) {
      ask_count("Tries", command_.tries, "about a second's worth",
                "Run the recipe this often, from shaken weights, and keep the best.");
      ask_count("Seed", command_.seed, "");
      ImGui::EndPopup();
    }
    {
      const InFace mono{Face::mono};
      ImGui::InputTextMultiline("##recipe", &command_.recipe, {-FLT_MIN, -FLT_MIN});
      landmark("Recipe");
    }
    ImGui::EndChild();
    ImGui::SameLine(0, em());
    if (pane.sheet->pruning.empty())
      return paragraph(
          "What each pass did will show here. A line that starts with \"keep\" sets the condition for the passes after "
          "it.");
    report("passes", pane.sheet->pruning);
  }

 private:
  Prune command_{.recipe = "keep held-out loss\nremove inputs\nremove units\nremove links\n"};
};

class LevelsTab {
 public:
  void draw(Desk& desk) {
    Pane& pane = desk.pane();
    const Shared<Model>& model = pane.sheet->model;
    if (std::exchange(model_, model) != model) {
      levels_.clear();
      for (std::size_t level = 1; level <= count_levels(*model); ++level)
        levels_.push_back(share(up_to_level(*model, level)));
    }
    if (levels_.size() == 1)
      return paragraph(
          "This model has one level. For main rules with refinements that leave them as they are, tick \"In levels\" "
          "in Find rules.");
    table("levels", {{"Up to level", 7}, {"terms", 4}, {"training", 5}, {"test", 5}, {"", -1}}, levels_.size(),
          [&](std::size_t i) {
            caption(i == 0 ? "1, main rules" : std::to_string(i + 1), palette().text);
            ImGui::TableNextColumn();
            text(std::to_string(levels_[i]->terms()));
            const Shared<Appraisal> appraisal = desk.scores(levels_[i]).appraisal;
            for (const auto set : {&Appraisal::training, &Appraisal::test}) {
              ImGui::TableNextColumn();
              if (appraisal) text(score_text(((*appraisal).*set).score(), *model));
            }
            ImGui::TableNextColumn();
            if (i + 1 < levels_.size() && button("Drop the later levels", "", pane.is_editable()))
              desk.run(KeepLevels{pane.sheet->id, i + 1});
          });
  }

 private:
  Shared<Model> model_;
  std::vector<Shared<Model>> levels_;
};

}  // namespace

View cuts_tab() { return view_of<CutsTab>(); }

View recipe_tab() { return view_of<RecipeTab>(); }

View levels_tab() { return view_of<LevelsTab>(); }

}  // namespace limpid::editor
