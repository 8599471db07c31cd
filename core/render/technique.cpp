#include "core/render/technique.hpp"

namespace forestlod {

Registry for_any_tree(Registry registry) {
  std::erase_if(registry, [](const TechniqueInfo& technique) { return technique.needs_authored_levels; });
  return registry;
}

const TechniqueInfo& find_technique(const Registry& registry, const JsonNode& name) {
  std::vector<std::string_view> names;
  for (const TechniqueInfo& technique : registry) names.push_back(technique.name);
  return registry[name.choice("technique", names)];
}

}  // namespace forestlod
