#include "techniques/registry.hpp"

#include "techniques/full/full.hpp"

namespace forestlod {

Registry built_in_techniques() {
  return {
      full_technique(),
  };
}

}  // namespace forestlod
