cmake_minimum_required(VERSION 3.28)
project(forestlod VERSION 0.5.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Fused multiply-add would make a seed grow different trees on different processors.
add_compile_options(-Wall -Wextra -Wconversion -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno)

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Version.cmake)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp)
add_library(forestlod_core STATIC ${core_sources})
# Per-sample loops need glm inlined. Elsewhere -O3 only slows the first build.
file(GLOB per_sample_sources core/bake/*.cpp core/reference/*.cpp core/trace/*.cpp)
set_source_files_properties(${per_sample_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
target_include_directories(forestlod_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(forestlod_core PUBLIC forestlod_dependencies)
forestlod_stamp_version(forestlod_core)
forestlod_embed(forestlod_core NAME core BASE ${PROJECT_SOURCE_DIR}
  FILES shaders/* scenes/species/*.json core/experiment/report/*.html core/experiment/report/*.css
        core/experiment/report/*.js)

file(GLOB_RECURSE technique_sources CONFIGURE_DEPENDS techniques/*.cpp)
add_library(forestlod_techniques STATIC ${technique_sources})
target_link_libraries(forestlod_techniques PUBLIC forestlod_core)

file(GLOB cli_sources CONFIGURE_DEPENDS app/cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX /main.cpp$)
add_library(forestlod_cli STATIC ${cli_sources})
target_link_libraries(forestlod_cli PUBLIC forestlod_techniques PRIVATE CLI11::CLI11 indicators::indicators)
add_executable(forestlod app/cli/main.cpp)
target_link_libraries(forestlod PRIVATE forestlod_cli)

add_subdirectory(app/viewer)
add_subdirectory(examples/thinning)

enable_testing()
add_subdirectory(tests)
add_subdirectory(benchmarks)
