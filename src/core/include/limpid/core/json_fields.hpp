#pragma once

// Reads and writes aggregates as JSON. Each type lists its fields once, for both directions, in a function `fields`
// in this namespace. `always` fields are required; the others are left out of the file while they have their usual
// value. An enum is spelled by the table that `names_of` gives for it. This header is slow to compile.

#include <nlohmann/json.hpp>
#include <typeindex>
#include <variant>

#include "limpid/core/model.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/text.hpp"

namespace limpid {

using Json = nlohmann::ordered_json;

/// What tells one kind of Limpid's files from the others.
struct FileFormat {
  /// "model" for a file whose format is "limpid-model".
  std::string_view noun;
  int version = 0;
  /// Sentences for a file of another kind, and for a damaged one.
  std::string_view how_to_make;
  std::string_view how_to_mend;

  /// An object with the format and the version.
  [[nodiscard]] Json start() const;
  /// Parses the text and calls `decode`. Throws Error if it is of another kind, damaged or of a newer version.
  void read(std::string_view text, const std::function<void(const Json&)>& decode) const;
};

/// With each item of the object's arrays on a line of its own.
[[nodiscard]] std::string to_lines(const Json& object);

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

inline const auto& names_of(Kind /*tag*/) { return kind_names; }
inline const auto& names_of(Combination /*tag*/) { return combination_names; }
inline const auto& names_of(Operation::Code /*tag*/) { return operation_names; }
inline const auto& names_of(Task /*tag*/) { return task_names; }
inline const auto& names_of(Activation /*tag*/) { return activation_names; }
inline const auto& names_of(Input::Reading /*tag*/) { return reading_names; }

template <typename T>
concept NamedEnum = requires(T value) { names_of(value); };
template <typename T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <typename T>
concept Vector = std::same_as<T, std::vector<typename T::value_type>>;

template <typename T>
concept Dictionary = std::same_as<T, std::map<std::string, typename T::mapped_type>>;
template <typename T>
concept Pairs = !Dictionary<T> && std::same_as<T, std::map<typename T::key_type, typename T::mapped_type>>;
template <typename T>
concept SharedPart = std::same_as<T, std::shared_ptr<typename T::element_type>>;
/// Each alternative has a `verb`, which stands in the field "do".
template <typename T>
concept Variant = requires { std::variant_size<T>::value; };

/// What several objects share is written once, in a list, and they refer to it by its place there.
struct JsonParts {
  Json list = Json::array();
  std::map<const void*, std::size_t> written;
  /// Copies of a model have equal records, which can be long.
  std::vector<std::pair<SeenRows, std::size_t>> records;
  std::map<std::pair<std::size_t, std::type_index>, std::shared_ptr<const void>> read;

  std::size_t add(Json part) {
    list.push_back(std::move(part));
    return list.size() - 1;
  }
};

struct JsonWriter {
  Json object = Json::object();
  JsonParts* parts = nullptr;

  template <typename T>
  [[nodiscard]] Json encode(T& value) const {
    if constexpr (NamedEnum<T>) {
      return names_of(value)[value];
    } else if constexpr (Optional<T>) {
      return value ? encode(*value) : Json{};
    } else if constexpr (Vector<T>) {
      Json array = Json::array();
      for (auto& item : value) array.push_back(encode(item));
      return array;
    } else if constexpr (Dictionary<T>) {
      Json entries = Json::object();
      for (auto& [key, item] : value) entries[key] = encode(item);
      return entries;
    } else if constexpr (Pairs<T>) {
      Json pairs = Json::array();
      for (auto& [key, item] : value) pairs.push_back(Json::array({key, encode(item)}));
      return pairs;
    } else if constexpr (SharedPart<T>) {
      if (value && !parts->written.contains(value.get())) {
        auto copy = *value;
        parts->written[value.get()] = parts->add(encode(copy));
      }
      return value ? Json(parts->written[value.get()]) : Json{};
    } else if constexpr (Variant<T>) {
      return std::visit([this](auto& each) { return this->object_of(each, {{"do", each.verb}}); }, value);
    } else if constexpr (std::same_as<T, SeenRows>) {
      if (parts == nullptr) return object_of(value);
      const auto known = std::ranges::find(parts->records, value, &std::pair<SeenRows, std::size_t>::first);
      return known != parts->records.end() ? known->second
                                           : parts->records.emplace_back(value, parts->add(object_of(value))).second;
    } else if constexpr (std::is_aggregate_v<T>) {
      return object_of(value);
    } else {
      return value;
    }
  }

  [[nodiscard]] Json object_of(auto& value, Json start = Json::object()) const {
    JsonWriter writer{std::move(start), parts};
    fields(writer, value);
    return std::move(writer.object);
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

/// Throws Error on a field that is missing or of the wrong type, and on a shared part that does not `validate`.
struct JsonReader {
  const Json* object;
  JsonParts* parts = nullptr;

  template <typename T>
  void decode(const Json& json, T& value) const {
    if constexpr (NamedEnum<T>) {
      const auto found = names_of(value).find(json.get<std::string>());
      if (!found) throw Error{"it has the unknown word {}.", json.dump()};
      value = *found;
    } else if constexpr (Optional<T>) {
      if (json.is_null()) return;
      value = typename T::value_type{};
      decode(json, *value);
    } else if constexpr (Vector<T>) {
      for (const Json& item : json.get_ref<const Json::array_t&>()) decode(item, value.emplace_back());
    } else if constexpr (Dictionary<T>) {
      for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) decode(item, value[key]);
    } else if constexpr (Pairs<T>) {
      for (const Json& pair : json.get_ref<const Json::array_t&>())
        decode(pair.at(1), value[pair.at(0).get<typename T::key_type>()]);
    } else if constexpr (SharedPart<T>) {
      if (!json.is_null()) value = part<std::remove_const_t<typename T::element_type>>(json.get<std::size_t>());
    } else if constexpr (Variant<T>) {
      choose(json.at("do"), value);
      std::visit([&](auto& each) { decode(json, each); }, value);
    } else if constexpr (std::is_aggregate_v<T>) {
      const bool is_listed = parts != nullptr && std::same_as<T, SeenRows>;
      const JsonReader reader{is_listed ? &parts->list.at(json.get<std::size_t>()) : &json, parts};
      fields(reader, value);
    } else {
      json.get_to(value);
    }
  }

  template <typename T>
  [[nodiscard]] std::shared_ptr<const T> part(std::size_t place) const {
    std::shared_ptr<const void>& known = parts->read[{place, typeid(T)}];
    if (!known) {
      T value;
      decode(parts->list.at(place), value);
      if constexpr (requires { validate(value); }) validate(value);
      known = std::make_shared<const T>(std::move(value));
    }
    return std::static_pointer_cast<const T>(known);
  }

  template <typename... Each>
  static void choose(const Json& verb, std::variant<Each...>& value) {
    if (!((verb == Each::verb && (value.template emplace<Each>(), true)) || ...))
      throw Error{"it has the unknown word {}.", verb.dump()};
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

}  // namespace limpid
