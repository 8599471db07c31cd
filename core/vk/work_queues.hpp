#pragma once

#include <optional>
#include <vector>

#include "core/vk/drawer.hpp"
#include "core/vk/traversal_data.hpp"

namespace forestlod::vk {

/// The queues of shaders/common/traversal/queues.glsl. They start small, and grow to what the views need.
class WorkQueues {
 public:
  /// Where they are `marked`, a mark must be able to name every item.
  explicit WorkQueues(Factory& factory, bool marked = false) : factory_(factory), marked_(marked) {}

  /// Returns its number. All are added before the first `clear`.
  uint32_t add(uint32_t items_per_group = glsl::group_size);
  /// One for each phase of culling. Returns the first's number.
  uint32_t add_phases(uint32_t items_per_group = glsl::group_size);
  uint32_t size() const { return static_cast<uint32_t>(queues_.size()); }

  /// These two start and end the work of one view, each in a pass of its own.
  void clear(Frame& frame);
  void keep_lengths(Frame& frame, const View& view);
  /// Once the device has finished. Grows each queue that overflowed, and says whether any did.
  bool grow();

  std::array<Binding, 2> bindings() const { return {{{binding::queues, *headers_}, {binding::queue_items, *items_}}}; }
  /// Each covers the queue as the device has filled it.
  void dispatch(const Frame& frame, uint32_t queue) const;
  void draw(const Frame& frame, uint32_t queue, Raster raster) const;

  /// What the camera's last draw put in a queue.
  uint32_t length(uint32_t queue) const { return kept_ ? kept_->mapped<glsl::Queue>()[queue].item_count : 0; }
  uint32_t length_in_phases(uint32_t first) const { return length(first) + length(first + 1); }
  std::vector<glsl::Item> read(uint32_t queue) const;
  /// False where the vertex path has never had anything to draw from it. It still learns when it has.
  bool may_draw(uint32_t queue, Raster raster) const { return raster == Raster::mesh || indices_[queue]; }

 private:
  void lay_out();

  Factory& factory_;
  bool marked_;
  /// As they are when empty.
  std::vector<glsl::Queue> queues_;
  std::vector<std::optional<Buffer>> indices_;
  std::optional<Buffer> empty_headers_;
  std::optional<Buffer> headers_;
  std::optional<Buffer> items_;
  /// A stretch for each view of a frame.
  std::optional<Buffer> kept_;
  std::vector<size_t> views_drawn_;
};

}  // namespace forestlod::vk
