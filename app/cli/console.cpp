#include "app/cli/console.hpp"

#include <fmt/format.h>

#include <indicators/progress_bar.hpp>
#include <iostream>

#include "core/base/system.hpp"

namespace forestlod::cli {
namespace {

/// A line must fit 80 columns to be redrawn. The end of a title names the run, so that is what is kept.
std::string fitted(const std::string& title) {
  constexpr size_t width = 44;
  return fmt::format("{:<{}} ", title.size() > width ? "..." + title.substr(title.size() - width + 3) : title, width);
}

class Bar {
 public:
  explicit Bar(const std::string& title)
      : bar_(indicators::option::PrefixText{fitted(title)}, indicators::option::BarWidth{16},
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
