#include "core/render/shader_text.hpp"

#include <algorithm>
#include <set>

#include "core/base/embedded.hpp"

namespace forestlod {
namespace {

/// `name` is a quoted path, or a define that holds one.
std::string_view path_in(std::string_view name, const Defines& defines) {
  for (const std::string_view define : defines) {
    if (define.substr(0, define.find(' ')) == name) name = define.substr(name.size() + 1);
  }
  return name.substr(1, name.rfind('"') - 1);
}

// GLSL has no #include without an extension that OpenGL drivers lack.
void append_file(std::string& text, std::string_view path, const Defines& defines,
                 std::set<std::string_view>& included) {
  if (!included.insert(path).second) return;
  constexpr std::string_view directive = "#include ";
  for (std::string_view rest = embedded_text(path); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (line.starts_with(directive)) {
      append_file(text, path_in(line.substr(directive.size()), defines), defines, included);
    } else if (line != "#pragma once") {
      text.append(line).push_back('\n');
    }
  }
}

Defines for_any_stage(Defines defines, const PassSetup& pass) {
  if (pass.stage == Stage::cascade) defines.emplace_back("CASCADE");
  return with_features(std::move(defines), pass.features);
}

}  // namespace

std::string shader_text(const std::vector<std::string_view>& paths, const Defines& defines) {
  std::string text = "#version 460\n";
  if (paths.front().ends_with(".mesh")) text += "#extension GL_EXT_mesh_shader : require\n";
  for (const std::string& define : defines) text += "#define " + define + "\n";
  std::set<std::string_view> included;
  append_file(text, "shaders/common/prelude.glsl", defines, included);
  for (const std::string_view path : paths) append_file(text, path, defines, included);
  return text;
}

Defines with_features(Defines defines, Features features) {
  if (features.wind) defines.emplace_back("WIND");
  if (features.seasons) defines.emplace_back("SEASONS");
  if (features.shadows) defines.emplace_back("SHADOWS");
  if (features.normal_maps) defines.emplace_back("NORMAL_MAPS");
  if (features.canopy) defines.emplace_back("CANOPY");
  if (features.ground_patterns) defines.emplace_back("GROUND_PATTERNS");
  return defines;
}

Defines for_samples(Defines defines, const PassSetup& pass) {
  if (pass.counting) defines.emplace_back("COUNT");
  if (pass.samples > 1) defines.push_back("SAMPLES " + std::to_string(pass.samples));
  if (pass.alpha_to_coverage) defines.emplace_back("ALPHA_TO_COVERAGE");
  return for_any_stage(std::move(defines), pass);
}

VertexInput ProgramSpec::input_with(Features features) const {
  return input == VertexInput::leaves_and_trees && !features.moves_leaves() ? VertexInput::mesh_and_trees : input;
}

std::string ProgramSpec::geometry_text(const PassSetup& pass) const {
  return shader_text({geometry}, for_any_stage(defines, pass));
}

std::string ProgramSpec::fragment_text(const PassSetup& pass) const {
  Defines all = for_samples(defines, pass);
  if (pass.kind != PassKind::depth_only) all.emplace_back(pass.survey ? "SURVEY" : "LIT");
  if (surface.ends_with(".frag")) return shader_text({surface}, all);
  return shader_text({surface, "shaders/common/fragment_main.glsl"}, all);
}

const Texture& normal_map_of(const Material& material, Features features) {
  static const Texture none;
  return features.normal_maps ? material.normal : none;
}

ProgramSpec material_program(const Material& material) {
  ProgramSpec spec{"shaders/common/material.vert", "shaders/common/material_surface.glsl"};
  if (material.tissue == Tissue::leaf) {
    spec.input = VertexInput::leaves_and_trees;
    spec.defines.emplace_back("LEAF");
  }
  if (!material.normal.mips.empty()) spec.defines.emplace_back("HAS_NORMAL_MAP");
  if (material.cutout) spec.defines.emplace_back("CUTOUT");
  return spec;
}

}  // namespace forestlod
