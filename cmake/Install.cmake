# Components: `runtime` and `development` are what `cmake --install` gives. The archive is `runtime` and `bundle`.
include(CMakePackageConfigHelpers)

# The executables look for libraries, drivers and fonts relative to themselves, so the folders are not settings.
set(package_folder lib/cmake/forestlod)
set(executables forestlod)
if(FORESTLOD_VIEWER)
  list(APPEND executables forestlod_viewer)
endif()
set_target_properties(${executables} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib;$ORIGIN/../drivers/lib"
  INSTALL_RPATH_USE_LINK_PATH ON)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME runtime)
install(TARGETS forestlod EXPORT Targets DESTINATION bin)
# One folder, laid out as the checkout is, so that the links between its files hold.
install(DIRECTORY docs examples experiments results scenes DESTINATION share/forestlod PATTERN build EXCLUDE)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/forestlod)

install(TARGETS forestlod_cli forestlod_core forestlod_core_core_files forestlod_techniques EXPORT Targets
  ARCHIVE DESTINATION lib COMPONENT development OBJECTS DESTINATION lib/forestlod COMPONENT development
  INCLUDES DESTINATION include/forestlod)
install(DIRECTORY app core shaders techniques DESTINATION include/forestlod COMPONENT development
  FILES_MATCHING PATTERN *.hpp PATTERN *.glsl)
install(EXPORT Targets NAMESPACE forestlod:: DESTINATION ${package_folder} COMPONENT development)
write_basic_package_version_file(forestlodConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/Dependencies.cmake cmake/Embed.cmake cmake/Runner.cmake cmake/ViewerDependencies.cmake
  cmake/WriteEmbedded.cmake cmake/forestlodConfig.cmake ${PROJECT_BINARY_DIR}/forestlodConfigVersion.cmake
  DESTINATION ${package_folder} COMPONENT development)

if(FORESTLOD_VIEWER)
  install(TARGETS forestlod_viewer DESTINATION bin)
  install(TARGETS forestlod_session forestlod_window EXPORT ViewerTargets DESTINATION lib COMPONENT development)
  install(EXPORT ViewerTargets NAMESPACE forestlod:: DESTINATION ${package_folder} COMPONENT development)
endif()

cmake_path(GET cairo_library PARENT_PATH library_folder)
install(CODE "
  set(EXECUTABLES ${executables})
  set(ENVIRONMENT [[${library_folder}/..]])
  set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])
  include([[${CMAKE_CURRENT_LIST_DIR}/Bundle.cmake]])" COMPONENT bundle EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR TXZ)
set(CPACK_PACKAGE_FILE_NAME forestlod-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} forestlod runtime / ${PROJECT_BINARY_DIR} forestlod bundle /)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
