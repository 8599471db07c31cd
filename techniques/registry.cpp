#include "techniques/registry.hpp"

#include "techniques/broadleaf/broadleaf.hpp"

#include "techniques/full/full.hpp"

namespace forestlod {

Registry built_in_techniques() {
  return {
      full_technique(),
      broadleaf_technique(),
  };
}

}  // namespace forestlod
