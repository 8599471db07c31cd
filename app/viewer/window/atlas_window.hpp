#pragma once

#include "app/viewer/window/desk.hpp"
#include "app/viewer/window/window.hpp"

namespace forestlod::viewer {

/// What the selected pane's technique has baked.
class AtlasWindow {
 public:
  void draw(Desk& desk);

 private:
  enum class Channels { colour, over_chequers, alpha };

  void show(const std::shared_ptr<const Built>& built, const Texture& texture);

  size_t stand_ = 0;
  size_t atlas_ = 0;
  size_t layer_ = 0;
  int mip_ = 0;
  Channels channels_ = Channels::over_chequers;
  float zoom_ = 1;

  /// What `painted_` was made from. The weak pointer tells a new build from an old one at the same address.
  std::weak_ptr<const Built> owner_;
  std::pair<const Image8*, Channels> source_{};
  std::shared_ptr<const Image8> painted_;
  WindowImage image_;
};

}  // namespace forestlod::viewer
