// The real window, driven by mouse and keys. What it should show always comes from the command `render`.

#include <fmt/format.h>

#include "core/image/image_files.hpp"
#include "tests/app/commands.hpp"
#include "tests/support/virtual_display.hpp"

namespace forestlod {
namespace {

// Where the controls are in a window of the default size.
constexpr glm::ivec2 weather_tab(125, 42);
constexpr glm::ivec2 trees_tab(210, 42);
constexpr glm::ivec2 subject_of_a(200, 68);
constexpr glm::ivec2 second_subject_listed(200, 115);
constexpr glm::ivec2 first_setting(274, 171);
constexpr glm::ivec2 sun_azimuth(274, 94);
constexpr glm::ivec2 spread_control(274, 325);
constexpr glm::ivec2 left_pane(500, 150);
constexpr glm::ivec2 timeline_middle(951, 594);

class ViewerWindow : public Commands {
 protected:
  void SetUp() override {
    skip_without_drivers();
    if (!VirtualDisplay::available()) GTEST_SKIP() << "Xvfb and xdotool are not installed";
    display.emplace(folder.path());
  }

  void open(const std::string& arguments) {
    display->open_viewer(arguments);
    ASSERT_TRUE(display->wait_for_rest());
  }

  Image8 rendered(const std::string& arguments, const std::string& size = "160x120") {
    display->shell(fmt::format("rm -f wanted.png; forestlod render {} --size {} -o wanted.png", arguments, size));
    return read_image(folder.path() / "wanted.png");
  }

  /// Where the screen comes to show it.
  std::optional<glm::ivec2> shown(const Image8& picture) {
    std::optional<glm::ivec2> place;
    eventually([&] { return (place = find_picture(display->screen(), picture)).has_value(); });
    return place;
  }

  std::filesystem::path saved(const std::string& key, const std::string& name) {
    EXPECT_TRUE(display->wait_for_rest());
    // A tooltip may lie over a pane.
    display->xdotool("mousemove 700 10");
    display->name_file(key, name);
    EXPECT_TRUE(eventually([&] { return exists(folder.path() / name); })) << name;
    // Its message may lie over a pane.
    display->xdotool("key Escape");
    return folder.path() / name;
  }

  size_t error_pixels() const {
    return static_cast<size_t>(std::ranges::count(display->screen().pixels, Rgba8(255, 130, 120, 255)));
  }

  std::optional<VirtualDisplay> display;
};

class SlowViewerWindow : public ViewerWindow {};

Image8 wiped(Image8 left, const Image8& right, int column) {
  for (int y = 0; y < left.height; ++y) {
    for (int x = column; x < left.width; ++x) left.at(x, y) = right.at(x, y);
  }
  return left;
}

TEST_F(ViewerWindow, ChangesATechniqueAndASliderDragsTheWipeAndSaves) {
  open("aspen --technique full --technique reference --size 160x120 --validate");
  const Image8 reference = rendered("aspen --technique reference");
  ASSERT_TRUE(shown(rendered("aspen --technique full")));
  ASSERT_TRUE(shown(reference));

  display->click(subject_of_a);
  display->click(second_subject_listed);
  const Image8 usual = rendered("aspen --technique cells_impostors");
  ASSERT_TRUE(shown(usual));

  display->drag(first_setting, first_setting - glm::ivec2(45, 0));
  const Json entry = Json::parse(read_file(saved("ctrl+e", "set_up.json")))["techniques"][0];
  EXPECT_EQ(entry["name"], "cells_impostors");
  const double scale = entry["set"]["lod_scale"];
  EXPECT_LT(scale, 0.3);
  const Image8 coarse =
      rendered(fmt::format("aspen --technique cells_impostors --set cells_impostors.lod_scale={}", scale));
  ASSERT_NE(coarse.pixels, usual.pixels);
  ASSERT_TRUE(shown(coarse));

  display->xdotool("key l key h");
  const std::optional<glm::ivec2> corner = shown(wiped(coarse, reference, 80));
  ASSERT_TRUE(corner);
  display->drag(*corner + glm::ivec2(80, 20), *corner + glm::ivec2(68, 20));
  display->xdotool("mousemove 5 700");
  const Image8 dragged = wiped(coarse, reference, 68);
  ASSERT_EQ(shown(dragged), corner);

  const Image8 screenshot = read_image(saved("ctrl+s", "shot.png"));
  EXPECT_EQ(glm::ivec2(screenshot.width, screenshot.height), display->window_size());
  EXPECT_EQ(find_picture(screenshot, dragged), corner);
  EXPECT_EQ(display->quit_viewer(), 0);
}

TEST_F(ViewerWindow, PanesFollowAResizeAndTheLayoutIsRemembered) {
  open("aspen --technique full --set full.api=vulkan --layout flip --validate");
  display->xdotool("key h windowsize $WINDOW 800 500");
  const Image8 before = read_image(saved("ctrl+shift+s", "before.png"));
  display->xdotool("windowsize $WINDOW 860 500");
  const Image8 after = read_image(saved("ctrl+shift+s", "after.png"));
  EXPECT_GT(after.width, before.width + 40);
  EXPECT_EQ(after.height, before.height);
  const Image8 wanted =
      rendered("aspen --technique full --set full.api=vulkan", fmt::format("{}x{}", after.width, after.height));
  EXPECT_EQ(after.pixels, wanted.pixels);
  EXPECT_TRUE(shown(wanted));
  ASSERT_EQ(display->quit_viewer(), 0);

  display->open_viewer("aspen --technique full --set full.api=vulkan");
  EXPECT_EQ(display->window_size(), glm::ivec2(860, 500));
  display->xdotool("key h");
  EXPECT_TRUE(shown(wanted));
}

TEST_F(SlowViewerWindow, ABadFileShowsAMessageAndLeavesThePanes) {
  folder.write("bad.json", R"({"trees": [{"species": "oka"}]})");
  open("aspen --technique full --size 160x120");
  const Image8 aspen = rendered("aspen --technique full");
  EXPECT_EQ(error_pixels(), 0);
  display->name_file("ctrl+o", "bad.json");
  EXPECT_TRUE(eventually([&] { return error_pixels() > 0; }));
  EXPECT_TRUE(shown(aspen));

  display->name_file("ctrl+o", "bush");
  EXPECT_TRUE(shown(rendered("bush --technique full")));
  EXPECT_EQ(error_pixels(), 0);
}

TEST_F(SlowViewerWindow, EachViewAndEachPoseIsRenders) {
  open("aspen --technique cells_impostors --technique broadleaf --size 160x120");
  for (const auto& [key, show] : {std::pair("2", "lod"), {"3", "overdraw"}, {"4", "error"}, {"1", "colour"}}) {
    display->xdotool(fmt::format("key {}", key));
    for (const char* technique : {"cells_impostors", "broadleaf"})
      EXPECT_TRUE(shown(rendered(fmt::format("aspen --technique {} --show {}", technique, show)))) << technique << show;
  }
  display->click(timeline_middle);
  EXPECT_TRUE(shown(rendered("aspen --technique broadleaf --at 0.5")));

  display->drag(left_pane, left_pane + glm::ivec2(40, 20));
  const Json pose = Json::parse(read_file(saved("ctrl+p", "pose.json")));
  EXPECT_LT(pose["keyframes"][0]["eye"][0], -1);
  EXPECT_TRUE(shown(rendered("aspen --technique broadleaf --path pose.json")));

  display->xdotool("key r sleep 0.3 keydown w sleep 0.6 keyup w sleep 0.3 key r");
  const Json keyframes = Json::parse(read_file(saved("ctrl+p", "flown.json")))["keyframes"];
  ASSERT_GT(keyframes.size(), 3);
  EXPECT_EQ(keyframes.front()["eye"], pose["keyframes"][0]["eye"]);
  EXPECT_NE(keyframes.back()["eye"], keyframes.front()["eye"]);
  display->click(timeline_middle + glm::ivec2(366, 0));
  EXPECT_TRUE(shown(rendered("aspen --technique broadleaf --path flown.json --at 1")));
}

TEST_F(SlowViewerWindow, TheSunAndTheSpeciesFollowTheirSlidersAndNoFileIsReplacedUnasked) {
  open("aspen --technique full --size 160x120");
  display->click(trees_tab);
  display->drag(spread_control, spread_control + glm::ivec2(40, 0));
  EXPECT_GT(Json::parse(read_file(saved("ctrl+t", "wide.json")))["controls"]["spread"], 1.2);
  saved("ctrl+p", "pose.json");
  EXPECT_TRUE(shown(rendered("wide.json --technique full --path pose.json")));

  display->click(weather_tab);
  display->drag(sun_azimuth, sun_azimuth - glm::ivec2(30, 0));
  const double azimuth =
      Json::parse(read_file(saved("ctrl+e", "lit.json")))["scenes"][0]["environment"]["sun_azimuth_deg"];
  EXPECT_LT(azimuth, -60);
  EXPECT_TRUE(shown(
      rendered(fmt::format("wide.json --technique full --path pose.json --environment sun_azimuth_deg={}", azimuth))));

  folder.write("mine.json", "precious");
  display->name_file("ctrl+t", "mine");
  EXPECT_EQ(text("mine.json"), "precious");
  display->xdotool("key Return");
  EXPECT_TRUE(eventually([&] { return text("mine.json") == text("wide.json"); }));

  display->xdotool("sleep 0.3 key r sleep 0.3 key r sleep 0.2 key ctrl+q sleep 1");
  ASSERT_FALSE(exists(folder.path() / "status")) << "it quit, and lost the recording";
  display->xdotool("key Delete");
  EXPECT_TRUE(eventually([&] { return exists(folder.path() / "status"); }));
}

TEST_F(Commands, ViewWithNoDisplaySaysSoAndNamesRender) {
  const Outcome outcome =
      shell(R"(unset DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR; XDG_CONFIG_HOME=. "$FORESTLOD" view aspen)");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("no display"), HasSubstr("`render`")));
  EXPECT_EQ(forestlod({"view", "aspen", "--layout", "tiles"}).status, 2);
}

}  // namespace
}  // namespace forestlod
