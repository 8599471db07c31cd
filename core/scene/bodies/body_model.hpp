#pragma once

#include <filesystem>
#include <optional>

#include "core/tree/prototype.hpp"

namespace forestlod {

/// A model's triangles as one rigid body, with the middle of its base at the origin. It is taken to be Y up, and with
/// no `height_m`, in metres.
Mesh read_body_model(const std::filesystem::path& file, std::optional<float> height_m, std::vector<std::string>& notes);

}  // namespace forestlod
