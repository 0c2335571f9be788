cmake_minimum_required(VERSION 3.28)
project(Limpid VERSION 0.3.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Fused operations would let one model answer differently on different machines.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno)
add_link_options(LINKER:--as-needed)

# One folder of src/: its public headers are in include/, and it sees only the folders it links.
function(limpid_folder name)
  cmake_parse_arguments(arg "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(limpid_${name} STATIC ${arg_SOURCES})
  add_library(limpid::${name} ALIAS limpid_${name})
  target_include_directories(limpid_${name} PUBLIC include PRIVATE .)
  target_link_libraries(limpid_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

foreach(folder data core prune verbalize semantic report workbench cli editor)
  add_subdirectory(src/${folder})
endforeach()

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
