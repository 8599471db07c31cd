#include "app/viewer/window/preferences.hpp"

#include <nlohmann/json.hpp>

#include "app/viewer/session/choices.hpp"
#include "core/base/files.hpp"
#include "core/base/system.hpp"

namespace forestlod::viewer {
namespace {

std::filesystem::path file() { return config_folder() / "viewer.json"; }

}  // namespace

Params Preferences::params() {
  constexpr Range side{1, 32'768};
  return {{"window_width", &window_width, side},
          {"window_height", &window_height, side},
          {"maximised", &maximised},
          {"layout", Choice(&arrangement, arrangement_names)},
          {"panes", &panes, {least_panes, most_panes}},
          {"wipe", &wipe, {0, 1}},
          {"camera", Choice(&steering, steering_names)},
          {"sidebar", &sidebar},
          {"sidebar_em", &sidebar_em, side},
          {"figures", &figures},
          {"figures_em", &figures_em, side}};
}

void Preferences::load() {
  if (std::error_code error; !exists(file(), error)) return;
  const JsonNode root = JsonNode::read(file());
  // Another release may have written keys of its own.
  for (const Param& param : params()) {
    if (const auto value = root.find(param.name)) param.read(*value);
  }
}

void Preferences::save() { write_file(file(), json_text(params_to_json(params())) + "\n"); }

}  // namespace forestlod::viewer
