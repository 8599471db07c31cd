# forestlod_embed(TARGET NAME name BASE folder FILES glob...)
# Builds text files into TARGET. `embedded_text` finds each by its path under BASE.
function(forestlod_embed target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;BASE" "FILES")
  list(TRANSFORM arg_FILES PREPEND ${arg_BASE}/)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${arg_FILES})
  if(NOT files)
    message(FATAL_ERROR "${target}: no file to embed matches ${arg_FILES}")
  endif()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${arg_NAME}.cpp)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteEmbedded.cmake)
  add_custom_command(OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DBASE=${arg_BASE} "-DFILES=${files}" -DOUTPUT=${source} -P ${script}
    DEPENDS ${files} ${script} COMMENT "Embedding ${arg_NAME} files" VERBATIM)
  # The object goes straight into each executable: a linker would drop it from a static library.
  add_library(${target}_${arg_NAME}_files OBJECT ${source})
  target_include_directories(${target}_${arg_NAME}_files PRIVATE
    $<TARGET_PROPERTY:forestlod::core,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_features(${target}_${arg_NAME}_files PRIVATE cxx_std_20)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE)
    target_link_libraries(${target} PRIVATE ${target}_${arg_NAME}_files)
  else()
    target_link_libraries(${target} INTERFACE ${target}_${arg_NAME}_files)
    target_sources(${target} INTERFACE $<TARGET_OBJECTS:$<TARGET_NAME:${target}_${arg_NAME}_files>>)
  endif()
endfunction()
