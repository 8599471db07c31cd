#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "core/image/image.hpp"
#include "core/render/ledger.hpp"
#include "core/render/statistic.hpp"
#include "core/render/view.hpp"

namespace forestlod {

struct DeviceInfo {
  std::string name;
  std::string driver;
  /// All zero where the driver has none.
  std::array<uint8_t, 16> uuid{};
  bool software = false;
  bool discrete = false;
  bool mesh_shaders = false;

  static void fields(auto& self, auto& visit) {
    visit(self.name, self.driver, self.uuid, self.software, self.discrete, self.mesh_shaders);
  }
};

/// What a harness takes from a frame.
enum class Capture {
  /// Nothing: the frame as an engine would draw it.
  none,
  /// The colour image, and device timestamps.
  picture,
  /// For each pixel: the share that leaves cover in red, that trees cover in green, and their level in blue.
  /// It draws no shadow map, and is never jittered.
  survey,
  /// A survey with the ground's shade in alpha, and counts of triangles and fragments.
  counts,
  /// The same image with no trees, so that all its shade is the terrain's own.
  terrain_shade,
};

struct PassTime {
  std::string name;
  double ms = 0;

  static void fields(auto& self, auto& visit) { visit(self.name, self.ms); }
};

/// Adds to the pass of that name, or appends one.
void add_pass_time(std::vector<PassTime>& passes, const std::string& name, double ms);

struct Captured {
  using Clock = std::chrono::steady_clock;

  /// When the host had handed the frame over, and when the device had finished it.
  Clock::time_point submitted;
  Clock::time_point completed;
  Image8 image;

  /// Empty where the device has no timestamps. Passes of one name are summed.
  std::optional<double> gpu_ms;
  std::vector<PassTime> passes;

  uint64_t triangles = 0;
  /// Rasterised before any test.
  Image<uint32_t> fragments;
  /// Those that passed the alpha and depth tests in a lit pass. Under `msaa` each counts by the samples that passed.
  uint64_t fragments_shaded = 0;
  /// In the cascades, which the counts above leave out. Empty with no shadows.
  std::optional<uint64_t> shadow_triangles;
  std::optional<uint64_t> shadow_fragments;

  /// Fills `gpu_ms` and `passes`. `stamps` has the frame's start, then the end of each of `pass_names`.
  void set_timestamps(const std::vector<std::string>& pass_names, const std::vector<uint64_t>& stamps,
                      double ns_per_tick);
};

/// One uploaded technique in the harness of its API. With no technique it draws the ground and sky alone.
class Renderer {
 public:
  virtual ~Renderer() = default;

  virtual void update(const View& view) = 0;
  /// Returns when the device has finished.
  virtual Captured draw(const View& view, Capture capture) = 0;
  /// Hands over the frame of the last `draw` once more, and does not wait. Before any other call, `wait(0)`.
  virtual void submit_again(const View& view) = 0;
  /// Returns when at most this many frames are unfinished. At 0, so is all that `update` gave the device.
  virtual void wait(size_t frames_left) = 0;
  virtual const Ledger& ledger() const = 0;
  virtual Statistics statistics() const = 0;
};

}  // namespace forestlod
