#include "app/viewer/window/theme.hpp"

#include "app/viewer/window/imgui.hpp"
// It must follow imgui.hpp.
#include <implot.h>

namespace forestlod::viewer {

void apply_theme(float scale) {
  ImGuiStyle& style = ImGui::GetStyle() = {};
  const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  // Neutral greys, which leave the judging of colour to the panes.
  paint(IM_COL32(226, 228, 230, 255), {ImGuiCol_Text});
  paint(IM_COL32(146, 150, 156, 255), {ImGuiCol_TextDisabled});
  paint(IM_COL32(28, 29, 32, 255), {ImGuiCol_WindowBg});
  paint(IM_COL32(37, 39, 43, 255),
        {ImGuiCol_PopupBg, ImGuiCol_MenuBarBg, ImGuiCol_TableHeaderBg, ImGuiCol_Tab, ImGuiCol_TitleBg});
  paint(IM_COL32(49, 52, 57, 255), {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_TitleBgActive});
  paint(IM_COL32(66, 70, 77, 255),
        {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
         ImGuiCol_TabHovered, ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ResizeGrip});
  paint(IM_COL32(52, 108, 68, 255), {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TabSelected,
                                     ImGuiCol_TextSelectedBg, ImGuiCol_PlotHistogram});
  paint(IM_COL32(72, 138, 88, 255), {ImGuiCol_SliderGrab});
  paint(accent_colour, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_NavCursor});
  paint(IM_COL32(0, 0, 0, 0), {ImGuiCol_ScrollbarBg, ImGuiCol_ModalWindowDimBg});
  style.FrameRounding = style.GrabRounding = style.TabRounding = 3;
  style.FramePadding = {7, 3};
  style.ItemSpacing = {7, 4};
  style.ScrollbarSize = 11;
  style.GrabMinSize = 7;
  style.ScaleAllSizes(scale);
  style.FontSizeBase = 16;
  style.FontScaleDpi = scale;

  ImPlotStyle& plots = ImPlot::GetStyle();
  plots.Colors[ImPlotCol_FrameBg] = plots.Colors[ImPlotCol_PlotBg] = {0, 0, 0, 0};
  plots.PlotPadding = glm::vec2(5 * scale);
  plots.PlotMinSize = {0, 0};
  plots.LineWeight = 1.5F * scale;
  plots.MarkerSize = 2.5F * scale;
  plots.FitPadding = {0, 0.25F};
}

}  // namespace forestlod::viewer
