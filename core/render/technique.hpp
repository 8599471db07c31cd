#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <vector>

#include "core/bake/export.hpp"
#include "core/base/params.hpp"
#include "core/render/build_context.hpp"

namespace forestlod {

enum class Api { gl, vulkan };
inline constexpr std::array<std::string_view, 2> api_names{"gl", "vulkan"};

enum class Raster { vertex, mesh, compute };
inline constexpr std::array<std::string_view, 3> raster_names{"vertex", "mesh", "compute"};

/// A technique whose levels an engine can use. The command `bake` writes them.
class Exportable {
 public:
  /// Called after `build`. Hands over one stand's files, and returns what bake.json says of them.
  virtual Json export_stand(size_t stand, const FileSink& write) const = 0;

 protected:
  ~Exportable() = default;
};

struct NamedAtlas {
  std::string name;
  const Atlas* atlas;
};

/// A way to draw a forest. It also derives from gl::Uploadable or vk::Uploadable, as `api()` says.
class Technique {
 public:
  virtual ~Technique() = default;

  /// Bound to this object. They are set before `build`.
  virtual Params params() = 0;
  virtual Api api() const = 0;
  virtual Raster raster() const { return Raster::vertex; }

  /// Whether it draws the trees where bodies have pushed them, through a PushTable.
  virtual bool draws_interaction() const { return false; }

  /// Prepares all that needs no GPU. `scene` outlives this object and what it uploads.
  virtual void build(const Scene& scene, const BuildContext& context) = 0;
  /// What `build` baked for a stand, for the viewer. Some may be empty.
  virtual std::vector<NamedAtlas> atlases(size_t /*stand*/) const { return {}; }
};

inline constexpr std::string_view no_interaction =
    "it does not draw interaction, so its trees stay at rest where bodies push";

/// A technique's line in the registry.
struct TechniqueInfo {
  std::string_view name;
  std::string_view summary;
  /// The setting that trades cost for error, and the values that a default sweep gives it. Empty if there is none.
  std::string_view quality_setting;
  std::vector<double> quality_sweep;
  std::unique_ptr<Technique> (*make)() = nullptr;
  /// Whether it can draw only models that have their own LODs.
  bool needs_authored_levels = false;
};

using Registry = std::vector<TechniqueInfo>;

template <class T>
std::unique_ptr<Technique> make_technique() {
  return std::make_unique<T>();
}

/// Those that can draw every scene.
Registry for_any_tree(Registry registry);

/// The technique that `name` holds, or an InputError that suggests one.
const TechniqueInfo& find_technique(const Registry& registry, const JsonNode& name);

}  // namespace forestlod
