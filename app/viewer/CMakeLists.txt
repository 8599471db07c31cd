foreach(package Fontconfig glfw3 imgui implot OpenGL)
  find_package(${package} REQUIRED)
endforeach()

# All that needs no display, so that it can be tested without one.
file(GLOB session_sources CONFIGURE_DEPENDS session/*.cpp)
add_library(forestlod_session STATIC ${session_sources})
target_link_libraries(forestlod_session PUBLIC forestlod_core)

file(GLOB window_sources CONFIGURE_DEPENDS window/*.cpp)
add_library(forestlod_window STATIC view_command.cpp ${window_sources})
target_link_libraries(forestlod_window PUBLIC forestlod_cli PRIVATE forestlod_session Fontconfig::Fontconfig glfw
  imgui::imgui implot::implot OpenGL::GL)

add_executable(forestlod_viewer main.cpp)
target_link_libraries(forestlod_viewer PRIVATE forestlod_window)
