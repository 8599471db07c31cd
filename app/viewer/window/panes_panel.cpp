#include "app/viewer/window/panes_panel.hpp"
#include "app/viewer/session/ball.hpp"

namespace forestlod::viewer {
namespace {

float wipe_x(const Area& picture, float wipe) { return std::round(picture.corner.x + wipe * picture.size.x); }

/// One row, unless that would make the panes slits.
glm::ivec2 grid_for(int count, glm::vec2 room) {
  if (count < 4 && room.x / static_cast<float>(count) > 0.6F * room.y) return {count, 1};
  return count == 2 ? glm::ivec2(1, 2) : glm::ivec2(2, 2);
}

/// Pixel for pixel if it fits.
Area centred(glm::ivec2 size_px, const Area& cell) {
  glm::vec2 size = glm::vec2(size_px) / glm::vec2(ImGui::GetIO().DisplayFramebufferScale);
  if (const glm::vec2 fit = (cell.size + 1.0F) / size; std::min(fit.x, fit.y) < 1) size *= std::min(fit.x, fit.y);
  return {glm::floor(cell.corner + glm::max(cell.size - size, 0.0F) / 2.0F), size};
}

void add_captions(Desk& desk, size_t index, const Area& area, float side, bool shrunk) {
  Pane& pane = desk.session.panes[index];
  const PaneResult* result = desk.result(index);
  const bool has_title = result != nullptr && !result->title.empty();
  Captions top(area, {side, 0});
  const std::string& title = has_title ? result->title : pane.subject.title;
  top.add(fmt::format("{}   {}", pane_letter(index), title), pane_colour(index));
  if (desk.session.scene() && pane.problem.empty() && (title != pane.subject.title || !has_title || result->stale))
    top.add("preparing " + pane.subject.title, notice_colour);
  if (result == nullptr) return;
  top.add(result->note, notice_colour);
  if (desk.session.output().frozen && pane.subject.variant) top.add("levels and culling are frozen", notice_colour);
  if (shrunk) top.add("shrunk to fit", notice_colour);
  if (result->stale || area.size.y < em(10)) return;
  Captions(area, {side, 1}).add_packed(main_figures(result->figures), ImGui::GetColorU32(ImGuiCol_Text));
}

void show_problem(Pane& pane, const PaneResult* result, const Area& area) {
  const std::string& problem = pane.problem.empty() && result != nullptr ? result->problem : pane.problem;
  if (problem.empty()) return;
  const glm::vec2 middle = area.corner + glm::vec2(0, area.size.y / 2);
  Captions({area.corner, {area.size.x, area.size.y / 2}}, {0, 1}).add(problem, error_colour);
  if (pane.problem.empty()) return;
  ImGui::SetCursorScreenPos(middle + glm::vec2(em(0.4F), 0));
  ImGui::PushID(pane.id);
  if (ImGui::Button("Build it again")) pane.problem.clear();
  ImGui::PopID();
}

/// `share` is the mouse's place in the picture, from 0 to 1.
void aim_ball(Session& session, glm::vec2 share) {
  const Output& output = session.output();
  if (!output.scene || output.scene->bodies.steered() == nullptr) return;
  session.manner.ball = ball_foot_along(*output.scene, output.view.camera,
                                        output.view.ray_from_clip() * glm::vec3(2.0F * share - 1.0F, 1));
}

}  // namespace

std::vector<PanesPanel::Placed> PanesPanel::place(Desk& desk, const Area& whole) {
  Session& session = desk.session;
  const Arrangement arrangement = desk.preferences.arrangement;
  const auto count = static_cast<int>(session.panes.size());
  const glm::ivec2 grid = arrangement == Arrangement::grid ? grid_for(count, whole.size) : glm::ivec2(1);
  const float gap = em(0.2F);
  const glm::vec2 cell = glm::floor((whole.size + gap) / glm::vec2(grid)) - gap;
  const glm::ivec2 fitting_px =
      glm::clamp(cell * glm::vec2(ImGui::GetIO().DisplayFramebufferScale), static_cast<float>(image_side_range_px.low),
                 static_cast<float>(image_side_range_px.high));
  const glm::ivec2 size_px = session.fixed_size_px.value_or(fitting_px);
  if (std::exchange(session.framing.size_px, size_px) != size_px && session.scene()) desk.stir();

  const Area picture = centred(size_px, whole);
  if (arrangement == Arrangement::flip) return {{desk.selected, whole, picture}};
  if (arrangement == Arrangement::wipe) {
    const float left = wipe_x(picture, desk.preferences.wipe) - whole.corner.x;
    return {{0, {whole.corner, {left, whole.size.y}}, picture},
            {std::max<size_t>(desk.selected, 1),
             {whole.corner + glm::vec2(left, 0), whole.size - glm::vec2(left, 0)},
             picture,
             1}};
  }
  std::vector<Placed> placed;
  for (int index = 0; index < count; ++index) {
    const Area own{whole.corner + glm::vec2(index % grid.x, index / grid.x) * (cell + gap), cell};
    placed.push_back({static_cast<size_t>(index), own, centred(size_px, own)});
  }
  return placed;
}

void PanesPanel::draw_pane(Desk& desk, const Placed& placed) {
  const auto& [index, shown, picture, side] = placed;
  const PaneResult* result = desk.result(index);
  const Output& output = desk.session.output();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImGui::PushClipRect(shown.corner, shown.end(), true);
  if (result != nullptr && result->picture) {
    const ImU32 tint = result->stale ? IM_COL32(110, 110, 110, 255) : IM_COL32_WHITE;
    list.AddImage(images_.at(index).of(result->picture), picture.corner, picture.end(), {0, 0}, {1, 1}, tint);
  } else {
    list.AddRectFilled(picture.corner, picture.end(), IM_COL32(18, 19, 21, 255));
  }
  if (desk.labels) {
    if (output.frozen && output.frozen->camera != output.view.camera)
      draw_frustum(*output.frozen, output.view, picture);
    const float size_px = picture.size.x * ImGui::GetIO().DisplayFramebufferScale.x;
    add_captions(desk, index, shown, side, size_px + 0.5F < static_cast<float>(desk.session.framing.size_px.x));
  }
  show_problem(desk.session.panes[index], result, shown);
  ImGui::PopClipRect();
}

bool PanesPanel::drag_wipe(Desk& desk, const Area& picture) {
  float& wipe = desk.preferences.wipe;
  const float x = wipe_x(picture, wipe);
  ImGui::SetCursorScreenPos({x - em(0.6F), picture.corner.y});
  ImGui::InvisibleButton("wipe", {em(1.2F), picture.size.y});
  const bool held = ImGui::IsItemHovered() || ImGui::IsItemActive();
  if (held) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActive())
    wipe = std::clamp((ImGui::GetMousePos().x - picture.corner.x) / picture.size.x, 0.0F, 1.0F);
  return held;
}

void PanesPanel::magnify(const Desk& desk, const Area& picture) {
  constexpr int reach_px = 10;
  constexpr float across = 2 * reach_px + 1;
  const float zoom = em(0.5F);
  const glm::vec2 share = (glm::vec2(ImGui::GetMousePos()) - picture.corner) / picture.size;
  if (!ImGui::BeginTooltip()) return;
  const glm::ivec2 place = share * glm::vec2(desk.session.framing.size_px);
  text(fmt::format("pixel {}, {}", place.x, place.y));
  for (size_t index = 0, drawn = 0; index < desk.session.panes.size(); ++index) {
    const PaneResult* result = desk.result(index);
    if (result == nullptr || !result->picture || result->stale) continue;
    const Image8& image = *result->picture;
    const glm::vec2 size(image.width, image.height);
    const glm::vec2 pixel = glm::clamp(glm::floor(share * size), glm::vec2(0), size - 1.0F);
    const glm::vec2 low = pixel - float{reach_px};
    if (drawn++ > 0) ImGui::SameLine();
    ImGui::BeginGroup();
    const glm::vec2 centre = glm::vec2(ImGui::GetCursorScreenPos()) + reach_px * zoom;
    ImGui::Image(images_.at(index).of(result->picture), glm::vec2(across * zoom), low / size, (low + across) / size);
    ImGui::GetWindowDrawList()->AddRect(centre - 1.0F, centre + zoom + 1.0F, IM_COL32_WHITE);
    const Rgba8 value = image.at(static_cast<int>(pixel.x), static_cast<int>(pixel.y));
    ImGui::PushStyleColor(ImGuiCol_Text, pane_colour(index));
    text(fmt::format("{}   {} {} {}", pane_letter(index), value.r, value.g, value.b));
    ImGui::PopStyleColor();
    ImGui::EndGroup();
  }
  ImGui::EndTooltip();
}

void PanesPanel::draw(Desk& desk, glm::vec2 size) {
  const Area whole{ImGui::GetCursorScreenPos(), glm::max(glm::floor(size), em(3))};
  ImGui::SetNextItemAllowOverlap();
  ImGui::InvisibleButton(
      "panes", whole.size,
      ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
  const bool hovered = ImGui::IsItemHovered();
  const bool dragged = ImGui::IsItemActive();
  const bool clicked = ImGui::IsItemClicked();
  std::vector<Placed> placed = place(desk, whole);
  const Area picture = placed.front().picture;
  const bool wipes = desk.preferences.arrangement == Arrangement::wipe;
  const bool on_wipe = wipes && drag_wipe(desk, picture);
  if (on_wipe) placed = place(desk, whole);

  for (Pane& pane : desk.session.panes) pane.hidden = true;
  for (const Placed& each : placed) {
    desk.session.panes[each.pane].hidden = false;
    draw_pane(desk, each);
    if (!hovered || !each.shown.holds(ImGui::GetMousePos())) continue;
    if (clicked && !wipes) desk.selected = each.pane;
    if (desk.session.manner.pushes)
      aim_ball(desk.session, (glm::vec2(ImGui::GetMousePos()) - each.picture.corner) / each.picture.size);
    if (desk.magnifier && !dragged && each.picture.holds(ImGui::GetMousePos())) magnify(desk, each.picture);
  }
  if (wipes && (desk.labels || on_wipe)) {
    const glm::vec2 top(wipe_x(picture, desk.preferences.wipe), picture.corner.y);
    const ImU32 colour = on_wipe ? accent_colour : IM_COL32_WHITE;
    ImGui::GetWindowDrawList()->AddRectFilled(top - glm::vec2(1, 0), top + glm::vec2(1, picture.size.y), colour);
    ImGui::GetWindowDrawList()->AddCircleFilled(top + glm::vec2(0, picture.size.y / 2), em(0.45F), colour);
  }
  camera_input_.steer(desk, hovered, dragged, picture.size.y);
  ImGui::SetCursorScreenPos(whole.corner);
  ImGui::Dummy(whole.size);
}

}  // namespace forestlod::viewer
