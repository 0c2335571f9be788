#include "limpid/files/read_written.hpp"

#include <algorithm>
#include <array>

#include "csv_cells.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/lists.hpp"
#include "limpid/data/text.hpp"
#include "limpid/files/text_file.hpp"
#include "spss.hpp"
#include "written_builder.hpp"

namespace limpid {
namespace {

namespace fs = std::filesystem;

WrittenTable parse_csv(std::string_view text) {
  const CsvCells csv{text};
  std::vector<RawColumn> raw;
  for (const std::string& name : csv.header()) raw.push_back({.name = name, .position = raw.size(), .plain = false});
  std::vector<RawColumn*> all;
  for (RawColumn& column : raw) all.push_back(&column);
  csv.read(all);
  WrittenTable table;
  for (RawColumn& column : raw) {
    table.push_back({.name = column.name.empty() ? std::format("unnamed {}", column.position + 1) : column.name,
                     .spellings = std::move(column.spellings),
                     .cells = std::move(column.cells)});
  }
  return table;
}

/// A row for each construct: its poles, the ends of the range, and a column for each element.
WrittenTable parse_grid(std::string_view text) {
  std::map<std::string, std::vector<std::string>> blocks;
  std::vector<std::string>* open = nullptr;
  for (const std::string& line : lines_of(text)) {
    if (line.starts_with("END ")) {
      open = nullptr;
    } else if (open == nullptr) {
      open = &blocks[line];
    } else {
      open->push_back(line);
    }
  }
  const std::vector<std::string>& constructs = blocks["CONSTRUCTS"];
  const std::vector<std::string>& elements = blocks["ELEMENTS"];
  if (blocks["RATINGS"].size() != constructs.size())
    throw Error{"the grid has {}, but {} of ratings.", counted(constructs.size(), "construct"),
                counted(blocks["RATINGS"].size(), "line")};
  std::vector<WrittenBuilder> columns{WrittenBuilder{"scale"}};
  for (const std::string& element : elements) columns.emplace_back(element);
  for (std::size_t row = 0; row < constructs.size(); ++row) {
    const std::vector<std::string> ratings = split_at(blocks["RATINGS"][row], " \t");
    if (ratings.size() != elements.size())
      throw Error{"line {} of the ratings has {}, but the grid has {}.", row + 1, counted(ratings.size(), "rating"),
                  counted(elements.size(), "element")};
    columns[0].add(constructs[row]);
    for (std::size_t i = 0; i < ratings.size(); ++i) columns[i + 1].add(ratings[i]);
  }
  if (const std::vector<std::string> range = split_at(joined(blocks["RANGE"], " "), " \t"); range.size() == 2) {
    columns.emplace_back("lowest").add(range[0], constructs.size());
    columns.emplace_back("highest").add(range[1], constructs.size());
  }
  return finished(std::move(columns));
}

WrittenTable read_file(const fs::path& path, const std::string& encoding) {
  const std::string extension = folded(path.extension().string());
  const bool is_spss = extension == ".sav" || extension == ".zsav";
  const std::string text = is_spss ? "" : read_text(path, encoding);
  try {
    if (is_spss) return read_spss(path, encoding);
    return text.find("END ELEMENTS") != std::string::npos && text.find("END RATINGS") != std::string::npos
               ? parse_grid(text)
               : parse_csv(text);
  } catch (const Error& error) {
    throw Error{"{}: {}", path.string(), error.what()};
  }
}

/// Columns are matched by name.
WrittenTable read_folder(const fs::path& folder, const std::string& encoding) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator{folder}) {
    const bool is_table =
        std::ranges::count(std::array{".csv", ".tsv", ".txt", ".sav"}, folded(entry.path().extension().string())) > 0;
    if (is_table && entry.is_regular_file() && !entry.path().filename().string().starts_with('.'))
      files.push_back(entry.path());
  }
  if (files.empty()) throw Error{"the folder {} has no .csv, .tsv, .txt or .sav file.", folder.string()};
  std::ranges::sort(files);
  std::vector<WrittenBuilder> columns{WrittenBuilder{std::string{file_column}}};
  std::map<std::string, std::size_t> places;
  for (const fs::path& file : files) {
    const WrittenTable table = read_file(file, encoding);
    const std::size_t before = columns[0].column.cells.size();
    columns[0].add(file.stem().string(), table.empty() ? 0 : table[0].cells.size());
    for (const WrittenColumn& column : table) {
      const auto [place, is_new] = places.try_emplace(folded(column.name), columns.size());
      if (is_new) {
        columns.emplace_back(column.name).add("", before);
        std::tie(columns.back().column.label, columns.back().column.value_labels) =
            std::tie(column.label, column.value_labels);
      }
      WrittenBuilder& whole = columns[place->second];
      if (whole.column.cells.size() > before)
        throw Error{"{}: two columns are named {}. Rename one.", file.string(), in_quotes(column.name)};
      for (std::size_t row = 0; row < column.cells.size(); ++row) whole.add(column.at(row));
    }
    for (WrittenBuilder& each : columns) each.add("", columns[0].column.cells.size() - each.column.cells.size());
  }
  return finished(std::move(columns));
}

}  // namespace

WrittenTable read_written(const fs::path& path, const std::string& encoding) {
  std::error_code unknown;
  return fs::is_directory(path, unknown) ? read_folder(path, encoding) : read_file(path, encoding);
}

}  // namespace limpid
