// The device through EGL, which is how Linux gives OpenGL with no display.

#include <glad/glad.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/format.h>

#include <utility>

#include "core/base/error.hpp"
#include "core/gl/device.hpp"

namespace forestlod::gl {
namespace {

std::vector<EGLDeviceEXT> egl_devices() {
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::vector<EGLDeviceEXT> devices(64);
  EGLint count = 0;
  if (query == nullptr || !query(static_cast<EGLint>(devices.size()), devices.data(), &count)) count = 0;
  devices.resize(static_cast<size_t>(count));
  return devices;
}

/// NVIDIA's Vulkan driver ends the device's plain display when an instance is destroyed, and every context with it.
/// A display that counts its references survives. Mesa has no such display, and needs none.
EGLDisplay display_of(EGLDeviceEXT device) {
  const std::array<EGLAttrib, 3> counted{EGL_TRACK_REFERENCES_KHR, EGL_TRUE, EGL_NONE};
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, counted.data());
  return display != EGL_NO_DISPLAY ? display : eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
}

DeviceInfo describe_current_context() {
  const auto text = [](GLenum name) { return std::string(reinterpret_cast<const char*>(glGetString(name))); };
  DeviceInfo info{.name = text(GL_RENDERER), .driver = "OpenGL " + text(GL_VERSION)};
  info.software = info.name.find("llvmpipe") != std::string::npos;
  if (GLAD_GL_EXT_memory_object) glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, info.uuid.data());
  return info;
}

void APIENTRY collect(GLenum /*source*/, GLenum /*type*/, GLuint /*id*/, GLenum /*severity*/, GLsizei /*length*/,
                      const GLchar* message, const void* messages) {
  static_cast<std::string*>(const_cast<void*>(messages))->append("\n").append(message);
}

}  // namespace

class Device::Context {
 public:
  /// Null where the device cannot give OpenGL 4.6. The display stays open, since EGL shares it among contexts.
  static std::unique_ptr<Context> open(EGLDeviceEXT device, bool debug) {
    EGLDisplay display = display_of(device);
    if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) return nullptr;
    const std::array<EGLint, 9> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                           4,
                                           EGL_CONTEXT_MINOR_VERSION,
                                           6,
                                           EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                           EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                           EGL_CONTEXT_OPENGL_DEBUG,
                                           debug ? EGL_TRUE : EGL_FALSE,
                                           EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    if (context == EGL_NO_CONTEXT) return nullptr;
    auto opened = std::make_unique<Context>(display, context);
    opened->make_current();
    if (!gladLoadGLLoader(reinterpret_cast<GLADloadproc>(eglGetProcAddress))) return nullptr;
    return opened;
  }

  Context(EGLDisplay display, EGLContext context) : display_(display), context_(context) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() {
    if (eglGetCurrentContext() == context_) eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
  }

  void make_current() const {
    if (eglGetCurrentContext() != context_ && !eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_)) {
      throw std::runtime_error(fmt::format("eglMakeCurrent failed with 0x{:x}", eglGetError()));
    }
  }

 private:
  EGLDisplay display_;
  EGLContext context_;
};

std::vector<DeviceInfo> Device::list() {
  std::vector<DeviceInfo> infos;
  for (EGLDeviceEXT device : egl_devices()) {
    if (const auto context = Context::open(device, false)) infos.push_back(describe_current_context());
  }
  return infos;
}

Device::Device(size_t index, bool debug) {
  for (EGLDeviceEXT device : egl_devices()) {
    auto context = Context::open(device, debug);
    if (context && index-- == 0) {
      context_ = std::move(context);
      break;
    }
  }
  if (!context_) throw Unsupported("there is no OpenGL 4.6 device");
  info_ = describe_current_context();
  if (debug) {
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(collect, &debug_messages_);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_TRUE);
    // Notifications only say where a driver put a buffer, or how long a shader is.
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DEBUG_SEVERITY_NOTIFICATION, 0, nullptr, GL_FALSE);
    // NVIDIA's driver recompiles a long-running shader when it sees fit: the same calls do so on one run and not the
    // next.
    constexpr GLuint nvidia_recompiled_shader = 131218;
    glDebugMessageControl(GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_PERFORMANCE, GL_DONT_CARE, 1, &nvidia_recompiled_shader,
                          GL_FALSE);
  }
}

Device::~Device() { context_.reset(); }

void Device::make_current() const { context_->make_current(); }

void Device::check() {
  const GLenum error = glGetError();
  const std::string messages = std::exchange(debug_messages_, {});
  if (error != GL_NO_ERROR) throw std::runtime_error(fmt::format("OpenGL error 0x{:x}{}", error, messages));
  if (!messages.empty()) throw std::runtime_error("OpenGL debug output:" + messages);
}

}  // namespace forestlod::gl
