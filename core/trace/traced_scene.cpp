#include "core/trace/traced_scene.hpp"

#include <embree4/rtcore.h>

#include <algorithm>
#include <deque>
#include <numeric>

#include <map>
#include "core/base/parallel.hpp"
#include "core/trace/embree.hpp"
#include "core/trace/posed_tree.hpp"

namespace forestlod {
namespace {

/// Embree gives every geometry bit 0. The ground has this one too.
constexpr unsigned ground_bit = 2;

struct Part {
  Mesh mesh;
  const Material* material = nullptr;
  /// Each tree's drop, where leaves are falling.
  std::span<const float> drops;
};

void reject_holes(const RTCFilterFunctionNArguments* query) {
  const auto& part = *static_cast<const Part*>(query->geometryUserPtr);
  for (unsigned ray = 0; ray < query->N; ++ray) {
    if (query->valid[ray] == 0) continue;
    const SurfacePoint point{part.mesh,
                             RTCHitN_primID(query->hit, query->N, ray),
                             {RTCHitN_u(query->hit, query->N, ray), RTCHitN_v(query->hit, query->N, ray)}};
    const bool fallen = !part.drops.empty() && point.leaf_order() < part.drops[query->context->instPrimID[0]];
    if (fallen || !is_solid(*part.material, point.uv())) query->valid[ray] = 0;
  }
}

/// With no `moved` positions it has the mesh's own.
void attach_part(RTCDevice device, RTCScene scene, Part& part, std::span<const glm::vec3> moved = {}) {
  RTCGeometry geometry = new_triangles(device, part.mesh, part.mesh.indices, moved);
  rtcSetGeometryUserData(geometry, &part);
  if (part.material == nullptr) rtcSetGeometryMask(geometry, 1 | ground_bit);
  if (part.material != nullptr && (part.material->cutout || !part.drops.empty())) {
    rtcSetGeometryIntersectFilterFunction(geometry, reject_holes);
    rtcSetGeometryOccludedFilterFunction(geometry, reject_holes);
  }
  attach(scene, geometry);
}

class TracedStand {
 public:
  TracedStand(RTCDevice device, const Stand& stand, const Environment& environment, double time_s,
              std::map<uint32_t, TreePose> pushed)
      : stand_(stand), pushed_(std::move(pushed)) {
    if (environment.drop > 0 && sheds(stand.prototype)) {
      for (const Tree& tree : stand.trees)
        drops_.push_back(season_of(environment.season(), stand.crown, tree.random).drop);
    }
    for (Mesh& mesh : expand_in_season(stand, environment.season())) {
      const Material* material = &stand.prototype.materials[mesh.material];
      parts_.push_back({std::move(mesh), material, material->tissue == Tissue::leaf ? drops_ : std::span<float>()});
    }
    if (environment.features().wind) {
      pose_.resize(stand.sway.branches.size());
      stand.sway.pose(time_s, pose_);
    }
    std::vector<std::optional<uint32_t>> owners;
    if (pose_.empty() && pushed_.size() < stand.trees.size()) owners.emplace_back();
    for (uint32_t tree = 0; tree < stand.trees.size() && !(pose_.empty() && pushed_.empty()); ++tree) {
      const bool moves = !pose_.empty() || pushed_.contains(tree);
      shape_of_tree_.push_back(moves ? static_cast<uint32_t>(owners.size()) : 0);
      if (moves) owners.emplace_back(tree);
    }
    shapes_.resize(owners.size());
    parallel_for(owners.size(),
                 [&](size_t index) { shapes_[index] = shape_of(device, owners[index], environment.wind(time_s)); });
  }

  void attach_trees(RTCDevice device, RTCScene world) const {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE_ARRAY);
    const size_t count = stand_.trees.size();
    if (shapes_.size() == 1) {
      rtcSetGeometryInstancedScene(geometry, shapes_.front().scene.get());
    } else {
      std::vector<RTCScene> scenes(shapes_.size());
      std::ranges::transform(shapes_, scenes.begin(), [](const Shape& shape) { return shape.scene.get(); });
      rtcSetGeometryInstancedScenes(geometry, scenes.data(), scenes.size());
      std::ranges::copy(shape_of_tree_, new_buffer<uint32_t>(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT, count));
    }
    auto* transform =
        new_buffer<glm::mat4x3>(geometry, RTC_BUFFER_TYPE_TRANSFORM, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, count);
    for (const Tree& tree : stand_.trees) {
      const auto axis = [&](glm::vec3 v) { return turn_to_world(tree, v) * tree.scale; };
      *transform++ = {axis({1, 0, 0}), axis({0, 1, 0}), axis({0, 0, 1}), tree.position};
    }
    attach(world, geometry);
  }

  Hit hit_on(uint32_t tree, uint32_t part, uint32_t triangle, glm::vec2 weights) const {
    const SurfacePoint point{parts_[part].mesh, triangle, weights};
    const auto& moved = shapes_[shapes_.size() == 1 ? 0 : shape_of_tree_[tree]].moved;
    const glm::vec3 position =
        moved.empty() ? point.position() : point.blend([&](uint32_t vertex) { return moved[part][vertex]; });
    Hit hit{&stand_, &stand_.trees[tree], point, to_world(stand_.trees[tree], position)};
    if (const TreePose* pushed = pushed_pose(tree))
      hit.turn = pushed->of(point.mesh.vertices[point.vertex(0)].joint).turn;
    return hit;
  }

 private:
  /// The triangles of all the trees at rest, or of one that has moved.
  struct Shape {
    SceneHandle scene;
    /// By part.
    std::vector<std::vector<glm::vec3>> moved;
  };

  const TreePose* pushed_pose(uint32_t tree) const {
    const auto found = pushed_.find(tree);
    return found != pushed_.end() ? &found->second : nullptr;
  }

  Shape shape_of(RTCDevice device, std::optional<uint32_t> tree, const glsl::Wind& wind) {
    Shape shape{new_scene(device)};
    if (tree) rtcSetSceneFlags(shape.scene.get(), RTC_SCENE_FLAG_COMPACT);
    for (Part& part : parts_) {
      if (tree) {
        const glsl::Gust gust = gust_on(wind, stand_.crown, stand_.trees[*tree]);
        shape.moved.push_back(positions_in_wind(part.mesh, stand_.crown, gust, pose_, pushed_pose(*tree)));
        // Embree reads each position as four floats.
        shape.moved.back().reserve(part.mesh.vertices.size() + 1);
      }
      attach_part(device, shape.scene.get(), part, tree ? shape.moved.back() : std::span<const glm::vec3>());
    }
    rtcCommitScene(shape.scene.get());
    return shape;
  }

  const Stand& stand_;
  std::map<uint32_t, TreePose> pushed_;
  /// The wind's; empty in still air.
  std::vector<glsl::Bend> pose_;
  std::vector<float> drops_;
  std::vector<Part> parts_;
  std::vector<Shape> shapes_;
  /// Empty where no tree has moved.
  std::vector<uint32_t> shape_of_tree_;
};

Digest shape_digest(const Environment& environment, double time_s, const Stir* stir) {
  return digest_of(stir != nullptr ? stir->digest() : Digest(), environment.drop, environment.spring,
                   environment.features().wind ? environment.wind(time_s) : glsl::Wind{});
}

}  // namespace

/// In `world`, geometry i is stand i's trees, and then come the ground and any bodies.
struct TracedScene::Parts {
  Digest shape;
  Part ground;
  Part bodies;
  DeviceHandle device = new_device();
  std::deque<TracedStand> stands;
  SceneHandle world = new_scene(device.get());
};

TracedScene::TracedScene(const Scene& scene, const Environment& environment, double time_s, const Stir* stir)
    : parts_(std::make_unique<Parts>(shape_digest(environment, time_s, stir), Part{scene.terrain.mesh()},
                                     Part{stir != nullptr ? scene.bodies.posed(stir->limbs) : Mesh()})) {
  RTCDevice device = parts_->device.get();
  std::vector<std::map<uint32_t, TreePose>> pushed(scene.stands.size());
  for (const BentTree& bent : stir != nullptr ? stir->trees : std::span<const BentTree>()) {
    const Stand& stand = scene.stands[bent.stand];
    pushed[bent.stand].try_emplace(bent.tree, stand.prototype, stand.hinges, bent.bending);
  }
  for (size_t index = 0; const Stand& stand : scene.stands) {
    parts_->stands.emplace_back(device, stand, environment, time_s, std::move(pushed[index++]))
        .attach_trees(device, parts_->world.get());
  }
  attach_part(device, parts_->world.get(), parts_->ground);
  if (stir != nullptr) attach_part(device, parts_->world.get(), parts_->bodies);
  rtcCommitScene(parts_->world.get());
  throw_if_failed(device);
}

TracedScene::~TracedScene() = default;

bool TracedScene::holds(const Environment& environment, double time_s, const Stir* stir) const {
  return parts_->shape == shape_digest(environment, time_s, stir);
}

std::array<std::optional<Hit>, packet_size> TracedScene::trace(glm::vec3 origin,
                                                               const std::array<glm::vec3, packet_size>& directions,
                                                               float near) const {
  RTCRayHit16 packet{};
  alignas(64) std::array<int, packet_size> active{};
  for (size_t i = 0; i < packet_size; ++i) {
    active[i] = -1;
    set_ray(packet.ray, i, origin, directions[i], near, ~0U);
    packet.hit.geomID[i] = packet.hit.instID[0][i] = RTC_INVALID_GEOMETRY_ID;
  }
  RTCIntersectArguments arguments{};
  rtcInitIntersectArguments(&arguments);
  arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  rtcIntersect16(active.data(), parts_->world.get(), &packet, &arguments);

  std::array<std::optional<Hit>, packet_size> hits;
  const RTCHit16& found = packet.hit;
  for (size_t i = 0; i < packet_size; ++i) {
    if (found.geomID[i] == RTC_INVALID_GEOMETRY_ID) continue;
    const glm::vec2 weights{found.u[i], found.v[i]};
    if (const unsigned stand = found.instID[0][i]; stand == RTC_INVALID_GEOMETRY_ID) {
      const bool on_body = found.geomID[i] > parts_->stands.size();
      const SurfacePoint point{(on_body ? parts_->bodies : parts_->ground).mesh, found.primID[i], weights};
      hits[i].emplace(Hit{.point = point, .position = point.position(), .on_body = on_body});
    } else {
      hits[i].emplace(parts_->stands[stand].hit_on(found.instPrimID[0][i], found.geomID[i], found.primID[i], weights));
    }
  }
  return hits;
}

PacketMask TracedScene::occluded(const std::array<glm::vec3, packet_size>& origins, glm::vec3 direction,
                                 PacketMask active, Casters casters) const {
  if (active.none()) return {};
  RTCRay16 rays{};
  alignas(64) std::array<int, packet_size> valid{};
  for (size_t i = 0; i < packet_size; ++i) {
    valid[i] = active[i] ? -1 : 0;
    set_ray(rays, i, origins[i], direction, 0, casters == Casters::all ? ~0U : ground_bit);
  }
  RTCOccludedArguments arguments{};
  rtcInitOccludedArguments(&arguments);
  rtcOccluded16(valid.data(), parts_->world.get(), &rays, &arguments);
  PacketMask blocked;
  for (size_t i = 0; i < packet_size; ++i) blocked[i] = rays.tfar[i] < 0;
  return blocked;
}

}  // namespace forestlod
