#include "core/experiment/pictures.hpp"

#include <fmt/format.h>

#include "core/base/params.hpp"

namespace forestlod {

std::string picture_file(std::string_view stem, int tick, Show show) {
  if (show == Show::colour) return fmt::format("{}-tick{:03}.png", stem, tick);
  return fmt::format("{}-tick{:03}-{}.png", stem, tick, name_of(show, show_names));
}

}  // namespace forestlod
