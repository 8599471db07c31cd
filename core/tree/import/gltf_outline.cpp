#include "core/tree/import/gltf_outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "core/tree/import/limits.hpp"

namespace forestlod {
namespace {

constexpr std::string_view instancing = "EXT_mesh_gpu_instancing";

void check_required_extensions(const GltfFile& file) {
  for (const JsonNode& item : file.list("extensionsRequired")) {
    const std::string name = item.string();
    // assimp reads the others, or itself refuses them.
    if (name != instancing && !name.starts_with("KHR_materials_") && name != "KHR_texture_transform" &&
        name != "KHR_lights_punctual" && name != "KHR_draco_mesh_compression")
      item.fail(fmt::format("{} is not supported; export the model with plain meshes and textures", name));
  }
}

struct MeshOutline {
  size_t faces = 0;
  std::vector<std::optional<size_t>> materials;
};

MeshOutline outline_of(const GltfFile& file, const JsonNode& mesh) {
  enum Mode { triangles = 4, triangle_fan = 6 };
  const std::string source = file.root().where();
  MeshOutline outline;
  for (const JsonNode& primitive : mesh.at("primitives").items(0, UINT32_MAX)) {
    const auto material = primitive.find("material");
    outline.materials.push_back(material ? std::optional(file.index_in("materials", *material)) : std::nullopt);
    const auto positions = primitive.at("attributes").find("POSITION");
    const size_t vertices = positions ? file.count(*positions) : 0;
    const size_t corners = primitive.find("indices") ? file.count(primitive.at("indices")) : vertices;
    const int mode = primitive.find("mode") ? primitive.at("mode").integer({0, triangle_fan}) : triangles;
    outline.faces += mode == triangles ? corners / 3 : std::max<size_t>(corners, 2) - 2;
    check_model_limit(outline.faces, max_model_triangles, "triangles", source);
    check_model_limit(vertices, 3 * max_model_triangles, "vertices", source);
  }
  return outline;
}

std::optional<JsonNode> instance_attributes(const JsonNode& node) {
  const auto extensions = node.find("extensions");
  const auto extension = extensions ? extensions->find(instancing) : std::nullopt;
  return extension ? std::optional(extension->at("attributes")) : std::nullopt;
}

/// An application's own attributes count too, and may be the only ones.
size_t count_instances(const GltfFile& file, const JsonNode& attributes) {
  const std::vector<std::string> names = attributes.keys();
  const size_t count = names.empty() ? 0 : file.count(attributes.at(names.front()));
  if (count == 0) attributes.fail("there are no instances; export the file again");
  for (const std::string& name : names) {
    const size_t own = file.count(attributes.at(name));
    if (own != count) attributes.at(name).fail(fmt::format("it has {} values, but {} has {}", own, names[0], count));
  }
  return count;
}

std::vector<glm::mat4x3> read_instances(const GltfFile& file, const JsonNode& attributes) {
  const size_t count = count_instances(file, attributes);
  const auto read = [&](std::string_view name, size_t components, glm::vec4 otherwise) {
    const auto accessor = attributes.find(name);
    return accessor ? file.vectors(*accessor, components) : std::vector(count, otherwise);
  };
  const std::vector<glm::vec4> moves = read("TRANSLATION", 3, glm::vec4(0));
  const std::vector<glm::vec4> turns = read("ROTATION", 4, {0, 0, 0, 1});
  const std::vector<glm::vec4> scales = read("SCALE", 3, glm::vec4(1));
  std::vector<glm::mat4x3> instances(count);
  for (size_t i = 0; i < count; ++i) {
    // Rounded to bytes, a rotation is no longer of unit length.
    const glm::mat3 turn = glm::mat3_cast(glm::normalize(glm::quat(turns[i].w, turns[i].x, turns[i].y, turns[i].z)));
    instances[i] = {turn[0] * scales[i].x, turn[1] * scales[i].y, turn[2] * scales[i].z, glm::vec3(moves[i])};
  }
  return instances;
}

/// Fills in the children of the nodes that the scene shows, and returns those nodes.
std::vector<size_t> link_nodes(const GltfFile& file, std::vector<GltfOutline::Node>& nodes) {
  std::vector<size_t> shown;
  std::vector<size_t> depths(nodes.size());
  const auto adopt = [&](size_t parent, const std::optional<JsonNode>& children) {
    if (!children) return;
    for (const JsonNode& index : children->items(0, UINT32_MAX)) {
      const size_t child = file.index_in("nodes", index);
      if (depths[child] > 0) index.fail("this node has two parents, which glTF forbids; export the file again");
      check_node_depth(depths[child] = depths[parent] + 1, file.root().where());
      nodes[parent].children.push_back(child);
      shown.push_back(child);
    }
  };
  if (file.list("scenes").empty()) return shown;
  const auto chosen = file.root().find("scene");
  adopt(nodes.size() - 1, (chosen ? file.item("scenes", *chosen) : file.list("scenes").front()).find("nodes"));
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (size_t i = 0; i < shown.size(); ++i) adopt(shown[i], file.list("nodes")[shown[i]].find("children"));
  return shown;
}

}  // namespace

GltfOutline read_gltf_outline(const GltfFile& file) {
  check_required_extensions(file);
  const std::string source = file.root().where();
  const std::vector<JsonNode>& nodes = file.list("nodes");
  GltfOutline outline{std::vector<GltfOutline::Node>(nodes.size() + 1)};
  std::map<size_t, MeshOutline> meshes;
  std::vector<std::pair<size_t, JsonNode>> instanced;
  size_t instances = 0;
  size_t faces = 0;
  for (const size_t node : link_nodes(file, outline.nodes)) {
    const auto index = nodes[node].find("mesh");
    if (!index) continue;
    const auto [mesh, is_new] = meshes.try_emplace(file.index_in("meshes", *index));
    if (is_new) mesh->second = outline_of(file, file.item("meshes", *index));
    outline.nodes[node].materials = mesh->second.materials;
    const std::optional<JsonNode> attributes = instance_attributes(nodes[node]);
    const size_t copies = attributes ? count_instances(file, *attributes) : 1;
    if (attributes) instanced.emplace_back(node, *attributes);
    check_model_limit(instances += copies, max_model_leaves, "instances", source);
    faces += copies * mesh->second.faces;
  }
  check_model_limit(faces, max_model_triangles, "triangles", source);
  for (const auto& [node, attributes] : instanced) outline.nodes[node].instances = read_instances(file, attributes);
  outline.unused_meshes = file.list("meshes").size() - meshes.size();
  return outline;
}

}  // namespace forestlod
