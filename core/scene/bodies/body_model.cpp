#include "core/scene/bodies/body_model.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/import/model.hpp"
#include "core/tree/import/model_files.hpp"

namespace forestlod {
namespace {

constexpr size_t max_triangles = 2'000'000;
constexpr float max_size_m = 50;

}  // namespace

Mesh read_body_model(const std::filesystem::path& file, std::optional<float> height_m,
                     std::vector<std::string>& notes) {
  Notes own;
  ModelFiles files(file);
  Model model = std::move(read_model(files, {}, own).front());
  for (const std::string& note : own) notes.push_back(file.filename().string() + ": " + note);
  Mesh body;
  for (Surface& surface : model.surfaces) {
    for (const Mesh* mesh : surface.meshes()) append_mesh(*mesh, body);
  }
  const auto fail = [&](std::string_view problem) { throw InputError(fmt::format("{}: {}", file.string(), problem)); };
  if (body.triangles() > max_triangles)
    fail(fmt::format("{} triangles is over the limit of {} for a body; simplify it", body.triangles(), max_triangles));
  Box box;
  for (const Vertex& vertex : body.vertices) box.add(vertex.position);
  if (height_m && box.size().y == 0) fail(R"(it is flat, so no scale gives it a height; leave out "height_m")");
  const float scale = height_m ? *height_m / box.size().y : model.declared_unit_m.value_or(1);
  if (const float size_m = std::max({box.size().x, box.size().y, box.size().z}) * scale; !(size_m <= max_size_m)) {
    fail(fmt::format(R"(as a body it would be {:.3g} m across, and the limit is {}; set its "height_m")", size_m,
                     max_size_m));
  }
  const glm::vec3 foot(box.centre().x, box.low.y, box.centre().z);
  for (Vertex& vertex : body.vertices) vertex.position = (vertex.position - foot) * scale;
  finish_mesh(body);
  return body;
}

}  // namespace forestlod
