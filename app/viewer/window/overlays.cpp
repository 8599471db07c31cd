#include "app/viewer/window/overlays.hpp"

#include "core/experiment/false_colour.hpp"

namespace forestlod::viewer {
namespace {

struct Mark {
  float place;
  std::string label;
};

void draw_ramp(const std::vector<Mark>& marks) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const glm::vec2 corner = ImGui::GetCursorScreenPos();
  const glm::vec2 size(em(18), ImGui::GetFrameHeight());
  constexpr int steps = 16;
  for (int step = 0; step < steps; ++step) {
    const glm::vec2 ends = glm::vec2(step, step + 1) / float{steps};
    const ImU32 left = colour_of(heat(ends.x));
    const ImU32 right = colour_of(heat(ends.y));
    list.AddRectFilledMultiColor(corner + size * glm::vec2(ends.x, 0), corner + size * glm::vec2(ends.y, 1), left,
                                 right, right, left);
  }
  for (const auto& [place, label] : marks) {
    const glm::vec2 words = ImGui::CalcTextSize(label.c_str());
    const float x = std::clamp(place * size.x - words.x / 2, em(0.2F), size.x - words.x - em(0.2F));
    list.AddText(corner + glm::vec2(x, (size.y - words.y) / 2), place > 0.6F ? IM_COL32_BLACK : IM_COL32_WHITE,
                 label.c_str());
  }
  ImGui::Dummy(size);
}

void draw_levels() {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const glm::vec2 size(em(1.7F), ImGui::GetFrameHeight());
  for (size_t level = 0; level < level_colour_count; ++level) {
    if (level > 0) ImGui::SameLine(0, 1);
    const glm::vec2 corner = ImGui::GetCursorScreenPos();
    const std::string label = fmt::format("{}{}", level, level + 1 == level_colour_count ? "+" : "");
    list.AddRectFilled(corner, corner + size, colour_of(level_colour(level)));
    list.AddText(corner + (size - glm::vec2(ImGui::CalcTextSize(label.c_str()))) / 2.0F, IM_COL32_BLACK, label.c_str());
    ImGui::Dummy(size);
  }
}

}  // namespace

Captions::Captions(const Area& area, glm::vec2 anchor)
    : anchor_(anchor),
      at_(area.corner + anchor * area.size + (1.0F - 2.0F * anchor) * em(0.4F)),
      width_(std::max(area.size.x - em(1.6F), em(4))) {}

void Captions::add(const std::string& words, ImU32 colour) {
  if (words.empty()) return;
  const glm::vec2 margin(em(0.4F), em(0.15F));
  const glm::vec2 size = glm::vec2(ImGui::CalcTextSize(words.c_str(), nullptr, false, width_)) + 2.0F * margin;
  const glm::vec2 corner = glm::floor(at_ - anchor_ * size);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, corner + size, IM_COL32(16, 17, 19, 215), em(0.2F));
  list.AddText(nullptr, 0, corner + margin, colour, words.c_str(), nullptr, width_);
  at_.y += (1 - 2 * anchor_.y) * (size.y + em(0.15F));
}

void Captions::add_packed(const std::vector<std::string>& items, ImU32 colour) {
  std::string lines;
  for (const std::string& item : items) {
    const bool fits = ImGui::CalcTextSize(fmt::format("{}  ·  {}", lines, item).c_str()).x < width_;
    lines += (lines.empty() ? "" : fits ? "  ·  " : "\n") + item;
  }
  add(lines, colour);
}

std::vector<std::string> main_figures(const FrameResult& figures) {
  std::vector<std::string> items;
  const auto add = [&](Reading value, fmt::format_string<double> form, double unit = 1) {
    if (value) items.push_back(fmt::format(form, *value / unit));
  };
  add(figures.frame_ms, "{:.1f} ms");
  if (figures.triangles >= 1e6) {
    add(figures.triangles, "{:.2f} M triangles", 1e6);
  } else {
    add(figures.triangles, "{:.0f} triangles");
  }
  add(figures.overdraw, "overdraw {:.1f}");
  add(figures.flip, "flip {:.3f}");
  add(figures.coverage, "coverage {:.2f}");
  return items;
}

void draw_legend(Show show) {
  std::vector<Mark> marks;
  std::string_view meaning = "level; 0 is the finest, and wood is darker";
  if (show == Show::overdraw) {
    for (const uint32_t count : {0U, 1U, 4U, 16U, 64U}) marks.push_back({overdraw_heat(count), std::to_string(count)});
    marks.back().label += "+";
    meaning = "fragments a pixel, before any test";
  } else if (show == Show::error) {
    for (const float error : {0.0F, 0.25F, 0.5F, 0.75F, 1.0F}) marks.push_back({error, fmt::format("{}", error)});
    meaning = "FLIP against the reference";
  }
  marks.empty() ? draw_levels() : draw_ramp(marks);
  ImGui::SameLine();
  ImGui::AlignTextToFramePadding();
  text(meaning);
}

void draw_frustum(const View& frozen, const View& view, const Area& picture) {
  const glm::mat4 clip_from_world = view.clip_from_world();
  const auto line = [&](glm::vec3 from, glm::vec3 to) {
    glm::vec4 a = clip_from_world * glm::vec4(from, 1);
    glm::vec4 b = clip_from_world * glm::vec4(to, 1);
    // Cut to the frame in clip space, since an end may be behind the eye.
    for (const glm::vec4 plane : {glm::vec4(1, 0, 0, 1), {-1, 0, 0, 1}, {0, 1, 0, 1}, {0, -1, 0, 1}, {0, 0, -1, 1}}) {
      const float at_a = glm::dot(plane, a);
      const float at_b = glm::dot(plane, b);
      if (at_a < 0 && at_b < 0) return;
      if (at_a < 0 || at_b < 0) (at_a < 0 ? a : b) = glm::mix(a, b, at_a / (at_a - at_b));
    }
    const auto on_screen = [&](glm::vec4 clip) {
      return picture.corner + (glm::vec2(clip) / clip.w + 1.0F) / 2.0F * picture.size;
    };
    ImGui::GetWindowDrawList()->AddLine(on_screen(a), on_screen(b), notice_colour, em(0.1F));
  };
  const glm::vec3 eye = frozen.camera.eye;
  const glm::mat3 rays = frozen.ray_from_clip() * glm::distance(eye, frozen.camera.target);
  constexpr std::array<glm::vec3, 4> corners{{{-1, -1, 1}, {1, -1, 1}, {1, 1, 1}, {-1, 1, 1}}};
  for (size_t index = 0; index < corners.size(); ++index) {
    line(eye, eye + rays * corners.at(index));
    line(eye + rays * corners.at(index), eye + rays * corners.at((index + 1) % corners.size()));
  }
}

}  // namespace forestlod::viewer
