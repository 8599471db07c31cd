// Faults that other forest renderers have shipped, in changes of level, in culling and in their accounts.

#include <glad/glad.h>
#include <vma/vk_mem_alloc.h>

#include "core/experiment/image_measures.hpp"
#include "core/image/flip.hpp"
#include "core/vk/drawer.hpp"
#include "core/vk/harness.hpp"
#include "tests/support/built_technique.hpp"
#include "tests/techniques/conformance.hpp"

namespace forestlod {
namespace {

constexpr glm::ivec2 size{480, 480};
constexpr double tick_s = 1.0 / 30;

/// Moves the LOD camera without a cut, and watches the first tree from one near place.
class Watch {
 public:
  Watch(const Scene& scene, std::string_view technique, std::string_view settings = "{}",
        const Environment& environment = {})
      : scene_(scene),
        rig_(scene, technique, settings, environment.features()),
        lod_{.size_px = size, .environment = environment},
        probe_{.camera = camera_for_height(scene, 150, {80, 160}), .size_px = {80, 160}, .environment = environment} {}

  Watch& cut_to(float height_px) { return move(height_px, true); }
  Watch& tick_to(float height_px) { return move(height_px, false); }

  Captured seen(Capture capture) { return rig_.renderer().draw(probe_, capture); }
  double leaf_px() { return total(mean_cover_drawn(rig_, probe_, 2).leaf); }

 private:
  Watch& move(float height_px, bool cut) {
    lod_.camera = camera_for_height(scene_, height_px, size);
    lod_.cut = cut;
    lod_.time_s += tick_s;
    rig_.renderer().update(lod_);
    return *this;
  }

  const Scene& scene_;
  Rig rig_;
  View lod_;
  View probe_;
};

TEST_P(Conformance, FadesThatInterruptAndReverseLeaveNoHoleAndDoubleNothing) {
  const Scene scene = tested_tree();
  Watch watch(scene, GetParam());
  std::vector<double> settled_px;
  for (const float height_px : {400.0F, 200.0F, 100.0F, 40.0F}) settled_px.push_back(watch.cut_to(height_px).leaf_px());
  watch.cut_to(400);
  for (const auto& [height_px, ticks] : {std::pair{200.0F, 5}, {100, 8}, {200, 3}, {40, 8}, {400, 12}}) {
    for (int tick = 0; tick < ticks; ++tick) {
      const double leaf_px = watch.tick_to(height_px).leaf_px();
      EXPECT_GT(leaf_px, 0.93 * std::ranges::min(settled_px)) << height_px << " px, tick " << tick;
      EXPECT_LT(leaf_px, 1.07 * std::ranges::max(settled_px)) << height_px << " px, tick " << tick;
    }
  }
}

TEST_P(SlowConformance, AFadeEndsUnderAStillCameraInTheShadowsToo) {
  const Scene scene = tested_tree();
  for (const std::string& settings : back_ends()) {
    Watch watch(scene, GetParam(), settings, {.shadows = true, .shadow_cascades = 1, .shadow_map_px = 128});
    for (const float height_px : {120.0F, 30.0F}) {
      // Hysteresis may keep what a tree a little nearer would have. A frozen fade would keep both levels.
      const Captured most = watch.cut_to(1.1F * height_px).seen(Capture::counts);
      watch.cut_to(400);
      for (int tick = 0; tick < 30; ++tick) watch.tick_to(height_px);
      const Captured left = watch.seen(Capture::counts);
      EXPECT_LE(left.triangles, most.triangles) << settings << height_px;
      EXPECT_GT(left.shadow_triangles, 0) << settings << height_px;
      EXPECT_LE(left.shadow_triangles, most.shadow_triangles) << settings << height_px;
    }
  }
}

TEST_P(SlowConformance, ATreeThatSwaysOnABoundarySwitchesOnceAtMost) {
  const Scene scene = tested_tree();
  Watch watch(scene, GetParam());
  const auto picture_at = [&](float height_px) { return watch.cut_to(height_px).seen(Capture::picture).image; };
  // Halving toward the greater change ends on a switch, if there is one.
  float near_px = 400;
  float far_px = 32;
  while (near_px > 1.0005F * far_px) {
    const float middle_px = std::sqrt(near_px * far_px);
    const Image8 middle = picture_at(middle_px);
    (mean_flip(picture_at(near_px), middle) > mean_flip(middle, picture_at(far_px)) ? far_px : near_px) = middle_px;
  }
  const Image8 near = picture_at(near_px);
  const Image8 far = picture_at(far_px);
  // Detail that follows the distance with no step has nothing to flicker between.
  if (mean_flip(near, far) < 0.002) return;

  int switches = 0;
  bool was_near = false;
  for (int swing = 0; swing < 15; ++swing) {
    for (int tick = 0; tick < 20; ++tick) watch.tick_to(far_px * (swing % 2 == 0 ? 1.02F : 0.98F));
    const Image8 seen = watch.seen(Capture::picture).image;
    const bool is_near = mean_flip(near, seen) < mean_flip(far, seen);
    switches += static_cast<int>(std::exchange(was_near, is_near) != is_near);
  }
  EXPECT_LE(switches, 1) << "at " << far_px << " px, where the step has a FLIP of " << mean_flip(near, far);
}

TEST_P(SlowConformance, CoverageHoldsABandAndHasNoStepAlongADolly) { expect_coverage_holds(tested_tree(), GetParam()); }

TEST_P(SlowConformance, AnOrbitOverTheZenithHasNoSpikeOfError) {
  const Scene scene = tested_tree();
  Rig rig(scene, GetParam());
  const Sphere sphere = scene.stands.front().bounds.sphere;
  for (const float elevation_deg : {30.0F, 60.0F, 85.0F, 90.0F, 100.0F, 150.0F}) {
    const glm::vec3 outward(0, std::sin(glm::radians(elevation_deg)), std::cos(glm::radians(elevation_deg)));
    const FrameResult frame =
        rig.measure({sphere.centre + outward * 6.0F * sphere.radius, sphere.centre, 21}, {72, 72});
    EXPECT_NEAR(*frame.coverage, 1, 0.2) << elevation_deg;
    EXPECT_LT(*frame.flip, 0.25) << elevation_deg;
  }
}

TEST_P(SlowConformance, ATurnedTreeIsLitLikeItsMeshFromAfar) {
  // A wall of leaves, whose two sides, and so whose yaws, differ greatly under a low sun.
  std::vector<glm::vec3> centres;
  for (int row = 0; row < 25; ++row) {
    for (int column = 0; column < 40; ++column) centres.push_back(glm::vec3(column - 19.5, row + 0.5, 0) * 0.5F);
  }
  // Two leaves give the crown depth. A flat crown's outward direction would turn over within centimetres.
  centres[0].z = -10;
  centres[1].z = 10;
  Scene scene = scene_of_one(square_leaves(centres, 0.75F));
  std::vector<Tree>& trees = scene.stands.front().trees;
  trees.clear();
  for (const float yaw_deg : {40.0F, 140.0F, 200.0F, 310.0F})
    trees.push_back(upright_tree({yaw_deg, 0, 0}, glm::radians(yaw_deg)));

  Rig rig(scene, GetParam());
  Rig whole(scene, "full");
  std::vector<float> greens;
  for (const Tree& tree : trees) {
    const glm::vec3 middle = tree.position + glm::vec3(0, 6, 0);
    const View view{.camera = {middle + glm::vec3(0, 15, 90), middle, 20},
                    .size_px = {64, 64},
                    .environment = {.sun_azimuth_deg = 100, .sun_elevation_deg = 10}};
    const auto green = [&](Rig& of) {
      const Cover own = cover_of(of.show(view, Capture::survey).image);
      return crown_colour(of.show(view).image, own).g;
    };
    greens.push_back(green(whole));
    EXPECT_NEAR(green(rig) / greens.back(), 1, 0.08) << "yaw " << tree.position.x;
  }
  EXPECT_GT(std::ranges::max(greens) / std::ranges::min(greens), 1.25);
}

TEST_P(SlowConformance, WhatWasHiddenBeforeACutIsDrawnAfterItInAnOddFrame) {
  const Scene scene = scene_from_json(R"({"trees": [{"species": "oak", "count": 12, "prototypes": 1}]})");
  const Flight orbit = flight_along(PathShape::orbit, scene, {333, 187}, 1);
  const View after{orbit.view(0).camera, orbit.size_px};
  // A crown fills this view, and hides all else.
  const View before{camera_for_height(scene, 700, orbit.size_px), orbit.size_px};
  Rig rig(scene, GetParam());
  const Image8 fresh = rig.show(after).image;
  rig.show(before);
  EXPECT_LT(mean_flip(fresh, rig.show(after).image), 0.0002);
  View still = after;
  still.cut = false;
  EXPECT_LT(mean_flip(fresh, rig.show(still).image), 0.0002);
}

TEST_P(SlowConformance, DrawsEveryOneOfMoreTreesThanARowOfWorkgroupsHolds) {
  constexpr int side = 300;
  Scene scene = scene_of_one(square_leaves({{0, 0.5F, 0}}, 1));
  std::vector<Tree>& trees = scene.stands.front().trees;
  trees.clear();
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) trees.push_back(upright_tree(glm::vec3(column, row, 0)));
  }
  // They tile a wall that fills the frame, at 3 pixels each.
  const glm::vec3 middle(side / 2.0F - 0.5F, side / 2.0F, 0);
  const glm::ivec2 frame(3 * side);
  const View view{{middle + glm::vec3(0, 0, Camera().focal_px(frame.y) / 3), middle}, frame};
  for (const std::string& settings : back_ends()) {
    const Image<float> leaf = cover_of(Rig(scene, GetParam(), settings).show(view, Capture::survey).image).leaf;
    constexpr int tile_px = 30;
    Image<float> tiles(frame.x / tile_px, frame.y / tile_px);
    for (int y = 0; y < frame.y; ++y) {
      for (int x = 0; x < frame.x; ++x) tiles.at(x / tile_px, y / tile_px) += leaf.at(x, y) / (tile_px * tile_px);
    }
    EXPECT_GT(std::ranges::min(tiles.pixels), 0.6) << settings;
  }
}

size_t bytes_that_gl_holds() {
  size_t bytes = 0;
  for (GLuint object = 1; object < 2000; ++object) {
    GLint held = 0;
    if (glIsBuffer(object) != 0) glGetNamedBufferParameteriv(object, GL_BUFFER_SIZE, &held);
    GLint levels = 0;
    if (glIsTexture(object) != 0) glGetTextureParameteriv(object, GL_TEXTURE_IMMUTABLE_LEVELS, &levels);
    for (GLint level = 0; level < levels; ++level) {
      glm::ivec2 sides{};
      glGetTextureLevelParameteriv(object, level, GL_TEXTURE_WIDTH, &sides.x);
      glGetTextureLevelParameteriv(object, level, GL_TEXTURE_HEIGHT, &sides.y);
      held += 4 * sides.x * sides.y;
    }
    bytes += static_cast<size_t>(held);
  }
  return bytes;
}

/// Two, so that both depth pyramids are made.
Renderer& after_two_frames(Renderer& renderer, const Scene& scene) {
  View view{camera_for_height(scene, 200, {320, 240}), {320, 240}};
  for (const bool cut : {true, false}) {
    view.cut = cut;
    renderer.update(view);
    renderer.draw(view, Capture::none);
  }
  return renderer;
}

void expect_ledger_equals_what_gl_holds(const Scene& scene, const Technique& technique) {
  OpenGpu gpu(test_gpu(), true, {});
  const auto bytes_with = [&](Renderer& renderer) {
    after_two_frames(renderer, scene);
    return bytes_that_gl_holds();
  };
  const size_t harness = bytes_with(*gpu.treeless_renderer(scene, Api::gl, Features::all()));
  const std::unique_ptr<Renderer> renderer = gpu.renderer(scene, technique, Features::all());
  const size_t all = bytes_with(*renderer);
  EXPECT_EQ(renderer->ledger().held().total(), all - harness);
}

void expect_ledger_equals_what_vulkan_holds(const Scene& scene, const Technique& technique) {
  vk::Device device(static_cast<size_t>(test_gpu().vulkan.index), true, {});
  struct Account {
    size_t charged;
    VmaStatistics held;
  };
  const auto account_of = [&](const vk::Uploadable* uploaded) {
    const std::unique_ptr<Renderer> renderer = vk::make_renderer(device, scene, uploaded, Features::all());
    const size_t charged = after_two_frames(*renderer, scene).ledger().held().total();
    VmaTotalStatistics statistics{};
    vmaCalculateStatistics(device.allocator(), &statistics);
    return Account{charged, statistics.total.statistics};
  };
  const Account harness = account_of(nullptr);
  const Account all = account_of(&dynamic_cast<const vk::Uploadable&>(technique));
  const size_t held = all.held.allocationBytes - harness.held.allocationBytes;
  // A driver rounds each allocation up, and pads a texture's small mips. A GPU does so in far larger steps.
  const size_t step = device.info().software ? 64 : 128 * 1024;
  const size_t padding = step * (all.held.allocationCount - harness.held.allocationCount) + held / 100;
  EXPECT_LE(all.charged, held);
  EXPECT_GE(all.charged + padding, held);
}

TEST_P(SlowConformance, TheLedgerEqualsWhatTheDriverHolds) {
  const Scene scene = tested_tree();
  for (const std::string& settings : back_ends()) {
    SCOPED_TRACE(settings);
    const std::unique_ptr<Technique> technique = built_technique(scene, GetParam(), settings);
    if (technique->api() == Api::gl) {
      expect_ledger_equals_what_gl_holds(scene, *technique);
    } else {
      expect_ledger_equals_what_vulkan_holds(scene, *technique);
    }
  }
}

}  // namespace
}  // namespace forestlod
