#include "app/viewer/window/bars.hpp"

#include <ranges>

#include "app/viewer/window/imgui.hpp"
#include "app/viewer/window/param_widgets.hpp"

namespace forestlod::viewer {
namespace {

/// Stays on this row if an item this wide fits there.
void continue_row(float width_em) {
  ImGui::SameLine(0, em(1.2F));
  if (ImGui::GetContentRegionAvail().x < em(width_em)) ImGui::NewLine();
}

void choose_path(Desk& desk) {
  ImGui::SetNextItemWidth(em(7.5F));
  if (!ImGui::BeginCombo("##path", desk.session.framing.path->name.c_str())) return tooltip("The camera's path");
  const std::shared_ptr<const PathSpec> now = desk.session.framing.path;
  for (int shape = 0; const std::string_view name : path_shape_names) {
    if (selectable(shape, name, now->keyframes.empty() && now->name == name))
      desk.transport.choose(PathSpec{std::string(name), static_cast<PathShape>(shape)});
    ++shape;
  }
  for (int row = 0; const std::shared_ptr<const PathSpec>& own : desk.own_paths) {
    if (selectable(--row, own->name, own == now)) desk.transport.choose(own);
  }
  ImGui::EndCombo();
}

}  // namespace

void draw_toolbar(Desk& desk) {
  Preferences& preferences = desk.preferences;
  choose_among({&preferences.arrangement, arrangement_names},
               "All the panes; A and the selected one under a wipe; or one at a time, flipped with Tab (L)");
  continue_row(15);
  choose_among({&desk.session.manner.show, show_names}, "What the panes show (1 to 4)");
  continue_row(8);
  if (choose_among({&preferences.steering, steering_names}, "How the mouse and W A S D move the camera (C)"))
    desk.set_steering(preferences.steering);
  continue_row(16);
  if (lit_button("freeze", desk.session.manner.frozen.has_value())) desk.toggle_freeze();
  tooltip("Keeps the levels and the culling of this pose, to fly round what was chosen (F)");
  ImGui::SameLine();
  if (lit_button("magnify", desk.magnifier)) desk.magnifier ^= true;
  tooltip("Shows the pixels under the mouse, in every pane (M)");
  ImGui::SameLine();
  if (lit_button("ball", desk.session.manner.pushes)) desk.toggle_ball();
  tooltip("Pushes the leaves with a ball under the mouse (B)");
  ImGui::SameLine();
  if (lit_button("atlases", desk.shows_atlases)) desk.shows_atlases ^= true;
  tooltip("What the selected pane's technique has baked (F4)");
}

void draw_timeline(Desk& desk) {
  Transport& transport = desk.transport;
  const Framing& framing = desk.session.framing;
  if (!framing.path->keyframes.empty() && std::ranges::count(desk.own_paths, framing.path) == 0)
    desk.own_paths.push_back(framing.path);
  choose_path(desk);
  ImGui::SameLine();
  if (ImGui::Button(transport.playing() ? "pause###play" : "play###play", {em(4), 0}))
    transport.play(!transport.playing());
  tooltip("Plays the path in real time (Space)");
  ImGui::SameLine();
  const Flight* flight = desk.session.flight();
  const int last = flight != nullptr ? flight->tick_at(1) : 0;
  int tick = std::min(framing.pose.tick, last);
  const std::string words = framing.pose.camera ? "off the path"
                                                : fmt::format("tick %d of {}  ·  {:.2f} s", last,
                                                              static_cast<double>(tick) / ticks_per_second);
  ImGui::SetNextItemWidth(-em(7));
  if (ImGui::SliderInt("##tick", &tick, 0, last, words.c_str(),
                       ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoInput) ||
      ImGui::IsItemActivated()) {
    transport.seek(tick);
    desk.stir();
  }
  if (!ImGui::IsItemActive()) tooltip("Puts the camera on the path. Left and Right step by a tick");
  ImGui::SameLine();
  const std::string record =
      transport.recording() ? fmt::format("stop {:.1f} s###record", transport.recorded_s()) : "record###record";
  ImGui::PushStyleColor(ImGuiCol_Text, transport.recording() ? error_colour : ImGui::GetColorU32(ImGuiCol_Text));
  if (ImGui::Button(record.c_str(), {-1, 0})) transport.record(!transport.recording());
  ImGui::PopStyleColor();
  tooltip("Records the camera as a new path (R)");
}

void draw_status(Desk& desk) {
  Session& session = desk.session;
  ImGui::AlignTextToFramePadding();
  if (const BackgroundJob* job = session.job()) {
    // Work that has not reported yet gets a bar that runs to and fro.
    const auto share = static_cast<float>(job->share() > 0 ? job->share() : -ImGui::GetTime() / 2);
    ImGui::ProgressBar(share, {em(10), 0});
    ImGui::SameLine();
    if (ImGui::Button("Cancel")) desk.cancel();
    ImGui::SameLine();
    return text(job->cancelled() ? "Stopping" : job->title());
  }
  const DeviceInfo& device = *session.output().device;
  const glm::ivec2 size_px = session.framing.size_px;
  ImGui::TextDisabled("%s", fmt::format("{} × {}  ·  {}{}  ·  F1 lists the keys", size_px.x, size_px.y,
                                        device.software ? "Times are a software driver's: " : "", device.name)
                                .c_str());
}

void draw_messages(Desk& desk, glm::vec2 foot, float width) {
  std::vector<Message>& messages = desk.session.messages;
  const std::string& problem = desk.session.output().problem;
  if (messages.empty() && problem.empty()) return;
  ImGui::SetNextWindowPos(foot, ImGuiCond_Always, {0.5F, 1});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, em(14)});
  ImGui::Begin("messages", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  if (!problem.empty()) wrapped(problem, error_colour);
  for (const Message& message : messages | std::views::reverse)
    wrapped(message.text, message.is_error ? error_colour : ImGui::GetColorU32(ImGuiCol_Text));
  if (!messages.empty() && ImGui::SmallButton("Clear (Esc)")) messages.clear();
  ImGui::End();
}

}  // namespace forestlod::viewer
