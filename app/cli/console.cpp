#include "app/cli/console.hpp"

#include <fmt/format.h>

#include <indicators/progress_bar.hpp>
#include <iostream>

#include "core/base/system.hpp"

namespace forestlod::cli {
namespace {

class Bar {
 public:
  explicit Bar(const std::string& title)
      : bar_(indicators::option::PrefixText{fmt::format("{:<44.44} ", title)}, indicators::option::BarWidth{16},
             indicators::option::ShowPercentage{true}, indicators::option::ShowElapsedTime{true},
             indicators::option::Stream{std::cerr}) {
    show(0);
  }
  Bar(const Bar&) = delete;
  Bar& operator=(const Bar&) = delete;
  ~Bar() { bar_.set_progress(100); }

  void show(double done) { bar_.set_progress(static_cast<size_t>(done * 99)); }

 private:
  indicators::ProgressBar bar_;
};

}  // namespace

void print_note(std::string_view line) { fmt::println(stderr, "{}", line); }

Progress begin_step(const std::string& title) {
  if (stderr_is_terminal()) return [bar = std::make_shared<Bar>(title)](double done) { bar->show(done); };
  print_note(title);
  return ignore_progress;
}

}  // namespace forestlod::cli
