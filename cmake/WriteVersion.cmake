# A copy of the sources may lie inside another project's repository, whose commits say nothing of forestlod.
if(EXISTS ${CHECKOUT}/.git)
  execute_process(COMMAND git --git-dir=.git describe --always --dirty --abbrev=12 --exclude=*
    WORKING_DIRECTORY ${CHECKOUT} OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT commit)
  set(commit unknown)
endif()

function(digest_files result)
  set(digests "")
  foreach(path IN LISTS ARGN ITEMS environment.yml)
    file(SHA1 ${ROOT}/${path} digest)
    string(APPEND digests ${digest})
  endforeach()
  string(SHA1 digest "${digests}")
  set(${result} ${digest} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/core/* ${ROOT}/techniques/* ${ROOT}/shaders/* ${ROOT}/scenes/species/*)
# How results are shown cannot change them, and how they are measured cannot change a bake or a reference.
list(FILTER files EXCLUDE REGEX "^core/experiment/(report|figure)/")
digest_files(source_digest ${files})
list(FILTER files EXCLUDE REGEX "^core/experiment/")
digest_files(cache_digest ${files})
# Several installations can share a cache, which holds raw structs and build times.
string(SHA1 cache_digest "${cache_digest} ${BUILD}")

file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "core/base/version.hpp"
forestlod::Version forestlod::library_version() {
  return {"@VERSION@", "@commit@", "@source_digest@", "@cache_digest@"};
}
]])
