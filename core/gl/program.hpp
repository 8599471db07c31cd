#pragma once

#include <map>
#include <string>

#include "core/gl/object.hpp"
#include "core/render/shader_text.hpp"

namespace forestlod::gl {

Object link_program(const std::string& vertex_text, const std::string& fragment_text);
Object make_vertex_array(VertexInput input);

/// A technique's raster program. Each variant that the harness asks for is compiled at first use.
class Program {
 public:
  explicit Program(ProgramSpec spec) : spec_(std::move(spec)), vertex_array_(make_vertex_array(spec_.input)) {}

  void bind(PassKind pass, Capture capture);

 private:
  ProgramSpec spec_;
  Object vertex_array_;
  std::map<std::pair<bool, Capture>, Object> variants_;
};

}  // namespace forestlod::gl
