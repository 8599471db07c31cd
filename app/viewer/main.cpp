#include "app/cli/command_line.hpp"
#include "app/viewer/view_command.hpp"

int main(int argc, char** argv) {
  return forestlod::cli::run_built_in_command_line(argc, argv, forestlod::viewer::view);
}
