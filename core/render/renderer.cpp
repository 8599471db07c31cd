#include "core/render/renderer.hpp"

#include <algorithm>

namespace forestlod {

void add_pass_time(std::vector<PassTime>& passes, const std::string& name, double ms) {
  auto pass = std::ranges::find(passes, name, &PassTime::name);
  if (pass == passes.end()) pass = passes.insert(pass, {name});
  pass->ms += ms;
}

void Captured::set_timestamps(const std::vector<std::string>& pass_names, const std::vector<uint64_t>& stamps,
                              double ns_per_tick) {
  const auto ms_between = [&](uint64_t from, uint64_t to) {
    return static_cast<double>(static_cast<int64_t>(to - from)) * ns_per_tick / 1e6;
  };
  gpu_ms = ms_between(stamps.front(), stamps.back());
  for (size_t index = 0; index < pass_names.size(); ++index) {
    add_pass_time(passes, pass_names[index], ms_between(stamps[index], stamps[index + 1]));
  }
}

}  // namespace forestlod
