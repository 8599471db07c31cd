#include "app/viewer/session/draw_thread.hpp"

#include "app/viewer/session/pane_set.hpp"
#include "core/base/system.hpp"

namespace forestlod::viewer {

DrawThread::DrawThread(const Workshop& workshop) : thread_([this, &workshop] { work(workshop); }) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return output_ || start_failure_; });
  if (start_failure_) std::rethrow_exception(start_failure_);
}

DrawThread::~DrawThread() {
  const std::scoped_lock lock(mutex_);
  ending_ = true;
  cancelled_ = true;
  changed_.notify_all();
}

void DrawThread::ask(const Request& request) {
  const std::scoped_lock lock(mutex_);
  if (latest_ == request) return;
  latest_ = request;
  waiting_ = true;
  cancelled_ = true;
  changed_.notify_all();
}

std::shared_ptr<const Output> DrawThread::output() const {
  const std::scoped_lock lock(mutex_);
  return output_;
}

bool DrawThread::busy() const {
  const std::scoped_lock lock(mutex_);
  return waiting_ || drawing_;
}

std::optional<Request> DrawThread::next_request() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return waiting_ || ending_; });
  if (ending_) return std::nullopt;
  waiting_ = false;
  drawing_ = true;
  cancelled_ = false;
  return latest_;
}

void DrawThread::work(const Workshop& workshop) {
  run_in_background();
  const auto change = [&](auto apply) {
    {
      const std::scoped_lock lock(mutex_);
      apply();
      changed_.notify_all();
    }
    workshop.wake();
  };
  const auto publish = [&](const Output& output) { change([&] { output_ = std::make_shared<Output>(output); }); };
  std::optional<PaneSet> panes;
  try {
    panes.emplace(choose_gpu(list_gpus(), workshop.device), workshop.validate, workshop.cache, publish);
  } catch (const std::exception&) {
    return change([&] { start_failure_ = std::current_exception(); });
  }
  while (const std::optional<Request> request = next_request()) {
    try {
      const CancelScope scope(request->manner.moving ? nullptr : &cancelled_);
      panes->draw(*request);
    } catch (const Cancelled&) {
      continue;
    } catch (const std::exception& error) {
      Output failed = *output();
      failed.problem = error.what();
      publish(failed);
    }
    change([&] { drawing_ = false; });
  }
}

}  // namespace forestlod::viewer
