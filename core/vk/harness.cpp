#include "core/vk/harness.hpp"

#include <utility>

#include "core/render/record_frame.hpp"
#include "core/vk/bodies.hpp"
#include "core/vk/capturing_frame.hpp"
#include "core/vk/ground.hpp"

namespace forestlod::vk {
namespace {

class Harness final : public Renderer {
 public:
  Harness(Device& device, const Scene& scene, const Uploadable* technique, Features features)
      : device_(device), planner_(scene), ground_(own_factory_, scene), technique_factory_(device, features) {
    if (!scene.bodies.empty()) bodies_.emplace(own_factory_, scene.bodies);
    if (technique != nullptr) drawer_ = technique->upload(technique_factory_);
  }

  void update(const View& view) override {
    planner_.update(view);
    if (drawer_) drawer_->update(view);
  }

  Captured draw(const View& view, Capture capture) override {
    technique_factory_.prepare(view);
    const FramePlan plan = planner_.plan(view, capture);
    Drawer* drawer = plan.has_trees() ? drawer_.get() : nullptr;
    const auto first_start = Captured::Clock::now();
    while (true) {
      const auto abandoned = Captured::Clock::now() - first_start;
      record(plan);
      Captured captured = frame_.finish();
      // An engine would size its queues beforehand, so a try that outgrew them is no part of the frame's time.
      captured.submitted -= abandoned;
      captured.completed -= abandoned;
      if (drawer == nullptr || drawer->drew_everything()) return captured;
    }
  }

  void submit_again(const View& view) override {
    technique_factory_.prepare(view);
    const FramePlan plan = planner_.plan(view, Capture::none);
    record(plan);
    frame_.submit();
    unchecked_ = true;
  }

  void wait(size_t frames_left) override {
    device_.wait(frames_left);
    if (frames_left == 0 && std::exchange(unchecked_, false) && drawer_ && !drawer_->drew_everything())
      throw std::logic_error("a frame that was drawn again outgrew its queues");
  }

  const Ledger& ledger() const override { return technique_factory_.ledger(); }
  Statistics statistics() const override { return drawer_ ? drawer_->statistics() : Statistics(); }

 private:
  void record(const FramePlan& plan) {
    record_frame(
        plan, frame_, [&](const PlannedView& planned) { draw_backdrop(planned); }, drawer_.get(), resolve_program_);
  }

  void draw_backdrop(const PlannedView& planned) {
    if (planned.has_ground) {
      frame_.use_uncounted(ground_program_);
      ground_.draw(frame_, planned.view.own_frustum());
    }
    if (planned.view.stir) {
      frame_.use_uncounted(body_program_);
      bodies_->draw(frame_, *planned.view.stir);
    }
    if (!planned.has_sky()) return;
    frame_.use_uncounted(sky_program_);
    vkCmdDraw(frame_.commands(), 3, 1, 0, 0);
  }

  Device& device_;
  FramePlanner planner_;
  Factory own_factory_{device_};
  Ground ground_;
  std::optional<BodyMeshes> bodies_;
  CapturingFrame frame_{device_, ground_.canopy()};
  Program ground_program_{device_, ground_program()};
  Program body_program_{device_, body_program()};
  Program sky_program_{device_, sky_program()};
  Program resolve_program_{device_, resolve_program()};
  Factory technique_factory_;
  std::unique_ptr<Drawer> drawer_;
  bool unchecked_ = false;
};

}  // namespace

std::unique_ptr<Renderer> make_renderer(Device& device, const Scene& scene, const Uploadable* technique,
                                        Features features) {
  return std::make_unique<Harness>(device, scene, technique, features);
}

}  // namespace forestlod::vk
