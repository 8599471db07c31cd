#include "tests/support/built_technique.hpp"

#include <nlohmann/json.hpp>

#include "core/experiment/experiment.hpp"
#include "techniques/registry.hpp"

namespace forestlod {

std::unique_ptr<Technique> built_technique(const Scene& scene, std::string_view name, std::string_view settings) {
  std::unique_ptr<Technique> technique = Variant{std::string(name), std::string(settings)}.make(built_in_techniques());
  technique->build(scene, {});
  return technique;
}

Json export_first_stand(const Scene& scene, std::string_view technique, const TempFolder& folder) {
  const std::unique_ptr<Technique> built = built_technique(scene, technique);
  return dynamic_cast<Exportable&>(*built).export_stand(
      0, [&](const std::string& name, std::string_view bytes) { folder.write(name, bytes); });
}

}  // namespace forestlod
