# find_package(forestlod [COMPONENTS viewer] [OPTIONAL_COMPONENTS viewer]). docs/installing.md lists the targets.

# CMake would otherwise take the system's headers for the libraries that lie beside forestlod in a conda environment.
set(_forestlod_prefix_path "${CMAKE_PREFIX_PATH}")
get_filename_component(_forestlod_prefix ${CMAKE_CURRENT_LIST_DIR}/../../.. ABSOLUTE)
list(APPEND CMAKE_PREFIX_PATH ${_forestlod_prefix})

if(NOT TARGET forestlod::core)
  include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/Targets.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/Embed.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/Runner.cmake)
endif()

if(viewer IN_LIST forestlod_FIND_COMPONENTS AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/ViewerTargets.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/ViewerDependencies.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/ViewerTargets.cmake)
  set(forestlod_viewer_FOUND TRUE)
endif()

set(CMAKE_PREFIX_PATH "${_forestlod_prefix_path}")

foreach(component IN LISTS forestlod_FIND_COMPONENTS)
  if(forestlod_FIND_REQUIRED_${component} AND NOT forestlod_${component}_FOUND)
    set(forestlod_FOUND FALSE)
    set(forestlod_NOT_FOUND_MESSAGE "This forestlod was installed with no component named ${component}")
  endif()
endforeach()
