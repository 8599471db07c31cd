#pragma once

#include <functional>
#include <vector>

#include "core/base/cache.hpp"
#include "core/base/parallel.hpp"
#include "core/base/progress.hpp"
#include "core/base/stopwatch.hpp"
#include "core/render/statistic.hpp"
#include "core/scene/scene.hpp"

namespace forestlod {

struct BuildContext {
  /// Only the step that takes most of a build's time reports progress, so that there is one bar.
  enum class Step { main, minor };

  Cache cache;
  Progress progress = ignore_progress;
  /// False where nobody reads the two times below. Then one new stand does not make the others be built again.
  bool timed = true;
  /// The time that the cache has saved, so that a build is reported at its cold cost.
  mutable double saved_s = 0;
  /// The cold seconds of each `build_stands`, by its kind.
  mutable Statistics steps_s;

  /// `make(stand)` for each stand, cached. `settings` must cover every setting that `make` reads.
  template <class Make>
  auto build_stands(const Scene& scene, std::string_view kind, const Digest& settings, Make make,
                    Step step = Step::main) const {
    std::vector<decltype(make(scene.stands.front()))> built(scene.stands.size());
    // Stands share the cores, so a time holds only for the set that was built together. A new set is built whole.
    Digest set_key = digest_of(kind, settings);
    for (const Stand& stand : scene.stands) set_key = digest_of(set_key, stand.digest);
    const std::optional<double> cold_s = cache.find<double>("build_times", set_key);
    const Stopwatch watch;
    parallel_for(built.size(), step == Step::main ? progress : ignore_progress, [&](size_t index) {
      const Stand& stand = scene.stands[index];
      const Digest key = digest_of(stand.digest, settings);
      if (cold_s || !timed) {
        built[index] = cache.get(kind, key, [&] { return make(stand); });
      } else {
        cache.put(kind, key, built[index] = make(stand));
      }
    });
    const double seconds = watch.seconds();
    if (!cold_s && timed) cache.put("build_times", set_key, seconds);
    saved_s += cold_s.value_or(seconds) - seconds;
    add_to(steps_s, kind, cold_s.value_or(seconds));
    return built;
  }
};

}  // namespace forestlod
