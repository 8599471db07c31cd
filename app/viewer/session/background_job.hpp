#pragma once

#include <functional>
#include <future>
#include <string>

#include "core/base/cancel.hpp"
#include "core/base/progress.hpp"
#include "core/base/system.hpp"

namespace forestlod::viewer {

/// Work on a thread of its own, whose result is applied by the thread that started it.
class BackgroundJob {
 public:
  using Apply = std::function<void()>;
  using Work = std::function<Apply(const Progress&)>;

  BackgroundJob(std::string title, Work work) : title_(std::move(title)) {
    result_ = std::async(std::launch::async, [this, work = std::move(work)] {
      run_in_background();
      const CancelScope scope(&cancelled_);
      return work([this](double done) {
        share_ = done;
        throw_if_cancelled();
      });
    });
  }
  ~BackgroundJob() { cancel(); }

  const std::string& title() const { return title_; }
  double share() const { return share_; }
  void cancel() { cancelled_ = true; }
  bool cancelled() const { return cancelled_; }
  bool ended() const { return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  /// Waits, then applies the result or throws what the work threw.
  void finish() { result_.get()(); }

 private:
  std::string title_;
  std::atomic<double> share_ = 0;
  CancelFlag cancelled_ = false;
  std::future<Apply> result_;
};

}  // namespace forestlod::viewer
