#pragma once

#include <map>
#include <span>

#include "core/tree/prototype.hpp"
#include "core/vk/program.hpp"
#include "core/vk/resources.hpp"

namespace forestlod::vk {

struct MeshBuffers {
  Buffer vertices;
  Buffer indices;
  uint32_t index_count = 0;

  void bind(VkCommandBuffer commands) const;
};

/// Makes a technique's device objects and charges them to its ledger. It outlives them.
class Factory {
 public:
  explicit Factory(Device& device) : device_(device) {}

  /// Its contents are undefined until written.
  Buffer working_buffer(size_t bytes, Access access = Access::device);
  template <class T>
  Buffer constant_buffer(std::span<const T> values) {
    return upload(values.data(), values.size_bytes());
  }
  /// `level` is what the LOD view shows for it.
  MeshBuffers mesh(const Mesh& mesh, int level);

  /// Equal textures, and equal programs, are made once. They live as long as the factory.
  VkDescriptorImageInfo texture(const Texture& texture);
  Program& program(const ProgramSpec& spec);

  const Device& device() const { return device_; }
  const Ledger& ledger() const { return ledger_; }

 private:
  struct Uploaded {
    DeviceImage image;
    Owned<VkSampler> sampler;
    Ledger::Charge charge;
  };

  Buffer upload(const void* data, size_t bytes);
  Uploaded upload(const Texture& texture);

  Device& device_;
  Ledger ledger_;
  std::map<Digest, Uploaded> textures_;
  std::map<ProgramSpec, Program> programs_;
};

}  // namespace forestlod::vk
