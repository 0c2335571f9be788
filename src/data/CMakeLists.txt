find_package(ICU REQUIRED COMPONENTS uc)
find_package(TBB REQUIRED CONFIG)

limpid_folder(data
  SOURCES atomic_file.cpp dates.cpp decimal.cpp derived.cpp filter.cpp inference.cpp lists.cpp split.cpp
    table.cpp text.cpp work.cpp
  PRIVATE ICU::uc TBB::tbb)

add_subdirectory(files)
