#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "app/viewer/session/request.hpp"
#include "core/base/cancel.hpp"

namespace forestlod::viewer {

/// What a session runs on.
struct Workshop {
  const Registry& registry;
  Cache cache;
  /// As `--device` names it.
  std::string device;
  bool validate = false;
  /// Called from any thread when there is something new to show.
  std::function<void()> wake = [] {};
};

/// Draws the latest request, so that the window never waits for a pane.
class DrawThread {
 public:
  /// Throws if there is no such device.
  explicit DrawThread(const Workshop& workshop);
  ~DrawThread();

  /// Interrupts work at rest. A moving frame is finished first, or none would ever show.
  void ask(const Request& request);
  std::shared_ptr<const Output> output() const;
  bool busy() const;

 private:
  void work(const Workshop& workshop);
  /// Empty when it is time to end.
  std::optional<Request> next_request();

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Request> latest_;
  bool waiting_ = false;
  bool drawing_ = false;
  bool ending_ = false;
  CancelFlag cancelled_ = false;
  std::shared_ptr<const Output> output_;
  std::exception_ptr start_failure_;
  std::jthread thread_;
};

}  // namespace forestlod::viewer
