cmake_minimum_required(VERSION 3.28)
project(forestlod VERSION 0.7.0 LANGUAGES CXX)

option(FORESTLOD_VIEWER "Build the viewer, which needs a display's libraries" ON)
option(FORESTLOD_TESTS "Build the tests, and the examples that they run" ${PROJECT_IS_TOP_LEVEL})
option(FORESTLOD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(FORESTLOD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(FORESTLOD_INSTALL "Add the rules that install and pack forestlod" ${PROJECT_IS_TOP_LEVEL})
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Fused multiply-add would make a seed grow different trees on different processors.
add_compile_options(-Wall -Wextra -Wconversion -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno)

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Runner.cmake)
include(cmake/Version.cmake)

# Another project names it forestlod::NAME, whether it has fetched forestlod or found it installed.
function(forestlod_add_library name)
  add_library(forestlod_${name} STATIC ${ARGN})
  add_library(forestlod::${name} ALIAS forestlod_${name})
  set_target_properties(forestlod_${name} PROPERTIES EXPORT_NAME ${name})
endfunction()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp)
forestlod_add_library(core ${core_sources})
# Per-sample loops need glm inlined. Elsewhere -O3 only slows the first build.
file(GLOB per_sample_sources core/bake/*.cpp core/reference/*.cpp core/touch/*.cpp core/trace/*.cpp)
set_source_files_properties(${per_sample_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
target_include_directories(forestlod_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(forestlod_core PUBLIC cxx_std_20)
# The linker may take an inline function from another project's object.
target_compile_options(forestlod_core INTERFACE -ffp-contract=off -fno-math-errno)
target_link_libraries(forestlod_core PUBLIC forestlod::dependencies)
forestlod_stamp_version(forestlod_core)
forestlod_embed(forestlod_core NAME core BASE ${PROJECT_SOURCE_DIR}
  FILES shaders/* scenes/species/*.json core/experiment/report/*.html core/experiment/report/*.css
        core/experiment/report/*.js)

file(GLOB_RECURSE technique_sources CONFIGURE_DEPENDS techniques/*.cpp)
forestlod_add_library(techniques ${technique_sources})
target_link_libraries(forestlod_techniques PUBLIC forestlod_core)

file(GLOB cli_sources CONFIGURE_DEPENDS app/cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX /main.cpp$)
forestlod_add_library(cli ${cli_sources})
target_link_libraries(forestlod_cli PUBLIC forestlod_techniques
  PRIVATE $<BUILD_LOCAL_INTERFACE:CLI11::CLI11> $<BUILD_LOCAL_INTERFACE:indicators::indicators>)
add_executable(forestlod app/cli/main.cpp)
add_executable(forestlod::forestlod ALIAS forestlod)
target_link_libraries(forestlod PRIVATE forestlod_cli)

add_subdirectory(app/viewer)
if(FORESTLOD_EXAMPLES OR FORESTLOD_TESTS)
  add_subdirectory(examples/thinning)
endif()
if(FORESTLOD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(fuzz)
endif()
if(FORESTLOD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(FORESTLOD_INSTALL)
  include(cmake/Install.cmake)
endif()
