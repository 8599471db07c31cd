#include "core/touch/part_shapes.hpp"

#include <algorithm>

#include "core/tree/hinges.hpp"

namespace forestlod {

PartShapes::PartShapes(RTCDevice device, const Prototype& prototype)
    : device_(device),
      prototype_(prototype),
      stems_(prototype.joints.size()),
      base_leaves_(prototype.base_leaves.size()) {
  for (const Mesh& mesh : prototype.wood) {
    auto& by_joint = wood_.emplace_back(prototype.joints.size());
    for (size_t corner = 0; corner < mesh.indices.size(); ++corner) {
      by_joint[joint_of_triangle(mesh, corner / 3)].push_back(mesh.indices[corner]);
    }
  }
}

SceneHandle& PartShapes::begin(std::vector<SceneHandle>& scenes, uint32_t index) const {
  scenes[index] = new_scene(device_);
  rtcSetSceneFlags(scenes[index].get(), RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS);
  return scenes[index];
}

RTCScene PartShapes::stem(uint32_t joint) {
  if (stems_[joint] || std::ranges::all_of(wood_, [&](const auto& by_joint) { return by_joint[joint].empty(); }))
    return stems_[joint].get();
  RTCScene scene = begin(stems_, joint).get();
  for (size_t mesh = 0; mesh < wood_.size(); ++mesh) {
    if (!wood_[mesh][joint].empty()) attach(scene, new_triangles(device_, prototype_.wood[mesh], wood_[mesh][joint]));
  }
  rtcCommitScene(scene);
  return scene;
}

RTCScene PartShapes::base_leaf(uint32_t base) {
  if (base_leaves_[base]) return base_leaves_[base].get();
  RTCScene scene = begin(base_leaves_, base).get();
  const Mesh& mesh = prototype_.base_leaves[base];
  attach(scene, new_triangles(device_, mesh, mesh.indices));
  rtcCommitScene(scene);
  return scene;
}

}  // namespace forestlod
