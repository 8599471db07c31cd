#include "core/tree/import/base_leaves.hpp"

#include <Eigen/LU>
#include <Eigen/SVD>
#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <optional>

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/leaf_corners.hpp"

namespace forestlod {
namespace {

/// Of a leaf's size. The fit of its curl, and the rounding of a packed leaf, have the rest of 1%.
constexpr float position_tolerance = 0.004F;
constexpr float least_normal_cosine = 0.985F;
constexpr float colour_tolerance_codes = 2;
/// These bound the work for each leaf, however many base leaves there are.
constexpr int neighbours_each_way = 24;
constexpr size_t most_fits = 6;

using Spans = std::array<float, 8>;

/// A leaf in a form in which its copies match it corner for corner.
struct Shape {
  /// Three a triangle, about `centre`, with `tint` divided out.
  std::vector<Vertex> corners;
  glm::vec3 centre{0};
  Rgba8 tint{255};
  float size = 0;
  /// Distances between corners, which no move, turn or scale changes.
  Spans spans{};
  /// A hash of the texture coordinates, then a number that is nearly equal for copies.
  std::pair<uint64_t, float> key;
};

void take_out_centre_and_tint(Shape& shape) {
  glm::dvec3 sum(0);
  Rgba8 tint(0);
  for (const Vertex& corner : shape.corners) {
    sum += corner.position;
    if (corner.colour != tint) tint = glm::max(tint, corner.colour);
  }
  shape.centre = sum / static_cast<double>(shape.corners.size());
  shape.tint = tint;
  const glm::vec4 gain = 255.0F / glm::max(glm::vec4(tint), 1.0F);
  const Rgba8 of_tint(glm::vec4(tint) * gain + 0.5F);
  for (Vertex& corner : shape.corners) {
    corner.position -= shape.centre;
    corner.colour = corner.colour == tint ? of_tint : Rgba8(glm::vec4(corner.colour) * gain + 0.5F);
  }
}

float squared(glm::vec3 vector) { return glm::dot(vector, vector); }

void describe(Shape& shape) {
  const size_t count = shape.corners.size();
  float spread = 0;
  for (const Vertex& corner : shape.corners) {
    spread += squared(corner.position);
    shape.key.first = (shape.key.first ^ uv_key(corner.uv)) * 0x9e3779b97f4a7c15;
    shape.key.first ^= shape.key.first >> 29;
  }
  const float radius = std::sqrt(spread / static_cast<float>(count));
  Random random(count);
  for (float& span : shape.spans) {
    const Vertex& a = shape.corners[random.below(static_cast<uint32_t>(count))];
    const Vertex& b = shape.corners[random.below(static_cast<uint32_t>(count))];
    // Normals and colours count a little, so that leaves that differ only in those are told apart.
    span = (glm::distance(a.position, b.position) + 0.1F * glm::dot(a.normal, b.position)) / radius +
           static_cast<float>(a.colour.g) / 2550;
    shape.key.second += span * random.between(0.5F, 1);
  }
}

/// It has no corners where the piece has no area.
Shape shape_of(const Mesh& mesh, std::span<const uint32_t> triangles) {
  Shape shape;
  if (std::ranges::none_of(triangles, [&](uint32_t i) { return squared(area_normal(mesh, i)) > 0; })) return shape;
  shape.corners.reserve(3 * triangles.size());
  for (const uint32_t vertex : corners_in_uv_order(mesh, triangles, Winding::kept))
    shape.corners.push_back(mesh.vertices[vertex]);
  take_out_centre_and_tint(shape);
  shape.size = leaf_length(shape.corners);
  describe(shape);
  return shape;
}

/// The turn and scale that best take the centred corners of `from` to those of `to`. Eigen's own version allocates.
std::pair<glm::mat3, float> similarity(std::span<const Vertex> from, std::span<const Vertex> to) {
  Eigen::Matrix3f covariance = Eigen::Matrix3f::Zero();
  float spread = 0;
  for (size_t i = 0; i < from.size(); ++i) {
    covariance.noalias() += Eigen::Vector3f::Map(&to[i].position.x) * Eigen::RowVector3f::Map(&from[i].position.x);
    spread += squared(from[i].position);
  }
  const Eigen::JacobiSVD<Eigen::Matrix3f, Eigen::ComputeFullU | Eigen::ComputeFullV> svd(covariance);
  const Eigen::Vector3f signs(1, 1, svd.matrixU().determinant() * svd.matrixV().determinant() < 0 ? -1 : 1);
  glm::mat3 rotation;
  Eigen::Matrix3f::Map(&rotation[0].x) = svd.matrixU() * signs.asDiagonal() * svd.matrixV().transpose();
  return {rotation, svd.singularValues().dot(signs) / spread};
}

bool colours_match(Rgba8 a, Rgba8 b, Rgba8 tint) {
  const glm::vec4 error = (glm::vec4(a) - glm::vec4(b)) * glm::vec4(tint) / 255.0F;
  return glm::all(glm::lessThanEqual(glm::abs(error), glm::vec4(colour_tolerance_codes)));
}

/// The copy of `base` that rebuilds `shape`, if one does.
std::optional<Leaf> fit(const Shape& base, const Shape& shape) {
  if (base.corners.size() != shape.corners.size()) return std::nullopt;
  const auto [rotation, scale] = similarity(base.corners, shape.corners);
  const float tolerance = position_tolerance * shape.size;
  for (size_t i = 0; i < base.corners.size(); ++i) {
    const Vertex& from = base.corners[i];
    const Vertex& to = shape.corners[i];
    const bool fits = squared(times(rotation, from.position) * scale - to.position) <= tolerance * tolerance &&
                      squared(times(rotation, from.normal) - to.normal) <= 2 * (1 - least_normal_cosine) &&
                      (from.colour == to.colour || colours_match(from.colour, to.colour, shape.tint));
    if (!fits) return std::nullopt;
  }
  return Leaf{.position = shape.centre,
              .scale = scale,
              .rotation = glm::normalize(glm::quat_cast(rotation)),
              .colour = shape.tint};
}

/// The base leaves found so far.
class Library {
 public:
  /// Among the base leaves from `first` on.
  std::optional<Leaf> find(const Shape& shape, size_t first) const {
    for (const auto& [difference, base] : candidates(shape, first)) {
      std::optional<Leaf> leaf = fit(shapes_[base], shape);
      if (!leaf) continue;
      leaf->base = base;
      return leaf;
    }
    return std::nullopt;
  }

  Leaf add(Shape shape) {
    const Leaf leaf{.position = shape.centre, .base = static_cast<uint32_t>(shapes_.size()), .colour = shape.tint};
    by_key_.emplace(shape.key, leaf.base);
    shapes_.push_back(std::move(shape));
    return leaf;
  }

  std::vector<Shape>& shapes() { return shapes_; }

 private:
  /// The likeliest first.
  std::vector<std::pair<float, uint32_t>> candidates(const Shape& shape, size_t first) const {
    // Two corners, each out by the tolerance, on a leaf that is up to five radii long.
    constexpr float span_tolerance = 10 * position_tolerance;
    std::vector<std::pair<float, uint32_t>> found;
    const auto walk = [&](auto entry, const auto& end) {
      for (int i = 0; i < neighbours_each_way && entry != end && entry->first.first == shape.key.first; ++i, ++entry) {
        if (entry->second < first) continue;
        const Spans& spans = shapes_[entry->second].spans;
        float difference = 0;
        for (size_t s = 0; s < spans.size(); ++s)
          difference = std::max(difference, std::abs(spans[s] - shape.spans[s]));
        if (difference <= span_tolerance) found.emplace_back(difference, entry->second);
      }
    };
    const auto nearest = by_key_.lower_bound(shape.key);
    walk(nearest, by_key_.end());
    walk(std::make_reverse_iterator(nearest), by_key_.rend());
    std::ranges::sort(found);
    found.resize(std::min(found.size(), most_fits));
    return found;
  }

  std::vector<Shape> shapes_;
  std::multimap<std::pair<uint64_t, float>, uint32_t> by_key_;
};

Mesh base_leaf_of(Shape shape, uint32_t material) {
  Mesh mesh{.vertices = std::move(shape.corners), .material = material};
  mesh.indices.resize(mesh.vertices.size());
  std::iota(mesh.indices.begin(), mesh.indices.end(), 0U);
  finish_mesh(mesh);
  return mesh;
}

}  // namespace

void add_leaves(const Mesh& mesh, const Groups& pieces, Prototype& prototype) {
  constexpr size_t batch = 1024;
  const auto first_base = static_cast<uint32_t>(prototype.base_leaves.size());
  Library library;
  std::vector<Shape> shapes(batch);
  std::vector<std::optional<Leaf>> leaves(batch);
  // A batch is matched in parallel against earlier batches, and what is left of it in order.
  for (size_t first = 0; first < pieces.size(); first += batch) {
    const size_t count = std::min(batch, pieces.size() - first);
    parallel_for(count, [&](size_t i) {
      shapes[i] = shape_of(mesh, pieces[first + i]);
      leaves[i] = library.find(shapes[i], 0);
      if (leaves[i]) shapes[i] = {};
    });
    const size_t tried = library.shapes().size();
    for (size_t i = 0; i < count; ++i) {
      if (!leaves[i] && shapes[i].corners.empty()) continue;
      if (!leaves[i]) leaves[i] = library.find(shapes[i], tried);
      prototype.leaves.push_back(leaves[i] ? *leaves[i] : library.add(std::move(shapes[i])));
      prototype.leaves.back().base += first_base;
    }
  }
  prototype.base_leaves.resize(first_base + library.shapes().size());
  parallel_for(library.shapes().size(), [&](size_t i) {
    prototype.base_leaves[first_base + i] = base_leaf_of(std::move(library.shapes()[i]), mesh.material);
  });
}

}  // namespace forestlod
