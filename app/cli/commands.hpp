#pragma once

#include "app/cli/options.hpp"

// Each returns the exit status, or throws.

namespace forestlod::cli {

using Command = int (*)(const Options& options, const Registry& registry);

int run(const Options& options, const Registry& registry);
int compare(const Options& options, const Registry& registry);
int report(const Options& options, const Registry& registry);
int figure(const Options& options, const Registry& registry);
int render(const Options& options, const Registry& registry);
int inspect(const Options& options, const Registry& registry);
int grow(const Options& options, const Registry& registry);
int bake(const Options& options, const Registry& registry);
int schema(const Options& options, const Registry& registry);
int diff(const Options& options, const Registry& registry);
int techniques(const Options& options, const Registry& registry);
int devices(const Options& options, const Registry& registry);
int cache(const Options& options, const Registry& registry);
/// Becomes the executable that has this one's name and `_viewer`, which alone needs the libraries of a display.
int start_viewer(const Options& options, const Registry& registry);
int worker(const Options& options, const Registry& registry);

}  // namespace forestlod::cli
