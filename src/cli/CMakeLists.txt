find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(limpid 
  arguments.cpp command_options.cpp commands.cpp files.cpp main.cpp method_commands.cpp options.cpp
  project_commands.cpp semantic_command.cpp semantic_options.cpp watch.cpp)
target_compile_definitions(limpid PRIVATE LIMPID_VERSION="${PROJECT_VERSION}")
target_link_libraries(limpid PRIVATE
  limpid::workbench
  CLI11::CLI11 indicators::indicators nlohmann_json::nlohmann_json)
