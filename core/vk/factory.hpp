#pragma once

#include <deque>
#include <map>
#include <span>

#include "core/scene/stand.hpp"
#include "core/vk/program.hpp"
#include "core/vk/resources.hpp"

namespace forestlod::vk {

struct MeshBuffers {
  Buffer vertices;
  Buffer indices;
  uint32_t index_count = 0;
  Buffer stalks;

  void bind(VkCommandBuffer commands) const;
};

/// For binding::crown and binding::pose.
struct StandBuffers {
  const Stand* stand;
  Buffer crown;
  Buffer pose;
};

/// What draws a source material.
struct MaterialObjects {
  Program* program;
  VkDescriptorImageInfo albedo;
  VkDescriptorImageInfo normal;
};

/// Makes a technique's device objects and charges them to its ledger. It outlives them.
class Factory {
 public:
  explicit Factory(Device& device, Features features = {}) : device_(device), features_(features) {}

  /// Its contents are undefined until written.
  Buffer working_buffer(size_t bytes, Access access = Access::device);
  template <class T>
  Buffer constant_buffer(std::span<const T> values) {
    return upload(values.data(), values.size_bytes());
  }
  /// `level` is what the LOD view shows for it.
  MeshBuffers mesh(const Mesh& mesh, int level);

  /// Equal textures, and equal programs, are made once. They live as long as the factory. One with no mips gives nulls.
  VkDescriptorImageInfo texture(const Texture& texture);
  /// Linear, clamped and without mips.
  VkDescriptorImageInfo deep_texture(const Image<glm::u16vec4>& map);
  Program& program(const ProgramSpec& spec);
  MaterialObjects material(const Material& material, const ProgramSpec& spec) {
    return {&program(spec), texture(material.albedo), texture(normal_map_of(material, features_))};
  }
  VkPipeline compute_program(std::string_view path, const Defines& defines = {});

  /// What the shaders read of a prototype. It lives as long as the factory.
  const StandBuffers& stand(const Stand& stand);
  /// For the harness: throws unless the view's features were prepared for, and poses every stand for its moment.
  void prepare(const View& view);

  /// Those that a view may have. What the others would read is not uploaded.
  Features features() const { return features_; }
  Device& device() const { return device_; }
  const Ledger& ledger() const { return ledger_; }

 private:
  struct Uploaded {
    DeviceImage image;
    Owned<VkSampler> sampler;
    Ledger::Charge charge;
  };

  Buffer upload(const void* data, size_t bytes);
  template <class Pixel>
  Uploaded upload(std::span<const Image<Pixel>> mips, VkFormat format, Wrap wrap);
  template <class Pixel>
  VkDescriptorImageInfo texture(Digest key, std::span<const Image<Pixel>> mips, VkFormat format, Wrap wrap);

  Device& device_;
  Features features_;
  Ledger ledger_;
  std::deque<StandBuffers> stands_;
  std::map<Digest, Uploaded> textures_;
  std::map<ProgramSpec, Program> programs_;
  std::map<std::pair<std::string_view, Defines>, Owned<VkPipeline>> compute_programs_;
};

}  // namespace forestlod::vk
