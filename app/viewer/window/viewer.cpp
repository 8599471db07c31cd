#include "app/viewer/window/viewer.hpp"

#include "app/viewer/window/bars.hpp"
#include "app/viewer/window/figures_panel.hpp"

namespace forestlod::viewer {
namespace {

/// A thin bar that changes `lines` as it is dragged along `direction`.
void splitter(const char* id, glm::vec2 size, glm::vec2 direction, float& lines) {
  ImGui::InvisibleButton(id, size);
  if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;
  ImGui::SetMouseCursor(direction.x != 0 ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                            ImGui::GetColorU32(ImGuiCol_Separator));
  if (ImGui::IsItemActive())
    lines = std::clamp(lines + glm::dot(glm::vec2(ImGui::GetIO().MouseDelta), direction) / em(1), 8.0F, 80.0F);
}

}  // namespace

void Viewer::draw_centre(glm::vec2 size) {
  Preferences& preferences = desk_.preferences;
  const float row = ImGui::GetFrameHeightWithSpacing();
  const float spacing = ImGui::GetStyle().ItemSpacing.y;
  const float top = ImGui::GetCursorPosY();
  draw_toolbar(desk_);
  // In a small window the pictures come first.
  const bool has_figures = preferences.figures && size.y > em(26);
  const float figures = has_figures ? std::min(em(preferences.figures_em), std::floor(size.y * 0.45F)) : 0;
  const float below = row + (has_figures ? figures + em(0.3F) + 2 * spacing : 0);
  const Area area{ImGui::GetCursorScreenPos(), {size.x, size.y - (ImGui::GetCursorPosY() - top) - below}};
  panes_.draw(desk_, area.size);
  draw_timeline(desk_);
  if (has_figures) {
    splitter("figures_edge", {size.x, em(0.3F)}, {0, -1}, preferences.figures_em);
    if (ImGui::BeginChild("figures", {size.x, figures})) draw_figures(desk_);
    ImGui::EndChild();
  }
  draw_messages(desk_, area.corner + area.size * glm::vec2(0.5F, 1) - glm::vec2(0, em(2.5F)), std::min(em(44), size.x));
}

void Viewer::draw() {
  const ImGuiViewport& viewport = *ImGui::GetMainViewport();
  ImGui::SetNextWindowPos(viewport.Pos);
  ImGui::SetNextWindowSize(viewport.Size);
  // With no background, since blending one over the whole window is most of a software driver's frame.
  ImGui::Begin("forestlod", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_MenuBar |
                   ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus |
                   ImGuiWindowFlags_NoScrollWithMouse);
  actions_.draw_menus();
  Preferences& preferences = desk_.preferences;
  const glm::vec2 room = glm::vec2(ImGui::GetContentRegionAvail()) - glm::vec2(0, ImGui::GetFrameHeightWithSpacing());
  if (preferences.sidebar) {
    if (ImGui::BeginChild("sidebar", {std::min(em(preferences.sidebar_em), std::floor(room.x * 0.45F)), room.y}))
      sidebar_.draw(desk_);
    ImGui::EndChild();
    ImGui::SameLine(0, 0);
    splitter("sidebar_edge", {em(0.5F), room.y}, {1, 0}, preferences.sidebar_em);
    ImGui::SameLine(0, 0);
  }
  ImGui::BeginGroup();
  draw_centre({ImGui::GetContentRegionAvail().x, room.y});
  ImGui::EndGroup();
  if (desk_.session.manner.show != Show::colour) {
    draw_legend(desk_.session.manner.show);
    ImGui::SameLine(0, em(1.5F));
  }
  draw_status(desk_);
  ImGui::End();
  atlases_.draw(desk_);
  actions_.take_keys();
}

void Viewer::take_dropped_files() {
  const std::vector<std::string> files = window_.take_dropped_files();
  if (files.size() == 1) actions_.open(files.front());
  if (files.size() > 1)
    desk_.session.messages.push_back({fmt::format("{} files were dropped; drop one", files.size()), true});
}

void Viewer::pass_on_motion() {
  Session& session = desk_.session;
  Manner& manner = session.manner;
  const Transport& transport = desk_.transport;
  const bool windy = session.framing.weather().features().wind;
  const bool blows = ((windy && desk_.wind_blows) || manner.pushes) && !manner.frozen;
  manner.moving = transport.playing() || blows || ImGui::GetTime() < desk_.moving_until_s;
  // A free camera has no time of its own. Wind that is held still must not get one either.
  const bool clocked =
      manner.moving && (!transport.playing() || manner.pushes) && (blows || (session.framing.pose.camera && !windy));

  if (!clocked) manner.clock_s.reset();
  if (clocked && (blows || session.framing.pose != last_pose_)) manner.clock_s = ImGui::GetTime();
  last_pose_ = session.framing.pose;
  manner.counts_while_moving = desk_.preferences.figures;
}

double Viewer::patience_s() const {
  const Session& session = desk_.session;
  const bool held = ImGui::GetTime() < desk_.moving_until_s;
  if (held || desk_.transport.recording() || actions_.has_work()) return 0;
  // The panes wake the window as they finish. Time must still be kept, for a path, a progress bar or a tooltip.
  if (session.manner.moving) return session.output().device->software ? 0.1 : 0;
  return session.job() != nullptr ? 0.05 : ImGui::IsAnyItemHovered() ? 0.2 : 1;
}

void Viewer::run() {
  Session& session = desk_.session;
  while (window_.begin_frame(patience_s())) {
    take_dropped_files();
    desk_.transport.advance(ImGui::GetIO().DeltaTime);
    session.take_finished();
    desk_.keep_selection_valid();
    std::erase_if(session.messages,
                  [](const Message& message) { return message.fleeting && message.fleeting->seconds() > 4; });
    if (window_.take_close_request()) actions_.quit();
    draw();
    pass_on_motion();
    session.ask();
    const std::string name = session.scene() ? session.spec().name + " - " : "";
    window_.set_title(name + (session.busy() || session.manner.moving ? "forestlod (working)" : "forestlod"));
    const bool shoots = actions_.wants_screenshot();
    const Image8 pixels = window_.end_frame(shoots);
    if (shoots) actions_.save_screenshot(pixels);
  }
}

}  // namespace forestlod::viewer
