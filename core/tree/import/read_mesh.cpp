#include "core/tree/import/read_mesh.hpp"

#include <assimp/mesh.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "core/base/error.hpp"
#include "core/image/colour.hpp"
#include "core/tree/import/mesh_tools.hpp"

namespace forestlod {
namespace {

glm::vec3 to_glm(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }

std::vector<uint32_t> triangles_of(const aiMesh& mesh) {
  std::vector<uint32_t> indices(size_t{3} * mesh.mNumFaces);
  uint32_t* end = indices.data();
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    if (face.mNumIndices != 3) continue;
    for (int corner = 0; corner < 3; ++corner) *end++ = face.mIndices[corner];
  }
  indices.resize(static_cast<size_t>(end - indices.data()));
  return indices;
}

/// Numbers the vertices in the order of their first use, and returns their old numbers.
std::vector<uint32_t> renumber(std::span<uint32_t> indices, size_t vertices) {
  constexpr uint32_t unseen = ~0U;
  std::vector<uint32_t> new_index(vertices, unseen);
  std::vector<uint32_t> old_index;
  old_index.reserve(vertices);
  for (uint32_t& index : indices) {
    if (new_index[index] == unseen) {
      new_index[index] = static_cast<uint32_t>(old_index.size());
      old_index.push_back(index);
    }
    index = new_index[index];
  }
  return old_index;
}

bool transform_vertices(std::span<Vertex> vertices, const glm::mat4x3& transform) {
  const glm::mat3 linear(transform);
  const glm::mat3 for_normals = glm::transpose(glm::inverse(linear));
  std::atomic<bool> finite = true;
  for_each_range(vertices.size(), [&](size_t first, size_t end) {
    for (Vertex& vertex : vertices.subspan(first, end - first)) {
      const glm::vec3 position = times(linear, vertex.position) + transform[3];
      const glm::vec3 normal = times(for_normals, vertex.normal);
      const float length = glm::length(normal);
      vertex.position = position;
      vertex.normal = length > 1e-18F && std::isfinite(length) ? normal / length : glm::vec3(0);
      if (!std::isfinite(glm::dot(position, position) + glm::dot(vertex.uv, vertex.uv))) finite = false;
    }
  });
  return finite;
}

}  // namespace

Mesh read_mesh(const aiMesh& mesh, const UvMapping& mapping, std::string_view source) {
  Mesh read{.indices = triangles_of(mesh)};
  if (!read.indices.empty() && std::ranges::max(read.indices) >= mesh.mNumVertices) {
    throw InputError(
        fmt::format("{}: mesh \"{}\": a face names a vertex that does not exist", source, mesh.mName.C_Str()));
  }
  const std::vector<uint32_t> used = renumber(read.indices, mesh.mNumVertices);
  const aiVector3D* uvs = mesh.mTextureCoords[mesh.HasTextureCoords(mapping.channel) ? mapping.channel : 0];
  read.vertices.resize(used.size());
  for_each_range(used.size(), [&](size_t first, size_t end) {
    for (size_t index = first; index < end; ++index) {
      const uint32_t i = used[index];
      Vertex& vertex = read.vertices[index];
      vertex.position = to_glm(mesh.mVertices[i]);
      vertex.normal = mesh.mNormals != nullptr ? to_glm(mesh.mNormals[i]) : glm::vec3(0);
      if (uvs != nullptr) vertex.uv = mapping.image_from_mesh * glm::vec3(uvs[i].x, uvs[i].y, 1);
      if (const aiColor4D* c = mesh.mColors[0]) vertex.colour = encode_unorm({c[i].r, c[i].g, c[i].b, 1});
    }
  });
  return read;
}

bool append_copies(Mesh mesh, std::span<const glm::mat4x3> transforms, Mesh& into) {
  const size_t vertices = mesh.vertices.size();
  const size_t indices = mesh.indices.size();
  const auto place_last_copy = [&](const glm::mat4x3& transform) {
    const std::span corners = std::span(into.indices).last(indices);
    if (const auto first = static_cast<uint32_t>(into.vertices.size() - vertices); first > 0) {
      for (uint32_t& index : corners) index += first;
    }
    if (glm::determinant(glm::mat3(transform)) < 0) {
      for (size_t i = 0; i < indices; i += 3) std::swap(corners[i + 1], corners[i + 2]);
    }
    return transform_vertices(std::span(into.vertices).last(vertices), transform);
  };
  if (into.indices.empty() && transforms.size() == 1) {
    into = std::move(mesh);
    return place_last_copy(transforms.front());
  }
  if (into.indices.empty()) {
    into.vertices.reserve(vertices * transforms.size());
    into.indices.reserve(indices * transforms.size());
  }
  return std::ranges::all_of(transforms, [&](const glm::mat4x3& transform) {
    into.vertices.insert(into.vertices.end(), mesh.vertices.begin(), mesh.vertices.end());
    into.indices.insert(into.indices.end(), mesh.indices.begin(), mesh.indices.end());
    return place_last_copy(transform);
  });
}

}  // namespace forestlod
