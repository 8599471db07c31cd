# The installed package reads this file too.
foreach(package assimp CLI11 Eigen3 embree fmt glad glm indicators inja libjpeg-turbo meshoptimizer nlohmann_json PNG
                pugixml simdutf TBB Vulkan zstd)
  find_package(${package} REQUIRED)
endforeach()
find_library(cairo_library cairo REQUIRED)
find_library(egl_library EGL REQUIRED)
find_library(shaderc_library NAMES shaderc shaderc_shared REQUIRED)
find_library(xxhash_library xxhash REQUIRED)

add_library(forestlod::dependencies INTERFACE IMPORTED)
target_link_libraries(forestlod::dependencies INTERFACE
  assimp::assimp Eigen3::Eigen embree fmt::fmt glad::glad glm::glm-header-only pantor::inja libjpeg-turbo::turbojpeg
  meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PNG::PNG pugixml::pugixml
  simdutf::simdutf TBB::tbb Vulkan::Vulkan
  zstd::libzstd_shared ${cairo_library} ${egl_library} ${shaderc_library} ${xxhash_library} ${CMAKE_DL_LIBS})
