# Run by the install component `bundle`. It copies the libraries that EXECUTABLES load from the conda ENVIRONMENT, with a
# font and every licence, and makes the executables look nowhere else.
cmake_policy(VERSION 3.28...4.4)
set(prefix $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX})
file(REAL_PATH ${ENVIRONMENT} ENVIRONMENT)
if(NOT EXISTS ${ENVIRONMENT}/conda-meta)
  message(FATAL_ERROR "The archive takes its libraries from a conda environment, and ${ENVIRONMENT} is not one")
endif()

list(TRANSFORM EXECUTABLES PREPEND ${prefix}/bin/)
set(opened "")
if(EXECUTABLES MATCHES "_viewer$")
  # ImGui links SDL 2, which opens SDL 3 as it loads.
  set(opened ${ENVIRONMENT}/lib/libSDL3.so.0)
endif()
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${EXECUTABLES} MODULES ${opened} RESOLVED_DEPENDENCIES_VAR libraries
  CONFLICTING_DEPENDENCIES_PREFIX several PRE_EXCLUDE_REGEXES [[^ld-linux]] [[^lib(c|dl|m|mvec|pthread|resolv|rt|util)\.so]])
# One library can be reached by several paths, through links.
list(APPEND libraries ${opened} ${several_FILENAMES})

set(taken fonts/DejaVuSans.ttf)
file(MAKE_DIRECTORY ${prefix}/lib)
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(COPY_FILE ${ENVIRONMENT}/lib/${name} ${prefix}/lib/${name})
  list(APPEND taken lib/${name})
endforeach()
foreach(executable IN LISTS EXECUTABLES)
  file(RPATH_SET FILE ${executable} NEW_RPATH $ORIGIN/../lib:$ORIGIN/../drivers/lib)
endforeach()
file(COPY ${ENVIRONMENT}/fonts/DejaVuSans.ttf ${CMAKE_CURRENT_LIST_DIR}/fonts.conf DESTINATION ${prefix}/share/forestlod/fonts)

set(compiled_in cli11 eigen glm indicators inja nlohmann_json vulkan-memory-allocator)
set(licences ${prefix}/share/forestlod/licences)
file(WRITE ${licences}/README.md "# Other projects in this archive\n\nEach is conda-forge's build, unchanged. Its folder here has its licence, and the recipe that says where its source is.\n\n"
  "This software is based in part on the work of the FreeType Team, under the FreeType License, and on that of the "
  "Independent JPEG Group. GCC's libraries are under COPYING3, with their exception.\n\n"
  "| Package | Version | Licence |\n|---|---|---|\n")
file(GLOB records ${ENVIRONMENT}/conda-meta/*.json)
foreach(record_file IN LISTS records)
  file(READ ${record_file} record)
  string(JSON name GET "${record}" name)
  string(JSON files GET "${record}" files)
  set(used FALSE)
  foreach(file IN LISTS taken)
    string(FIND "${files}" "\"${file}\"" at)
    if(at GREATER_EQUAL 0)
      set(used TRUE)
    endif()
  endforeach()
  foreach(key extracted_package_dir license version)
    string(JSON ${key} ERROR_VARIABLE absent GET "${record}" ${key})
  endforeach()
  if(name MATCHES ^binutils_impl)
    # GCC's packages have only their exception to this text.
    file(COPY ${extracted_package_dir}/info/licenses/COPYING3 DESTINATION ${licences})
  endif()
  if(NOT used AND NOT name IN_LIST compiled_in)
    continue()
  endif()
  set(info ${extracted_package_dir}/info)
  if(NOT EXISTS ${info})
    message(FATAL_ERROR "The licence of ${name} was in ${info}, which has been cleaned away. Make the environment again.")
  endif()
  file(GLOB texts ${info}/licenses/* ${extracted_package_dir}/share/licenses/*
    ${info}/recipe/meta.yaml ${info}/recipe/recipe.yaml)
  file(COPY ${texts} DESTINATION ${licences}/${name})
  file(APPEND ${licences}/README.md "| ${name} | ${version} | ${license} |\n")
endforeach()
