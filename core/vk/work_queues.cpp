#include "core/vk/work_queues.hpp"

#include <algorithm>
#include <utility>

#include "core/base/error.hpp"

namespace forestlod::vk {
namespace {

/// Vulkan promises 2^22 mesh workgroups a draw, in 65,535 rows.
constexpr size_t max_groups = size_t{65'535} * glsl::groups_per_row;
/// An index holds a patch's place and 8 bits of vertex.
constexpr size_t max_items = size_t{1} << 24;
constexpr size_t max_indices = size_t{1} << 28;

[[noreturn]] void refuse() {
  throw Unsupported("the view needs more than this device can queue; ask for a coarser picture or fewer pixels");
}

bool grow_to(uint32_t& capacity, uint32_t needed) {
  if (needed <= capacity) return false;
  capacity = needed + std::min(needed / 4, 1U << 20);
  return true;
}

void copy(Frame& frame, const Buffer& from, const Buffer& to, size_t stretch) {
  frame.begin_compute_pass("queues");
  const VkBufferCopy whole{0, stretch * from.bytes, from.bytes};
  vkCmdCopyBuffer(frame.commands(), from.handle(), to.handle(), 1, &whole);
}

}  // namespace

uint32_t WorkQueues::add_phases(uint32_t items_per_group) {
  const uint32_t first = add(items_per_group);
  add(items_per_group);
  return first;
}

uint32_t WorkQueues::add(uint32_t items_per_group) {
  queues_.push_back(
      {.groups_z = 1, .items_per_group = items_per_group, .item_capacity = glsl::group_size, .instances = 1});
  indices_.emplace_back();
  return size() - 1;
}

void WorkQueues::lay_out() {
  size_t items = 0;
  for (size_t index = 0; index < queues_.size(); ++index) {
    glsl::Queue& queue = queues_[index];
    queue.first_item = static_cast<uint32_t>(items);
    items += queue.item_capacity;
    if (divide_up(queue.item_capacity, queue.items_per_group) > max_groups || queue.item_capacity > max_items ||
        queue.index_capacity > max_indices || (marked_ && items > size_t{1} << glsl::mark_item_bits) ||
        items * sizeof(glsl::Item) > factory_.device().adapter().limits.maxStorageBufferRange) {
      refuse();
    }
    std::optional<Buffer>& indices = indices_[index];
    if (const size_t bytes = queue.index_capacity * sizeof(uint32_t); bytes > (indices ? indices->bytes : 0)) {
      indices.reset();
      indices = factory_.working_buffer(bytes);
      queue.index_address = indices->address;
    }
  }
  items_.reset();
  items_ = factory_.working_buffer(items * sizeof(glsl::Item));
  std::ranges::copy(queues_, empty_headers_->mapped<glsl::Queue>().begin());
}

void WorkQueues::clear(Frame& frame) {
  if (!headers_) {
    const size_t bytes = queues_.size() * sizeof(glsl::Queue);
    empty_headers_ = factory_.working_buffer(bytes, Access::host_writes);
    headers_ = factory_.working_buffer(bytes);
    kept_ = factory_.working_buffer(view_count(factory_.features()) * bytes, Access::host_reads);
    lay_out();
  }
  copy(frame, *empty_headers_, *headers_, 0);
}

void WorkQueues::keep_lengths(Frame& frame, const View& view) {
  copy(frame, *headers_, *kept_, view.index());
  views_drawn_.push_back(view.index());
}

bool WorkQueues::grow() {
  bool grown = false;
  for (const size_t view : std::exchange(views_drawn_, {})) {
    for (size_t index = 0; index < queues_.size(); ++index) {
      const glsl::Queue& filled = kept_->mapped<glsl::Queue>()[view * queues_.size() + index];
      grown |= grow_to(queues_[index].item_capacity, filled.item_count);
      grown |= grow_to(queues_[index].index_capacity, filled.index_count);
    }
  }
  if (grown) lay_out();
  return grown;
}

std::vector<glsl::Item> WorkQueues::read(uint32_t queue) const {
  if (length(queue) == 0) return {};
  const Buffer copy(factory_.device(), length(queue) * sizeof(glsl::Item), Access::host_reads);
  factory_.device().run([&](VkCommandBuffer commands) {
    const VkBufferCopy own{queues_[queue].first_item * sizeof(glsl::Item), 0, copy.bytes};
    vkCmdCopyBuffer(commands, items_->handle(), copy.handle(), 1, &own);
  });
  return {copy.mapped<glsl::Item>().begin(), copy.mapped<glsl::Item>().end()};
}

void WorkQueues::dispatch(const Frame& frame, uint32_t queue) const {
  vkCmdDispatchIndirect(frame.commands(), headers_->handle(), queue * sizeof(glsl::Queue));
}

void WorkQueues::draw(const Frame& frame, uint32_t queue, Raster raster) const {
  const size_t offset = queue * sizeof(glsl::Queue);
  if (raster == Raster::mesh) {
    factory_.device().draw_mesh_tasks_indirect(frame.commands(), headers_->handle(), offset, 1, 0);
  } else {
    vkCmdBindIndexBuffer(frame.commands(), indices_[queue]->handle(), 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexedIndirect(frame.commands(), headers_->handle(), offset + offsetof(glsl::Queue, drawn_indices), 1, 0);
  }
}

}  // namespace forestlod::vk
