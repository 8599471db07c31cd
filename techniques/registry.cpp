#include "techniques/registry.hpp"

#include "techniques/authored/authored.hpp"
#include "techniques/billboard_clouds/billboard_clouds.hpp"
#include "techniques/broadleaf/broadleaf.hpp"
#include "techniques/cells_impostors/cells_impostors.hpp"
#include "techniques/cluster_lod/cluster_lod.hpp"
#include "techniques/full/full.hpp"
#include "techniques/leaf_splats/leaf_splats.hpp"
#include "techniques/stochastic_pruning/stochastic_pruning.hpp"

namespace forestlod {

Registry built_in_techniques() {
  return {
      full_technique(),
      cells_impostors_technique(),
      broadleaf_technique(),
      billboard_clouds_technique(),
      stochastic_pruning_technique(),
      cluster_lod_technique(),
      leaf_splats_technique(),
      authored_technique(),
  };
}

}  // namespace forestlod
