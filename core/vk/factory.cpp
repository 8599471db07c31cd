#include "core/vk/factory.hpp"

#include <fmt/format.h>

#include <cstring>

#include "core/base/error.hpp"
#include "core/render/packed_mesh.hpp"

namespace forestlod::vk {
namespace {

Owned<VkSampler> make_sampler(const Device& device, Wrap wrap) {
  const auto mode = wrap == Wrap::repeat ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  return create(device.handle(), vkCreateSampler, vkDestroySampler,
                {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                 .magFilter = VK_FILTER_LINEAR,
                 .minFilter = VK_FILTER_LINEAR,
                 .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                 .addressModeU = mode,
                 .addressModeV = mode,
                 .maxLod = VK_LOD_CLAMP_NONE});
}

}  // namespace

void MeshBuffers::bind(VkCommandBuffer commands) const {
  vertices.bind_as_vertices(commands, 0);
  stalks.bind_as_vertices(commands, 2);
  vkCmdBindIndexBuffer(commands, indices.handle(), 0, VK_INDEX_TYPE_UINT32);
}

Buffer Factory::working_buffer(size_t bytes, Access access) {
  Buffer buffer(device_, bytes, access);
  buffer.charge = ledger_.charge(&GpuBytes::working, bytes);
  return buffer;
}

Buffer Factory::upload(const void* data, size_t bytes) {
  Buffer buffer(device_, bytes, Access::device);
  buffer.charge = ledger_.charge(&GpuBytes::geometry, bytes);
  if (bytes == 0) return buffer;
  const Buffer staging(device_, bytes, Access::host_writes);
  std::memcpy(staging.memory, data, bytes);
  device_.run([&](VkCommandBuffer commands) {
    const VkBufferCopy whole{0, 0, bytes};
    vkCmdCopyBuffer(commands, staging.handle(), buffer.handle(), 1, &whole);
  });
  return buffer;
}

MeshBuffers Factory::mesh(const Mesh& mesh, int level) {
  return {
      constant_buffer<PackedVertex>(pack_vertices(mesh.vertices, level)), constant_buffer<uint32_t>(mesh.indices),
      static_cast<uint32_t>(mesh.indices.size()),
      constant_buffer<PackedStalk>(features_.moves_leaves() ? pack_stalks(mesh.stalks) : std::vector<PackedStalk>())};
}

const StandBuffers& Factory::stand(const Stand& stand) {
  const size_t joints = features_.wind ? stand.sway.branches.size() : 0;
  return stands_.emplace_back(&stand, constant_buffer<glsl::Crown>(std::span(&stand.crown, 1)),
                              working_buffer(joints * sizeof(glsl::Bend), Access::host_writes));
}

void Factory::prepare(const View& view) {
  features_.require(view.environment.features());
  if (!view.environment.features().wind) return;
  for (const StandBuffers& buffers : stands_) buffers.stand->sway.pose(view.time_s, buffers.pose.mapped<glsl::Bend>());
}

template <class Pixel>
Factory::Uploaded Factory::upload(std::span<const Image<Pixel>> mips, VkFormat format, Wrap wrap) {
  const glm::ivec2 size{mips.front().width, mips.front().height};
  const uint32_t max_size = device_.adapter().limits.maxImageDimension2D;
  if (static_cast<uint32_t>(std::max(size.x, size.y)) > max_size) {
    throw Unsupported(fmt::format("a {} x {} texture is over this device's {}", size.x, size.y, max_size));
  }
  DeviceImage image(device_, format, size, static_cast<uint32_t>(mips.size()),
                    VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
  size_t bytes = 0;
  for (const Image<Pixel>& mip : mips) bytes += mip.pixels.size() * sizeof(Pixel);
  const Buffer staging(device_, bytes, Access::host_writes);
  std::vector<VkBufferImageCopy> regions;
  size_t offset = 0;
  for (const Image<Pixel>& mip : mips) {
    regions.push_back(
        copy_region(offset * sizeof(Pixel), static_cast<uint32_t>(regions.size()), {mip.width, mip.height}));
    std::ranges::copy(mip.pixels, &staging.mapped<Pixel>()[offset]);
    offset += mip.pixels.size();
  }
  device_.run([&](VkCommandBuffer commands) {
    image.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(commands, staging.handle(), image.image.get(), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                           static_cast<uint32_t>(regions.size()), regions.data());
    image.transition(commands, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
  });
  return {std::move(image), make_sampler(device_, wrap), ledger_.charge(&GpuBytes::textures, bytes)};
}

template <class Pixel>
VkDescriptorImageInfo Factory::texture(Digest key, std::span<const Image<Pixel>> mips, VkFormat format, Wrap wrap) {
  auto found = textures_.find(key);
  if (found == textures_.end()) found = textures_.emplace(key, upload(mips, format, wrap)).first;
  return {found->second.sampler.get(), found->second.image.view.get(), VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
}

VkDescriptorImageInfo Factory::texture(const Texture& texture) {
  if (texture.mips.empty()) return {};
  const VkFormat format = texture.encoding == Encoding::srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM;
  return this->texture(digest_of(texture), std::span(texture.mips), format, texture.wrap);
}

VkDescriptorImageInfo Factory::deep_texture(const Image<glm::u16vec4>& map) {
  return texture(digest_of(map), std::span(&map, 1), VK_FORMAT_R16G16B16A16_UNORM, Wrap::clamp);
}

Program& Factory::program(const ProgramSpec& spec) { return programs_.try_emplace(spec, device_, spec).first->second; }

VkPipeline Factory::compute_program(std::string_view path, const Defines& defines) {
  Owned<VkPipeline>& pipeline = compute_programs_[{path, defines}];
  if (!pipeline) pipeline = make_compute_pipeline(device_, shader_text({path}, defines));
  return pipeline.get();
}

}  // namespace forestlod::vk
