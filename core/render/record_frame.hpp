#pragma once

#include "core/render/frame_plan.hpp"

namespace forestlod {

/// The order of a frame on either API: each view's ground, bodies and sky, then its trees, and last the resolve.
/// `drawer` is null where there is no technique.
void record_frame(const FramePlan& plan, auto& frame, auto draw_backdrop, auto* drawer, auto& resolve_program) {
  frame.start(plan);
  for (const PlannedView& planned : plan.views) {
    frame.enter(planned);
    draw_backdrop(planned);
    if (drawer != nullptr && plan.has_trees()) drawer->draw(frame, planned.view);
  }
  if (plan.resolve) frame.resolve(*plan.resolve, resolve_program);
}

}  // namespace forestlod
