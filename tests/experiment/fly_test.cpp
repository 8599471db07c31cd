#include "core/experiment/fly.hpp"

#include <gmock/gmock.h>

namespace forestlod {
namespace {

/// Writes down its calls: "u3" for an update to tick 3, "U0" for one that is a cut, and "d3" for a draw.
class Logbook final : public Renderer {
 public:
  void update(const View& view) override { write(view.cut ? "U" : "u", view); }
  Captured draw(const View& view, Capture /*capture*/) override {
    write("d", view);
    return {Captured::Clock::now(), Captured::Clock::now()};
  }
  void submit_again(const View& view) override {
    write("s", view);
    most_in_flight = std::max(most_in_flight, ++in_flight);
  }
  void wait(size_t frames_left) override { in_flight = std::min(in_flight, frames_left); }
  Statistics statistics() const override { return {}; }
  const Ledger& ledger() const override { return ledger_; }

  std::string calls;
  size_t in_flight = 0;
  size_t most_in_flight = 0;

 private:
  void write(const std::string& call, const View& view) {
    calls += call + std::to_string(std::lround(view.time_s * ticks_per_second)) + " ";
  }

  Ledger ledger_;
};

TEST(Timing, EachTimedTickFollowsTheTickBeforeAndIsNeverACut) {
  Logbook renderer;
  Logbook treeless;
  time_flight(renderer, treeless, {std::vector<Moment>(5), {16, 16}, {0, 3, 4}});
  EXPECT_THAT(renderer.calls, testing::EndsWith("U0 d0 u0 d0 u1 u2 d2 u3 d3 u4 d4 "));
}

TEST(Timing, ATickThatSwitchesAFeatureIsDrawnOnceBeforeItIsTimed) {
  Flight flight{std::vector<Moment>(4), {16, 16}, {1, 2, 3}};
  flight.moments[2].environment = {.shadows = true};
  flight.moments[3].environment = {.shadows = true, .shadow_map_px = 64};
  Logbook renderer;
  Logbook treeless;
  time_flight(renderer, treeless, flight);
  EXPECT_THAT(renderer.calls, testing::EndsWith("u0 d0 u1 d1 d2 u2 d2 d3 u3 d3 "));
}

TEST(Timing, KeepsAsManyFramesInFlightAsItIsAskedTo) {
  for (const int frames : {1, 3}) {
    Logbook renderer;
    Logbook treeless;
    time_flight(renderer, treeless, {std::vector<Moment>(1), {16, 16}, {0}, {}, {.frames_in_flight = frames}});
    for (const Logbook* book : {&renderer, &treeless}) {
      EXPECT_EQ(book->most_in_flight, frames == 1 ? 0 : frames);
      EXPECT_EQ(book->in_flight, 0);
    }
  }
}

}  // namespace
}  // namespace forestlod
