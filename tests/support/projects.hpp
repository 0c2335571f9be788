#pragma once

#include <algorithm>

#include "limpid/verbalize/rule_text.hpp"
#include "limpid/workbench/project.hpp"

namespace limpid::testing {

inline std::filesystem::path examples() { return LIMPID_SOURCE "/examples"; }

/// Written by hand for the penguins, so that tests know its parts.
inline constexpr std::string_view gentoo_rules = R"(
syndrome big if all of:
    flipper_length_mm >= 207
    body_mass_g >= 4000
syndrome long_bill if bill_length_mm >= 44
points for "Adelie":
    +1 always
points for "Chinstrap":
    +2 if long_bill
points for "Gentoo":
    +4 if big
    +0.5 if sex is "male"
species is the one with the most points
the odds double every 1 point of lead
)";

inline workbench::Project penguin_project(const std::filesystem::path& table = examples() / "penguins.csv") {
  workbench::Project project;
  project.run(workbench::UseTable{{.file = table, .targets = {"species"}}});
  project.run(workbench::AddModel{"gentoo", workbench::share(parse_rules(gentoo_rules))});
  return project;
}

inline UnitId named(const Model& model, const std::string& name) {
  return model.network.units()
      .at(std::ranges::find(model.network.units(), name, &Unit::name) - model.network.units().begin())
      .id;
}

/// Whether two states hold the same, whether or not they share it.
inline bool is_same(const workbench::State& a, const workbench::State& b) {
  const auto same_model = [](const auto& x, const auto& y) { return x == y || (x && y && *x == *y); };
  const auto same_sheet = [&](const auto& x, const auto& y) {
    return std::tie(x->id, x->name, x->is_confirmed, x->pruning, x->findings->report) ==
               std::tie(y->id, y->name, y->is_confirmed, y->pruning, y->findings->report) &&
           same_model(x->model, y->model) && same_model(x->previous, y->previous) &&
           same_model(x->original, y->original) &&
           std::ranges::equal(x->findings->sizes, y->findings->sizes, same_model);
  };
  const auto same_fragment = [](const auto& x, const auto& y) { return x->parts == y->parts && x->roots == y->roots; };
  const bool same_data =
      a.data == b.data || (a.data && b.data && a.data->sets.training == b.data->sets.training &&
                           a.data->sets.test == b.data->sets.test && a.data->sealed == b.data->sealed);
  return same_data && *a.excluded == *b.excluded && std::ranges::equal(a.sheets, b.sheets, same_sheet) &&
         std::ranges::equal(a.shelf, b.shelf, same_fragment);
}

}  // namespace limpid::testing
