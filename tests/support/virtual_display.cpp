#include "tests/support/virtual_display.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <thread>

#include "core/base/files.hpp"
#include "core/base/stopwatch.hpp"
#include "core/base/system.hpp"

namespace forestlod {
namespace {

constexpr glm::ivec2 screen_px(1600, 1000);

}  // namespace

bool eventually(const std::function<bool()>& holds) {
  for (const Stopwatch watch; watch.seconds() < 40; std::this_thread::sleep_for(std::chrono::milliseconds(30))) {
    if (holds()) return true;
  }
  return false;
}

bool VirtualDisplay::available() {
  return run_process({"/bin/sh", "-c", "command -v Xvfb && command -v xdotool"}, [](std::string_view /*line*/) {
         }).status == 0;
}

std::string VirtualDisplay::shell(const std::string& script) const {
  const std::string start = R"(cd "$1" || exit; exec 2>>stderr; unset WAYLAND_DISPLAY; WINDOW=$(cat window)
      export PATH="$2:$PATH" FORESTLOD_CACHE=cache XDG_CONFIG_HOME=config DISPLAY=:$(cat display); )";
  std::string out;
  run_process({"/bin/sh", "-c", start + script, "sh", folder_.string(), this_executable().parent_path().string()},
              [&](std::string_view line) { out += line; });
  return out;
}

// `timeout` ends the server, and the viewer with it, even if this process is killed.
VirtualDisplay::VirtualDisplay(std::filesystem::path folder) : folder_(std::move(folder)) {
  for (const char* name : {"display", "window"}) write_file(folder_ / name, "");
  shell(
      fmt::format("timeout 900 Xvfb -displayfd 3 -fbdir . -screen 0 {}x{}x24 -nocursor -noreset -nolisten tcp "
                  "3>display >/dev/null & echo $! >server",
                  screen_px.x, screen_px.y));
  if (!eventually([&] { return !read_file(folder_ / "display").empty(); }))
    throw std::runtime_error("Xvfb did not start: " + read_file(folder_ / "stderr"));
}

VirtualDisplay::~VirtualDisplay() {
  shell("[ -e status ] || kill -9 $(cat viewer); kill $(cat server)");
  // Both write in the folder as they end.
  eventually(
      [&] { return !exists(folder_ / "Xvfb_screen0") && exists(folder_ / "viewer") == exists(folder_ / "status"); });
}

void VirtualDisplay::start_viewer(const std::string& arguments) const {
  shell(fmt::format(
      "rm -f status; (forestlod view {} & echo $! >viewer; wait $!; echo $? >ended; mv ended status) >/dev/null &",
      arguments));
}

void VirtualDisplay::open_viewer(const std::string& arguments) const {
  start_viewer(arguments);
  const auto has_ended = [&] { return exists(folder_ / "status"); };
  // The title changes with the first frame.
  const bool opened = eventually(
      [&] { return has_ended() || !shell("xdotool search --name ' - forestlod|working' | tee window").empty(); });
  if (!opened || has_ended()) throw std::runtime_error("the viewer did not open: " + read_file(folder_ / "stderr"));
  xdotool("windowfocus $WINDOW");
}

int VirtualDisplay::quit_viewer() const {
  xdotool("key ctrl+q");
  return eventually([&] { return exists(folder_ / "status"); }) ? std::stoi(read_file(folder_ / "status")) : -1;
}

bool VirtualDisplay::wait_for_rest() const {
  int calm = 0;
  return eventually([&] {
    calm = shell("xdotool getwindowname $WINDOW").ends_with("forestlod\n") ? calm + 1 : 0;
    return calm == 5;
  });
}

void VirtualDisplay::xdotool(const std::string& arguments) const { shell("xdotool " + arguments); }

void VirtualDisplay::click(glm::ivec2 at) const {
  xdotool(fmt::format("mousemove {} {} sleep 0.15 click 1 sleep 0.15", at.x, at.y));
}

void VirtualDisplay::drag(glm::ivec2 from, glm::ivec2 to) const {
  const glm::ivec2 half = (from + to) / 2;
  xdotool(fmt::format(
      "mousemove {} {} sleep 0.2 mousedown 1 sleep 0.1 mousemove {} {} sleep 0.1 mousemove {} {} sleep 0.2 mouseup 1",
      from.x, from.y, half.x, half.y, to.x, to.y));
}

void VirtualDisplay::name_file(const std::string& key, const std::string& name) const {
  xdotool(fmt::format("key {} sleep 0.6 type '{}'", key, name));
  xdotool("sleep 0.2 key Return sleep 0.3");
}

glm::ivec2 VirtualDisplay::window_size() const {
  glm::ivec2 size(0);
  std::istringstream(shell("eval $(xdotool getwindowgeometry --shell $WINDOW); echo $WIDTH $HEIGHT")) >> size.x >>
      size.y;
  return size;
}

std::vector<Rgba8> VirtualDisplay::rows(int first, int count) const {
  // An XWD file ends with its pixels, which at this depth are blue, green, red and a spare byte.
  constexpr std::streamsize row_bytes = 4 * screen_px.x;
  std::vector<Rgba8> pixels(static_cast<size_t>(count * screen_px.x));
  std::ifstream(folder_ / "Xvfb_screen0", std::ios::binary)
      .seekg((first - screen_px.y) * row_bytes, std::ios::end)
      .read(reinterpret_cast<char*>(pixels.data()), count * row_bytes);
  for (Rgba8& pixel : pixels) pixel = {pixel.b, pixel.g, pixel.r, 255};
  return pixels;
}

std::vector<Rgba8> VirtualDisplay::row(int y) const { return rows(y, 1); }

Image8 VirtualDisplay::screen() const {
  Image8 image(screen_px.x, screen_px.y);
  image.pixels = rows(0, screen_px.y);
  return image;
}

std::optional<glm::ivec2> find_picture(const Image8& screen, const Image8& picture) {
  const auto same = [](Rgba8 a, Rgba8 b) { return glm::u8vec3(a) == glm::u8vec3(b); };
  for (int top = 0; top + picture.height <= screen.height; ++top) {
    for (int left = 0; left + picture.width <= screen.width; ++left) {
      int row = 0;
      while (row < picture.height &&
             std::equal(&picture.at(0, row), &picture.at(0, row) + picture.width, &screen.at(left, top + row), same))
        ++row;
      if (row == picture.height) return glm::ivec2(left, top);
    }
  }
  return std::nullopt;
}

}  // namespace forestlod
