#pragma once

#include <functional>
#include <string_view>

#include "core/base/progress.hpp"
#include "core/scene/prototype_cache.hpp"

namespace forestlod {

/// Hears a line that the user should read, such as the unit that a model was taken to be in.
using NoteSink = std::function<void(std::string_view note)>;

/// Also readies the trees to be pushed.
void add_bodies(Bodies bodies, Scene& scene);

/// Grows or imports the trees, and plants them.
Scene load_scene(const SceneSpec& spec, const NoteSink& note, PrototypeCache& prototypes,
                 const Progress& progress = ignore_progress);
Scene load_scene(const SceneSpec& spec, const NoteSink& note, const Cache& disk = {});

}  // namespace forestlod
