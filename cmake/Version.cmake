# Results name the commit, and cache keys hold a digest of the sources, so both are refreshed by every build.
function(forestlod_stamp_version target)
  set(source ${PROJECT_BINARY_DIR}/version.cpp)
  if(NOT FORESTLOD_CHECKOUT)
    set(FORESTLOD_CHECKOUT ${PROJECT_SOURCE_DIR})
  endif()
  add_custom_target(forestlod_version
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION} -DOUTPUT=${source}
            -DCHECKOUT=${FORESTLOD_CHECKOUT} "-DBUILD=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} $<CONFIG>"
            -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteVersion.cmake
    BYPRODUCTS ${source} COMMENT "Checking the version" VERBATIM)
  add_dependencies(${target} forestlod_version)
  target_sources(${target} PRIVATE ${source})
endfunction()
