if(NOT FORESTLOD_FUZZ)
  # So that lint finds how it compiles.
  add_library(forestlod_fuzz OBJECT EXCLUDE_FROM_ALL parsers.cpp)
  target_link_libraries(forestlod_fuzz PRIVATE forestlod_techniques)
  return()
endif()

add_executable(forestlod_fuzz parsers.cpp)
target_link_libraries(forestlod_fuzz PRIVATE forestlod_techniques)
target_link_options(forestlod_fuzz PRIVATE -fsanitize=fuzzer)

# Only the readers are traced, so that the same build runs the tests at a bearable speed.
set(core ${PROJECT_SOURCE_DIR}/core)
file(GLOB readers ${core}/base/csv.cpp ${core}/base/json.cpp
  ${core}/base/numerals.cpp ${core}/image/tga.cpp ${core}/base/params.cpp ${core}/scene/*_spec.cpp ${core}/scene/stems/*.cpp
  ${core}/scene/heightmap_files.cpp ${core}/scene/camera_path.cpp ${core}/scene/environment.cpp
  ${core}/tree/species/*.cpp ${core}/tree/import/*.cpp ${core}/experiment/claim.cpp ${core}/experiment/experiment.cpp
  ${core}/experiment/series.cpp ${core}/experiment/setup.cpp ${core}/experiment/read_results.cpp
  ${core}/experiment/old_summaries.cpp)
set_property(SOURCE ${readers} DIRECTORY ${PROJECT_SOURCE_DIR} APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
