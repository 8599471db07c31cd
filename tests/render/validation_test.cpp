// The tests rely on validation to find faults, so it must be shown to find them.

#include <gmock/gmock.h>

#include "core/gl/drawer.hpp"
#include "core/vk/drawer.hpp"
#include "tests/support/rig.hpp"

namespace forestlod {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

enum class Fault { none, gl_debug_message, invalid_call, missing_barrier };

class Faulty final : public Technique, public gl::Uploadable, public vk::Uploadable {
 public:
  Faulty(Api api, Fault fault) : api_(api), fault_(fault) {}

  Params params() override { return {}; }
  Api api() const override { return api_; }
  void build(const Scene& /*scene*/, const BuildContext& /*context*/) override {}
  std::unique_ptr<gl::Drawer> upload(gl::Factory& /*factory*/) const override { return std::make_unique<OnGl>(fault_); }
  std::unique_ptr<vk::Drawer> upload(vk::Factory& factory) const override {
    return std::make_unique<OnVulkan>(factory, fault_);
  }

 private:
  struct OnGl final : gl::Drawer {
    explicit OnGl(Fault chosen) : fault(chosen) {}
    void update(const View& /*view*/) override {}
    void draw(gl::Frame& /*frame*/, const View& /*view*/) override {
      if (fault == Fault::invalid_call) glEnable(GL_TRIANGLES);
      if (fault == Fault::gl_debug_message) {
        glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_PERFORMANCE, 1, GL_DEBUG_SEVERITY_LOW, -1,
                             "slow");
      }
    }
    Fault fault;
  };

  struct OnVulkan final : vk::Drawer {
    OnVulkan(vk::Factory& factory, Fault chosen) : fault(chosen), buffer(factory.working_buffer(64)) {}
    void update(const View& /*view*/) override {}
    void draw(vk::Frame& frame, const View& /*view*/) override {
      frame.begin_compute_pass("first");
      vkCmdFillBuffer(frame.commands(), buffer.handle(), 0, fault == Fault::invalid_call ? 0 : 64, 1);
      if (fault != Fault::missing_barrier) frame.begin_compute_pass("second");
      vkCmdFillBuffer(frame.commands(), buffer.handle(), 0, 64, 2);
    }
    Fault fault;
    vk::Buffer buffer;
  };

  Api api_;
  Fault fault_;
};

auto drawing(Api api, Fault fault) {
  return [=] {
    const Scene scene = scene_of_one(square_leaves({{0, 5, 0}}, 1));
    Rig(scene, std::make_unique<Faulty>(api, fault)).show({{{0, 5, 9}, {0, 5, 0}}, {32, 32}});
  };
}

TEST(Validation, ReportsOpenGlErrorsAndDebugMessages) {
  EXPECT_NO_THROW(drawing(Api::gl, Fault::none)());
  EXPECT_THAT(drawing(Api::gl, Fault::invalid_call), ThrowsMessage<std::runtime_error>(HasSubstr("OpenGL error")));
  EXPECT_THAT(drawing(Api::gl, Fault::gl_debug_message), ThrowsMessage<std::runtime_error>(HasSubstr("slow")));
}

TEST(Validation, ReportsVulkanMisuseAndHazards) {
  EXPECT_NO_THROW(drawing(Api::vulkan, Fault::none)());
  EXPECT_THAT(drawing(Api::vulkan, Fault::invalid_call),
              ThrowsMessage<std::runtime_error>(HasSubstr("vkCmdFillBuffer")));
  EXPECT_THAT(drawing(Api::vulkan, Fault::missing_barrier),
              ThrowsMessage<std::runtime_error>(HasSubstr("WRITE_AFTER_WRITE")));
}

}  // namespace
}  // namespace forestlod
