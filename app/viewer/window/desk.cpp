#include "app/viewer/window/desk.hpp"

#include "app/viewer/window/imgui.hpp"

namespace forestlod::viewer {

void Desk::stir() { moving_until_s = ImGui::GetTime() + 0.25; }

void Desk::set_steering(Steering steering) {
  preferences.steering = steering;
  const std::optional<Camera> camera = session.camera();
  if (steering == Steering::walk && camera)
    session.framing.pose = {.camera = steered(*camera, steering, {}, session.scene()->terrain)};
}

void Desk::toggle_freeze() {
  std::optional<Pose>& frozen = session.manner.frozen;
  frozen = frozen ? std::nullopt : std::optional(session.framing.pose);
}

}  // namespace forestlod::viewer
