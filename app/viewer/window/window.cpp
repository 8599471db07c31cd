#include "app/viewer/window/window.hpp"

#include <GLFW/glfw3.h>
#include <fontconfig/fontconfig.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>

#include <thread>

#include "app/viewer/window/theme.hpp"

namespace forestlod::viewer {
namespace {

/// With a software driver every frame of the window is taken from the panes.
constexpr double least_frame_s = 1.0 / 60;
constexpr double least_software_frame_s = 1.0 / 36;

[[noreturn]] void fail_to_open(std::string_view problem) {
  const char* reason = nullptr;
  glfwGetError(&reason);
  const std::string message = fmt::format("{} ({}); the command `render` draws to a file without one", problem,
                                          reason != nullptr ? reason : "no reason given");
  glfwTerminate();
  throw std::runtime_error(message);
}

void load_font() {
  using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
  const Pattern wanted(FcNameParse(reinterpret_cast<const FcChar8*>("Ubuntu,DejaVu Sans,sans-serif")),
                       FcPatternDestroy);
  FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result{};
  const Pattern found(FcFontMatch(nullptr, wanted.get(), &result), FcPatternDestroy);
  if (FcChar8* file = nullptr; found && FcPatternGetString(found.get(), FC_FILE, 0, &file) == FcResultMatch)
    ImGui::GetIO().Fonts->AddFontFromFileTTF(reinterpret_cast<const char*>(file));
}

bool is_software() {
  return std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).starts_with("llvmpipe");
}

}  // namespace

Window::Window(const Preferences& preferences) {
  if (glfwInit() == GLFW_FALSE) fail_to_open("there is no display to open a window on");
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_MAXIMIZED, preferences.maximised ? GLFW_TRUE : GLFW_FALSE);
  glm::ivec2 size(preferences.window_width, preferences.window_height);
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    glm::ivec2 room(0);
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
    size = glm::min(glm::ivec2(glm::vec2(size) * ImGui_ImplGlfw_GetContentScaleForMonitor(monitor)), room);
  }
  constexpr glm::ivec2 least(640, 420);
  size = glm::max(size, least);
  window_ = glfwCreateWindow(size.x, size.y, "forestlod", nullptr, nullptr);
  if (window_ == nullptr) fail_to_open("this display cannot give an OpenGL 3.3 window");
  glfwSetWindowSizeLimits(window_, least.x, least.y, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);
  glfwSetWindowUserPointer(window_, this);
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_.assign(paths, paths + count);
  });

  ImGui::CreateContext();
  ImPlot::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  // The cursor's blink would keep the window drawing.
  ImGui::GetIO().ConfigInputTextCursorBlink = false;
  load_font();
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImPlot::DestroyContext();
  ImGui::DestroyContext();
  glfwTerminate();
}

void Window::wake() { glfwPostEmptyEvent(); }

void Window::follow_scale() {
  const float scale = ImGui_ImplGlfw_GetContentScaleForWindow(window_);
  if (std::exchange(scale_, scale) != scale) apply_theme(scale);
}

bool Window::begin_frame(double patience_s) {
  const double least_s = is_software() ? least_software_frame_s : least_frame_s;
  std::this_thread::sleep_for(std::chrono::duration<double>(least_s - frame_watch_.seconds()));
  if (frames_owed_ > 0 || patience_s == 0) {
    glfwPollEvents();
  } else {
    glfwWaitEventsTimeout(patience_s);
  }
  frame_watch_ = {};
  frames_owed_ = ImGui::GetCurrentContext()->InputEventsQueue.empty() ? std::max(frames_owed_ - 1, 0) : 2;
  if (closed_) return false;
  follow_scale();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  return true;
}

Image8 Window::end_frame(bool reads_back) {
  ImGui::Render();
  glm::ivec2 size(0);
  glfwGetFramebufferSize(window_, &size.x, &size.y);
  glViewport(0, 0, size.x, size.y);
  const ImVec4 back = ImGui::GetStyleColorVec4(ImGuiCol_WindowBg);
  glClearColor(back.x, back.y, back.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  Image8 pixels;
  if (reads_back) {
    pixels = {size.x, size.y};
    for (int row = 0; row < size.y; ++row)
      glReadPixels(0, size.y - 1 - row, size.x, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixels.at(0, row));
    for (Rgba8& pixel : pixels.pixels) pixel.a = 255;
  }
  glfwSwapBuffers(window_);
  return pixels;
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

void Window::close() {
  closed_ = true;
  wake();
}

bool Window::take_close_request() {
  const bool asked = glfwWindowShouldClose(window_) == GLFW_TRUE;
  glfwSetWindowShouldClose(window_, GLFW_FALSE);
  return asked;
}

void Window::hide() { glfwHideWindow(window_); }

void Window::note_size(Preferences& preferences) const {
  preferences.maximised = glfwGetWindowAttrib(window_, GLFW_MAXIMIZED) == GLFW_TRUE;
  if (preferences.maximised) return;
  glm::ivec2 size(0);
  glfwGetWindowSize(window_, &size.x, &size.y);
  size = glm::max(glm::round(glm::vec2(size) / ImGui_ImplGlfw_GetContentScaleForWindow(window_)), 1.0F);
  preferences.window_width = size.x;
  preferences.window_height = size.y;
}

WindowImage::WindowImage() { glGenTextures(1, &name_); }
WindowImage::~WindowImage() { glDeleteTextures(1, &name_); }

ImTextureID WindowImage::of(const std::shared_ptr<const Image8>& image) {
  if (std::exchange(held_, image) == image) return name_;
  glBindTexture(GL_TEXTURE_2D, name_);
  // Unfiltered, so that what is shown is what was drawn.
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, image->width, image->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               image->pixels.data());
  return name_;
}

}  // namespace forestlod::viewer
