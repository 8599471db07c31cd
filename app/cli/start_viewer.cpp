#include "app/cli/commands.hpp"
#include "core/base/system.hpp"

namespace forestlod::cli {

int start_viewer(const Options& options, const Registry& /*registry*/) {
  std::vector<std::string> arguments{this_executable().string() + "_viewer"};
  if (!std::filesystem::exists(arguments[0])) {
    throw std::runtime_error(
        arguments[0] +
        " is missing; build that target, with the CMake option FORESTLOD_VIEWER on or the package's component viewer");
  }
  arguments.insert(arguments.end(), options.arguments.begin(), options.arguments.end());
  replace_process(arguments);
}

}  // namespace forestlod::cli
