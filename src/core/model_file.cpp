#include "limpid/core/model_file.hpp"

#include <nlohmann/json.hpp>

#include "limpid/data/atomic_file.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view format_name = "limpid-model";
constexpr int deepest_nesting = 16;

// Each type lists its fields once, for both directions. `always` fields are required;
// `unless_default` ones are left out of the file while they have their default value.

void fields(auto& file, ColumnSpec& spec) {
  file.always("name", spec.name);
  file.always("kind", spec.kind);
  file.unless_default("labels", spec.labels);
  file.unless_default("set_aside", spec.set_aside);
  file.unless_default("has_missing", spec.has_missing);
  file.unless_default("missing_spellings", spec.missing_spellings);
}

void fields(auto& file, Input& input) {
  file.always("column", input.column);
  file.always("reading", input.reading);
  file.unless_default("categories", input.categories);
}

void fields(auto& file, Link& link) {
  file.always("source", link.source);
  file.always("weight", link.weight);
  file.unless_default("frozen", link.frozen);
  file.unless_default("protected", link.is_protected);
  file.unless_default("allowed", link.allowed);
}

void fields(auto& file, Unit& unit) {
  file.always("id", unit.id);
  file.unless_default("name", unit.name);
  file.unless_default("input", unit.input);
  if (!unit.input) {
    file.always("activation", unit.activation);
    file.unless("shape", unit.shape, 1.0);
    file.unless_default("combination", unit.combination);
    file.unless_default("level", unit.level);
    file.always("bias", unit.bias);
    file.unless_default("frozen_bias", unit.frozen_bias);
    file.always("links", unit.links);
  }
  file.unless_default("if_missing", unit.if_missing);
}

void fields(auto& file, Operation& operation) {
  file.always("code", operation.code);
  file.unless_default("number", operation.number);
  file.unless_default("column", operation.column);
}

void fields(auto& file, Derived& derived) {
  file.always("name", derived.name);
  file.always("operations", derived.operations);
}

void fields(auto& file, Growth& growth) {
  file.always("base", growth.base);
  file.always("doubling", growth.doubling);
  file.always("most", growth.most);
}

void fields(auto& file, Odds& odds) {
  file.always("doubling", odds.doubling);
  file.always("even_at", odds.even_at);
  file.unless_default("factors", odds.factors);
}

void fields(auto& file, Target& target) {
  file.always("name", target.name);
  file.always("task", target.task);
  file.unless_default("classes", target.classes);
  file.always("outputs", target.outputs);
  if (target.has_cutoff()) file.always("cutoff", target.cutoff);
  file.unless_default("growth", target.growth);
  file.unless_default("odds", target.odds);
  file.unless_default("certainties", target.certainties);
  file.unless_default("least_lead", target.least_lead);
}

void fields(auto& file, SeenRows& seen) {
  file.always("table_rows", seen.table_rows);
  file.always("checksums", seen.checksums);
  file.always("runs", seen.runs);
  file.unless_default("unordered_checksums", seen.unordered_checksums);
  file.unless_default("held_out", seen.held_out);
}

void fields(auto& file, Estimate& estimate) {
  file.always("score", estimate.score);
  file.always("standard_error", estimate.standard_error);
  file.always("baseline", estimate.baseline);
  file.unless_default("baseline_answer", estimate.baseline_answer);
  file.unless_default("recalls", estimate.recalls);
  file.unless_default("undecided", estimate.undecided);
  file.unless_default("decided_score", estimate.decided_score);
}

void fields(auto& file, PathPoint& point) {
  file.always("terms", point.terms);
  file.always("score", point.score);
}

void fields(auto& file, Measurements& measured) {
  file.always("training_rows", measured.training_rows);
  file.always("columns_offered", measured.columns_offered);
  file.always("validation", measured.validation);
  file.always("estimates", measured.estimates);
  file.always("path", measured.path);
  file.always("chosen_size", measured.chosen_size);
  file.always("coverage", measured.coverage);
  file.unless_default("levels", measured.levels);
}

void fields(auto& file, RowRoles& roles) {
  file.unless_default("filters", roles.filters);
  file.unless_default("weight", roles.weight);
  file.unless_default("group", roles.group);
  file.unless_default("time", roles.time);
  file.unless_default("balance", roles.balance);
}

void fields(auto& file, Model& model) {
  file.always("schema", model.schema);
  std::vector<Unit> units = model.network.units();
  std::vector<Derived> derived = model.network.derived;
  file.unless_default("derived", derived);
  file.always("units", units);
  model.network = Network{std::move(units)};
  model.network.derived = std::move(derived);
  file.always("targets", model.targets);
  file.unless_default("seen", model.seen);
  file.unless_default("measured", model.measured);
  file.unless_default("roles", model.roles);
}

const auto& names_of(Kind /*tag*/) { return kind_names; }
const auto& names_of(Combination /*tag*/) { return combination_names; }
const auto& names_of(Operation::Code /*tag*/) { return operation_names; }
const auto& names_of(Task /*tag*/) { return task_names; }
const auto& names_of(Activation /*tag*/) { return activation_names; }
const auto& names_of(Input::Reading /*tag*/) { return reading_names; }

template <typename T>
concept NamedEnum = requires(T value) { names_of(value); };
template <typename T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <typename T>
concept Vector = std::same_as<T, std::vector<typename T::value_type>>;

struct Writer {
  Json object = Json::object();

  template <typename T>
  static Json encode(T& value) {
    if constexpr (NamedEnum<T>) {
      return names_of(value)[value];
    } else if constexpr (Optional<T>) {
      return value ? encode(*value) : Json{};
    } else if constexpr (Vector<T>) {
      Json array = Json::array();
      for (auto& item : value) array.push_back(encode(item));
      return array;
    } else if constexpr (std::is_aggregate_v<T>) {
      Writer writer;
      fields(writer, value);
      return std::move(writer.object);
    } else {
      return value;
    }
  }

  void always(const char* key, auto& value) { object[key] = encode(value); }

  void unless(const char* key, auto& value, const auto& usual) {
    if (value != usual) always(key, value);
  }

  template <typename T>
  void unless_default(const char* key, T& value) {
    unless(key, value, T{});
  }
};

struct Reader {
  const Json* object;

  template <typename T>
  static void decode(const Json& json, T& value) {
    if constexpr (NamedEnum<T>) {
      const auto found = names_of(value).find(json.get<std::string>());
      if (!found) throw Error{"it has the unknown word {}.", json.dump()};
      value = *found;
    } else if constexpr (Optional<T>) {
      value = typename T::value_type{};
      decode(json, *value);
    } else if constexpr (Vector<T>) {
      for (const Json& item : json.get_ref<const Json::array_t&>()) decode(item, value.emplace_back());
    } else if constexpr (std::is_aggregate_v<T>) {
      const Reader reader{&json};
      fields(reader, value);
    } else {
      json.get_to(value);
    }
  }

  void always(const char* key, auto& value) const {
    if (!object->contains(key)) throw Error{"the field {} is missing.", in_quotes(key)};
    unless_default(key, value);
  }

  void unless(const char* key, auto& value, const auto& /*usual*/) const { unless_default(key, value); }

  void unless_default(const char* key, auto& value) const {
    try {
      if (object->contains(key)) decode(object->at(key), value);
    } catch (const Json::exception&) {
      throw Error{"the field {} has a value of the wrong type.", in_quotes(key)};
    }
  }
};

Error damaged(std::string_view reason) {
  return Error{"the model file is damaged: {} Restore it from a copy, or fit again.", reason};
}

Error not_a_model() { return Error{"this is not a Limpid model. Make one with `limpid fit -o` or `limpid compile`."}; }

}  // namespace

std::string model_to_json(const Model& model) {
  validate(model);
  Writer writer{{{"format", format_name}, {"version", model_format_version}}};
  Model copy = model;
  fields(writer, copy);
  // A column, unit or target to a line.
  std::vector<std::string> lines;
  for (const auto& [key, value] : writer.object.items()) {
    std::vector<std::string> items;
    if (value.is_array())
      std::ranges::transform(value, std::back_inserter(items), [](const Json& item) { return item.dump(); });
    lines.push_back(
        std::format(" \"{}\": {}", key, items.empty() ? value.dump() : "[\n  " + joined(items, ",\n  ") + "\n ]"));
  }
  return "{\n" + joined(lines, ",\n") + "\n}\n";
}

Model model_from_json(std::string_view json) {
  if (json.find(format_name) == std::string_view::npos) throw not_a_model();
  Json root;
  try {
    root = Json::parse(json, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
      if (depth > deepest_nesting) throw damaged("it is nested too deeply.");
      return true;
    });
  } catch (const Json::parse_error& error) {
    throw damaged(std::format("it stops making sense at byte {}.", error.byte));
  } catch (const Json::exception&) {
    throw damaged("it has a number that is too large.");
  }
  if (!root.is_object() || root["format"] != format_name) throw not_a_model();
  if (!root["version"].is_number_unsigned() || root["version"] == 0) throw damaged("it has no version.");
  if (root["version"] > model_format_version) {
    throw Error{"the model has format version {}, and this Limpid reads up to version {}. Upgrade Limpid.",
                root["version"].dump(), model_format_version};
  }
  try {
    Model model;
    Reader::decode(root, model);
    validate(model);
    return model;
  } catch (const Error& error) {
    throw damaged(error.what());
  }
}

void save_model(const Model& model, const std::filesystem::path& path) { write_atomically(path, model_to_json(model)); }

Model load_model(const std::filesystem::path& path) {
  const std::string json = read_bytes(path);
  try {
    return model_from_json(json);
  } catch (const Error& error) {
    throw Error{"{}: {}", path.string(), error.what()};
  }
}

}  // namespace limpid
