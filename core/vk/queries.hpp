#pragma once

#include <vector>

#include "core/vk/device.hpp"

namespace forestlod::vk {

/// One frame's queries of one type, each with a single 64-bit result.
class Queries {
 public:
  Queries(const Device& device, VkQueryType type, VkQueryPipelineStatisticFlags statistic = 0);

  void reset(VkCommandBuffer commands);
  void begin(VkCommandBuffer commands, VkQueryControlFlags flags = 0);
  /// Does nothing when no query is open.
  void end(VkCommandBuffer commands);
  void stamp(VkCommandBuffer commands);

  std::vector<uint64_t> results() const;
  uint64_t sum() const;

 private:
  uint32_t take();

  VkDevice device_;
  Owned<VkQueryPool> pool_;
  uint32_t used_ = 0;
  bool open_ = false;
};

}  // namespace forestlod::vk
