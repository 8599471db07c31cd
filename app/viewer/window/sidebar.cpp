#include "app/viewer/window/sidebar.hpp"

#include <nlohmann/json.hpp>

#include "app/viewer/window/imgui.hpp"
#include "app/viewer/window/param_widgets.hpp"

namespace forestlod::viewer {
namespace {

void choose_subject(Pane& pane, const Registry& registry) {
  const std::string name = pane.subject.variant ? pane.subject.variant->technique : pane.subject.title;
  if (!ImGui::BeginCombo("##subject", name.c_str(), ImGuiComboFlags_HeightLarge)) return;
  for (int row = 0; const TechniqueInfo& technique : registry) {
    if (selectable(row++, technique.name, technique.name == name) && technique.name != name)
      pane.choose(subject_of(technique, registry));
    tooltip(technique.summary);
  }
  if (selectable(-1, "reference", !pane.subject.variant)) pane.choose({});
  tooltip("The ray-traced truth, which refines while the camera rests");
  ImGui::EndCombo();
}

void list_panes(Desk& desk) {
  Session& session = desk.session;
  std::optional<size_t> removed;
  for (size_t index = 0; index < session.panes.size(); ++index) {
    ImGui::PushID(session.panes[index].id);
    ImGui::PushStyleColor(ImGuiCol_Text, pane_colour(index));
    if (ImGui::RadioButton(pane_letter(index).c_str(), desk.selected == index)) desk.selected = index;
    ImGui::PopStyleColor();
    tooltip("Shows this pane's settings below");
    ImGui::SameLine(em(3));
    ImGui::SetNextItemWidth(-em(2));
    choose_subject(session.panes[index], session.registry());
    if (ImGui::IsItemClicked()) desk.selected = index;
    ImGui::SameLine();
    ImGui::BeginDisabled(session.panes.size() == least_panes);
    if (ImGui::Button("×", {-1, 0})) removed = index;
    ImGui::EndDisabled();
    tooltip("Closes this pane. Two always stay");
    ImGui::PopID();
  }
  if (removed) session.panes.erase(session.panes.begin() + static_cast<ptrdiff_t>(*removed));
  desk.selected = std::min(desk.selected, session.panes.size() - 1);

  ImGui::BeginDisabled(session.panes.size() == most_panes);
  const bool copies = ImGui::Button(("Add a copy of " + pane_letter(desk.selected)).c_str());
  tooltip("To compare one technique with itself, at other settings");
  ImGui::SameLine();
  if (ImGui::Button("Add the reference") || copies) {
    session.add_pane(copies ? desk.pane().subject : Subject());
    desk.selected = session.panes.size() - 1;
  }
  ImGui::EndDisabled();
}

void draw_weather(Desk& desk) {
  Framing& framing = desk.session.framing;
  Environment shown = framing.weather();
  // The angles show where the clock has put the sun.
  const SunAngles sun = shown.sun();
  shown.sun_azimuth_deg = sun.azimuth_deg;
  shown.sun_elevation_deg = sun.elevation_deg;
  Environment usual = desk.session.opened_spec().environment;
  const std::vector<ParamSection> usual_sections = usual.sections();
  for (size_t index = 0; const ParamSection& section : shown.sections()) {
    const Params& usual_params = usual_sections[index++].params;
    const bool open = section.key == "sun" || section.key == "wind" || section.key == "seasons";
    if (!ImGui::CollapsingHeader(fmt::format("{}##section", section.key).c_str(),
                                 open ? ImGuiTreeNodeFlags_DefaultOpen : 0))
      continue;
    if (section.key == "wind") {
      ImGui::Checkbox("Keep it blowing", &desk.wind_blows);
      tooltip("Runs the wind's clock. The reference and the errors wait until it stops");
    }
    const ParamEdit edit = edit_params(section.params, usual_params);
    if (edit.changed == nullptr) continue;
    const bool was_still = !framing.weather().features().wind;
    framing.change_weather({{edit.changed->name, edit.changed->value()}});
    desk.wind_blows |= was_still && framing.weather().features().wind;
    if (!edit.finished) desk.stir();
  }
}

std::string name_of_entry(const TreeSpec& tree) {
  const auto* species = std::get_if<Species>(&tree.source);
  return species != nullptr ? species->name : std::get<std::filesystem::path>(tree.source).filename().string();
}

bool edit_species(Species& species, Species usual) {
  bool finished = false;
  const auto edit = [&](const std::string& title, const Params& params, const Params& usual_params) {
    ImGui::PushID(title.c_str());
    if (ImGui::CollapsingHeader(title.c_str(), title == "controls" ? ImGuiTreeNodeFlags_DefaultOpen : 0))
      finished |= edit_params(params, usual_params).finished;
    ImGui::PopID();
  };
  const std::vector<ParamSection> usual_sections = species_sections(usual);
  for (size_t index = 0; const ParamSection& section : species_sections(species))
    edit(std::string(section.key), section.params, usual_sections[index++].params);
  for (size_t index = 0; Op& op : species.recipe) edit("ops." + op.name, op.params(), usual.recipe[index++].params());
  return finished;
}

void draw_trees(Desk& desk) {
  Session& session = desk.session;
  SceneSpec& draft = session.draft;
  const SceneSpec& opened = session.opened_spec();
  aside(fmt::format("trees {}  ·  prototypes {}  ·  triangles {:.3g} M", session.scene()->tree_count(),
                    session.scene()->stands.size(), static_cast<double>(session.scene()->triangle_count()) / 1e6));
  SceneSpec usual_scene{
      .seed = opened.seed, .canopy_texel_m = opened.canopy_texel_m, .leaves_only = opened.leaves_only};
  bool finished = edit_params(scene_params(draft), scene_params(usual_scene)).finished;
  ImGui::Separator();
  ImGui::SetNextItemWidth(-1);
  if (ImGui::BeginCombo("##entry", name_of_entry(draft.trees[desk.entry]).c_str())) {
    for (size_t entry = 0; entry < draft.trees.size(); ++entry) {
      if (selectable(static_cast<int>(entry), name_of_entry(draft.trees[entry]), entry == desk.entry))
        desk.entry = entry;
    }
    ImGui::EndCombo();
  }
  tooltip("Which of the scene's entries the controls below change");
  TreeSpec& tree = draft.trees[desk.entry];
  const TreeSpec& first = opened.trees[desk.entry];
  // A copy of a million positions in every frame would be felt.
  TreeSpec usual{first.source, first.count, first.grade, first.prototypes};
  usual.planting.positions.resize(first.planting.positions.empty() ? 0 : 1);
  finished |= edit_params(tree_params(tree), tree_params(usual)).finished;
  if (auto* species = std::get_if<Species>(&tree.source)) {
    finished |= edit_species(*species, std::get<Species>(usual.source));
  } else {
    aside("A model has no sliders.");
  }
  if (finished) session.regrow();
}

void draw_frame(Desk& desk) {
  Session& session = desk.session;
  bool fits = !session.fixed_size_px;
  glm::ivec2 size_px = session.framing.size_px;
  Camera camera = session.camera().value_or(Camera());
  const float fov_deg = camera.fov_deg;
  const auto params = [](bool& fit, glm::ivec2& size, float& fov, Framing& framing, Manner& manner) -> Params {
    return {{"fit_to_window", &fit, {}, "Whether the pictures take the size of their panes"},
            {"width", &size.x, image_side_range_px, "Of each picture, in pixels"},
            {"height", &size.y, image_side_range_px, "Of each picture, in pixels"},
            {"fov_deg", &fov, {1, 120}, "The camera's vertical field of view"},
            {"duration_s", &framing.duration_s, duration_range_s, "How long a built-in path lasts"},
            {"aa", Choice(&framing.aa.method, aa_names), {}, "How every technique is anti-aliased"},
            {"alpha_to_coverage", &framing.aa.alpha_to_coverage, {}, "Whether alpha picks the samples, under msaa"},
            {"errors", &manner.measures_errors, {}, "Whether the reference is traced at rest, for flip and coverage"},
            {"drop_resolution", &manner.drops_resolution, {}, "Whether a software driver draws smaller while moving"}};
  };
  bool usual_fit = true;
  glm::ivec2 usual_size_px = fits ? size_px : Framing().size_px;
  Camera usual_camera;
  Framing usual_framing;
  Manner usual_manner;
  const Params shown = params(fits, size_px, camera.fov_deg, session.framing, session.manner);
  const ParamEdit edit =
      edit_params(shown, params(usual_fit, usual_size_px, usual_camera.fov_deg, usual_framing, usual_manner));
  if (edit.changed == nullptr) return;
  if (!edit.finished) desk.stir();
  if (camera.fov_deg != fov_deg && session.camera()) session.move_camera(camera);
  session.fixed_size_px = fits && size_px == session.framing.size_px ? std::nullopt : std::optional(size_px);
}

}  // namespace

void Sidebar::draw_technique(Desk& desk) {
  Pane& pane = desk.pane();
  const Registry& registry = desk.session.registry();
  ImGui::SeparatorText(("Settings of " + pane_letter(desk.selected)).c_str());
  if (!pane.subject.variant) return aside("The reference has no settings.");
  const TechniqueInfo& technique = pane.subject.variant->info(registry);
  if (!edited_ || edited_from_ != pane.subject.variant) {
    edited_from_ = *pane.subject.variant;
    edited_ = edited_from_.make(registry);
  }
  const Params params = edited_->params();
  const std::unique_ptr<Technique> usual = technique.make();
  const Api api = edited_->api();
  if (edit_params(params, usual->params()).finished) {
    pane.choose({{edited_from_.technique, params_to_json(params).dump()}, registry});
    edited_.reset();
  }
  ImGui::Spacing();
  aside(fmt::format("{}. It draws on {}.", technique.summary, api == Api::gl ? "OpenGL" : "Vulkan"));
}

void Sidebar::draw(Desk& desk) {
  if (!ImGui::BeginTabBar("controls")) return;
  const auto tab = [&](const char* title, auto draw_contents) {
    ImGui::SetNextItemWidth(em(5));
    if (!ImGui::BeginTabItem(title)) return;
    if (ImGui::BeginChild(title) && desk.session.scene()) draw_contents();
    ImGui::EndChild();
    ImGui::EndTabItem();
  };
  tab("Panes", [&] {
    list_panes(desk);
    draw_technique(desk);
  });
  tab("Weather", [&] { draw_weather(desk); });
  tab("Trees", [&] {
    ImGui::BeginDisabled(desk.session.is_opening());
    draw_trees(desk);
    ImGui::EndDisabled();
  });
  tab("Frame", [&] { draw_frame(desk); });
  ImGui::EndTabBar();
}

}  // namespace forestlod::viewer
