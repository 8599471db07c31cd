#include "core/tree/uncurl/pose.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Geometry>
#include <glm/gtc/quaternion.hpp>
#include <utility>

namespace forestlod::uncurl {
namespace {

/// A move, a turn, the three angles, and last the scale.
constexpr Eigen::Index freedoms = 10;
/// Of fits that are equally good, the least bent wins.
constexpr double angle_weight = 1e-6;
constexpr double low_relief_weight = 1e-5;

glm::dvec2 turned(glm::dvec2 v, double angle) {
  const glm::dvec2 by(std::cos(angle), std::sin(angle));
  return {v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x};
}

double squared(glm::dvec3 v) { return glm::dot(v, v); }

Pose stepped(Pose pose, const double* step) {
  pose.offset += glm::dvec3(step[0], step[1], step[2]);
  pose.axes = glm::mat3_cast(glm::normalize(glm::dquat(2, step[3], step[4], step[5]))) * pose.axes;
  pose.angles += glm::dvec3(step[6], step[7], step[8]);
  pose.scale *= 1 + step[9];
  return pose;
}

auto matrix_of(const Points& points) { return Eigen::Map<const Eigen::Matrix3Xd>(&points[0].x, 3, std::ssize(points)); }

/// An unknown shape is the mean of the unbent leaves, so only the poses are variables.
class Fit {
 public:
  /// `known` may be null.
  Fit(std::span<const Points> leaves, const Points* known, glm::dvec3 follows)
      : leaves_(leaves), known_(known), follows_(follows) {}

  double refine(std::vector<Pose>& poses) const {
    State now = state_of(poses);
    double damping = 0.02;
    for (int round = 0, slow_rounds = 0; round < 50 && slow_rounds < 2 && now.cost > 1e-10; ++round) {
      const double before = now.cost;
      descend(now, damping);
      slow_rounds = now.cost > 0.98 * before ? slow_rounds + 1 : 0;
    }
    poses = now.poses;
    return std::sqrt(now.cost / static_cast<double>(leaves_.size() * leaves_[0].size()));
  }

 private:
  struct State {
    std::vector<Pose> poses;
    std::vector<double> sides;
    /// A column for each leaf.
    Eigen::MatrixXd unbent;
    Eigen::MatrixXd residuals;
    double cost = 0;
  };

  State state_of(std::vector<Pose> poses) const {
    const Eigen::MatrixXd blank(3 * std::ssize(leaves_[0]), std::ssize(leaves_));
    State state{std::move(poses), {}, blank, blank};
    Points of_each(leaves_.size());
    for (size_t point = 0; point < leaves_[0].size(); ++point) {
      for (size_t leaf = 0; leaf < leaves_.size(); ++leaf) of_each[leaf] = leaves_[leaf][point];
      const Consensus agreed = known_ != nullptr ? Consensus{(*known_)[point], glm::sign((*known_)[point].x)}
                                                 : consensus(state.poses, of_each);
      const glm::dvec3 goal = known_ != nullptr ? agreed.mean : agreed.mean * follows_;
      state.sides.push_back(agreed.side);
      for (size_t leaf = 0; leaf < leaves_.size(); ++leaf) {
        const glm::dvec3 unbent = state.poses[leaf].unbent(of_each[leaf], agreed.side);
        put(state.unbent, point, static_cast<Eigen::Index>(leaf), unbent);
        put(state.residuals, point, static_cast<Eigen::Index>(leaf), unbent - goal);
        state.cost += squared(unbent - agreed.mean) + glm::dot(agreed.mean - goal, agreed.mean);
      }
    }
    for (const Pose& pose : state.poses) state.cost += angle_weight * squared(pose.angles);
    return state;
  }

  static void put(Eigen::MatrixXd& matrix, size_t point, Eigen::Index column, glm::dvec3 value) {
    matrix.block<3, 1>(3 * static_cast<Eigen::Index>(point), column) = Eigen::Vector3d(value.x, value.y, value.z);
  }

  /// Of each leaf's unbent points, by its own freedoms.
  Eigen::MatrixXd slopes_at(const State& state) const {
    constexpr double nudge = 1e-6;
    Eigen::MatrixXd slopes(state.unbent.rows(), freedoms * state.unbent.cols());
    for (Eigen::Index column = 0; column < slopes.cols(); ++column) {
      const auto leaf = static_cast<size_t>(column / freedoms);
      const Eigen::Vector<double, freedoms> step = Eigen::Vector<double, freedoms>::Unit(column % freedoms) * nudge;
      const Pose pose = stepped(state.poses[leaf], step.data());
      for (size_t point = 0; point < state.sides.size(); ++point)
        put(slopes, point, column, pose.unbent(leaves_[leaf][point], state.sides[point]));
      slopes.col(column) = (slopes.col(column) - state.unbent.col(column / freedoms)) / nudge;
    }
    // An unknown shape would otherwise shrink to a point.
    if (known_ == nullptr) slopes.col(freedoms - 1).setZero();
    return slopes;
  }

  void descend(State& state, double& damping) const {
    const Eigen::MatrixXd slopes = slopes_at(state);
    const Eigen::Index leaves = state.unbent.cols();
    const Eigen::VectorXd shares = Eigen::Vector3d(follows_.x, follows_.y, follows_.z).replicate(slopes.rows() / 3, 1) /
                                   static_cast<double>(leaves);
    const Eigen::MatrixXd followed = shares.asDiagonal() * slopes;
    Eigen::MatrixXd curvature = -slopes.transpose() * followed;
    Eigen::VectorXd gradient(slopes.cols());
    for (Eigen::Index leaf = 0; leaf < leaves; ++leaf) {
      const Eigen::Index first = freedoms * leaf;
      const Eigen::MatrixXd own = slopes.middleCols(first, freedoms);
      curvature.block(first, first, freedoms, freedoms) += own.transpose() * own;
      gradient.segment(first, freedoms) = own.transpose() * state.residuals.col(leaf);
      for (int angle = 0; angle < 3; ++angle) {
        curvature(first + 6 + angle, first + 6 + angle) += angle_weight;
        gradient(first + 6 + angle) += angle_weight * state.poses[static_cast<size_t>(leaf)].angles[angle];
      }
    }
    for (int attempt = 0; attempt < 6; ++attempt, damping *= 6) {
      Eigen::MatrixXd damped = curvature;
      damped.diagonal().array() += damping;
      const Eigen::VectorXd step = damped.llt().solve(-gradient);
      std::vector<Pose> poses = state.poses;
      for (const double* own = step.data(); Pose& pose : poses)
        pose = stepped(pose, std::exchange(own, own + freedoms));
      if (State next = state_of(std::move(poses)); next.cost < state.cost) {
        state = std::move(next);
        damping = std::max(damping / 6, 1e-9);
        return;
      }
    }
  }

  std::span<const Points> leaves_;
  const Points* known_;
  /// How far the shape follows the mean of the leaves, on each axis.
  glm::dvec3 follows_;
};

}  // namespace

glm::dvec3 Pose::unbent(glm::dvec3 point, double side) const {
  glm::dvec3 at = axes * point * scale + offset;
  if (at.y > 0 && std::abs(angles.y) > 1e-9) {
    // From the centre of the midrib's arc, in its radii.
    const glm::dvec2 spoke(1 - angles.y * at.z, angles.y * at.y);
    at = {at.x, std::atan2(spoke.y, spoke.x) / angles.y,
          (2 * at.z - angles.y * (at.y * at.y + at.z * at.z)) / (1 + glm::length(spoke))};
  }
  const glm::dvec2 across = turned({at.x, at.z}, -side * angles.x - angles.z * std::max(at.y, 0.0));
  return {across.x, at.y, across.y};
}

glm::dvec3 Pose::unbent_normal(glm::dvec3 normal, glm::dvec3 on_shape) const {
  const glm::dvec3 bent = axes * normal;
  const double along = std::max(on_shape.y, 0.0);
  const glm::dvec2 side = turned({bent.y, bent.z}, -angles.y * along);
  const glm::dvec2 across = turned({bent.x, side.y}, -glm::sign(on_shape.x) * angles.x - angles.z * along);
  return normalize_or(glm::dvec3(across.x, side.x + (along > 0 ? across.y * angles.z * on_shape.x : 0), across.y),
                      {0, 0, 1});
}

Consensus consensus(std::span<const Pose> poses, std::span<const glm::dvec3> points) {
  Consensus best;
  double least = std::numeric_limits<double>::infinity();
  const auto count = static_cast<double>(poses.size());
  for (const double side : {1.0, -1.0}) {
    glm::dvec3 mean(0);
    double mean_square = 0;
    for (size_t leaf = 0; leaf < poses.size(); ++leaf) {
      const glm::dvec3 unbent = poses[leaf].unbent(points[leaf], side);
      mean += unbent / count;
      mean_square += squared(unbent) / count;
    }
    const double astray = std::min(side * mean.x, 0.0);
    const double cost = mean_square - squared(mean) + astray * astray + low_relief_weight * mean.z * mean.z;
    if (cost < least) best = {mean, side};
    least = std::min(least, cost);
  }
  return best;
}

Pose align(const Points& leaf, const Points& shape, bool mirrored) {
  const double sign = mirrored ? -1 : 1;
  glm::dmat4 similarity;
  Eigen::Map<Eigen::Matrix4d>(&similarity[0].x) =
      Eigen::umeyama(Eigen::Matrix3Xd(sign * matrix_of(leaf)), Eigen::Matrix3Xd(matrix_of(shape)));
  const double scale = glm::length(similarity[0]);
  return {glm::dmat3(similarity) * (sign / scale), scale, similarity[3]};
}

double fit_to_shape(const Points& leaf, const Points& shape, Pose& pose) {
  std::vector<Pose> poses{pose};
  const double residual = Fit({&leaf, 1}, &shape, glm::dvec3(0)).refine(poses);
  pose = poses.front();
  return residual;
}

double fit_together(std::span<const Points> leaves, Relief relief, std::vector<Pose>& poses) {
  const double weight = relief == Relief::flat ? 1 : relief == Relief::low ? low_relief_weight : 0;
  return Fit(leaves, nullptr, glm::dvec3(1, 1, 1 - weight)).refine(poses);
}

}  // namespace forestlod::uncurl
