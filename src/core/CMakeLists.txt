find_package(Boost REQUIRED CONFIG)
find_package(Eigen3 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED)
find_library(LBFGS_LIBRARY lbfgs REQUIRED)

limpid_folder(core
  SOURCES
    evaluator.cpp graph.cpp json_fields.cpp levels.cpp metrics.cpp model.cpp model_file.cpp network.cpp predict.cpp seen_rows.cpp
    solved.cpp surgery.cpp validate.cpp
    training/adam.cpp training/compiler.cpp training/conjugate.cpp training/curvature.cpp training/descent.cpp
    training/dispatch.cpp training/engine.cpp training/goal.cpp training/lbfgs.cpp training/levenberg_marquardt.cpp
    training/objective.cpp training/optimiser.cpp training/plan.cpp training/quadratic.cpp training/train.cpp
  PUBLIC limpid::data
  PRIVATE Boost::headers Eigen3::Eigen nlohmann_json::nlohmann_json ${LBFGS_LIBRARY})

# The kernels are compiled once for each vector width. Eigen is renamed in each, or the linker
# could merge its inline functions and give a narrow processor the wide ones.
function(add_kernels level)
  add_library(limpid_kernels_${level} OBJECT training/kernels.cpp)
  target_include_directories(limpid_kernels_${level} PRIVATE include)
  target_compile_definitions(limpid_kernels_${level} PRIVATE LIMPID_KERNELS=${level}_kernels Eigen=Eigen_${level})
  target_compile_options(limpid_kernels_${level} PRIVATE -O3 -ffp-contract=fast ${ARGN})
  target_link_libraries(limpid_kernels_${level} PRIVATE Eigen3::Eigen limpid::data)
  target_sources(limpid_core PRIVATE $<TARGET_OBJECTS:limpid_kernels_${level}>)
endfunction()

add_kernels(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_kernels(avx2 -march=x86-64-v3)
  add_kernels(avx512 -march=x86-64-v4)
endif()

set_source_files_properties(evaluator.cpp predict.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
