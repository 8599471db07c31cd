#include "core/experiment/report/gallery.hpp"

#include <fmt/format.h>
#include <simdutf.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/files.hpp"
#include "core/experiment/report/table.hpp"

namespace forestlod {
namespace {

std::string data_address(const std::string& png) {
  std::string text(simdutf::base64_length_from_binary(png.size()), '\0');
  simdutf::binary_to_base64(png.data(), png.size(), text.data());
  return "data:image/png;base64," + text;
}

Json picture_json(const Results& results, const std::string& stem, int tick, Json picture) {
  picture["views"] = Json::object();
  for (size_t show = 0; show < show_names.size(); ++show) {
    const std::string file = picture_file(stem, tick, static_cast<Show>(show));
    if (results.find_picture(file)) picture["views"][show_names.at(show)] = file;
  }
  return picture;
}

Json shot_json(const Results& results, const Comparison& comparison, const Shot& shot) {
  Json pictures = Json::array();
  const auto add = [&](const std::string& stem, const std::string& name, const std::string& caption, bool leading) {
    Json picture = picture_json(results, stem, shot.tick, {{"name", name}, {"caption", caption}, {"leading", leading}});
    if (picture["views"].contains("colour")) pictures.push_back(std::move(picture));
  };
  if (shot.has_reference) add(comparison.reference_stem(), "reference", "Ray traced at full detail", true);
  const std::vector<const Run*> defaults = comparison.default_runs();
  for (const Run& run : comparison.runs) {
    if (!run.ok()) continue;
    add(run.picture_stem, run.name(), frame_caption(run, shot.tick, results.machine.software),
        std::ranges::count(defaults, &run) > 0);
  }
  return {{"title", fmt::format("At {:.1f} s", static_cast<double>(shot.tick) / ticks_per_second)},
          {"frame", {0, 0, comparison.size_px.x, comparison.size_px.y}},
          {"trees", {shot.corner.x, shot.corner.y, shot.size.x, shot.size.y}},
          {"pictures", pictures}};
}

void embed(Json& galleries, const Results& results, size_t budget_bytes) {
  std::vector<std::pair<int, Json*>> by_rank;
  for (Json& gallery : galleries) {
    for (Json& shot : gallery) {
      for (Json& picture : shot["pictures"]) {
        for (auto view = picture["views"].begin(); view != picture["views"].end(); ++view)
          by_rank.emplace_back((picture["leading"] ? 0 : 2) + (view.key() == "colour" ? 0 : 1), &*view);
      }
    }
  }
  std::ranges::stable_sort(by_rank, {}, &std::pair<int, Json*>::first);
  for (const auto& [rank, address] : by_rank) {
    const std::filesystem::path file = results.find_picture(*address).value();
    if (file_size(file) > budget_bytes) return;
    budget_bytes -= file_size(file);
    *address = data_address(read_file(file));
  }
}

}  // namespace

Json galleries_of(const Results& results, size_t budget_bytes) {
  Json galleries = Json::array();
  for (const Comparison& comparison : results.comparisons) {
    Json shots = Json::array();
    for (const Shot& shot : comparison.shots) {
      if (Json json = shot_json(results, comparison, shot); !json["pictures"].empty()) shots.push_back(std::move(json));
    }
    galleries.push_back(std::move(shots));
  }
  embed(galleries, results, budget_bytes);
  return galleries;
}

std::string frame_caption(const Run& run, int tick, bool software) {
  const auto frame = std::ranges::find(run.frames(), tick, &FrameResult::tick);
  if (frame == run.frames().end()) return "";
  std::string caption = fmt::format("{} ms{}, {} triangles", Cell::number(frame->trees_ms).text,
                                    software ? " (software)" : "", Cell::number(frame->triangles).text);
  if (frame->flip) caption += fmt::format(", flip {:.3f}", *frame->flip);
  if (frame->coverage) caption += fmt::format(", coverage {:.2f}", *frame->coverage);
  return caption;
}

}  // namespace forestlod
