find_package(ICU REQUIRED COMPONENTS uc)

limpid_folder(data
  SOURCES atomic_file.cpp dates.cpp decimal.cpp filter.cpp inference.cpp split.cpp table.cpp text.cpp
  PRIVATE ICU::uc)

add_subdirectory(files)
