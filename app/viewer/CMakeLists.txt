# All that needs no display, so that it can be tested without one.
file(GLOB session_sources CONFIGURE_DEPENDS session/*.cpp)
forestlod_add_library(session ${session_sources})
target_link_libraries(forestlod_session PUBLIC forestlod_core)

if(NOT FORESTLOD_VIEWER)
  return()
endif()
include(${PROJECT_SOURCE_DIR}/cmake/ViewerDependencies.cmake)

file(GLOB window_sources CONFIGURE_DEPENDS window/*.cpp)
forestlod_add_library(window view_command.cpp ${window_sources})
target_link_libraries(forestlod_window PUBLIC forestlod_cli PRIVATE forestlod_session Fontconfig::Fontconfig glfw
  imgui::imgui implot::implot OpenGL::GL)

add_executable(forestlod_viewer main.cpp)
target_link_libraries(forestlod_viewer PRIVATE forestlod_window)
