#include "app/viewer/window/atlas_window.hpp"

#include "app/viewer/window/param_widgets.hpp"

namespace forestlod::viewer {
namespace {

/// Keeps `chosen` among the `count` names, and returns it.
size_t pick(const char* id, size_t& chosen, size_t count, auto name_of_row) {
  chosen = std::min(chosen, count - 1);
  ImGui::SetNextItemWidth(em(9));
  if (ImGui::BeginCombo(id, std::string(name_of_row(chosen)).c_str(), ImGuiComboFlags_HeightLarge)) {
    for (size_t row = 0; row < count; ++row) {
      if (selectable(static_cast<int>(row), name_of_row(row), row == chosen)) chosen = row;
    }
    ImGui::EndCombo();
  }
  tooltip(id + 2);
  ImGui::SameLine();
  return chosen;
}

Rgba8 over_chequers(Rgba8 texel, int x, int y) {
  const glm::vec3 chequer((x / 8 + y / 8) % 2 == 0 ? 150 : 175);
  return {glm::mix(chequer, glm::vec3(texel), static_cast<float>(texel.a) / 255), 255};
}

}  // namespace

void AtlasWindow::show(const std::shared_ptr<const Built>& built, const Texture& texture) {
  const int last_mip = static_cast<int>(texture.mips.size()) - 1;
  ImGui::SetNextItemWidth(em(6));
  ImGui::SliderInt("##mip", &mip_, 0, last_mip, "mip %d", ImGuiSliderFlags_AlwaysClamp);
  tooltip("Mip 0 is the finest");
  mip_ = std::min(mip_, last_mip);
  static constexpr std::array<std::string_view, 3> channel_names{"rgb", "rgba", "alpha"};
  choose_among({&channels_, channel_names}, "Which channels show");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(8));
  ImGui::SliderFloat("##zoom", &zoom_, 1, 32, "zoom %.1f", ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  tooltip("1 fits the window");
  const Image8& mip = texture.mips[static_cast<size_t>(mip_)];
  ImGui::SameLine();
  text(fmt::format("{} × {} texels; {:.2f} MB with mips", mip.width, mip.height,
                   static_cast<double>(texture.bytes()) / 1e6));

  if (owner_.lock() != built || source_ != std::pair(&mip, channels_)) {
    Image8 painted = mip;
    for (int y = 0; y < mip.height && channels_ != Channels::colour; ++y) {
      for (int x = 0; x < mip.width; ++x) {
        Rgba8& texel = painted.at(x, y);
        texel = channels_ == Channels::alpha ? Rgba8(texel.a) : over_chequers(texel, x, y);
      }
    }
    painted_ = std::make_shared<Image8>(std::move(painted));
    owner_ = built;
    source_ = {&mip, channels_};
  }
  const glm::vec2 size(mip.width, mip.height);
  const glm::vec2 fit = (glm::vec2(ImGui::GetContentRegionAvail()) - 2.0F) / size;
  ImGui::BeginChild("texels", {}, 0, ImGuiWindowFlags_HorizontalScrollbar);
  ImGui::Image(image_.of(painted_), size * (std::min(fit.x, fit.y) * zoom_));
  ImGui::EndChild();
}

void AtlasWindow::draw(Desk& desk) {
  if (!desk.shows_atlases) return;
  const std::shared_ptr<const Built>& built = desk.pane().built;
  ImGui::SetNextWindowSize({em(38), em(34)}, ImGuiCond_FirstUseEver);
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_FirstUseEver, {0.5F, 0.5F});
  const std::string title =
      fmt::format("Atlases of {}  {}###atlases", pane_letter(desk.selected), built ? built->subject.title : "");
  if (ImGui::Begin(title.c_str(), &desk.shows_atlases, ImGuiWindowFlags_NoCollapse) && built) {
    const std::vector<Stand>& stands = built->scene->stands;
    pick("##The prototype", stand_, stands.size(),
         [&](size_t row) { return fmt::format("{}  {}", row, stands[row].prototype.name); });
    std::vector<NamedAtlas> atlases = built->technique ? built->technique->atlases(stand_) : std::vector<NamedAtlas>();
    std::erase_if(atlases, [](const NamedAtlas& named) { return named.atlas->cells.empty(); });
    if (atlases.empty()) {
      aside("It bakes no atlas for this tree. Select another pane.");
    } else {
      pick("##The atlas", atlas_, atlases.size(), [&](size_t row) { return atlases[row].name; });
      const std::vector<AtlasTexture> layers = textures_of(*atlases[atlas_].atlas);
      pick("##Its layer", layer_, layers.size(), [&](size_t row) { return layers[row].kind; });
      show(built, *layers[layer_].texture);
    }
  }
  ImGui::End();
}

}  // namespace forestlod::viewer
