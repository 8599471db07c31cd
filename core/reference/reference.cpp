#include "core/reference/reference.hpp"

#include <fmt/format.h>

#include <bit>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/render/land.hpp"
#include "core/scene/ground_paint.hpp"
#include "core/trace/tree_surface.hpp"

namespace forestlod {
namespace glsl {
#include "shaders/common/shading.glsl"
}

namespace {

// Tiles, not pixels, decide when to stop: a pixel that stopped because it had met no leaf would lose leaf area.
constexpr int tile_px = 8;
constexpr uint32_t max_packets = 16;
/// A skyline is one row of its tile, too little to hold it back, and sixteenths of its contrast show as specks.
constexpr uint32_t least_skyline_packets = 8;
/// The error at which a tile stops: root mean square, of the square root of linear colour, which is close to sRGB.
constexpr float accepted_error = 0.012F;

/// Sobol's first two dimensions: each aligned run of 16, 32 or more points is evenly stratified.
const auto sobol_points = [] {
  std::array<glm::uvec2, max_packets * packet_size> points{};
  for (uint32_t index = 0; index < points.size(); ++index) {
    glm::uvec2 direction(1U << 31);
    for (uint32_t bits = index; bits != 0; bits >>= 1) {
      if ((bits & 1) != 0) points[index] ^= direction;
      direction = {direction.x >> 1, direction.y ^ (direction.y >> 1)};
    }
  }
  return points;
}();

struct PixelSums {
  /// Over the first half of the samples so far, and over all of them.
  glm::vec3 half_colour{0};
  glm::vec3 colour{0};
  float leaf = 0;
  float wood = 0;
  float tree_shade = 0;
  bool met_sky = false;
  bool met_ground = false;
};

using Hits = std::array<std::optional<Hit>, packet_size>;

/// The hits of a packet that the sun does not reach, and those of them on the ground that trees alone shade.
struct Shaded {
  PacketMask all;
  PacketMask by_trees;
};

/// One pixel's ground, in the sun and in shadow.
struct GroundColours {
  glm::vec3 lit;
  glm::vec3 shaded;
};

class FrameTracer {
 public:
  FrameTracer(const TracedScene& traced, const Scene& scene, const View& view)
      : traced_(traced),
        canopy_(scene.canopy),
        data_(frame_data(view, scene)),
        light_(view.environment.light()),
        view_(view),
        ray_from_clip_(view.ray_from_clip()) {}

  ReferenceFrame trace(const Progress& progress) const {
    const glm::ivec2 size = view_.size_px;
    ReferenceFrame frame{{size.x, size.y}, {{size.x, size.y}, {size.x, size.y}}, {size.x, size.y}, {size.x, size.y}};
    const glm::ivec2 tiles = (size + tile_px - 1) / tile_px;
    parallel_for(static_cast<size_t>(tiles.x) * static_cast<size_t>(tiles.y), progress, [&](size_t index) {
      const int tile = static_cast<int>(index);
      trace_tile(glm::ivec2(tile % tiles.x, tile / tiles.x) * tile_px, frame);
    });
    return frame;
  }

 private:
  void trace_tile(glm::ivec2 corner, ReferenceFrame& frame) const {
    const glm::ivec2 size = glm::min(view_.size_px - corner, tile_px);
    Image<PixelSums> sums(size.x, size.y, {});
    const auto each_pixel = [&](auto visit) {
      for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) visit(corner + glm::ivec2(x, y), sums.at(x, y));
      }
    };

    uint32_t packets = 0;
    float samples = 0;
    uint32_t least_packets = 1;
    for (float error = 1; (error > accepted_error || packets < least_packets) && packets < max_packets;) {
      const uint32_t doubled = std::max(1U, packets * 2);
      samples = static_cast<float>(doubled * packet_size);
      float squared_error = 0;
      each_pixel([&](glm::ivec2 pixel, PixelSums& sum) {
        sum.half_colour = sum.colour;
        for (uint32_t packet = packets; packet < doubled; ++packet) trace_packet(pixel, packet, sum);
        const glm::vec3 change = glm::sqrt(sum.colour / samples) - glm::sqrt(sum.half_colour * 2.0F / samples);
        squared_error += glm::dot(change, change) / 3;
        if (sum.met_sky && sum.met_ground) least_packets = least_skyline_packets;
      });
      packets = doubled;
      error = std::sqrt(squared_error / static_cast<float>(sums.pixels.size()));
    }

    each_pixel([&](glm::ivec2 pixel, const PixelSums& sum) {
      frame.picture.at(pixel.x, pixel.y) = encode_srgb({sum.colour / samples, 1});
      frame.half_picture.at(pixel.x, pixel.y) = encode_srgb({sum.half_colour * 2.0F / samples, 1});
      frame.cover.leaf.at(pixel.x, pixel.y) = sum.leaf / samples;
      frame.cover.wood.at(pixel.x, pixel.y) = sum.wood / samples;
      frame.tree_shade.at(pixel.x, pixel.y) = sum.tree_shade / samples;
    });
  }

  glm::vec3 ray_through(glm::vec2 position_px) const {
    return ray_from_clip_ * glm::vec3(position_px / glm::vec2(view_.size_px) * 2.0F - 1.0F, 1);
  }

  void trace_packet(glm::ivec2 pixel, uint32_t packet, PixelSums& sum) const {
    const auto scramble = std::bit_cast<glm::uvec2>(Random(std::bit_cast<uint64_t>(pixel)).bits());
    std::array<glm::vec3, packet_size> rays{};
    for (size_t i = 0; i < packet_size; ++i) {
      rays[i] = ray_through(glm::vec2(pixel) + glm::vec2(sobol_points[packet * packet_size + i] ^ scramble) * 0x1p-32F);
    }
    const auto hits = traced_.trace(view_.camera.eye, rays, near_plane_m);
    const Shaded shaded = view_.environment.shadows ? trace_shadows(hits) : Shaded();
    sum.tree_shade += static_cast<float>(shaded.by_trees.count());

    // The sky and each triangle of the ground are smooth within a pixel, so a run of samples shares their colour.
    std::optional<glm::vec3> sky;
    std::optional<GroundColours> ground;
    uint32_t ground_triangle = 0;
    for (size_t i = 0; i < packet_size; ++i) {
      if (!hits[i]) {
        if (!sky) sky = shade_sky(light_, glm::normalize(ray_through(glm::vec2(pixel) + 0.5F)), view_.camera.eye);
        sum.colour += *sky;
      } else if (hits[i]->on_body) {
        sum.colour += body_colour(*hits[i], shaded.all[i]);
      } else if (hits[i]->tree == nullptr) {
        if (!ground || hits[i]->point.triangle != ground_triangle) {
          ground = ground_colours(pixel, hits[i]->point);
          ground_triangle = hits[i]->point.triangle;
        }
        sum.colour += shaded.all[i] ? ground->shaded : ground->lit;
      } else {
        const glsl::Surface surface = tree_surface(*hits[i], view_.environment, view_.camera.eye);
        const float sun = shaded.all[i] ? sun_in_shadow(surface.position) : 1;
        sum.colour += shade_tree(light_, surface, {sun, sky_share(surface.position)}, view_.camera.eye);
        sum.leaf += surface.leaf_share;
        sum.wood += 1 - surface.leaf_share;
      }
      if (packet == 0 && i + 1 == packet_size / 2) sum.half_colour = sum.colour;
    }
    sum.met_sky |= sky.has_value();
    sum.met_ground |= ground.has_value();
  }

  /// Not 0 toward the shadow distance, where the harness's shadows fade out too.
  float sun_in_shadow(glm::vec3 position) const {
    return 1 - glsl::shadow_strength(glm::distance(position, view_.camera.eye), view_.environment.shadow_distance_m);
  }

  Shaded trace_shadows(const Hits& hits) const {
    std::array<glm::vec3, packet_size> origins{};
    PacketMask active;
    PacketMask on_ground;
    for (size_t i = 0; i < packet_size; ++i) {
      if (!hits[i] || sun_in_shadow(hits[i]->position) == 1) continue;
      active[i] = true;
      on_ground[i] = hits[i]->tree == nullptr && !hits[i]->on_body;
      // Clear of the rounding in a position. A leaf is left toward the sun, so that it can be lit from behind.
      const float clearance_m = 0.001F + 4e-6F * glm::length(hits[i]->position);
      origins[i] = hits[i]->position + (on_ground[i] ? glm::vec3(0, 1, 0) : light_.to_sun) * clearance_m;
    }
    const PacketMask all = traced_.occluded(origins, light_.to_sun, active, Casters::all);
    return {all, all & on_ground & ~traced_.occluded(origins, light_.to_sun, all & on_ground, Casters::ground)};
  }

  GroundColours ground_colours(glm::ivec2 pixel, const SurfacePoint& hit) const {
    const glm::vec3 eye = view_.camera.eye;
    const GroundSample ground = ground_along(hit, eye, ray_through(glm::vec2(pixel) + 0.5F));
    const glm::vec3 albedo = ground_albedo(ground, canopy_, data_, view_.environment.ground_patterns);
    const float sky = sky_share(ground.position);
    const auto under = [&](float sun) {
      return shade_ground(light_, ground.position, ground.normal, albedo, {sun, sky}, eye);
    };
    return {under(1), view_.environment.shadows ? under(sun_in_shadow(ground.position)) : glm::vec3(0)};
  }

  /// As body.frag.
  glm::vec3 body_colour(const Hit& hit, bool shaded) const {
    const glm::vec3 normal = glm::normalize(hit.point.normal());
    const glm::vec3 albedo = decode_unorm(hit.point.mesh.vertices[hit.point.vertex(0)].colour);
    return shade_body(light_, hit.position, normal, albedo,
                      {shaded ? sun_in_shadow(hit.position) : 1, sky_share(hit.position)}, view_.camera.eye);
  }

  float sky_share(glm::vec3 position) const {
    return canopy_.sky_share(position, data_.land.canopy_occlusion, data_.season.drop);
  }

  const TracedScene& traced_;
  const Canopy& canopy_;
  glsl::FrameData data_;
  glsl::Light light_;
  View view_;
  glm::mat3 ray_from_clip_;
};

}  // namespace

Reference::Reference(const Scene& scene, Cache cache)
    : scene_(scene), scene_digest_(scene.digest()), cache_(std::move(cache)) {}

Reference::~Reference() = default;

std::optional<std::string> Reference::refusal(const View& view) const {
  if (!view.environment.features().wind || scene_.triangle_count() <= max_triangles_in_wind) return std::nullopt;
  return fmt::format(
      "the reference follows the wind in scenes of up to {} triangles, and this one has {}; set wind_m_s to 0, or "
      "plant fewer trees",
      max_triangles_in_wind, scene_.triangle_count());
}

ReferenceFrame Reference::frame(const View& view, const Progress& progress) {
  if (const auto reason = refusal(view)) throw InputError(*reason);
  const double time_s = view.environment.features().wind ? view.time_s : 0;
  const Digest key = digest_of(scene_digest_, view.camera, view.size_px, view.environment.digest(), time_s,
                               view.stir ? view.stir->digest() : Digest());
  return cache_.get("reference", key, [&] {
    if (traced_ && !traced_->holds(view.environment, time_s, view.stir.get())) traced_.reset();
    if (!traced_) traced_ = std::make_unique<TracedScene>(scene_, view.environment, time_s, view.stir.get());
    return FrameTracer(*traced_, scene_,
                       {.camera = view.camera, .size_px = view.size_px, .environment = view.environment})
        .trace(progress);
  });
}

}  // namespace forestlod
