#include "core/gl/harness.hpp"

#include <deque>

#include "core/gl/bodies.hpp"
#include "core/gl/capturing_frame.hpp"
#include "core/gl/ground.hpp"
#include "core/render/record_frame.hpp"

namespace forestlod::gl {
namespace {

class Harness final : public Renderer {
 public:
  Harness(Device& device, const Scene& scene, const Uploadable* technique, Features features)
      : device_(device), planner_(scene), ground_(own_factory_, scene), technique_factory_(features) {
    if (!scene.bodies.empty()) bodies_.emplace(own_factory_, scene.bodies);
    if (technique != nullptr) drawer_ = technique->upload(technique_factory_);
    device_.check();
  }
  ~Harness() override { device_.make_current(); }

  void update(const View& view) override {
    device_.make_current();
    planner_.update(view);
    if (drawer_) drawer_->update(view);
  }

  Captured draw(const View& view, Capture capture) override {
    const FramePlan plan = planner_.plan(view, capture);
    record(view, plan);
    Captured captured = frame_.finish();
    device_.check();
    return captured;
  }

  void submit_again(const View& view) override {
    record(view, planner_.plan(view, Capture::none));
    in_flight_.push_back(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    glFlush();
  }

  void wait(size_t frames_left) override {
    device_.make_current();
    for (; in_flight_.size() > frames_left; in_flight_.pop_front()) {
      glClientWaitSync(in_flight_.front(), 0, std::numeric_limits<int64_t>::max());
      glDeleteSync(in_flight_.front());
    }
    if (frames_left == 0) glFinish();
    device_.check();
  }

  const Ledger& ledger() const override { return technique_factory_.ledger(); }
  Statistics statistics() const override {
    device_.make_current();
    return drawer_ ? drawer_->statistics() : Statistics();
  }

 private:
  void record(const View& view, const FramePlan& plan) {
    device_.make_current();
    technique_factory_.prepare(view);
    record_frame(
        plan, frame_, [&](const PlannedView& planned) { draw_backdrop(planned); }, drawer_.get(), resolve_program_);
  }

  void draw_backdrop(const PlannedView& planned) {
    if (planned.has_ground) {
      ground_program_.bind(frame_.setup());
      ground_.draw(planned.view.own_frustum());
    }
    if (planned.view.stir) {
      body_program_.bind(frame_.setup());
      bodies_->draw(*planned.view.stir);
    }
    if (!planned.has_sky()) return;
    sky_program_.bind(frame_.setup());
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }

  Device& device_;
  FramePlanner planner_;
  Factory own_factory_;
  CapturingFrame frame_{own_factory_, device_.info().software};
  Ground ground_;
  std::optional<BodyMeshes> bodies_;
  Program ground_program_{ground_program()};
  Program body_program_{body_program()};
  Program sky_program_{sky_program()};
  Program resolve_program_{resolve_program()};
  Factory technique_factory_;
  std::unique_ptr<Drawer> drawer_;
  std::deque<GLsync> in_flight_;
};

}  // namespace

std::unique_ptr<Renderer> make_renderer(Device& device, const Scene& scene, const Uploadable* technique,
                                        Features features) {
  device.make_current();
  return std::make_unique<Harness>(device, scene, technique, features);
}

}  // namespace forestlod::gl
