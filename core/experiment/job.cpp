#include "core/experiment/job.hpp"

#include <fmt/format.h>

#include <charconv>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/system.hpp"
#include "core/experiment/false_colour.hpp"
#include "core/experiment/image_measures.hpp"
#include "core/image/image_files.hpp"
#include "core/scene/ground_paint.hpp"

namespace forestlod {
namespace {

Shot frame_trees(int tick, const Mask& mask) {
  Box trees;
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      if (mask.at(x, y) != 0) trees.add(glm::vec3(x, y, 0));
    }
  }
  if (trees.empty()) return {tick, {0, 0}, {mask.width, mask.height}};
  return {tick, glm::ivec2(trees.low), glm::ivec2(trees.size()) + 1};
}

JobResult trace_references(const Job& job, Reference& reference, const Progress& progress) {
  const Flight& flight = job.flight;
  const Stopwatch watch;
  JobResult result;
  for (double done = 0; const int tick : flight.measured) {
    const bool pictured = std::ranges::count(flight.pictured(), tick) > 0;
    if (takes_flicker(reference, flight, tick)) reference.frame(flight.view(tick - 1));
    if (why_no_errors(reference, flight, tick)) {
      if (pictured) result.shots.push_back({tick, {0, 0}, flight.size_px, false});
    } else if (const ReferenceFrame frame = reference.frame(flight.view(tick)); pictured) {
      write_png(picture_file(job.picture_stem, tick), frame.picture);
      result.shots.push_back(frame_trees(tick, near_trees(frame.cover, frame.tree_shade)));
    }
    progress(++done / static_cast<double>(flight.measured.size()));
  }
  result.working_s = watch.seconds();
  return result;
}

void write_pictures(const Job& job, int tick, const Drawn& drawn) {
  parallel_for(show_names.size(), [&](size_t index) {
    const auto show = static_cast<Show>(index);
    // The mean of two levels' numbers would show as a third.
    if (show == Show::lod && job.flight.aa.method == Aa::msaa) return;
    if (show == Show::error && drawn.reference.pixels.empty()) return;
    write_png(picture_file(job.picture_stem, tick, show), shown_picture(show, drawn));
  });
}

JobResult do_job_or_throw(Job job, const Registry& registry, const Progress& progress) {
  constexpr double build_share = 0.3;
  const auto scene = from_bytes<Scene>(read_file(job.scene_file));
  job.flight.animate(scene);
  const Cache cache(job.cache_folder);
  ground_patterns(cache);
  Reference reference(scene, cache);
  // Such a forest would take over 8 GB.
  if (scene.tree_count() > 50'000) return_huge_blocks();
  if (job.task == Job::Task::trace) return trace_references(job, reference, progress);

  const std::unique_ptr<Technique> technique = job.variant.make(registry);
  OpenGpu gpu(job.gpu, job.validate, cache);
  const std::unique_ptr<Renderer> treeless = gpu.treeless_renderer(scene, technique->api(), job.flight.features());

  JobResult result;
  const BuildContext context{cache, [&](double done) { progress(done * build_share); }};
  const Stopwatch building;
  technique->build(scene, context);
  result.building_s = building.seconds();
  result.build_s = result.building_s + context.saved_s;
  result.build_steps_s = context.steps_s;

  const std::unique_ptr<Renderer> renderer = gpu.renderer(scene, *technique, job.flight.features());
  const Progress flying = [&](double done) { progress(std::lerp(build_share, 1, done)); };
  const Stopwatch working;
  if (job.task == Job::Task::time) {
    result.times = time_flight(*renderer, *treeless, job.flight, flying);
  } else {
    const auto keep = [&](int tick, const Drawn& drawn) {
      if (std::ranges::count(job.flight.pictured(), tick) > 0) write_pictures(job, tick, drawn);
    };
    result.measured = measure_flight(*renderer, reference, job.flight, keep, flying);
    result.gpu_bytes = renderer->ledger().peak();
    if (job.flight.shows_disturbed_trees(scene)) result.draws_interaction = technique->draws_interaction();
  }
  result.working_s = working.seconds();
  return result;
}

}  // namespace

JobResult do_job(const Job& job, const Registry& registry, const Progress& progress) {
  try {
    return do_job_or_throw(job, registry, progress);
  } catch (const Unsupported& error) {
    return {Status::unsupported, error.what()};
  } catch (const std::exception& error) {
    return {Status::failed, error.what()};
  }
}

JobResult do_job_in_child(const Job& job, std::vector<std::string> worker, const std::filesystem::path& job_file,
                          const Progress& progress, std::optional<double> limit_s) {
  write_file(job_file, to_bytes(job));
  worker.push_back(job_file.string());
  const ProcessEnd end = run_process(
      worker,
      [&](std::string_view line) {
        double done = 0;
        // Drivers print too.
        if (std::from_chars(line.begin(), line.end(), done).ec == std::errc() && done >= 0 && done <= 1) progress(done);
      },
      limit_s);
  if (end.timed_out) return {Status::timed_out};
  if (!end.signal.empty()) return {Status::failed, "its process died: " + end.signal};
  if (end.status != 0) return {Status::failed, fmt::format("its process ended with status {}", end.status)};
  return from_bytes<JobResult>(read_file(job_file));
}

void serve_job(const std::filesystem::path& job_file, const Registry& registry) {
  end_with_parent();
  keep_freed_memory();
  const JobResult result = do_job(from_bytes<Job>(read_file(job_file)), registry, [](double done) {
    fmt::println("{}", done);
    static_cast<void>(std::fflush(stdout));
  });
  write_file(job_file, to_bytes(result));
}

}  // namespace forestlod
