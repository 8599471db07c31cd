# For rattler-build. docs/installing.md has the command. A test holds the versions to those of environment.yml.
context:
  version: "0.7.0"

recipe:
  name: forestlod
  version: ${{ version }}

outputs:
  - package:
      name: forestlod
    source:
      path: ..
    build:
      script:
        - >-
          cmake -S . -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG"
          -DCMAKE_INSTALL_PREFIX="$PREFIX" -DFORESTLOD_TESTS=OFF -DFORESTLOD_BENCHMARKS=OFF -DFORESTLOD_EXAMPLES=OFF
          -DFORESTLOD_CHECKOUT="$RECIPE_DIR/.."
        - cmake --build build --parallel "$CPU_COUNT"
        - cmake --install build
    requirements:
      build:
        - ${{ compiler('cxx') }}
        - ${{ stdlib('c') }}
        - cmake 4.4.*
        - ninja 1.13.*
      host:
        - libvulkan-headers 1.4.341.*
        - libvulkan-loader 1.4.341.*
        - shaderc 2026.*
        - vulkan-memory-allocator 3.3.*
        - glad 0.1.*
        - libgl-devel 1.7.*
        - libegl-devel 1.7.*
        - glfw 3.5.*
        - imgui 1.92.3.*
        - implot 0.17.*
        - glm 1.0.*
        - eigen 5.0.*
        - meshoptimizer 1.0.1.*
        - embree 4.4.*
        - tbb-devel 2023.*
        - assimp 6.0.*
        - nlohmann_json 3.12.*
        - pugixml 1.15.*
        - libpng 1.6.*
        - libjpeg-turbo 3.*
        - simdutf 8.*
        - zstd 1.5.*
        - xxhash 0.8.*
        - inja 3.5.*
        - cairo 1.18.*
        - cli11 2.*
        - fmt 12.*
        - indicators 2.3.*
        - fontconfig
        - zlib
      run:
        # Its package does not ask for this itself.
        - ${{ pin_compatible('meshoptimizer', upper_bound='x.x') }}
    about:
      license_file: LICENSE
    tests:
      - script:
          - forestlod --version
          - forestlod_viewer --version
          - >-
            FORESTLOD_CACHE=cache forestlod compare bush --technique full --technique broadleaf --size 64x48 --frames 1
            --repeats 1
        requirements:
          run:
            - mesa-lavapipe 26.2.3.*
            - mesa-llvmpipe 26.2.3.*

  # What a project that adds a technique needs besides a compiler and CMake.
  - package:
      name: forestlod-devel
    requirements:
      run:
        - ${{ pin_subpackage('forestlod', exact=True) }}
        - libvulkan-headers 1.4.341.*
        - libvulkan-loader 1.4.341.*
        - shaderc 2026.*
        - vulkan-memory-allocator 3.3.*
        - glad 0.1.*
        - libgl-devel 1.7.*
        - libegl-devel 1.7.*
        - glfw 3.5.*
        - imgui 1.92.3.*
        - implot 0.17.*
        - glm 1.0.*
        - eigen 5.0.*
        - meshoptimizer 1.0.1.*
        - embree 4.4.*
        - tbb-devel 2023.*
        - assimp 6.0.*
        - nlohmann_json 3.12.*
        - pugixml 1.15.*
        - libpng 1.6.*
        - libjpeg-turbo 3.*
        - simdutf 8.*
        - zstd 1.5.*
        - xxhash 0.8.*
        - inja 3.5.*
        - cairo 1.18.*
        - cli11 2.*
        - fmt 12.*
        - indicators 2.3.*
        - fontconfig
        - zlib

about:
  summary: Compares level-of-detail techniques for forests against a ray-traced reference
  license: MIT
