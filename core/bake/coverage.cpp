#include "core/bake/coverage.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/base/parallel.hpp"

namespace forestlod {
namespace {

constexpr glm::ivec2 window_size(40);
constexpr size_t rays = size_t{window_size.x} * window_size.y;
constexpr glm::vec2 gain_range{1.0F / 16, 6};

Quad window_about(const Box& box, glm::vec3 normal) {
  // Quads reach a little past the geometry that they show.
  constexpr float margin = 1.1F;
  const glm::vec3 right = normalize_or(glm::cross({0, 1, 0}, normal), {1, 0, 0});
  const auto half_edge = [&](glm::vec3 axis) {
    return axis * std::max(glm::dot(glm::abs(axis), box.size()) / 2 * margin, 1e-6F);
  };
  return {box.centre(), half_edge(right), half_edge(glm::cross(normal, right))};
}

float ray_area_m2(const Quad& window) { return 4 * glm::length(window.tangent) * glm::length(window.binormal) / rays; }

Image<BakedTexel> view_through(const Quad& window, const Prototype& prototype, std::span<const Mesh> meshes,
                               std::span<const Leaf> leaves) {
  Canvas canvas(prototype, window, window_size);
  for (const Mesh& mesh : meshes) canvas.draw(mesh);
  for (const Leaf& leaf : leaves) canvas.draw(leaf);
  return canvas.resolve();
}

/// Minus the logarithm of the share of light that passes.
/// What is solid stays so at the least gain.
float optical_depth(float opacity) { return opacity > 0.9999F ? 200 : -std::log(1 - opacity); }

/// Where a ray meets a screen or the meshes.
struct Hit {
  uint32_t ray;
  float depth_m;
  /// One past the last stands for the meshes.
  uint32_t cell;
  float optical_depth;
  float leaf_share;
};

/// Unfiltered, since a gain acts on texels and not on what a filter makes of them.
const BakedTexel& texel_at(const Image<BakedTexel>& cell, glm::vec2 on_quad) {
  const glm::ivec2 size(cell.width, cell.height);
  const glm::ivec2 at = glm::min(glm::ivec2((on_quad + 1.0F) / 2.0F * glm::vec2(size)), size - 1);
  return cell.at(at.x, at.y);
}

void add_hits(const Quad& window, const Screen& screen, const Image<BakedTexel>& cell, std::vector<Hit>& hits) {
  // To x and y in rays, which pass through whole numbers, and z in metres.
  const glm::vec2 half_size = glm::vec2(window_size) / 2.0F;
  const glm::mat3 axes(window.tangent * half_size.x / glm::dot(window.tangent, window.tangent),
                       window.binormal * half_size.y / glm::dot(window.binormal, window.binormal), window.normal());
  const glm::vec3 centre = (screen.quad.centre - window.centre) * axes + glm::vec3(half_size - 0.5F, 0);
  const glm::vec3 tangent = screen.quad.tangent * axes;
  const glm::vec3 binormal = screen.quad.binormal * axes;
  const glm::mat2 window_from_quad{glm::vec2(tangent), glm::vec2(binormal)};
  if (std::abs(glm::determinant(window_from_quad)) < 1e-9F) return;
  const glm::mat2 quad_from_window = glm::inverse(window_from_quad);

  const glm::vec3 reach = glm::abs(tangent) + glm::abs(binormal);
  const glm::ivec2 from = glm::max(glm::ivec2(glm::ceil(centre - reach)), 0);
  const glm::ivec2 to = glm::min(glm::ivec2(glm::floor(centre + reach)), window_size - 1);
  for (int y = from.y; y <= to.y; ++y) {
    for (int x = from.x; x <= to.x; ++x) {
      const glm::vec2 at = quad_from_window * (glm::vec2(x, y) - glm::vec2(centre));
      if (std::max(std::abs(at.x), std::abs(at.y)) > 1) continue;
      const BakedTexel& texel = texel_at(cell, at);
      if (texel.opacity == 0) continue;
      // Of two screens on one quad, the one that was baked nearer its front hides the other from either side.
      const float depth_m = centre.z + tangent.z * at.x + binormal.z * at.y + 1e-3F * texel.depth_m / texel.opacity;
      hits.push_back({static_cast<uint32_t>(y * window_size.x + x), depth_m, screen.cell, optical_depth(texel.opacity),
                      texel.leaf_share / texel.opacity});
    }
  }
}

/// For each window, ray by ray and front to back.
std::vector<std::vector<Hit>> trace(std::span<const Quad> windows, const Prototype& prototype,
                                    const BakedLevel& level) {
  std::vector<std::vector<Hit>> by_window(windows.size());
  parallel_for(windows.size(), [&](size_t view) {
    std::vector<Hit>& hits = by_window[view];
    for (const Screen& screen : level.screens) add_hits(windows[view], screen, level.cells[screen.cell], hits);
    const Image<BakedTexel> solid = view_through(windows[view], prototype, level.meshes, {});
    for (uint32_t ray = 0; ray < rays; ++ray) {
      const BakedTexel& texel = solid.pixels[ray];
      if (texel.opacity == 0) continue;
      hits.push_back({ray, texel.depth_m / texel.opacity, static_cast<uint32_t>(level.cells.size()),
                      optical_depth(texel.opacity), texel.leaf_share / texel.opacity});
    }
    std::ranges::sort(hits, {}, [](const Hit& hit) { return std::tuple(hit.ray, -hit.depth_m, hit.cell); });
  });
  return by_window;
}

/// One view at one set of gains, in rays. Each vector is of leaves, then wood.
struct Response {
  glm::vec2 shown{0};
  /// For each cell, the change in `shown` with the logarithm of its gain.
  std::vector<glm::vec2> slopes;
};

Response respond(std::span<const Hit> hits, std::span<const float> gains) {
  Response response{.slopes = std::vector(gains.size(), glm::vec2(0))};
  // The light that is left after each hit.
  std::vector<float> left(hits.size());
  const auto reaching = [&](size_t index) {
    return index > 0 && hits[index - 1].ray == hits[index].ray ? left[index - 1] : 1;
  };
  const auto thickness = [&](const Hit& hit) { return hit.optical_depth * gains[hit.cell]; };
  for (size_t index = 0; index < hits.size(); ++index)
    left[index] = reaching(index) * std::exp(-thickness(hits[index]));

  glm::vec2 behind(0);
  for (size_t index = hits.size(); index-- > 0;) {
    const Hit& hit = hits[index];
    if (index + 1 < hits.size() && hits[index + 1].ray != hit.ray) behind = glm::vec2(0);
    const glm::vec2 kind(hit.leaf_share, 1 - hit.leaf_share);
    response.slopes[hit.cell] += (kind * left[index] - behind) * thickness(hit);
    const glm::vec2 stopped = kind * (reaching(index) - left[index]);
    behind += stopped;
    response.shown += stopped;
  }
  return response;
}

/// Errors are relative to this, since a few rays of wood among many of leaf are mostly noise.
glm::vec2 scale_of(glm::vec2 wanted) { return wanted + 0.05F * (wanted.x + wanted.y) + 1.0F; }

/// One step of the fit, as if the views responded linearly. SART (Andersen and Kak 1984): its first rounds move all
/// cells alike, so stopping early keeps it from fitting noise.
class Step {
 public:
  /// Each view's `emphasis` grows while its leaves are far off, so that the steps lower the worst error.
  Step(std::span<const glm::vec2> wanted, std::span<const Response> responses, std::span<float> emphasis, size_t cells)
      : wanted_(wanted), responses_(responses), weights_(wanted.size()), pulls_(cells, 1e-9F), changes_(cells) {
    for (size_t view = 0; view < wanted.size(); ++view) {
      const glm::vec2 scale = scale_of(wanted[view]);
      const float leaf_error = std::min(std::abs(wanted[view].x - responses[view].shown.x) / scale.x, 0.2F);
      emphasis[view] += 1000 * leaf_error * leaf_error;
      const glm::vec2 weight = glm::vec2(emphasis[view], 1) / scale;
      glm::vec2 reach(1e-3F);
      for (size_t cell = 0; cell < cells; ++cell) {
        const glm::vec2 size = glm::abs(responses[view].slopes[cell]);
        reach += size;
        pulls_[cell] += glm::dot(size, weight);
      }
      weights_[view] = weight / reach;
    }
  }

  void apply(std::span<float> gains) {
    constexpr int least_rounds = 24;
    constexpr int most_rounds = 240;
    constexpr float longest = 0.6F;
    std::vector<glm::vec2> bounds(changes_.size());
    for (size_t cell = 0; cell < bounds.size(); ++cell) {
      bounds[cell] = glm::clamp(glm::log(gain_range / gains[cell]), -longest, longest);
    }
    for (int round = 0; round < most_rounds; ++round) {
      if (improve(bounds) < 0.04F && round >= least_rounds) break;
    }
    for (size_t cell = 0; cell < bounds.size(); ++cell) gains[cell] *= std::exp(changes_[cell]);
  }

 private:
  /// Returns the worst view's error in its leaves, before the round.
  float improve(std::span<const glm::vec2> bounds) {
    float worst = 0;
    std::vector<float> next = changes_;
    for (size_t view = 0; view < wanted_.size(); ++view) {
      const std::vector<glm::vec2>& slopes = responses_[view].slopes;
      glm::vec2 missing = wanted_[view] - responses_[view].shown;
      for (size_t cell = 0; cell < next.size(); ++cell) missing -= slopes[cell] * changes_[cell];
      worst = std::max(worst, std::abs(missing.x) / scale_of(wanted_[view]).x);
      for (size_t cell = 0; cell < next.size(); ++cell)
        next[cell] += glm::dot(slopes[cell], missing * weights_[view]) / pulls_[cell];
    }
    for (size_t cell = 0; cell < next.size(); ++cell)
      changes_[cell] = std::clamp(next[cell], bounds[cell].x, bounds[cell].y);
    return worst;
  }

  std::span<const glm::vec2> wanted_;
  std::span<const Response> responses_;
  std::vector<glm::vec2> weights_;
  std::vector<float> pulls_;
  /// In the logarithm of each gain.
  std::vector<float> changes_;
};

}  // namespace

std::vector<glm::vec3> viewer_directions(int count) {
  std::vector<glm::vec3> directions;
  for (int view = 0; view < count; ++view) {
    const float place = static_cast<float>(view) / static_cast<float>(std::max(count - 1, 1));
    const float elevation = std::asin(place * std::sqrt(place));
    const float azimuth = static_cast<float>(view) * pi * std::numbers::phi_v<float>;
    directions.emplace_back(std::cos(elevation) * std::cos(azimuth), std::sin(elevation),
                            std::cos(elevation) * std::sin(azimuth));
  }
  return directions;
}

float mean_cover_m2(const Prototype& prototype, std::span<const Mesh> meshes, const Box& box,
                    std::span<const glm::vec3> directions) {
  std::vector<float> covers_m2(directions.size());
  parallel_for(directions.size(), [&](size_t view) {
    const Quad window = window_about(box, directions[view]);
    const Image<BakedTexel> seen = view_through(window, prototype, meshes, {});
    for (const BakedTexel& texel : seen.pixels) covers_m2[view] += texel.opacity;
    covers_m2[view] *= ray_area_m2(window);
  });
  return std::accumulate(covers_m2.begin(), covers_m2.end(), 0.0F) / static_cast<float>(directions.size());
}

CoverageGauge::CoverageGauge(const Prototype& prototype, const Box& box, std::span<const glm::vec3> directions)
    : prototype_(prototype), windows_(directions.size()), source_(directions.size()) {
  parallel_for(directions.size(), [&](size_t view) {
    const Quad& window = windows_[view] = window_about(box, directions[view]);
    for (const BakedTexel& texel : view_through(window, prototype, prototype.wood, prototype.leaves).pixels) {
      source_[view].leaf_m2 += texel.leaf_share * ray_area_m2(window);
      source_[view].wood_m2 += (texel.opacity - texel.leaf_share) * ray_area_m2(window);
    }
  });
}

std::vector<Shown> CoverageGauge::measure(const BakedLevel& level) const {
  const std::vector<float> gains(level.cells.size() + 1, 1);
  std::vector<Shown> shown;
  for (const std::vector<Hit>& hits : trace(windows_, prototype_, level)) {
    const glm::vec2 areas_m2 = respond(hits, gains).shown * ray_area_m2(windows_[shown.size()]);
    shown.push_back({areas_m2.x, areas_m2.y});
  }
  return shown;
}

std::vector<float> CoverageGauge::fit_gains(const BakedLevel& level) const {
  const std::vector<std::vector<Hit>> hits = trace(windows_, prototype_, level);
  std::vector<glm::vec2> wanted(windows_.size());
  for (size_t view = 0; view < wanted.size(); ++view) {
    wanted[view] = glm::vec2(source_[view].leaf_m2, source_[view].wood_m2) / ray_area_m2(windows_[view]);
  }
  std::vector<float> gains(level.cells.size() + 1, 1);
  std::vector<Response> responses(wanted.size());
  std::vector<float> emphasis(wanted.size(), 1);
  constexpr int steps = 8;
  for (int taken = 0; taken < steps; ++taken) {
    parallel_for(wanted.size(), [&](size_t view) { responses[view] = respond(hits[view], gains); });
    Step(wanted, responses, emphasis, level.cells.size()).apply(gains);
  }
  gains.pop_back();
  return gains;
}

std::vector<float> CoverageGauge::fit_view_gains(const BakedLevel& level, std::span<const size_t> run_lengths) const {
  const std::vector<std::vector<Hit>> hits = trace(windows_, prototype_, level);
  const auto excess_m2 = [&](size_t view, float gain) {
    float rays_on_leaf = 0;
    float left = 1;
    for (uint32_t ray = 0; const Hit& hit : hits[view]) {
      if (std::exchange(ray, hit.ray) != hit.ray) left = 1;
      const float opacity =
          std::min((1 - std::exp(-hit.optical_depth)) * (hit.cell < level.cells.size() ? gain : 1), 1.0F);
      rays_on_leaf += left * opacity * hit.leaf_share;
      left *= 1 - opacity;
    }
    return rays_on_leaf * ray_area_m2(windows_[view]) - source_[view].leaf_m2;
  };
  std::vector<float> gains(run_lengths.size(), 1);
  parallel_for(gains.size(), [&](size_t run) {
    const size_t first = std::reduce(run_lengths.begin(), run_lengths.begin() + static_cast<ptrdiff_t>(run));
    for (int halving = 0; halving < 7; ++halving) {
      float sum_m2 = 0;
      for (size_t view = first; view < first + run_lengths[run]; ++view) sum_m2 += excess_m2(view, gains[run]);
      if (sum_m2 != 0)
        gains[run] = std::min(gains[run] * std::exp2(std::ldexp(sum_m2 > 0 ? -1.0F : 1.0F, -halving)), 2.0F);
    }
  });
  return gains;
}

void densify(Image<BakedTexel>& cell, float gain, float sparse_gain) {
  const auto stacked = [](float opacity, float times) { return 1 - std::exp(-optical_depth(opacity) * times); };
  const glm::vec3 fallen_gains = gain * glm::pow(glm::vec3(sparse_gain / gain), recorded_drops);
  for (BakedTexel& texel : cell.pixels) {
    if (texel.opacity == 0) continue;
    BakedTexel scaled;
    scaled.add(texel, stacked(texel.opacity, gain) / texel.opacity);
    for (int drop = 0; drop < 3; ++drop)
      scaled.leaves_left[drop] = std::min(stacked(texel.leaves_left[drop], fallen_gains[drop]), scaled.opacity);
    texel = scaled;
  }
}

}  // namespace forestlod
