#include "core/lod/cells.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace forestlod {
namespace {

void append(std::vector<Rows>& list, Rows rows) {
  if (!list.empty() && list.back().first + list.back().count == rows.first) {
    list.back().count += rows.count;
  } else {
    list.push_back(rows);
  }
}

}  // namespace

Cells::Cells(const Stand& stand, const glsl::LevelRule& rule, float cell_size_m)
    : stand_(&stand), rule_(rule), table_(stand.trees.size() * 2) {
  double scales = 0;
  for (const Tree& tree : stand.trees) {
    scales += tree.scale;
    largest_scale_ = std::max(largest_scale_, tree.scale);
    members_.push_back({tree, stand.sphere_of(tree).centre});
  }
  const double mean_size_m = size_m(stand.bounds) * scales / static_cast<double>(stand.trees.size());
  const double edge_m = cell_size_m * mean_size_m / reference_tree_size_m;
  const auto square_of = [&](const Member& member) {
    return std::pair(std::floor(member.tree.position.x / edge_m), std::floor(member.tree.position.z / edge_m));
  };
  std::ranges::stable_sort(members_, {}, square_of);

  std::vector<Box> boxes;
  for (uint32_t index = 0; index < members_.size(); ++index) {
    if (index == 0 || square_of(members_[index]) != square_of(members_[index - 1])) {
      cells_.push_back({{index, 0}});
      boxes.emplace_back();
    }
    boxes.back().add(stand.sphere_of(members_[index].tree));
    ++cells_.back().members.count;
    cells_.back().centre = boxes.back().centre();
  }
  boxes_ = BoxTree(boxes);
}

std::span<const Rows> Cells::update(const LodStep& step) {
  travelled_m_ += step.moved_m;
  std::swap(judged_, fading_);
  fading_.clear();
  if (!step.same_lens) {
    waiting_ = {};
    judged_.resize(cells_.size());
    std::iota(judged_.begin(), judged_.end(), 0);
  }
  for (; !waiting_.empty() && waiting_.top().travelled_m < travelled_m_; waiting_.pop())
    judged_.push_back(waiting_.top().cell);
  rewritten_.clear();
  for (const uint32_t cell : judged_) judge(cell, step);
  return rewritten_;
}

void Cells::judge(uint32_t cell, const LodStep& step) {
  bool changed = step.camera.cut;
  bool fading = false;
  float least_slack_m = std::numeric_limits<float>::max();
  for (Member& member : members_of(cells_[cell])) {
    member.distance_m = glm::distance(member.centre, step.camera.eye);
    const float px = px_at_1m(rule_, member.tree, step.camera.focal_px);
    if (step.camera.cut) {
      member.fade = glsl::settled_at(level_at(rule_, px / member.distance_m));
    } else if (is_fading(member.fade) || slack_m(member, px) <= 0) {
      const glsl::Fade before =
          std::exchange(member.fade, advanced(member.fade, rule_, px / member.distance_m, step.fade_step));
      changed = changed || is_fading(before) || before.wanted != member.fade.wanted;
    }
    fading = fading || is_fading(member.fade);
    if (!fading) least_slack_m = std::min(least_slack_m, slack_m(member, px));
  }
  if (changed) rewritten_.push_back(rebuild(cells_[cell]));
  if (fading) return fading_.push_back(cell);
  waiting_.push({travelled_m_ + least_slack_m, cell});
}

float Cells::slack_m(const Member& member, float px_at_1m) const {
  const uint32_t level = member.fade.wanted;
  const auto end_m = [&](uint32_t of_level) { return px_at_1m / rule_.ends_px_per_m[of_level]; };
  const float farther_m = end_m(level) * (1 + rule_.hysteresis) - member.distance_m;
  return level == 0 ? farther_m : std::min(farther_m, member.distance_m - end_m(level - 1) * (1 - rule_.hysteresis));
}

Rows Cells::rebuild(Cell& cell) {
  const std::span<Member> members = members_of(cell);
  const auto for_each_row = [&](auto visit) {
    for (const Member& member : members) {
      const glsl::Fade& fade = member.fade;
      visit(member, batch_of(fade.to, is_fading(fade)), share_of(fade));
      if (is_fading(fade)) visit(member, batch_of(fade.from, true), -share_of(fade));
    }
  };
  std::ranges::sort(members, {}, &Member::distance_m);
  std::array<uint32_t, max_batches + 1> next{2 * cell.members.first};
  for_each_row([&](const Member&, uint32_t batch, float) { ++next[batch + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  cell.batch_starts = next;
  for_each_row(
      [&](const Member& member, uint32_t batch, float fade) { (table_[next[batch]++] = member.tree).fade = fade; });
  return {cell.batch_starts.front(), cell.batch_starts.back() - cell.batch_starts.front()};
}

void Cells::find_visible(glsl::Frustum frustum, const glsl::Wind& wind, glm::vec3 eye, Visible& visible) const {
  const float reach_m = stand_->sway_reach_m(wind) * largest_scale_;
  for (glm::vec4& plane : frustum.planes) plane.w += reach_m;
  visible.cells.clear();
  boxes_.find(frustum, visible.cells);
  std::ranges::sort(visible.cells, {}, [&](const BoxTree::Found& found) {
    const glm::vec3 offset = cells_[found.box].centre - eye;
    return glm::dot(offset, offset);
  });

  for (std::vector<Rows>& batch : visible.batches) batch.clear();
  for (const auto [cell, wholly_inside] : visible.cells) {
    const auto& starts = cells_[cell].batch_starts;
    for (uint32_t batch = 0; starts[batch] < starts.back(); ++batch) {
      const Rows rows{starts[batch], starts[batch + 1] - starts[batch]};
      if (!wholly_inside) {
        add_visible(rows, frustum, visible.batches[batch]);
      } else if (rows.count > 0) {
        append(visible.batches[batch], rows);
      }
    }
  }
}

// The cells about the camera hold the costliest trees, and most of those are out of view.
void Cells::add_visible(Rows rows, const glsl::Frustum& frustum, std::vector<Rows>& visible) const {
  for (uint32_t row = rows.first; row < rows.first + rows.count; ++row) {
    const Sphere sphere = stand_->sphere_of(table_[row]);
    if (sphere_in_frustum(frustum, sphere.centre, sphere.radius)) append(visible, {row, 1});
  }
}

}  // namespace forestlod
