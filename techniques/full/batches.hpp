#pragma once

#include <utility>
#include <vector>

#include "techniques/full/drawers.hpp"

namespace forestlod::full {

/// One stand on the device, in the types of either API's factory.
template <class Factory>
struct Batch {
  using Buffer = decltype(std::declval<Factory>().working_buffer(0));
  struct Part {
    decltype(std::declval<Factory>().mesh({}, 0)) mesh;
    decltype(std::declval<Factory>().texture({})) albedo;
    decltype(albedo) normal;
    decltype(std::declval<Factory>().program({})) program;
    bool in_depth_prepass;
  };

  const Stand& stand;
  decltype(std::declval<Factory>().stand(stand)) buffers;
  /// Holds the visible trees, in a stretch for each view of a frame.
  Buffer table;
  std::vector<Part> parts;
  /// In the view being drawn.
  std::vector<Tree> visible;

  size_t first_row(const View& view) const { return view.index() * stand.trees.size(); }
};

template <class Factory>
std::vector<Batch<Factory>> upload_batches(Factory& factory, const Forest& forest, const PushTable& pushes,
                                           auto... table_options) {
  std::vector<Batch<Factory>> batches;
  for (const Stand& stand : forest.scene->stands) {
    Batch<Factory> batch{
        stand, factory.stand(stand),
        factory.working_buffer(view_count(factory.features()) * stand.trees.size() * sizeof(Tree), table_options...)};
    for (const Mesh& mesh : forest.meshes[batches.size()]) {
      const Material& material = stand.prototype.materials[mesh.material];
      ProgramSpec spec = material_program(material);
      spec.defines = pushes.with_pushes(spec.defines);
      batch.parts.push_back({factory.mesh(mesh, 0), factory.texture(material.albedo),
                             factory.texture(normal_map_of(material, factory.features())), factory.program(spec),
                             forest.depth_prepass && (material.cutout || material.tissue == Tissue::leaf)});
    }
    batches.push_back(std::move(batch));
  }
  return batches;
}

/// Calls `begin(name, kind)` for each pass that has work, and `draw(batch, part)` for each part in it. Bark has few
/// layers, so it is drawn once, against the leaves' depth.
void draw_passes(const auto& batches, const View& view, auto begin, auto draw) {
  const auto draw_pass = [&](std::string_view name, PassKind kind) {
    bool begun = false;
    for (const auto& batch : batches) {
      if (batch.visible.empty()) continue;
      for (const auto& part : batch.parts) {
        if ((part.in_depth_prepass && view.allows_depth_prepass()) == (kind == PassKind::lit)) continue;
        if (!std::exchange(begun, true)) begin(name, kind);
        draw(batch, part);
      }
    }
  };
  draw_pass("depth pre-pass", PassKind::depth_only);
  draw_pass("trees", PassKind::lit);
  draw_pass("trees", PassKind::lit_after_depth);
}

}  // namespace forestlod::full
