find_package(Boost REQUIRED CONFIG)
find_package(Eigen3 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED)

limpid_folder(semantic
  SOURCES
    analysis.cpp tidy.cpp
    classical/clusters.cpp classical/comparisons.cpp classical/descriptives.cpp classical/distributions.cpp
    classical/factors.cpp classical/rotation.cpp
    reading/careless.cpp reading/design_file.cpp reading/headings.cpp reading/inference.cpp reading/margins.cpp
    reading/poles.cpp reading/portraits.cpp reading/study.cpp reading/survey.cpp
    spaces/determining.cpp spaces/individuals.cpp spaces/ratings.cpp spaces/restorer.cpp spaces/subsets.cpp
  PUBLIC limpid::core
  PRIVATE Boost::headers Eigen3::Eigen nlohmann_json::nlohmann_json)
