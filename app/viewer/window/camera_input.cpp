#include "app/viewer/window/camera_input.hpp"

#include "app/viewer/window/imgui.hpp"

namespace forestlod::viewer {
namespace {

/// Right, up and forward.
glm::vec3 held_direction() {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantTextInput || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return glm::vec3(0);
  const auto axis = [](ImGuiKey less, ImGuiKey more) {
    return (ImGui::IsKeyDown(more) ? 1.0F : 0.0F) - (ImGui::IsKeyDown(less) ? 1.0F : 0.0F);
  };
  return {axis(ImGuiKey_A, ImGuiKey_D), axis(ImGuiKey_Q, ImGuiKey_E), axis(ImGuiKey_S, ImGuiKey_W)};
}

}  // namespace

void CameraInput::steer(Desk& desk, bool hovered, bool dragged, float picture_height) {
  const ImGuiIO& io = ImGui::GetIO();
  const glm::vec3 direction = held_direction();
  in_chord_ = io.KeyCtrl || io.KeyAlt || (in_chord_ && direction != glm::vec3(0));
  const std::optional<Camera> camera = desk.session.camera();
  if (!camera) return;
  const Steering steering = desk.preferences.steering;
  const bool orbits = steering == Steering::orbit;
  Steer steer;
  // A click that only selects a pane must not move the camera off its path.
  const auto drags = [&](ImGuiMouseButton button) { return dragged && ImGui::IsMouseDragging(button, 3); };
  const glm::vec2 moved = glm::vec2(io.MouseDelta) / picture_height;
  if (drags(ImGuiMouseButton_Left)) steer.turn_rad = moved * (orbits ? 2.5F : 2 * glm::radians(camera->fov_deg));
  if (drags(ImGuiMouseButton_Right) || drags(ImGuiMouseButton_Middle)) steer.pan = moved;
  const float notches = hovered ? io.MouseWheel : 0;
  if (orbits) steer.zoom = std::pow(0.85F, notches);
  if (!orbits) speed_m_s_ = std::clamp(speed_m_s_ * std::pow(1.25F, notches), 0.1F, 1000.0F);

  const float speed_m_s = orbits ? glm::distance(camera->eye, camera->target) / 2 : speed_m_s_;
  // The first frame after a rest is as long as the rest.
  if (!in_chord_) steer.move_m = direction * (speed_m_s * (io.KeyShift ? 4.0F : 1.0F) * std::min(io.DeltaTime, 0.05F));
  if (!orbits && notches != 0) ImGui::SetTooltip("%.3g m/s", static_cast<double>(speed_m_s_));
  if (steer == Steer()) return;
  desk.session.move_camera(steered(*camera, steering, steer, desk.session.scene()->terrain));
  desk.stir();
}

}  // namespace forestlod::viewer
