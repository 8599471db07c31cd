#include <gtest/gtest.h>

#include "core/tree/grow/base_leaves.hpp"
#include "core/tree/grow/grow.hpp"
#include "core/tree/leaf_area.hpp"
#include "tests/tree/species_fixtures.hpp"

namespace forestlod {
namespace {

TEST(Mesher, EachCardFormHoldsItsNumberOfUnitSquares) {
  struct Expected {
    CardForm form;
    size_t triangles;
    float area;
  };
  for (const auto [form, triangles, area] : {Expected{CardForm::card, 2, 1},
                                             {CardForm::crossed, 4, 2},
                                             {CardForm::cluster, 6, 3},
                                             {CardForm::spray, 4, 1}}) {
    const Mesh card = card_leaves({}, form).at(0);
    EXPECT_EQ(card.triangles(), triangles);
    EXPECT_NEAR(opaque_area(card, {}), area, 1e-5);
    Box box;
    for (const Vertex& vertex : card.vertices) box.add(vertex.position);
    EXPECT_EQ(box.size().y > 0.2F, form != CardForm::card);
  }
}

/// Whether `point` is as near to some edge of the wood as that stem's axis is.
bool on_wood(const Prototype& tree, glm::vec3 point) {
  const Mesh& wood = tree.wood.at(0);
  for (size_t corner = 0; corner < wood.indices.size(); ++corner) {
    const Vertex& from = wood.vertices[wood.indices[corner]];
    const glm::vec3 run = wood.vertices[wood.indices[corner / 3 * 3 + (corner + 1) % 3]].position - from.position;
    const float along = glm::clamp(glm::dot(point - from.position, run) / glm::dot(run, run), 0.0F, 1.0F);
    if (glm::distance(point, from.position + run * along) < tree.joints[from.joint].radius_m + 0.004F) return true;
  }
  return false;
}

TEST(Mesher, CardsStartOnWoodThatIsDrawnAndKeepTheBudgetInEveryForm) {
  Species aspen = load_preset("aspen");
  aspen.mesh.game_triangles = 3000;
  for (const CardForm form : {CardForm::card, CardForm::crossed, CardForm::cluster, CardForm::spray}) {
    aspen.mesh.card_form = form;
    const Prototype tree = grow_tree(aspen, Grade::game, 3);
    EXPECT_NEAR(static_cast<double>(count_triangles(tree)), 2990, 10);
    for (const Leaf& card : tree.leaves) ASSERT_TRUE(on_wood(tree, card.position));
  }
}

TEST(Mesher, ABranchFlaresAtItsParentsBarkAndHidesItsFoot) {
  // An upright cylinder of radius 0.5, and a level one of radius 0.5 x 0.2.
  Species species = species_from(R"({"recipe": ["a", "b"], "crown": {"shape": "cylindrical"}, "ops": {
      "a": {"kind": "trunk", "flare": 0, "taper": 0, "radius_ratio": 0.05},
      "b": {"kind": "level", "count": 1, "length": 0.2, "taper": 0, "radius_power": 1, "down_angle_deg": 90}}})");
  const auto half_thickness_m = [&](float from_m, float to_m) {
    const Prototype tree = grow_tree(species, Grade::film, 1);
    float most_m = 0;
    for (const Vertex& vertex : tree.wood.at(0).vertices) {
      const float out_m = glm::length(glm::vec2(vertex.position.x, vertex.position.z));
      if (vertex.joint != 1 || out_m < from_m || out_m > to_m) continue;
      most_m = std::max(most_m, std::abs(vertex.position.y - tree.joints[1].position.y));
    }
    return most_m;
  };
  EXPECT_NEAR(half_thickness_m(0.3F, 0.5F), 0.16, 0.005);
  EXPECT_NEAR(half_thickness_m(0.8F, 3), 0.1, 0.003);
  species.mesh.branch_flare = 0;
  EXPECT_NEAR(half_thickness_m(0, 3), 0.1, 0.003);
}

TEST(Mesher, AForksOpenFootLiesInsideItsParent) {
  const Prototype tree = grow_tree(species_from(R"({"recipe": ["a"], "ops": {"a": {"kind": "trunk", "flare": 0,
      "taper": 0, "radius_ratio": 0.05, "base_splits": 1, "split_angle_deg": 30}}})"),
                                   Grade::film, 1);
  const std::vector<Vertex>& vertices = tree.wood.at(0).vertices;
  const auto foot = std::ranges::find(vertices, 1U, &Vertex::joint);
  ASSERT_NE(foot, vertices.end());
  for (auto vertex = foot; vertex->uv.y == foot->uv.y; ++vertex) {
    EXPECT_LT(glm::distance(vertex->position, tree.joints[1].position), 0.45);
  }
}

TEST(Mesher, ATreeCarriesItsSeasonsAndNormalMaps) {
  const Species species =
      species_from(R"({"preset": "aspen", "leaf": {"evergreen": true, "autumn_peak_srgb": [1, 0, 0]}})");
  const Prototype tree = grow_tree(species, Grade::game, 1);
  EXPECT_TRUE(tree.seasons.evergreen);
  EXPECT_EQ(tree.seasons.autumn_srgb[1], glm::vec3(1, 0, 0));
  for (const Material& material : tree.materials) {
    EXPECT_EQ(material.normal.mips.at(0).pixels.size(), material.albedo.mips[0].pixels.size());
  }
}

TEST(SlowMesher, NoPresetHasADegenerateTriangle) {
  for (const std::string_view name : preset_names()) {
    for (const Grade grade : {Grade::game, Grade::film}) {
      size_t degenerate = 0;
      for (const Mesh& mesh : expand_tree(grow_tree(load_preset(name), grade, 1))) {
        for (size_t first = 0; first < mesh.indices.size(); first += 3) {
          const auto corner = [&](size_t which) { return mesh.vertices[mesh.indices[first + which]].position; };
          if (glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) < 1e-9F) ++degenerate;
        }
      }
      EXPECT_EQ(degenerate, 0) << name;
    }
  }
}

}  // namespace
}  // namespace forestlod
