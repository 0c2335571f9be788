find_package(PkgConfig REQUIRED)
pkg_check_modules(Graphviz REQUIRED IMPORTED_TARGET libgvc libcgraph)

limpid_folder(report
  SOURCES
    chart.cpp diagram.cpp figure.cpp graphviz.cpp layout.cpp page.cpp picture.cpp
    semantic/classical_sections.cpp semantic/figures.cpp semantic/methods.cpp semantic/questionnaire.cpp
    semantic/space_sections.cpp semantic/study_page.cpp
  PUBLIC limpid::semantic limpid::verbalize
  PRIVATE PkgConfig::Graphviz)

# Files that are compiled in, each as a string in assets.hpp.
set(assets "#pragma once\n\n#include <string_view>\n\nnamespace limpid::assets {\n")
file(GLOB lists ${PROJECT_SOURCE_DIR}/examples/semantic/*_??.txt)
foreach(file ${CMAKE_CURRENT_SOURCE_DIR}/assets/page.css ${CMAKE_CURRENT_SOURCE_DIR}/assets/form.html ${lists})
  get_filename_component(name ${file} NAME_WE)
  file(READ ${file} content)
  string(APPEND assets "inline constexpr std::string_view ${name} = R\"asset(${content})asset\";\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
file(CONFIGURE OUTPUT assets.hpp CONTENT "@assets@}\n" @ONLY)
target_include_directories(limpid_report SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(limpid_report PRIVATE LIMPID_VERSION="${PROJECT_VERSION}")
