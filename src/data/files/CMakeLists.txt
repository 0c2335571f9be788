find_package(Arrow REQUIRED)
find_library(READSTAT_LIBRARY readstat REQUIRED)

limpid_folder(files
  SOURCES csv_cells.cpp csv_writer.cpp number_spelling.cpp read_table.cpp read_written.cpp spss.cpp
    text_file.cpp typing.cpp
  PUBLIC limpid::data
  PRIVATE Arrow::arrow_shared ICU::uc ${READSTAT_LIBRARY})
