#include "core/experiment/file_schema.hpp"

#include "core/base/schema.hpp"
#include "core/experiment/experiment.hpp"
#include "core/tree/species/species_schema.hpp"

namespace forestlod {

Json file_schema(FileKind kind, const Registry& registry) {
  using schema::ref;
  Json root{{"$schema", "http://json-schema.org/draft-07/schema#"}};
  root.update(kind == FileKind::any ? schema::any_of({ref("scene"), ref("experiment"), ref("path"), ref("species")})
                                    : schema::any_of({ref(name_of(kind, file_kind_names))}));
  root["definitions"] = {{"species", species_schema()},
                         {"scene", scene_schema()},
                         {"path", path_schema()},
                         {"experiment", experiment_schema(registry)}};
  return root;
}

}  // namespace forestlod
