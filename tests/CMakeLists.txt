find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(forestlod_tests ${test_sources})
target_link_libraries(forestlod_tests PRIVATE forestlod_session forestlod_techniques GTest::gtest GTest::gmock rapidcheck)
# Optimising the tests' own code costs more to compile than it saves.
target_compile_options(forestlod_tests PRIVATE -O1)

set_source_files_properties(layout_test.cpp scene/ecology_test.cpp experiment/experiment_test.cpp
  experiment/results_test.cpp app/studies_test.cpp app/tutorial_test.cpp
  PROPERTIES COMPILE_DEFINITIONS FORESTLOD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# A suite whose name starts with Slow runs only under `./run-tests --full`.
gtest_discover_tests(forestlod_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60)

add_test(NAME Recipe.HasTheProjectsVersionAndTheEnvironmentsLibraries
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION} -P ${CMAKE_CURRENT_SOURCE_DIR}/install/recipe.cmake)
add_test(NAME SlowInstallation.WorksWithTheCheckoutGone COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/elsewhere)
set_tests_properties(SlowInstallation.WorksWithTheCheckoutGone PROPERTIES TIMEOUT 7200)

add_test(NAME SlowLeafSplats.ConformsOnAnImportedTree COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/techniques/conform_on_sample
  $<TARGET_FILE:forestlod_tests> leaf_splats trees/scopia_ficus_tree/ficusTree.obj)
set_tests_properties(SlowLeafSplats.ConformsOnAnImportedTree PROPERTIES SKIP_RETURN_CODE 77)
