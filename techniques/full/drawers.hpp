#pragma once

#include <memory>
#include <vector>

#include "core/gl/drawer.hpp"
#include "core/render/push_table.hpp"
#include "core/vk/drawer.hpp"

namespace forestlod::full {

struct Forest {
  const Scene* scene = nullptr;
  /// Each stand's wood and leaves, as plain meshes.
  std::vector<std::vector<Mesh>> meshes;
  bool depth_prepass = false;
};

/// Replaces `visible` with the stand's trees that touch the view, nearest first so that the depth test rejects most.
void find_visible(const Stand& stand, const View& view, const PushTable& pushes, std::vector<Tree>& visible);

std::unique_ptr<gl::Drawer> make_drawer(gl::Factory& factory, const Forest& forest);
std::unique_ptr<vk::Drawer> make_drawer(vk::Factory& factory, const Forest& forest);

}  // namespace forestlod::full
