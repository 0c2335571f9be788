find_package(PkgConfig REQUIRED)
pkg_check_modules(Graphviz REQUIRED IMPORTED_TARGET libgvc libcgraph)

limpid_folder(report
  SOURCES chart.cpp diagram.cpp graphviz.cpp layout.cpp picture.cpp
  PUBLIC limpid::core
  PRIVATE limpid::verbalize PkgConfig::Graphviz)
