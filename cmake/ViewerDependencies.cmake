# The installed package reads this file too.
foreach(package Fontconfig glfw3 imgui implot OpenGL)
  find_package(${package} REQUIRED)
endforeach()
