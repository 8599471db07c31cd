# A project of its own: copy this folder to start yours. forestlod's build includes it too, for the tests.
cmake_minimum_required(VERSION 3.28)
project(thinning LANGUAGES CXX)

if(FORESTLOD_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(forestlod GIT_REPOSITORY ${FORESTLOD_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(forestlod)
elseif(PROJECT_IS_TOP_LEVEL)
  find_package(forestlod 0.7 REQUIRED OPTIONAL_COMPONENTS viewer)
endif()

forestlod_add_runner(forestlod_thinning
  SOURCES thinning.cpp
  HEADERS thinning.hpp
  TECHNIQUES thinning_technique
  SHADERS shaders/thinning/*)
