#include "limpid/core/model_file.hpp"

#include "limpid/core/json_fields.hpp"
#include "limpid/data/atomic_file.hpp"

namespace limpid {
namespace {

constexpr FileFormat model_format{"model", model_format_version, "Make one with `limpid fit -o` or `limpid compile`.",
                                  "Restore it from a copy, or fit again."};

}  // namespace

std::string model_to_json(const Model& model) {
  validate(model);
  JsonWriter writer{model_format.start()};
  Model copy = model;
  fields(writer, copy);
  return to_lines(writer.object);
}

Model model_from_json(std::string_view json) {
  Model model;
  model_format.read(json, [&](const Json& root) {
    JsonReader{&root}.decode(root, model);
    validate(model);
  });
  return model;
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
