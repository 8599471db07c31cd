#include "tests/tree/import/models.hpp"

#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>
#include <nlohmann/json.hpp>

#include "core/base/random.hpp"

namespace forestlod {

Triangles trunk(float height, float radius) {
  const auto at = [&](int side, float up) {
    const float angle = static_cast<float>(side % 6) * pi / 3;
    const glm::vec3 out(std::cos(angle), 0, -std::sin(angle));
    return Vertex{out * radius + glm::vec3(0, up * height, 0), out, {0.1F + 0.05F * static_cast<float>(side % 6), up}};
  };
  Triangles triangles;
  for (int side = 0; side < 6; ++side) {
    triangles.push_back({at(side, 0), at(side + 1, 0), at(side + 1, 1)});
    triangles.push_back({at(side, 0), at(side + 1, 1), at(side, 1)});
  }
  return triangles;
}

Triangles leaf_card(float bump) {
  const auto at = [](glm::vec2 uv, float z) { return Vertex{{0.2F * uv.x, 0.4F * (1 - uv.y), z}, {0, 0, 1}, uv}; };
  const std::array<glm::vec2, 4> rim{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
  Triangles triangles;
  for (size_t i = 0; i < 4; ++i) triangles.push_back({at({0.5F, 0.5F}, bump), at(rim[i], 0), at(rim[(i + 1) % 4], 0)});
  return triangles;
}

Triangles moved(Triangles triangles, const glm::mat4& transform) {
  for (Triangle& triangle : triangles) {
    for (Vertex& corner : triangle) {
      corner.position = transform * glm::vec4(corner.position, 1);
      corner.normal = glm::normalize(glm::mat3(transform) * corner.normal);
    }
  }
  return triangles;
}

Triangles scattered(const Triangles& leaf, int count, uint64_t seed) {
  Random random(seed);
  const auto in_cube = [&] { return glm::vec3{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)}; };
  Triangles all;
  for (int i = 0; i < count; ++i) {
    const glm::mat4 placed = glm::translate(glm::mat4(1), in_cube() + glm::vec3(0, 3, 0));
    const glm::vec3 axis = in_cube();
    const glm::mat4 turned = glm::rotate(placed, random.between(0, 2 * pi), axis);
    all = std::move(all) + moved(leaf, glm::scale(turned, glm::vec3(random.between(1, 2))));
  }
  return all;
}

Triangles operator+(Triangles a, const Triangles& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

std::string obj_part(std::string_view material, const Triangles& triangles, std::string_view object) {
  std::string text = fmt::format("o {}\nusemtl {}\n", object, material);
  for (const Triangle& triangle : triangles) {
    for (const Vertex& v : triangle) {
      text += fmt::format("v {} {} {}\nvt {} {}\n", v.position.x, v.position.y, v.position.z, v.uv.x, 1 - v.uv.y);
    }
    text += "f -3/-3 -2/-2 -1/-1\n";
  }
  return text;
}

Json gltf_of(const Triangles& triangles, const TempFolder& folder) {
  const size_t bytes = triangles.size() * sizeof(Triangle);
  folder.write("tree.bin", {reinterpret_cast<const char*>(triangles.data()), bytes});
  Json gltf = Json::parse(R"({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [
      {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "COLOR_0": 3}, "material": 0}]}],
    "materials": [{"name": "leaves"}], "buffers": [{"uri": "tree.bin"}],
    "bufferViews": [{"buffer": 0, "byteStride": 40}],
    "accessors": [{"byteOffset": 0, "type": "VEC3", "componentType": 5126},
                  {"byteOffset": 12, "type": "VEC3", "componentType": 5126},
                  {"byteOffset": 24, "type": "VEC2", "componentType": 5126},
                  {"byteOffset": 32, "type": "VEC4", "componentType": 5121, "normalized": true}]})");
  gltf["buffers"][0]["byteLength"] = gltf["bufferViews"][0]["byteLength"] = bytes;
  for (Json& accessor : gltf["accessors"]) accessor.update({{"bufferView", 0}, {"count", 3 * triangles.size()}});
  return gltf;
}

size_t add_view(Json& gltf, std::span<const std::byte> values, const TempFolder& folder) {
  const size_t buffer = gltf["buffers"].size();
  const std::string name = fmt::format("{}.bin", buffer);
  folder.write(name, {reinterpret_cast<const char*>(values.data()), values.size()});
  gltf["buffers"].push_back({{"uri", name}, {"byteLength", values.size()}});
  gltf["bufferViews"].push_back({{"buffer", buffer}, {"byteLength", values.size()}});
  return gltf["bufferViews"].size() - 1;
}

float worst_leaf_error(const Triangles& source, const Prototype& prototype) {
  const std::vector<Mesh> rebuilt = expand_leaves(prototype, prototype.leaves);
  float worst = 0;
  for (const Triangle& triangle : source) {
    for (const Vertex& corner : triangle) {
      float nearest = std::numeric_limits<float>::max();
      for (const Vertex& vertex : rebuilt.at(0).vertices) {
        if (vertex.uv == corner.uv) nearest = std::min(nearest, glm::distance(vertex.position, corner.position));
      }
      worst = std::max(worst, nearest);
    }
  }
  return worst;
}

}  // namespace forestlod
