#include "core/tree/import/rig.hpp"

#include <algorithm>
#include <queue>

#include "core/base/parallel.hpp"
#include "core/tree/import/wood_graph.hpp"

namespace forestlod {
namespace {

// Shares of the tree's height.
constexpr float least_stem = 0.03F;
constexpr float ground_band = 0.02F;
constexpr float root_band = 0.06F;
constexpr float point_spacing = 0.005F;

/// Modellers draw wood stouter than it grows, and taken at their word it would not move.
constexpr float least_slenderness = 60;

constexpr uint32_t none = ~0U;

/// The nodes from one tip down to the fork at which a longer branch meets them.
struct Branch {
  uint32_t tip = 0;
  uint32_t fork = none;
  uint32_t longer = none;
  float area_m2 = 0;
  uint32_t joint = 0;
};

class Rigger {
 public:
  Rigger(std::span<const Mesh> wood, float height_m)
      : graph(wood),
        surface(graph.surface_points(point_spacing * height_m)),
        joint_of(graph.positions.size()),
        height_m_(height_m) {
    std::vector<Foot> feet(graph.pieces.size());
    parallel_for(feet.size(), [&](size_t piece) { feet[piece] = foot_of(static_cast<uint32_t>(piece)); });
    for (const Foot foot : feet) rig_piece(foot);
  }

  WoodGraph graph;
  NearestPoints surface;
  std::vector<Joint> joints;
  std::vector<uint32_t> joint_of;

 private:
  struct Foot {
    uint32_t node;
    /// The node of a larger piece that it stands on, or none.
    uint32_t support;
  };

  /// Where a piece stands on the ground, or else comes nearest to a larger one. Of several such places, the innermost.
  Foot foot_of(uint32_t piece) const {
    const std::span<const uint32_t> nodes = graph.pieces[piece];
    Foot foot{std::ranges::min(nodes, {}, [&](uint32_t node) { return graph.positions[node].y; }), none};
    if (piece == 0 || graph.positions[foot.node].y < ground_band * height_m_) return foot;
    float least_cost_m = std::numeric_limits<float>::infinity();
    for (size_t index = 0; index < nodes.size(); index += 1 + nodes.size() / 512) {
      const glm::vec3 position = graph.positions[nodes[index]];
      const float outward_m = 0.1F * glm::length(position * glm::vec3(1, 0.3F, 1));
      const NearestPoints::Point* other = surface.nearest(position, piece, std::max(least_cost_m - outward_m, 0.0F));
      if (other == nullptr) continue;
      foot = {nodes[index], other->label};
      least_cost_m = glm::distance(position, other->position) + outward_m;
    }
    return foot;
  }

  /// The piece's nodes, nearest `foot` first along its edges (Dijkstra 1959).
  std::vector<uint32_t> climb_from(uint32_t foot) {
    std::vector<uint32_t> order;
    using Entry = std::pair<float, uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    queue.emplace(along_m_[foot] = 0, foot);
    while (!queue.empty()) {
      const auto [along_m, node] = queue.top();
      queue.pop();
      if (along_m > along_m_[node]) continue;
      order.push_back(node);
      for (const uint32_t next : graph.neighbours[node]) {
        const float through_m = along_m + glm::distance(graph.positions[node], graph.positions[next]);
        if (through_m < along_m_[next]) queue.emplace(along_m_[next] = through_m, next);
      }
    }
    return order;
  }

  /// Comes down from the tips. Where branches meet, the longest goes on, and it is always the first of them.
  std::vector<Branch> branches_of(std::span<const uint32_t> order) {
    std::vector<Branch> branches;
    std::vector<uint32_t> merged_into;
    const auto living = [&](uint32_t branch) {
      while (merged_into[branch] != branch) branch = merged_into[branch] = merged_into[merged_into[branch]];
      return branch;
    };
    for (size_t index = order.size(); index-- > 0;) {
      const uint32_t node = order[index];
      uint32_t own = none;
      for (const uint32_t next : graph.neighbours[node]) {
        if (branch_of_[next] == none) continue;
        const uint32_t other = living(branch_of_[next]);
        if (own != none && other != own) {
          Branch& shorter = branches[std::max(own, other)];
          shorter.fork = node;
          shorter.longer = merged_into[std::max(own, other)] = std::min(own, other);
        }
        own = std::min(own, other);
      }
      if (own == none) {
        own = merged_into.emplace_back(branches.size());
        branches.push_back({node});
      }
      branch_of_[node] = own;
      branches[own].area_m2 += graph.areas_m2[node];
    }
    return branches;
  }

  /// The joint for a branch: a new one, or `parent` for a stub, a root or a ripple in the bark.
  uint32_t add_joint(const Branch& branch, uint32_t from, uint32_t parent) {
    const float length_m = along_m_[branch.tip] - along_m_[from];
    // A stem tapers, so it starts at about half again its mean radius.
    const float radius_m = 1.5F * branch.area_m2 / (2 * pi * std::max(length_m, 1e-6F));
    const bool stem = length_m > std::max(least_stem * height_m_, 4 * radius_m) &&
                      graph.positions[branch.tip].y > root_band * height_m_;
    if (!stem && !joints.empty()) return parent;
    joints.push_back({joints.empty() ? glm::vec3(0) : graph.positions[from], parent, length_m,
                      std::min(radius_m, length_m / least_slenderness)});
    return static_cast<uint32_t>(joints.size() - 1);
  }

  void rig_piece(Foot foot) {
    const std::vector<uint32_t> order = climb_from(foot.node);
    std::vector<Branch> branches = branches_of(order);
    for (Branch& branch : branches) {
      branch.joint = branch.longer == none
                         ? add_joint(branch, foot.node, foot.support == none ? 0 : joint_of[foot.support])
                         : add_joint(branch, branch.fork, branches[branch.longer].joint);
    }
    for (const uint32_t node : order) joint_of[node] = branches[branch_of_[node]].joint;
  }

  float height_m_;
  std::vector<float> along_m_ = std::vector(graph.positions.size(), std::numeric_limits<float>::infinity());
  std::vector<uint32_t> branch_of_ = std::vector(graph.positions.size(), none);
};

/// A base leaf's stalk is the vertex that lies nearest the wood, over some of its copies.
void move_origins_to_stalks(Prototype& prototype, const NearestPoints& wood) {
  constexpr size_t voters = 32;
  std::vector<std::vector<const Leaf*>> copies(prototype.base_leaves.size());
  for (const Leaf& leaf : prototype.leaves) copies[leaf.base].push_back(&leaf);
  std::vector<glm::vec3> stalks(copies.size());
  parallel_for(copies.size(), [&](size_t base) {
    std::vector<Vertex>& vertices = prototype.base_leaves[base].vertices;
    float least_m = std::numeric_limits<float>::infinity();
    for (size_t vertex = 0; vertex < vertices.size(); vertex += 1 + vertices.size() / 64) {
      float sum_m = 0;
      for (size_t copy = 0; copy < copies[base].size(); copy += 1 + copies[base].size() / voters) {
        const glm::vec3 position = copies[base][copy]->place(vertices[vertex].position);
        sum_m += glm::distance(position, wood.nearest(position)->position);
      }
      if (sum_m < least_m) stalks[base] = vertices[vertex].position;
      least_m = std::min(least_m, sum_m);
    }
    for (Vertex& vertex : vertices) vertex.position -= stalks[base];
  });
  for (Leaf& leaf : prototype.leaves) leaf.position = leaf.place(stalks[leaf.base]);
}

}  // namespace

void rig_from_geometry(Prototype& prototype) {
  const float height_m = std::max(measure_bounds(prototype).height_m(), 1e-3F);
  if (prototype.wood.empty()) {
    prototype.joints = {{.length_m = height_m, .radius_m = height_m / least_slenderness}};
    return;
  }
  const Rigger rigger(prototype.wood, height_m);
  prototype.joints = rigger.joints;
  for (size_t index = 0; Mesh& mesh : prototype.wood) {
    for (Vertex& vertex : mesh.vertices) vertex.joint = rigger.joint_of[rigger.graph.node_of_vertex[index++]];
  }
  move_origins_to_stalks(prototype, rigger.surface);
  parallel_for(prototype.leaves.size(), [&](size_t index) {
    Leaf& leaf = prototype.leaves[index];
    leaf.joint = rigger.joint_of[rigger.surface.nearest(leaf.position)->label];
  });
}

void rig_like(const Prototype& rigged, std::span<Prototype> levels) {
  for (Prototype& level : levels) level.joints = rigged.joints;
  if (rigged.wood.empty()) return;
  const WoodGraph graph(rigged.wood);
  std::vector<uint32_t> joint_of(graph.positions.size());
  for (size_t index = 0; const Mesh& mesh : rigged.wood) {
    for (const Vertex& vertex : mesh.vertices) joint_of[graph.node_of_vertex[index++]] = vertex.joint;
  }
  const NearestPoints surface =
      graph.surface_points(point_spacing * std::max(measure_bounds(rigged).height_m(), 1e-3F));
  const auto attach = [&](auto& items) {
    parallel_for(items.size(), [&](size_t i) { items[i].joint = joint_of[surface.nearest(items[i].position)->label]; });
  };
  for (Prototype& level : levels) {
    move_origins_to_stalks(level, surface);
    attach(level.leaves);
    for (Mesh& mesh : level.wood) attach(mesh.vertices);
  }
}

}  // namespace forestlod
