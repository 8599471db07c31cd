#include "app/cli/commands.hpp"
#include "core/base/system.hpp"

namespace forestlod::cli {

int start_viewer(const Options& options, const Registry& /*registry*/) {
  std::vector<std::string> arguments{this_executable().string() + "_viewer"};
  arguments.insert(arguments.end(), options.arguments.begin(), options.arguments.end());
  replace_process(arguments);
}

}  // namespace forestlod::cli
