execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=* WORKING_DIRECTORY ${ROOT}
  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
endif()

file(GLOB_RECURSE files ${ROOT}/core/* ${ROOT}/techniques/* ${ROOT}/shaders/* ${ROOT}/scenes/species/*)
set(digests "")
foreach(path IN LISTS files ITEMS ${ROOT}/environment.yml)
  file(SHA1 ${path} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA1 digest "${digests}")

file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "core/base/version.hpp"
forestlod::Version forestlod::version() { return {"@VERSION@", "@commit@", "@digest@"}; }
]])
