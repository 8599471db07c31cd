#include "app/cli/command_line.hpp"
#include "examples/thinning/thinning.hpp"
#include "techniques/registry.hpp"

int main(int argc, char** argv) {
  forestlod::Registry registry = forestlod::built_in_techniques();
  registry.push_back(thinning_technique());
  return forestlod::cli::run_command_line(argc, argv, registry);
}
