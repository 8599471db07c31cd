#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "core/base/error.hpp"
#include "core/image/flip.hpp"
#include "core/image/image_files.hpp"

namespace forestlod::cli {

int diff(const Options& options, const Registry& /*registry*/) {
  const Image8 a = read_image(options.input);
  const Image8 b = read_image(options.second_input);
  if (a.width != b.width || a.height != b.height) {
    throw InputError(fmt::format("{} is {} x {} and {} is {} x {}; they must be the same size", options.input, a.width,
                                 a.height, options.second_input, b.width, b.height));
  }
  const double flip = mean_flip(a, b);
  const double decibels = psnr(a, b);
  if (options.json) {
    fmt::println("{}", json_text({{"flip", flip}, {"psnr", decibels}}));
  } else {
    fmt::println("flip {:.6f}\npsnr {:.2f} dB", flip, decibels);
  }
  return 0;
}

}  // namespace forestlod::cli
