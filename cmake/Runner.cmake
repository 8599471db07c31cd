# forestlod_add_runner(NAME SOURCES file... TECHNIQUES function... HEADERS file... [SHADERS glob...] [LIBRARIES target...])
# Makes the executable NAME, with all of forestlod's commands and techniques, and those that TECHNIQUES return.
# HEADERS declare those functions. With the viewer it makes NAME_viewer too, which `NAME view` starts.
# Paths are from the current folder, which is also the one that includes start from, in C++ and in GLSL.
function(forestlod_add_runner name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;TECHNIQUES;HEADERS;SHADERS;LIBRARIES")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES OR NOT arg_TECHNIQUES OR NOT arg_HEADERS)
    message(FATAL_ERROR "forestlod_add_runner takes a name, SOURCES, TECHNIQUES and HEADERS, then SHADERS or LIBRARIES")
  endif()
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    message(FATAL_ERROR "${name} would be timed with no optimisation; configure with -DCMAKE_BUILD_TYPE=Release, or Debug")
  endif()

  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  add_library(${name}_own STATIC ${arg_SOURCES})
  target_include_directories(${name}_own PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name}_own PUBLIC forestlod::cli ${arg_LIBRARIES})
  if(arg_SHADERS)
    forestlod_embed(${name}_own NAME ${name} BASE ${CMAKE_CURRENT_SOURCE_DIR} FILES ${arg_SHADERS})
  endif()

  _forestlod_add_main(${name} forestlod::cli::start_viewer)
  if(TARGET forestlod::window)
    list(APPEND arg_HEADERS app/viewer/view_command.hpp)
    _forestlod_add_main(${name}_viewer forestlod::viewer::view)
    target_link_libraries(${name}_viewer PRIVATE forestlod::window)
  endif()
endfunction()

function(_forestlod_add_main executable view)
    list(JOIN arg_HEADERS "\"\n#include \"" headers)
  list(JOIN arg_TECHNIQUES "(), " techniques)
  file(CONFIGURE OUTPUT ${executable}_main.cpp @ONLY CONTENT [[
#include "app/cli/command_line.hpp"
#include "techniques/registry.hpp"
#include "@headers@"

int main(int argc, char** argv) {
  forestlod::Registry registry = forestlod::built_in_techniques();
  registry.insert(registry.end(), {@techniques@()});
  return forestlod::cli::run_command_line(argc, argv, registry, @view@);
}
]])
  add_executable(${executable} ${CMAKE_CURRENT_BINARY_DIR}/${executable}_main.cpp)
  target_link_libraries(${executable} PRIVATE ${name}_own)
endfunction()
