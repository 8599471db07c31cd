#include "techniques/registry.hpp"

#include "techniques/broadleaf/broadleaf.hpp"
#include "techniques/cells_impostors/cells_impostors.hpp"
#include "techniques/full/full.hpp"

namespace forestlod {

Registry built_in_techniques() {
  return {
      full_technique(),
      cells_impostors_technique(),
      broadleaf_technique(),
  };
}

}  // namespace forestlod
