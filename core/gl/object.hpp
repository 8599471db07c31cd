#pragma once

#include <glad/glad.h>

#include <utility>

namespace forestlod::gl {

/// Owns one OpenGL name.
class Object {
 public:
  using Delete = void (*)(GLsizei count, const GLuint* names);

  Object() = default;
  Object(GLuint name, Delete destroy) : name_(name), destroy_(destroy) {}
  /// From one of the glCreate functions that fill an array, after any arguments that come before the count.
  template <class Create, class... Arguments>
  static Object create(Create function, Delete destroy, Arguments... arguments) {
    GLuint name = 0;
    function(static_cast<GLenum>(arguments)..., 1, &name);
    return {name, destroy};
  }

  Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)), destroy_(other.destroy_) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Object() {
    if (name_ != 0) destroy_(1, &name_);
  }

  operator GLuint() const { return name_; }

 private:
  GLuint name_ = 0;
  Delete destroy_ = nullptr;
};

}  // namespace forestlod::gl
