#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "core/base/cache.hpp"
#include "core/base/parallel.hpp"
#include "core/base/params.hpp"
#include "core/base/progress.hpp"
#include "core/scene/scene.hpp"

namespace forestlod {

enum class Api { gl, vulkan };
inline constexpr std::array<std::string_view, 2> api_names{"gl", "vulkan"};

enum class Raster { vertex, mesh, compute };
inline constexpr std::array<std::string_view, 3> raster_names{"vertex", "mesh", "compute"};

struct BuildContext {
  Cache cache;
  Progress progress = ignore_progress;

  /// Calls `job` with each index below `count`, in parallel, and reports progress.
  void for_each(size_t count, const std::function<void(size_t)>& job) const;

  /// `make(stand)` for each stand, cached. `settings` must cover every setting that `make` reads.
  template <class Make>
  auto build_stands(const Scene& scene, std::string_view kind, const Digest& settings, Make make) const {
    std::vector<decltype(make(scene.stands.front()))> built(scene.stands.size());
    for_each(built.size(), [&](size_t index) {
      const Stand& stand = scene.stands[index];
      built[index] = cache.get(kind, digest_of(stand.digest, settings), [&] { return make(stand); });
    });
    return built;
  }
};

/// A way to draw a forest. It also derives from gl::Uploadable or vk::Uploadable, as `api()` says.
class Technique {
 public:
  virtual ~Technique() = default;

  /// Bound to this object. They are set before `build`.
  virtual Params params() = 0;
  virtual Api api() const = 0;
  virtual Raster raster() const { return Raster::vertex; }

  /// Prepares all that needs no GPU. `scene` outlives this object and what it uploads.
  virtual void build(const Scene& scene, const BuildContext& context) = 0;
};

/// A technique's line in the registry.
struct TechniqueInfo {
  std::string_view name;
  std::string_view summary;
  /// The setting that trades cost for error, and the values that a default sweep gives it. Empty if there is none.
  std::string_view quality_setting;
  std::vector<double> quality_sweep;
  std::unique_ptr<Technique> (*make)() = nullptr;
};

using Registry = std::vector<TechniqueInfo>;

template <class T>
std::unique_ptr<Technique> make_technique() {
  return std::make_unique<T>();
}

/// The technique that `name` holds, or an InputError that suggests one.
const TechniqueInfo& find_technique(const Registry& registry, const JsonNode& name);

}  // namespace forestlod
