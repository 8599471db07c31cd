name: forestlod
channels:
  - conda-forge
dependencies:
  # Build
  - cxx-compiler=2.0
  - cmake=4.4
  - ninja=1.13
  - ccache=4
  # Vulkan
  - libvulkan-headers=1.4.341
  - libvulkan-loader=1.4.341
  - vulkan-validation-layers=1.4.341
  - shaderc=2026
  - vulkan-memory-allocator=3.3
  # OpenGL
  - glad=0.1
  - libgl-devel=1.7
  - libegl-devel=1.7
  # Viewer
  - glfw=3.5
  - imgui=1.92.3
  - implot=0.17
  # Software drivers
  - mesa-lavapipe=26.2.3
  - mesa-llvmpipe=26.2.3
  # Geometry
  - glm=1.0
  - eigen=5.0
  - meshoptimizer=1.0.1
  - embree=4.4
  - tbb-devel=2023
  - assimp=6.0
  # Files
  - nlohmann_json=3.12
  - pugixml=1.15
  - libpng=1.6
  - libjpeg-turbo=3
  - simdutf=8
  - zstd=1.5
  - xxhash=0.8
  - inja=3.5
  - cairo=1.18
  # Command line
  - cli11=2
  - fmt=12
  - indicators=2.3
  # Tests and lint
  - gtest=1.17
  - rapidcheck=2023
  - benchmark=1.9
  - clang-tools=22.1.0
  - clang=22.1.0
