#include "techniques/leaf_splats/hierarchy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <utility>

#include "core/base/parallel.hpp"
#include "core/tree/joints.hpp"

namespace forestlod::leaf_splats {
namespace {

/// What is all but hidden from outside may still be seen through one gap.
constexpr float least_exposure = 0.08F;
/// Levels of nodes that the first pass of a walk takes, and that each later one does.
constexpr uint32_t first_walk_depth = 3;
constexpr uint32_t walk_depth = 4;
/// Smaller parts are not worth a task.
constexpr size_t parallel_elements = 20'000;

/// Some neighbouring elements. It is halved when first asked.
class Part {
 public:
  explicit Part(std::span<Clump> own) : elements(own), whole(merge(own)) {}

  float distortion_m4() const { return whole.distortion_m4() * std::max(whole.exposure, least_exposure); }

  /// At its centre, across its longest axis. It has two elements or more.
  std::array<Part*, 2> halves() {
    if (!halves_[0]) {
      int axis = 0;
      for (const int other : {1, 2})
        axis = whole.covariance[other][other] > whole.covariance[axis][axis] ? other : axis;
      auto middle = std::partition(elements.begin(), elements.end(),
                                   [&](const Clump& element) { return element.centre[axis] < whole.centre[axis]; });
      // Halves that are far from equal would make the hierarchy deep.
      if (const size_t fewer = static_cast<size_t>(std::min(middle - elements.begin(), elements.end() - middle));
          fewer <= elements.size() / 8) {
        middle = elements.begin() + std::ssize(elements) / 2;
        std::ranges::nth_element(elements, middle, {}, [&](const Clump& element) { return element.centre[axis]; });
      }
      halves_ = {std::make_unique<Part>(std::span(elements.begin(), middle)),
                 std::make_unique<Part>(std::span(middle, elements.end()))};
    }
    return {halves_[0].get(), halves_[1].get()};
  }
  void forget_halves() { halves_ = {}; }

  std::span<Clump> elements;
  Clump whole;

 private:
  std::array<std::unique_ptr<Part>, 2> halves_;
};

std::vector<Part*> cut_into(Part& part, size_t count) {
  std::vector<std::pair<float, Part*>> ranked{{0, &part}};
  const auto rank = [](Part* of) { return std::pair(of->elements.size() > 1 ? of->distortion_m4() : -1, of); };
  while (ranked.size() < std::min(count, part.elements.size())) {
    const auto worst = std::ranges::max_element(ranked, {}, &std::pair<float, Part*>::first);
    const std::array<Part*, 2> halves = worst->second->halves();
    *worst = rank(halves[0]);
    ranked.push_back(rank(halves[1]));
  }
  // Threads run in step, and waste least where their splats are of one size at each turn.
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second->whole.area_m2; });
  std::vector<Part*> parts(ranked.size());
  std::ranges::transform(ranked, parts.begin(), &std::pair<float, Part*>::second);
  return parts;
}

/// A sparse clump is drawn smaller than it is, which would narrow a crown. Its pieces' centres move apart by this much
/// along each axis, to have the variance of the whole.
glm::vec3 spreading_of(const Clump& whole, std::span<Part* const> pieces) {
  constexpr float most = 1.2F;
  glm::vec3 between_m4(1e-30F);
  glm::vec3 lost_m4(0);
  for (const Part* piece : pieces) {
    const Clump& own = piece->whole;
    between_m4 += own.area_m2 * (own.centre - whole.centre) * (own.centre - whole.centre);
    lost_m4 += own.area_m2 * own.variance_m2();
  }
  return glm::min(glm::sqrt(1.0F + lost_m4 / between_m4), most);
}

Sphere sphere_round(std::span<const Clump> elements) {
  Box box;
  for (const Clump& element : elements) box.add(Sphere{element.centre, element.reach_m});
  Sphere sphere{box.centre(), 1e-6F};
  for (const Clump& element : elements)
    sphere.radius = std::max(sphere.radius, glm::distance(element.centre, sphere.centre) + element.reach_m);
  return sphere;
}

class Builder {
 public:
  Builder(std::span<const Clump> elements, const Branching& branching) : elements_(elements), branching_(branching) {}

  Hierarchy build(Part& part, uint32_t splats, uint32_t depth) const {
    Hierarchy built = node_of(part, splats);
    const bool starts = depth >= first_walk_depth && (depth - first_walk_depth) % walk_depth == 0;
    if (splats < branching_.splats_a_node && splats < part.elements.size()) {
      built.append(build(part, 2 * splats, depth));
    } else if (part.elements.size() > branching_.most_elements) {
      std::array<Hierarchy, 2> below;
      const std::array<Part*, 2> halves = part.halves();
      const auto build_half = [&](size_t half) { below.at(half) = build(*halves.at(half), splats, depth + 1); };
      if (part.elements.size() > parallel_elements) {
        parallel_for(2, build_half);
      } else {
        for (const size_t half : {0U, 1U}) build_half(half);
      }
      for (const Hierarchy& half : below) built.append(half);
      part.forget_halves();
    } else {
      built.nodes.front().counts |= static_cast<uint32_t>(std::min<size_t>(part.elements.size(), 255)) << 8;
      // Single leaves and trees draw themselves better.
      if (built.splats.size() == part.elements.size() &&
          (branching_.kind == Kind::leaves || branching_.kind == Kind::trees)) {
        built.nodes.front().size_m = built.nodes.front().open_size_m = never_fine_m;
      }
    }
    Node& node = built.nodes.front();
    node.skip = static_cast<uint32_t>(built.nodes.size());
    // Two levels of nodes about halve a splat's edge.
    const uint32_t level = node.skip == 1 ? 2
                                          : level_of(built.nodes[1].counts) +
                                                (depth + static_cast<uint32_t>(std::countr_zero(splats))) % 2;
    node.counts |= std::min(level, 31U) << 16 | (depth == 0 && branching_.kind != Kind::trees ? spans_root : 0) |
                   (starts ? starts_a_walk : 0);
    built.steps += starts ? 1 : 0;
    return built;
  }

 private:
  Hierarchy node_of(Part& part, uint32_t most_splats) const {
    const Sphere bounds = sphere_round(part.elements);
    Hierarchy made;
    glm::vec2 distortions_m4(0);
    const std::vector<Part*> pieces = cut_into(part, most_splats);
    const glm::vec3 spreading = branching_.kind == Kind::leaves ? spreading_of(part.whole, pieces) : glm::vec3(1);
    for (const Part* piece : pieces) {
      Clump moved = piece->whole;
      moved.centre = part.whole.centre + (moved.centre - part.whole.centre) * spreading;
      made.splats.push_back(pack_splat(moved, branching_.kind, bounds));
      if (branching_.kind == Kind::trees)
        made.splats.back().look = look_of_trees(first_of(*piece), static_cast<uint32_t>(piece->elements.size()));
      distortions_m4 += glm::vec2(piece->distortion_m4(), piece->whole.distortion_m4());
    }
    const glm::vec2 sizes_m =
        glm::max(glm::sqrt(glm::sqrt(distortions_m4 / static_cast<float>(made.splats.size()))), 1e-9F);
    made.nodes.push_back({.bounds = {bounds.centre, bounds.radius},
                          .size_m = sizes_m.x,
                          .open_size_m = sizes_m.y,
                          .gains = glm::packHalf2x16({1, 1}),
                          .first_element = first_of(part),
                          .counts = static_cast<uint32_t>(made.splats.size()),
                          .joint = joint_of(part)});
    return made;
  }

  uint32_t first_of(const Part& part) const { return static_cast<uint32_t>(part.elements.data() - elements_.data()); }

  uint32_t joint_of(const Part& part) const {
    if (branching_.joints.empty()) return 0;
    std::vector<uint32_t> named(part.elements.size());
    std::ranges::transform(part.elements, named.begin(), &Clump::joint);
    return carrying_joint(branching_.joints, named);
  }

  std::span<const Clump> elements_;
  Branching branching_;
};

}  // namespace

void Hierarchy::append(const Hierarchy& other) {
  const auto first_node = static_cast<uint32_t>(nodes.size());
  for (Node node : other.nodes) {
    node.skip += first_node;
    node.first_splat += static_cast<uint32_t>(splats.size());
    nodes.push_back(node);
  }
  splats.insert(splats.end(), other.splats.begin(), other.splats.end());
  steps = std::max(steps, other.steps);
}

std::vector<std::vector<uint32_t>> Hierarchy::cuts() const {
  std::vector<std::vector<uint32_t>> all;
  if (nodes.empty()) return all;
  for (std::vector<uint32_t> cut{0}; all.empty() || cut != all.back();) {
    all.push_back(std::exchange(cut, {}));
    for (const uint32_t parent : all.back()) {
      if (nodes[parent].skip == parent + 1) cut.push_back(parent);
      for (uint32_t child = parent + 1; child < nodes[parent].skip; child = nodes[child].skip) cut.push_back(child);
    }
  }
  return all;
}

Hierarchy build_hierarchy(std::span<Clump> elements, const Branching& branching) {
  if (elements.empty()) return {};
  Part all(elements);
  return Builder(elements, branching).build(all, 1, 0);
}

}  // namespace forestlod::leaf_splats
