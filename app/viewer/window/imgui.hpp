#pragma once

#include <fmt/format.h>

#include <glm/glm.hpp>
#include <utility>

#define IM_VEC2_CLASS_EXTRA                                  \
  constexpr ImVec2(glm::vec2 from) : x(from.x), y(from.y) {} \
  operator glm::vec2() const { return {x, y}; }
#include <imgui.h>
#include <imgui_stdlib.h>

#include "core/image/image.hpp"

// Dear ImGui, with glm's vectors and the few helpers that every panel uses.

namespace forestlod::viewer {

inline constexpr ImU32 accent_colour = IM_COL32(126, 200, 120, 255);
inline constexpr ImU32 notice_colour = IM_COL32(255, 205, 110, 255);
inline constexpr ImU32 error_colour = IM_COL32(255, 130, 120, 255);

/// Lengths are in lines of text, so that they follow the display's scale.
inline float em(float lines) { return std::round(lines * ImGui::GetFontSize()); }

inline ImU32 colour_of(Rgba8 colour) { return IM_COL32(colour.r, colour.g, colour.b, 255); }

/// A user's text is never a format.
inline void text(std::string_view words) { ImGui::TextUnformatted(words.data(), words.data() + words.size()); }

inline void wrapped(std::string_view words, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::PushTextWrapPos();
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
}

inline void aside(std::string_view words) { wrapped(words, ImGui::GetColorU32(ImGuiCol_TextDisabled)); }

/// Of the last item.
inline void tooltip(std::string_view words) {
  if (!ImGui::BeginItemTooltip()) return;
  ImGui::PushTextWrapPos(em(26));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

/// A row of a list whose text may be a user's, where ImGui would read "##" as the start of an id.
inline bool selectable(int id, std::string_view words, bool selected, ImGuiSelectableFlags flags = 0) {
  ImGui::PushID(id);
  const float start = ImGui::GetCursorPosX();
  const bool clicked = ImGui::Selectable("##row", selected, flags);
  ImGui::SameLine(start);
  text(words);
  ImGui::PopID();
  return clicked;
}

/// A button that stays lit.
inline bool lit_button(const std::string& label, bool lit) {
  ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetColorU32(lit ? ImGuiCol_ButtonActive : ImGuiCol_Button));
  const bool clicked = ImGui::Button(label.c_str());
  ImGui::PopStyleColor();
  return clicked;
}

/// Each pane keeps its letter and its colour in labels, plots and tables.
inline std::string pane_letter(size_t index) { return {static_cast<char>('A' + index)}; }
inline ImU32 pane_colour(size_t index) {
  constexpr std::array colours{IM_COL32(86, 180, 233, 255), IM_COL32(240, 165, 30, 255), IM_COL32(60, 200, 150, 255),
                               IM_COL32(220, 140, 190, 255)};
  return colours.at(index);
}

}  // namespace forestlod::viewer
