#include "core/tree/export_gltf.hpp"

#include <fmt/format.h>

#include <bit>
#include <deque>
#include <nlohmann/json.hpp>
#include <set>

#include "core/base/archive.hpp"
#include "core/base/error.hpp"
#include "core/base/json.hpp"
#include "core/base/version.hpp"
#include "core/image/image_files.hpp"

namespace forestlod {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF is little-endian");

/// glTF takes its codes from OpenGL.
enum Code : int {
  unsigned_byte = 5121,
  unsigned_int = 5125,
  real = 5126,
  clamp_to_edge = 33071,
  repeat = 10497,
  vertex_buffer = 34962,
  index_buffer = 34963,
};

class GlbWriter {
 public:
  explicit GlbWriter(std::string_view name)
      : root_{{"asset", {{"version", "2.0"}, {"generator", fmt::format("forestlod {}", version().number)}}},
              {"scene", 0},
              {"scenes", Json::array({{{"name", name}}})}} {}

  void add_material(const Material& material) {
    Json entry{{"name", material.name},
               {"pbrMetallicRoughness",
                {{"baseColorTexture", add_texture(material.albedo)}, {"metallicFactor", 0}, {"roughnessFactor", 0.8}}},
               {"doubleSided", true}};
    if (material.cutout) entry["alphaMode"] = "MASK";
    if (!material.normal.mips.empty()) entry["normalTexture"] = add_texture(material.normal);
    append("materials", std::move(entry));
  }

  void add_mesh(const Mesh& mesh, std::string_view name, std::span<const Mesh> base_leaves) {
    const size_t vertices =
        add_view(std::as_bytes(std::span(mesh.vertices)), {{"byteStride", sizeof(Vertex)}, {"target", vertex_buffer}});
    const auto attribute = [&](size_t offset, Code component, const char* type, Json more = Json::object()) {
      more.update({{"bufferView", vertices},
                   {"byteOffset", offset},
                   {"componentType", component},
                   {"count", mesh.vertices.size()},
                   {"type", type}});
      return append("accessors", std::move(more));
    };
    Box box;
    for (const Vertex& vertex : mesh.vertices) box.add(vertex.position);
    const Json bounds{{"min", {box.low.x, box.low.y, box.low.z}}, {"max", {box.high.x, box.high.y, box.high.z}}};
    const Json attributes{
        {"POSITION", attribute(offsetof(Vertex, position), real, "VEC3", bounds)},
        {"NORMAL", attribute(offsetof(Vertex, normal), real, "VEC3")},
        {"TEXCOORD_0", attribute(offsetof(Vertex, uv), real, "VEC2")},
        {"COLOR_0", attribute(offsetof(Vertex, colour), unsigned_byte, "VEC4", {{"normalized", true}})}};
    const size_t view = add_view(std::as_bytes(std::span(mesh.indices)), {{"target", index_buffer}});
    const size_t indices = append(
        "accessors",
        {{"bufferView", view}, {"componentType", unsigned_int}, {"count", mesh.indices.size()}, {"type", "SCALAR"}});
    const Json primitive{{"attributes", attributes}, {"indices", indices}, {"material", mesh.material}};
    const size_t index = append("meshes", {{"name", name}, {"primitives", Json::array({primitive})}});
    const size_t node = append("nodes", {{"name", name}, {"mesh", index}});
    std::set<size_t> leaf_sizes;
    for (const Mesh& leaf : base_leaves) {
      if (leaf.material == mesh.material) leaf_sizes.insert(leaf.triangles());
    }
    if (leaf_sizes.size() == 1) root_["nodes"][node]["extras"][triangles_a_leaf_key] = *leaf_sizes.begin();
    root_["scenes"][0]["nodes"].push_back(node);
  }

  std::string finish() {
    append("buffers", {{"byteLength", binary_bytes_}});
    std::string text = json_text(root_);
    text.resize(padded(text.size()), ' ');
    const size_t total = 28 + text.size() + binary_bytes_;
    if (total > UINT32_MAX)
      throw InputError("the tree is too large for a GLB file's 4 GiB; lower its density or use the game grade");

    const auto number = [](size_t value) { return to_bytes(static_cast<uint32_t>(value)); };
    std::string file = "glTF" + number(2) + number(total) + number(text.size()) + "JSON" + text + number(binary_bytes_);
    file.reserve(total);
    file.append("BIN\0", 4);
    for (const std::span<const std::byte> part : parts_) {
      file.append(reinterpret_cast<const char*>(part.data()), part.size());
      file.resize(padded(file.size()));
    }
    return file;
  }

 private:
  static size_t padded(size_t bytes) { return (bytes + 3) / 4 * 4; }

  size_t append(const char* list, Json entry) {
    root_[list].push_back(std::move(entry));
    return root_[list].size() - 1;
  }

  /// `bytes` must last until `finish`.
  size_t add_view(std::span<const std::byte> bytes, Json view = Json::object()) {
    view.update({{"buffer", 0}, {"byteOffset", binary_bytes_}, {"byteLength", bytes.size()}});
    parts_.push_back(bytes);
    binary_bytes_ += padded(bytes.size());
    return append("bufferViews", std::move(view));
  }

  Json add_texture(const Texture& texture) {
    const size_t view = add_view(std::as_bytes(std::span(pngs_.emplace_back(encode_png(texture.mips.front())))));
    const Code wrap = texture.wrap == Wrap::repeat ? repeat : clamp_to_edge;
    const size_t image = append("images", {{"bufferView", view}, {"mimeType", "image/png"}});
    const size_t sampler = append("samplers", {{"wrapS", wrap}, {"wrapT", wrap}});
    return {{"index", append("textures", {{"source", image}, {"sampler", sampler}})}};
  }

  Json root_;
  std::deque<std::string> pngs_;
  std::vector<std::span<const std::byte>> parts_;
  size_t binary_bytes_ = 0;
};

}  // namespace

std::string encode_glb(std::string_view name, std::span<const Mesh> meshes, std::span<const Material> materials,
                       std::span<const Mesh> base_leaves) {
  GlbWriter writer(name);
  for (const Material& material : materials) writer.add_material(material);
  for (const Mesh& mesh : meshes) writer.add_mesh(mesh, materials[mesh.material].name, base_leaves);
  return writer.finish();
}

void bend_leaf_normals(std::span<Mesh> meshes, std::span<const Material> materials, const Box& crown, float share) {
  for (Mesh& mesh : meshes) {
    if (materials[mesh.material].tissue != Tissue::leaf) continue;
    for (Vertex& vertex : mesh.vertices) {
      const glm::vec3 outward =
          normalize_or((vertex.position - crown.centre()) / glm::max(crown.size(), 1e-6F), vertex.normal);
      vertex.normal = normalize_or(glm::mix(vertex.normal, outward, share), outward);
    }
  }
}

}  // namespace forestlod
