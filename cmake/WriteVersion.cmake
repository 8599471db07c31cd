execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=* WORKING_DIRECTORY ${ROOT}
  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
endif()

function(digest_files result)
  set(digests "")
  foreach(path IN LISTS ARGN ITEMS ${ROOT}/environment.yml)
    file(SHA1 ${path} digest)
    string(APPEND digests ${digest})
  endforeach()
  string(SHA1 digest "${digests}")
  set(${result} ${digest} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE files ${ROOT}/core/* ${ROOT}/techniques/* ${ROOT}/examples/* ${ROOT}/shaders/* ${ROOT}/scenes/species/*)
# How results are shown cannot change them, and how they are measured cannot change a bake or a reference.
list(FILTER files EXCLUDE REGEX "/core/experiment/(report|figure)/")
digest_files(source_digest ${files})
list(FILTER files EXCLUDE REGEX "/core/experiment/")
digest_files(cache_digest ${files})

file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "core/base/version.hpp"
forestlod::Version forestlod::version() { return {"@VERSION@", "@commit@", "@source_digest@", "@cache_digest@"}; }
]])
