#include "app/viewer/window/desk.hpp"

#include "app/viewer/session/ball.hpp"
#include "app/viewer/window/imgui.hpp"

namespace forestlod::viewer {

void Desk::stir() { moving_until_s = ImGui::GetTime() + 0.25; }

void Desk::set_steering(Steering steering) {
  preferences.steering = steering;
  const std::optional<Camera> camera = session.camera();
  if (steering == Steering::walk && camera)
    session.move_camera(steered(*camera, steering, {}, session.scene()->terrain));
}

void Desk::keep_selection_valid() {
  selected = std::min(selected, session.panes.size() - 1);
  entry = std::min(entry, std::max<size_t>(session.draft.trees.size(), 1) - 1);
}

void Desk::cancel() {
  session.cancel();
  keep_selection_valid();
}

void Desk::confirm_saved(const std::filesystem::path& file) {
  session.messages.push_back({.text = "Saved " + file.string(), .fleeting = Stopwatch()});
}

void Desk::toggle_ball() {
  session.manner.pushes = session.scene() && !session.manner.pushes;
  if (!session.manner.pushes) return;
  std::vector<BodySpec>& bodies = session.draft.bodies;
  if (std::ranges::any_of(bodies, [](const BodySpec& body) { return body.path.empty(); })) return;
  bodies.push_back(ball_for(*session.scene()));
  session.regrow();
}

void Desk::toggle_freeze() {
  std::optional<Pose>& frozen = session.manner.frozen;
  frozen = frozen ? std::nullopt : std::optional(session.framing.pose);
}

}  // namespace forestlod::viewer
