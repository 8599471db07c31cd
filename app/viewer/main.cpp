#include "app/cli/command_line.hpp"
#include "app/viewer/view_command.hpp"
#include "techniques/registry.hpp"

int main(int argc, char** argv) {
  return forestlod::cli::run_command_line(argc, argv, forestlod::built_in_techniques(), forestlod::viewer::view);
}
