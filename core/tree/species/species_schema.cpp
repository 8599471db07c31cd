#include "core/tree/species/species_schema.hpp"

#include "core/base/schema.hpp"
#include "core/tree/species/species.hpp"

namespace forestlod {

Json species_schema() {
  using namespace schema;
  Json kinds = Json::array();
  for (size_t kind = 0; kind < op_kinds.size(); ++kind) {
    Op op{"", default_op(kind)};
    kinds.push_back(object(op.params(), {{"kind", {{"const", op_kinds.at(kind)}}}}));
  }
  Json images;
  for (const TextureSlot& slot : texture_slots) images[slot.name] = text(slot.help);
  Json keys{{"format", {{"const", 1}}},
            {"name", text("What results call the tree")},
            {"preset", {{"enum", preset_names()}, {"description", "Supplies every value that is left out"}}},
            {"textures", object({}, images)},
            {"recipe", {{"type", "array"}, {"items", text("The name of an op; they run in this order")}}},
            {"ops", {{"type", "object"}, {"additionalProperties", {{"anyOf", kinds}}}}}};
  Species defaults;
  for (const ParamSection& section : species_sections(defaults)) keys[section.key] = object(section.params);
  keys["controls"]["properties"]["height"].erase("default");
  return object({}, keys);
}

}  // namespace forestlod
