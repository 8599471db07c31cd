#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "core/base/files.hpp"
#include "core/tree/curl.hpp"
#include "core/tree/import/import.hpp"
#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/import/pieces.hpp"
#include "core/tree/import/placement.hpp"
#include "core/tree/import/tissue.hpp"
#include "techniques/broadleaf/leaf_references.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rig.hpp"

namespace forestlod {
namespace {

struct Sample {
  const char* name;
  const char* file;
  size_t triangles;
  double leaves;
  size_t most_base_leaves;
  double height_m;
  bool cutout_leaves;
};

class ImportSample : public testing::TestWithParam<Sample> {
 protected:
  void SetUp() override { SKIP_WITHOUT_SAMPLES(); }
  static std::filesystem::path file() { return sample_file("trees") / GetParam().file; }
};

TEST_P(ImportSample, HasItsPublishedCounts) {
  const Sample& sample = GetParam();
  const Prototype tree = import_tree(file(), {}).prototype;
  EXPECT_EQ(count_triangles(tree), sample.triangles);
  EXPECT_NEAR(static_cast<double>(tree.leaves.size()), sample.leaves, sample.leaves / 1000);
  EXPECT_LE(tree.base_leaves.size(), sample.most_base_leaves);
  EXPECT_NEAR(measure_bounds(tree).height_m(), sample.height_m, sample.height_m / 100);
  for (const Material& material : tree.materials) {
    EXPECT_EQ(material.cutout, sample.cutout_leaves && material.tissue == Tissue::leaf) << material.name;
  }
}

/// The corners of a leaf's triangles, as a shader would make them from its 16 bytes.
std::vector<Vertex> unpacked_corners(const broadleaf::LeafReferences& references, size_t leaf) {
  const broadleaf::PlacedLeaf placed = references.unpack(leaf);
  const broadleaf::BaseLeaf& base = references.bases[references.style(leaf).base];
  const broadleaf::LeafChunks& all = references.chunks;
  std::vector<Vertex> corners;
  for (const broadleaf::Chunk& chunk : std::span(all.chunks).subspan(base.first_chunk, base.chunk_count)) {
    for (const uint32_t word : std::span(all.triangles).subspan(chunk.first_triangle, chunk.vertices_triangles >> 16)) {
      for (const int shift : {0, 8, 16}) {
        const broadleaf::ChunkVertex& vertex = all.vertices[chunk.first_vertex + (word >> shift & 255)];
        corners.push_back({.position = on_tree(placed, glsl::curled(vertex.position, placed.angles)), .uv = vertex.uv});
      }
    }
  }
  return corners;
}

/// The farthest that a corner of `source` lies from the nearest rebuilt one with its texture coordinate, over the
/// leaf's length.
float error_of(std::span<const Vertex> source, std::span<const Vertex> rebuilt) {
  float length = 0;
  float worst = 0;
  for (const Vertex& corner : source) {
    for (const Vertex& other : source) length = std::max(length, glm::distance(other.position, corner.position));
    float nearest = std::numeric_limits<float>::max();
    for (const Vertex& vertex : rebuilt) {
      if (glm::distance(vertex.uv, corner.uv) < 1e-4F)
        nearest = std::min(nearest, glm::distance(vertex.position, corner.position));
    }
    worst = std::max(worst, nearest);
  }
  return worst / length;
}

TEST_P(ImportSample, HasEachLeafOfTheFileRebuiltFromSixteenBytesWithinOnePerCent) {
  const Prototype tree = scene_of_model(file()).stands.at(0).prototype;
  std::vector<uint32_t> order(tree.leaves.size());
  std::iota(order.begin(), order.end(), 0U);
  std::vector<Mesh> base_meshes;
  const broadleaf::LeafReferences references =
      order.empty() ? broadleaf::LeafReferences() : broadleaf::make_references(tree, order, base_meshes);

  Notes notes;
  ModelFiles files(file());
  Model model = read_model(files, {}, notes).front();
  sort_by_looks(model, notes);
  place_in_tree_space(model, std::nullopt, "", notes);
  size_t leaf = 0;
  size_t triangles = count_triangles(tree.wood);
  float worst = 0;
  for (const Surface& surface : model.surfaces) {
    const Groups pieces = find_leaves(surface.leaves);
    for (size_t i = 0; i < pieces.size(); ++i) {
      Mesh source;
      append_triangles(surface.leaves, pieces[i], source);
      ASSERT_LT(leaf, references.leaves.size());
      const std::vector<Vertex> rebuilt = unpacked_corners(references, leaf++);
      ASSERT_EQ(rebuilt.size(), source.vertices.size());
      triangles += rebuilt.size() / 3;
      worst = std::max(worst, error_of(source.vertices, rebuilt));
    }
  }
  RecordProperty("worst_per_cent", std::to_string(100 * worst));
  EXPECT_LT(worst, 0.01);
  EXPECT_EQ(leaf, references.leaves.size());
  EXPECT_EQ(triangles, GetParam().triangles);
}

TEST_P(ImportSample, IsNotTakenInSilenceWhenCutOff) {
  const std::string bytes = read_file(file());
  const TempFolder folder;
  for (const size_t per_cent : {1U, 20U, 45U, 70U, 90U}) {
    const auto cut = folder.write(file().filename(), bytes.substr(0, bytes.size() * per_cent / 100));
    std::vector<std::string> notes;
    const std::string error = input_error_of([&] { notes = import_tree(cut, {}).notes; });
    // An OBJ that stops after a whole face may be a whole model.
    if (error == "no error" && cut.extension() == ".obj") {
      EXPECT_THAT(notes, testing::Contains(testing::HasSubstr("may be cut off"))) << per_cent;
    } else {
      EXPECT_THAT(error, testing::StartsWith(cut.string())) << per_cent;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Trees, ImportSample,
    testing::Values(Sample{"ficus", "scopia_ficus_tree/ficusTree.obj", 118876, 7000, 5, 5, false},
                    Sample{"pine", "scopia_pine/pine.obj", 108810, 4500, 5, 5.46, false},
                    Sample{"bush", "scopia_bush/bush.obj", 40292, 3079, 1, 1.31, true},
                    Sample{"low_poly", "sketchfab_tree_lowpoly/scene.gltf", 778, 107, 1, 24.71, true},
                    Sample{"kit_pine", "quaternius_megakit_pine/Pine_5.gltf", 1646, 53, 16, 8.7, true},
                    Sample{"birch_obj", "quaternius_birch/OBJ/Birch_1.obj", 2314, 46, 5, 9.48, false},
                    Sample{"birch_fbx", "quaternius_birch/FBX/Birch_1.fbx", 2314, 46, 5, 9.48, false},
                    Sample{"oak", "gazebo_oak/meshes/oak_tree.dae", 948, 91, 10, 6.6, false},
                    Sample{"spruce", "pmndrs_spruce/tree-spruce-0-0.glb", 225, 0, 0, 6, false}),
    [](const auto& row) { return row.param.name; });

}  // namespace
}  // namespace forestlod
