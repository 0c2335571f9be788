#include "limpid/core/levels.hpp"

#include "limpid/core/surgery.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/text.hpp"

namespace limpid {

std::size_t count_levels(const Model& model) {
  std::size_t levels = 1;
  for (const UnitId output : model.outputs()) {
    for (const Link& link : model.network[output].links) levels = std::max(levels, model.network[link.source].level);
  }
  return levels;
}

Model up_to_level(Model model, std::size_t level) {
  const std::size_t levels = count_levels(model);
  if (level == 0 || level > levels)
    throw Error{"there is no level {}: the model has {}.", level, counted(levels, "level")};
  if (level == levels) return model;
  for (const UnitId output : model.outputs()) {
    std::erase_if(model.network[output].links,
                  [&](const Link& link) { return model.network[link.source].level > level; });
  }
  if (auto& measured = model.measured; measured && level <= measured->levels.size()) {
    measured->levels.resize(level);
    measured->estimates = {measured->levels.back()};
  } else if (measured) {
    measured->estimates.clear();
  }
  drop_unused(model);
  return model;
}

void attach_level(Network& network, UnitId output, UnitId addition, std::size_t level) {
  network[addition].level = level;
  network[output].links.push_back({.source = addition});
}

}  // namespace limpid
