#include "core/tree/import/limits.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"

namespace forestlod {

void check_model_limit(size_t count, size_t limit, std::string_view things, std::string_view source) {
  if (count <= limit) return;
  throw InputError(fmt::format("{}: {} {} is too many; export one tree of at most {}", source, count, things, limit));
}

void check_node_depth(size_t depth, std::string_view source) {
  if (depth <= max_node_depth) return;
  throw InputError(fmt::format("{}: its nodes are nested more than {} deep; flatten the hierarchy and export it again",
                               source, max_node_depth));
}

}  // namespace forestlod
