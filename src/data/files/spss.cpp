#include "spss.hpp"

#include <readstat.h>

#include <memory>

#include "limpid/data/decimal.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/text.hpp"
#include "written_builder.hpp"

namespace limpid {
namespace {

struct Contents {
  std::vector<WrittenBuilder> columns;
  /// The name of each column's set of value labels, and those sets.
  std::vector<std::string> set_names;
  std::map<std::string, std::map<std::string, std::string>> sets;
};

std::string text_of(const char* text) { return text == nullptr ? "" : std::string{trimmed(text)}; }

std::string spelling_of(readstat_value_t value) {
  return readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING ? text_of(readstat_string_value(value))
                                                                        : format_number(readstat_double_value(value));
}

}  // namespace

WrittenTable read_spss(const std::filesystem::path& path, const std::string& encoding) {
  const std::unique_ptr<readstat_parser_t, decltype(&readstat_parser_free)> parser{readstat_parser_init(),
                                                                                   readstat_parser_free};
  if (!encoding.empty()) readstat_set_file_character_encoding(parser.get(), encoding.c_str());
  readstat_set_variable_handler(
      parser.get(), [](int /*index*/, readstat_variable_t* variable, const char* set, void* data) -> int {
        Contents& contents = *static_cast<Contents*>(data);
        contents.columns.emplace_back(text_of(readstat_variable_get_name(variable))).column.label =
            text_of(readstat_variable_get_label(variable));
        contents.set_names.push_back(text_of(set));
        return READSTAT_HANDLER_OK;
      });
  readstat_set_value_handler(parser.get(),
                             [](int /*row*/, readstat_variable_t* variable, readstat_value_t value, void* data) -> int {
                               static_cast<Contents*>(data)->columns[readstat_variable_get_index(variable)].add(
                                   readstat_value_is_missing(value, variable) != 0 ? "" : spelling_of(value));
                               return READSTAT_HANDLER_OK;
                             });
  readstat_set_value_label_handler(
      parser.get(), [](const char* set, readstat_value_t value, const char* label, void* data) -> int {
        static_cast<Contents*>(data)->sets[text_of(set)][spelling_of(value)] = text_of(label);
        return READSTAT_HANDLER_OK;
      });
  Contents contents;
  if (const readstat_error_t fault = readstat_parse_sav(parser.get(), path.c_str(), &contents); fault != READSTAT_OK)
    throw Error{"it cannot be read as an SPSS file: {}. Save it again from SPSS.", readstat_error_message(fault)};
  for (std::size_t i = 0; i < contents.columns.size(); ++i)
    contents.columns[i].column.value_labels = contents.sets[contents.set_names[i]];
  return finished(std::move(contents.columns));
}

}  // namespace limpid
