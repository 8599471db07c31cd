#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "core/base/random.hpp"
#include "techniques/billboard_clouds/plane_search.hpp"
#include "techniques/billboard_clouds/rectangles.hpp"

namespace forestlod::billboard_clouds {
namespace {

glm::vec3 point_in_cube(Random& random) {
  return {random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
}

/// Triangles of all sizes, with points, lines, slivers and copies among them.
std::vector<Face> soup(size_t count, uint64_t seed) {
  Random random(seed);
  std::vector<Face> faces;
  while (faces.size() < count) {
    const glm::vec3 a = point_in_cube(random);
    const float size = std::exp2(random.between(-8, 0));
    const glm::vec3 b = a + point_in_cube(random) * size;
    const std::array thirds{a + point_in_cube(random) * size, a, glm::mix(a, b, 0.3F), b + 1e-6F};
    faces.push_back(face_of(a, random.below(8) == 0 ? a : b, thirds[random.below(2) * random.below(4)]));
    if (random.below(8) == 0) faces.push_back(faces.back());
  }
  return faces;
}

void add_square(std::vector<Face>& faces, glm::vec3 centre, glm::vec3 u, glm::vec3 v) {
  faces.push_back(face_of(centre - u - v, centre + u - v, centre + u + v));
  faces.push_back(face_of(centre - u - v, centre + u + v, centre - u + v));
}

std::vector<Face> cube(glm::vec3 centre, const glm::mat3& axes) {
  std::vector<Face> faces;
  for (int axis = 0; axis < 3; ++axis) {
    for (const float side : {-1.0F, 1.0F}) {
      add_square(faces, centre + axes[axis] * side, axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
    }
  }
  return faces;
}

/// Throws if a face has no plane.
double greatest_distance(std::span<const Face> faces, const PlaneCover& cover) {
  double distance = 0;
  for (size_t face = 0; face < faces.size(); ++face) {
    const Plane& plane = cover.planes.at(cover.plane_of.at(face));
    for (const glm::dvec3 corner : faces[face].corners) {
      const glm::dvec3 normal(plane.normal);
      distance = std::max(distance, std::abs(glm::dot(corner, normal) - plane.offset_m) / glm::length(normal));
    }
  }
  return distance;
}

class EitherSearch : public testing::TestWithParam<Method> {
 protected:
  static PlaneSearch within(float tolerance_m) { return {.tolerance_m = tolerance_m, .method = GetParam()}; }
};

INSTANTIATE_TEST_SUITE_P(Methods, EitherSearch, testing::Values(Method::density, Method::stochastic),
                         [](const auto& test) { return test.param == Method::density ? "density" : "stochastic"; });

TEST_P(EitherSearch, PutsEveryVertexOfAnySoupWithinTheToleranceOfItsPlane) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    Random random(seed);
    const std::vector<Face> faces = soup(random.below(60), seed);
    PlaneSearch search{std::exp2(random.between(-10, 2)),
                       random.between(0, 10),
                       random.between(0.2F, pi / 2),
                       random.between(0, 0.3F),
                       GetParam(),
                       1 + static_cast<int>(random.below(50))};
    if (random.below(2) == 0) search.tilt_cost = random.unit();
    RC_ASSERT(greatest_distance(faces, fit_planes(faces, search)) <= search.tolerance_m + 1e-6);
  }));
}

TEST_P(EitherSearch, CoversFacesThatItsSampleMissed) {
  const std::vector<Face> faces = soup(20'000, 1);
  const PlaneCover cover = fit_planes(faces, within(0.2F));
  EXPECT_LE(greatest_distance(faces, cover), 0.2 + 1e-6);
  EXPECT_LT(cover.planes.size(), faces.size() / 50);
  EXPECT_EQ(cover.plane_of, fit_planes(faces, within(0.2F)).plane_of);
}

TEST_P(EitherSearch, EndsWhenTheToleranceIsFinerThanRounding) {
  std::vector<Face> faces = soup(30, 2);
  for (Face& face : faces) face = face_of(face.corners[0] + 1e3F, face.corners[1] + 1e3F, face.corners[2] + 1e3F);
  EXPECT_LT(greatest_distance(faces, fit_planes(faces, within(1e-9F))), 1e-3);
}

TEST_P(EitherSearch, GivesCopiesOfOnePointOnePlane) {
  const glm::vec3 point(1, 2, 3);
  EXPECT_EQ(fit_planes(std::vector(50, face_of(point, point, point)), within(0.01F)).planes.size(), 1);
}

TEST_P(EitherSearch, GivesACubeSixPlanesHoweverItLies) {
  EXPECT_EQ(fit_planes(cube({0, 0, 0}, glm::mat3(1)), within(0.02F)).planes.size(), 6);
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    Random random(seed);
    const glm::mat3 axes = glm::mat3_cast(glm::normalize(glm::quat(random.between(-1, 1), point_in_cube(random))));
    const std::vector<Face> faces = cube(point_in_cube(random) * 10.0F, axes);
    RC_ASSERT(fit_planes(faces, within(random.between(0.005F, 0.2F))).planes.size() == 6U);
  }));
}

TEST_P(EitherSearch, LaysASheetsPlaneOnItHoweverWideTheTolerance) {
  std::vector<Face> faces;
  for (int x = -10; x <= 10; ++x) add_square(faces, {x, 0, 0.3F * static_cast<float>(x)}, {0.5, 0, 0.15}, {0, 5, 0});
  EXPECT_LT(greatest_distance(faces, fit_planes(faces, within(5))), 1e-3);
}

TEST(PlaneSearch, MoreTriesNeedFewerPlanes) {
  const std::vector<Face> faces = soup(2000, 3);
  const auto planes = [&](int tries) {
    return fit_planes(faces, {.tolerance_m = 0.1F, .method = Method::stochastic, .tries = tries}).planes.size();
  };
  EXPECT_LT(planes(200), planes(1));
}

TEST(PlaneSearch, AFaceCanEndOnThePlaneThatMovesItLeast) {
  const std::array planes{Plane{{0, 0, 1}, 0.9F}, Plane{{0, 0, 1}, 0.3F}, Plane{{1, 0, 0}, 0}};
  std::vector<Face> faces;
  add_square(faces, {0, 0, 0}, {0.1, 0, 0}, {0, 0.1, 0});
  EXPECT_EQ(fit_planes(faces, {}, planes).plane_of[0], 0);
  EXPECT_EQ(fit_planes(faces, {.tilt_cost = 0.5F}, planes).plane_of[0], 1);
  EXPECT_EQ(fit_planes(faces, {.tilt_cost = 0.1F}, planes).plane_of[0], 2);
}

TEST(PlaneSearch, MergesSheetsThatAreWithinTwiceTheTolerance) {
  std::vector<Face> faces;
  for (const float z : {0.0F, 0.1F, 1.0F, 1.1F}) add_square(faces, {0, 0, z}, {2, 0, 0}, {0, 2, 0});
  EXPECT_EQ(fit_planes(faces, {.tolerance_m = 0.07F}).planes.size(), 2);
  EXPECT_EQ(fit_planes(faces, {.tolerance_m = 0.04F}).planes.size(), 4);
}

TEST(PlaneSearch, ThePenaltyKeepsAPlaneFromStoppingJustShortOfAFace) {
  // The two middle sheets are the largest. Taking them together strands the outer one.
  std::vector<Face> faces;
  add_square(faces, {0, 0, -2}, {1, 0, 0}, {0, 1, 0});
  for (const auto& [z, half] : {std::pair(1.55F, 1.0F), {1.7F, 1.2F}, {1.85F, 1.2F}, {2.0F, 1.0F}}) {
    add_square(faces, {0, 0, z}, {half, 0, 0}, {0, half, 0});
  }
  EXPECT_EQ(fit_planes(faces, {.tolerance_m = 0.1F, .penalty = 0}).planes.size(), 4);
  EXPECT_EQ(fit_planes(faces, {.tolerance_m = 0.1F, .penalty = 10}).planes.size(), 3);
}

TEST(PlaneSearch, ATiltLimitKeepsCrossedFacesApart) {
  const std::vector<Face> faces = cube({0, 0, 0}, glm::mat3(0.1F));
  EXPECT_EQ(fit_planes(faces, {.tolerance_m = 1}).planes.size(), 1);
  EXPECT_EQ(fit_planes(faces, {.tolerance_m = 1, .max_tilt_rad = 0.5F}).planes.size(), 3);
}

TEST(PlaneSearch, SearchesOnlyForFacesThatNoGivenPlaneHolds) {
  const PlaneCover cover =
      fit_planes(cube({0, 0, 0}, glm::mat3(1)), {.tolerance_m = 0.1F}, std::array{Plane{{1, 0, 0}, -1.05F}});
  EXPECT_EQ(cover.planes.size(), 6);
  EXPECT_EQ(cover.planes[cover.plane_of[0]].offset_m, -1.05F);
}

float area_of(const Quad& quad) { return 4 * glm::length(quad.tangent) * glm::length(quad.binormal); }

TEST(Rectangles, SplitDistantGroupsOnlyWhereThatPays) {
  std::vector<Face> faces;
  const glm::vec3 u = glm::vec3(1, 1, 0) / std::sqrt(2.0F);
  for (const float along : {0.0F, 20.0F}) add_square(faces, u * along, u, {-u.y, u.x, 0});
  const std::vector<Rectangle> apart = fit_rectangles(faces, {}, {1});
  ASSERT_EQ(apart.size(), 2);
  for (const Rectangle& rectangle : apart) EXPECT_NEAR(area_of(rectangle.quad), 4, 0.01);
  const std::vector<Rectangle> together = fit_rectangles(faces, {}, {40});
  ASSERT_EQ(together.size(), 1);
  EXPECT_NEAR(area_of(together[0].quad), 44, 0.1);
}

TEST(Rectangles, HaveTheLeastAreaAtAnyAngle) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    const float angle = Random(seed).between(0, pi);
    const glm::vec3 u(std::cos(angle), std::sin(angle), 0);
    std::vector<Face> faces;
    add_square(faces, {3, 4, 5}, u * 10.0F, glm::vec3(-u.y, u.x, 0) * 0.1F);
    RC_ASSERT(std::abs(area_of(fit_rectangles(faces, {}, {1e9F}).front().quad) - 4) < 0.001F);
  }));
}

TEST(Rectangles, LieOnThePlaneAndHoldEachFaceOnce) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    Random random(seed);
    const std::vector<Face> faces = soup(random.below(100), seed);
    const Plane plane{glm::normalize(point_in_cube(random)), random.between(-1, 1)};
    std::vector<int> times_held(faces.size());
    for (const auto& [quad, held] :
         fit_rectangles(faces, plane, {std::exp2(random.between(-12, 0)), random.below(2) == 0})) {
      RC_ASSERT(glm::distance(plane.project(quad.centre), quad.centre) < 1e-5F);
      RC_ASSERT(glm::dot(quad.normal(), plane.normal) > 0.9999F);
      for (const uint32_t face : held) {
        ++times_held[face];
        for (const glm::vec3 half_edge : {quad.tangent, quad.binormal}) {
          const glm::vec3 axis = glm::normalize(half_edge);
          const glm::vec4 along = faces[face].heights_along(axis) - glm::dot(quad.centre, axis);
          RC_ASSERT(greatest(glm::abs(along)) <= glm::length(half_edge) + 1e-5F);
        }
      }
    }
    RC_ASSERT(times_held == std::vector(faces.size(), 1));
  }));
}

}  // namespace
}  // namespace forestlod::billboard_clouds
