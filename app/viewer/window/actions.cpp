#include "app/viewer/window/actions.hpp"

#include <imgui_internal.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/image/image_files.hpp"

namespace forestlod::viewer {
namespace {

std::string key_name(ImGuiKeyChord chord) {
  if (chord == ImGuiKey_None) return "";
  return fmt::format("{}{}{}", (chord & ImGuiMod_Ctrl) != 0 ? "Ctrl+" : "",
                     (chord & ImGuiMod_Shift) != 0 ? "Shift+" : "",
                     ImGui::GetKeyName(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_)));
}

/// ImGui sees only a frame's last state, so it misses a chord whose Ctrl is let go in the frame of its letter.
bool was_struck(ImGuiKeyChord chord) {
  ImGuiKeyChord held = ImGui::GetIO().KeyMods;
  for (const ImGuiInputEvent& event : ImGui::GetCurrentContext()->InputEventsTrail | std::views::reverse) {
    if (event.Type != ImGuiInputEventType_Key) continue;
    if ((event.Key.Key & ImGuiMod_Mask_) != 0) held = event.Key.Down ? held & ~event.Key.Key : held | event.Key.Key;
    if (event.Key.Down && (held | event.Key.Key) == chord) return true;
  }
  return false;
}

std::string file_text(const Json& value) { return json_text(value) + "\n"; }

template <class Enum>
Enum next_of(Enum value, std::span<const std::string_view> names) {
  return static_cast<Enum>((static_cast<size_t>(value) + 1) % names.size());
}

}  // namespace

Actions::Actions(Desk& desk, Window& window) : desk_(desk), window_(window) {
  add_file_actions();
  add_view_actions();
  add_camera_actions();
  actions_.push_back({"Help", "Keys and mouse", ImGuiKey_F1, [this] { desk_.shows_keys ^= true; }, {}, false});
}

void Actions::save(const std::string& what, std::string name, std::string bytes, std::function<void()> then) {
  dialog_.ask({"Save " + what, std::move(name),
               [this, bytes = std::move(bytes), then = std::move(then)](const std::filesystem::path& file) {
                 write_file(file, bytes);
                 desk_.confirm_saved(file);
                 then();
               }});
}

void Actions::add_file_actions() {
  Session& session = desk_.session;
  const auto add = [&](std::string name, ImGuiKeyChord key, std::function<void()> run, bool needs_scene = true) {
    actions_.push_back({"File", std::move(name), key, std::move(run), {}, needs_scene});
  };
  const auto open_file = [this](const std::filesystem::path& file) { open(file.string()); };
  const auto path_is_saved = [this, &session] {
    if (!session.framing.pose.camera) std::erase(desk_.transport.unsaved, session.framing.path);
  };
  add("Open…", ImGuiMod_Ctrl | ImGuiKey_O, [this, open_file] { dialog_.ask({"Open", "", open_file}); }, false);
  add("Save a screenshot…", ImGuiMod_Ctrl | ImGuiKey_S, [this] {
    dialog_.ask({"Save a screenshot", "screenshot.png", [this](const std::filesystem::path& file) {
                   require_writable(file.parent_path(), "the screenshot");
                   std::erase_if(desk_.session.messages,
                                 [](const Message& message) { return message.fleeting.has_value(); });
                   screenshot_ = file;
                   frames_to_screenshot_ = 2;
                 }});
  });
  add("Save the selected pane's picture…", ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_S, [this] {
    const PaneResult* result = desk_.result(desk_.selected);
    if (result == nullptr || !result->final)
      throw InputError("That pane's picture is not finished; let the camera rest");
    save("the picture of " + pane_letter(desk_.selected), slug(result->title) + ".png", encode_png(*result->picture));
  });
  add("Save the species…", ImGuiMod_Ctrl | ImGuiKey_T, [this, &session] {
    const auto* species = std::get_if<Species>(&session.spec().trees[desk_.entry].source);
    if (species == nullptr) throw InputError("The entry chosen under Trees is a model, and has no species to save");
    save("the species", slug(species->name) + "_species.json", file_text(species_to_json(*species)),
         [&session] { session.trees_unsaved &= session.spec().trees.size() > 1; });
  });
  add("Save the path or the pose…", ImGuiMod_Ctrl | ImGuiKey_P, [this, &session, path_is_saved] {
    const PathSpec course = session.framing.course();
    Json path = path_to_json(course);
    // In a file of its own, a path takes the file's name.
    if (path.is_string()) path = {{"shape", path}};
    path.erase("name");
    save(session.framing.pose.camera ? "the pose" : "the path", slug(course.name) + ".json", file_text(path),
         path_is_saved);
  });
  add("Save as an experiment…", ImGuiMod_Ctrl | ImGuiKey_E, [this, &session, path_is_saved] {
    save("the experiment", slug(session.spec().name) + "_experiment.json",
         file_text(experiment_to_json(session.experiment())), [&session, path_is_saved] {
           session.trees_unsaved = false;
           path_is_saved();
         });
  });
  add(
      "Cancel loading, or clear messages", ImGuiKey_Escape,
      [this, &session] {
        if (session.job() == nullptr) session.messages.clear();
        desk_.cancel();
      },
      false);
  add("Quit", ImGuiMod_Ctrl | ImGuiKey_Q, [this] { quit(); }, false);
}

void Actions::add_switch(std::string name, ImGuiKeyChord key, bool& on) {
  actions_.push_back({"View", std::move(name), key, [&on] { on = !on; }, [&on] { return on; }, false});
}

void Actions::add_view_actions() {
  Preferences& preferences = desk_.preferences;
  Manner& manner = desk_.session.manner;
  constexpr std::array names{"Colour", "Level of detail", "Overdraw", "Error"};
  for (int index = 0; const char* name : names) {
    const auto show = static_cast<Show>(index);
    actions_.push_back({"View", name, ImGuiKey_1 + index++, [&manner, show] { manner.show = show; },
                        [&manner, show] { return manner.show == show; }});
  }
  actions_.push_back({"View", "Next layout: grid, wipe, flip", ImGuiKey_L,
                      [&] { preferences.arrangement = next_of(preferences.arrangement, arrangement_names); }});
  actions_.push_back({"View", "Select the next pane, or flip to it", ImGuiKey_Tab,
                      [this] { desk_.selected = (desk_.selected + 1) % desk_.session.panes.size(); }});
  actions_.push_back({"View", "Freeze levels and culling", ImGuiKey_F, [this] { desk_.toggle_freeze(); },
                      [&manner] { return manner.frozen.has_value(); }});
  actions_.push_back({"View", "Push with a ball under the mouse", ImGuiKey_B, [this] { desk_.toggle_ball(); },
                      [&manner] { return manner.pushes; }});
  add_switch("Magnifier", ImGuiKey_M, desk_.magnifier);
  add_switch("Labels", ImGuiKey_H, desk_.labels);
  add_switch("Controls", ImGuiKey_F2, preferences.sidebar);
  add_switch("Plots and figures", ImGuiKey_F3, preferences.figures);
  add_switch("Atlases", ImGuiKey_F4, desk_.shows_atlases);
}

void Actions::add_camera_actions() {
  Transport& transport = desk_.transport;
  const auto add = [&](std::string name, ImGuiKeyChord key, std::function<void()> run) {
    actions_.push_back({"Camera", std::move(name), key, std::move(run)});
  };
  const auto step = [this](int ticks) {
    const Framing& framing = desk_.session.framing;
    if (const Flight* flight = desk_.session.flight())
      desk_.transport.seek(std::clamp(framing.pose.tick + ticks, 0, flight->tick_at(1)));
  };
  add("Next camera: orbit, fly, walk", ImGuiKey_C,
      [this] { desk_.set_steering(next_of(desk_.preferences.steering, steering_names)); });
  add("Play or pause the path", ImGuiKey_Space, [&] { transport.play(!transport.playing()); });
  add("One tick back", ImGuiKey_LeftArrow, [step] { step(-1); });
  add("One tick on", ImGuiKey_RightArrow, [step] { step(1); });
  add("To the path's start", ImGuiKey_Home, [&] { transport.seek(0); });
  add("Record a path, or stop", ImGuiKey_R, [&] { transport.record(!transport.recording()); });
}

void Actions::run(const Action& action) {
  if (action.needs_scene && !desk_.session.scene()) return;
  try {
    action.run();
  } catch (const InputError& error) {
    desk_.session.messages.push_back({error.what(), true});
  }
}

void Actions::open(const std::string& input) {
  risky_ = [this, input] { desk_.session.open(input); };
  at_risk_ = desk_.session.trees_unsaved ? "The changes to the trees are not saved." : "";
}

void Actions::quit() {
  risky_ = [this] { window_.close(); };
  at_risk_ = desk_.session.trees_unsaved ? "The changes to the trees are not saved. " : "";
  for (const auto& path : desk_.transport.unsaved)
    at_risk_ += fmt::format("The path \"{}\" is not saved. ", path->name);
}

void Actions::draw_warning() {
  if (at_risk_.empty()) return std::exchange(risky_, {})();
  if (!ImGui::IsPopupOpen("Unsaved work")) ImGui::OpenPopup("Unsaved work");
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({em(24), 0});
  if (!ImGui::BeginPopupModal("Unsaved work", nullptr, ImGuiWindowFlags_NoResize)) return;
  wrapped(at_risk_, notice_colour);
  if (ImGui::Button("Discard it (Delete)") || ImGui::IsKeyPressed(ImGuiKey_Delete)) std::exchange(risky_, {})();
  ImGui::SameLine();
  if (lit_button("Go back (Esc)", true) || ImGui::IsKeyPressed(ImGuiKey_Escape)) risky_ = {};
  if (!risky_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void Actions::draw_menus() {
  if (!ImGui::BeginMenuBar()) return;
  for (const char* menu : {"File", "View", "Camera", "Help"}) {
    if (!ImGui::BeginMenu(menu)) continue;
    for (const Action& action : actions_) {
      if (action.menu != menu) continue;
      const bool enabled = !action.needs_scene || desk_.session.scene();
      if (ImGui::MenuItem(action.name.c_str(), key_name(action.key).c_str(), action.is_on && action.is_on(), enabled))
        run(action);
      if (&action != &actions_.front() || !ImGui::BeginMenu("Open a preset")) continue;
      for (const std::string_view preset : preset_names()) {
        if (ImGui::MenuItem(std::string(preset).c_str())) open(std::string(preset));
      }
      ImGui::EndMenu();
    }
    ImGui::EndMenu();
  }
  ImGui::EndMenuBar();
}

void Actions::draw_keys() {
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Appearing, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({em(27), std::min(em(43), ImGui::GetMainViewport()->Size.y)}, ImGuiCond_Appearing);
  if (ImGui::Begin("Keys and mouse", &desk_.shows_keys, ImGuiWindowFlags_NoCollapse) &&
      ImGui::BeginTable("keys", 2, ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit)) {
    const auto row = [](std::string_view key, std::string_view meaning) {
      ImGui::TableNextColumn();
      ImGui::PushStyleColor(ImGuiCol_Text, accent_colour);
      text(key);
      ImGui::PopStyleColor();
      ImGui::TableNextColumn();
      text(meaning);
    };
    row("Left drag", "Orbit, or look round");
    row("Right drag", "Slide the camera");
    row("Wheel", "Near and far in an orbit; otherwise the speed");
    row("W A S D, Q E", "Move; down and up. Shift is faster");
    for (const Action& action : actions_) row(key_name(action.key), action.name);
    ImGui::EndTable();
  }
  ImGui::End();
}

void Actions::take_keys() {
  if (!ImGui::GetIO().WantTextInput && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
    for (const Action& action : actions_) {
      const bool repeats = action.key == ImGuiKey_LeftArrow || action.key == ImGuiKey_RightArrow;
      // A route keeps the key from ImGui, where Tab would enter a slider.
      const bool pressed = ImGui::Shortcut(action.key, ImGuiInputFlags_RouteGlobal | ImGuiInputFlags_Repeat);
      if (repeats ? pressed : was_struck(action.key)) run(action);
    }
  }
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::ClosePopupsExceptModals();
  dialog_.draw();
  if (risky_) draw_warning();
  if (desk_.shows_keys) draw_keys();
}

bool Actions::wants_screenshot() { return !screenshot_.empty() && frames_to_screenshot_-- == 0; }

void Actions::save_screenshot(const Image8& pixels) {
  const std::filesystem::path file = std::exchange(screenshot_, {});
  try {
    write_png(file, pixels);
    desk_.confirm_saved(file);
  } catch (const std::exception& error) {
    desk_.session.messages.push_back({error.what(), true});
  }
}

}  // namespace forestlod::viewer
