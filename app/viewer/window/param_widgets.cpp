#include "app/viewer/window/param_widgets.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/viewer/window/imgui.hpp"
#include "core/experiment/series.hpp"

namespace forestlod::viewer {
namespace {

/// Logarithmic where a linear slider would crowd the useful values into its first pixels.
ImGuiSliderFlags slider_flags(Range range) {
  const bool wide = range.low > 0    ? range.high / range.low >= 50
                    : range.low == 0 ? range.high > 360
                                     : range.high > 1000;
  return ImGuiSliderFlags_AlwaysClamp | (wide ? ImGuiSliderFlags_Logarithmic : 0);
}

struct Control {
  const Param& param;

  bool operator()(bool* value) const { return ImGui::Checkbox("##", value); }
  bool operator()(int* value) const {
    return ImGui::SliderInt("##", value, static_cast<int>(param.range.low), static_cast<int>(param.range.high), "%d",
                            slider_flags(param.range));
  }
  bool operator()(float* value) const { return slide(value, 1); }
  bool operator()(glm::vec3* value) const {
    if (param.name.find("colour") != std::string_view::npos && param.range.high == 1)
      return ImGui::ColorEdit3("##", &value->x, ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_Float);
    return slide(&value->x, 3);
  }
  bool operator()(const Choice& choice) const {
    const size_t before = choice.get();
    if (!ImGui::BeginCombo("##", std::string(choice.names[before]).c_str())) return false;
    for (size_t index = 0; index < choice.names.size(); ++index) {
      if (selectable(static_cast<int>(index), choice.names[index], index == before)) choice.set(index);
    }
    ImGui::EndCombo();
    return choice.get() != before;
  }

  bool slide(float* values, int count) const {
    const auto low = static_cast<float>(param.range.low);
    const auto high = static_cast<float>(param.range.high);
    return ImGui::SliderScalarN("##", ImGuiDataType_Float, values, count, &low, &high, "%.5g",
                                slider_flags(param.range));
  }
};

/// Not through JSON, since a usual value may stand for "unset" and lie outside the range.
void copy_value(const Param& from, const Param& to) {
  std::visit(
      [&]<class Member>(const Member& member) {
        if constexpr (std::is_pointer_v<Member>) {
          *member = *std::get<Member>(from.member);
        } else {
          member.set(std::get<Choice>(from.member).get());
        }
      },
      to.member);
}

void edit_param(const Param& param, const Param& usual, ParamEdit& edit) {
  const Json usual_value = usual.value();
  ImGui::BeginGroup();
  const float start = ImGui::GetCursorPosX();
  const float label_width = std::min(std::round(ImGui::GetContentRegionAvail().x * 0.45F), em(11));
  ImGui::AlignTextToFramePadding();
  ImGui::PushStyleColor(ImGuiCol_Text,
                        param.value() == usual_value ? ImGui::GetColorU32(ImGuiCol_Text) : accent_colour);
  text(param.name);
  ImGui::PopStyleColor();
  ImGui::SameLine();
  ImGui::SetCursorPosX(start + label_width);
  ImGui::SetNextItemWidth(-1);
  const bool changed = std::visit(Control{param}, param.member);
  const bool finished = ImGui::IsItemDeactivatedAfterEdit() || (changed && !ImGui::IsAnyItemActive());
  ImGui::EndGroup();
  if (finished && param.order == Order::ascending)
    std::ranges::sort(std::span(&std::get<glm::vec3*>(param.member)->x, 3));
  const bool restored = ImGui::IsItemClicked(ImGuiMouseButton_Right);
  if (restored) copy_value(usual, param);
  if (!ImGui::IsAnyItemActive()) {
    tooltip(fmt::format("{}\n\n{}: {}.\nRight-click for {}. Ctrl+click a slider to type.", param.help, param.name,
                        param.allowed_values(), value_text(usual_value)));
  }
  if (changed || restored) edit.changed = &param;
  edit.finished |= finished || restored;
}

}  // namespace

ParamEdit edit_params(const Params& params, const Params& usual) {
  ParamEdit edit;
  for (size_t index = 0; index < params.size(); ++index) {
    ImGui::PushID(params[index].name.data(), params[index].name.data() + params[index].name.size());
    edit_param(params[index], usual[index], edit);
    ImGui::PopID();
  }
  return edit;
}

bool choose_among(const Choice& choice, std::string_view help) {
  const size_t before = choice.get();
  ImGui::BeginGroup();
  for (size_t index = 0; index < choice.names.size(); ++index) {
    if (index > 0) ImGui::SameLine(0, 1);
    if (lit_button(std::string(choice.names[index]), index == before)) choice.set(index);
  }
  ImGui::EndGroup();
  tooltip(help);
  return choice.get() != before;
}

}  // namespace forestlod::viewer
