#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "core/base/drafts.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/version.hpp"
#include "core/scene/load_scene.hpp"

namespace forestlod::cli {
namespace {

constexpr int bake_format = 1;

const Exportable& exportable(const Technique& technique, std::string_view name, const Registry& registry) {
  if (const auto* found = dynamic_cast<const Exportable*>(&technique)) return *found;
  std::vector<std::string_view> names;
  for (const TechniqueInfo& other : registry) {
    if (dynamic_cast<const Exportable*>(other.make().get()) != nullptr) names.push_back(other.name);
  }
  throw InputError(fmt::format("--technique: {} exports nothing; use {}", name, fmt::join(names, " or ")));
}

}  // namespace

int bake(const Options& options, const Registry& registry) {
  const Experiment experiment = experiment_from(options, registry);
  const Variant& variant = experiment.series.front().variants.front();
  const std::unique_ptr<Technique> technique = variant.make(registry);
  const Exportable& exporter = exportable(*technique, variant.technique, registry);
  FolderDraft folder(options.out, "-o");

  const Cache cache = open_cache();
  const Scene scene = load_scene(experiment.scenes.front(), print_note, cache);
  technique->build(scene, {cache, begin_step("building " + variant.technique)});
  Json manifest{{"format", bake_format},
                {"version", version().number},
                {"technique", variant.technique},
                {"settings", Json::parse(variant.settings)}};
  for (size_t index = 0; const Stand& stand : scene.stands) {
    const std::string own_folder = fmt::format("{}_{}", index, slug(stand.prototype.name));
    Json entry{
        {"name", stand.prototype.name}, {"folder", own_folder}, {"height_m", as_written(stand.bounds.height_m())}};
    entry.update(exporter.export_stand(index++, [&](const std::string& name, std::string_view bytes) {
      folder.write(std::filesystem::path(own_folder) / name, bytes);
    }));
    manifest["prototypes"].push_back(std::move(entry));
  }
  folder.write("bake.json", json_text(manifest) + "\n");
  folder.finish();
  fmt::println("{}", (std::filesystem::path(options.out) / "bake.json").string());
  return 0;
}

}  // namespace forestlod::cli
