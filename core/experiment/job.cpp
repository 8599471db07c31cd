#include "core/experiment/job.hpp"

#include <fmt/format.h>

#include <charconv>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/system.hpp"
#include "core/image/image_files.hpp"

namespace forestlod {
namespace {

JobResult do_job_or_throw(const Job& job, const Registry& registry, const Progress& progress) {
  constexpr double build_share = 0.3;
  const auto scene = from_bytes<Scene>(read_file(job.scene_file));
  const Cache cache(job.cache_folder);
  const std::unique_ptr<Technique> technique = job.variant.make(registry);
  OpenGpu gpu(job.gpu, job.validate, cache);
  const std::unique_ptr<Renderer> treeless = gpu.treeless_renderer(scene, technique->api(), job.flight.features());

  JobResult result;
  // Such a forest would take over 8 GB.
  if (scene.tree_count() > 50'000) return_huge_blocks();
  const BuildContext context{cache, [&](double done) { progress(done * build_share); }};
  const Stopwatch watch;
  technique->build(scene, context);
  result.build_s = watch.seconds() + context.saved_s;
  result.build_steps_s = context.steps_s;

  const std::unique_ptr<Renderer> renderer = gpu.renderer(scene, *technique, job.flight.features());
  const Progress flying = [&](double done) { progress(std::lerp(build_share, 1, done)); };
  if (job.task == Job::Task::time) {
    result.times = time_flight(*renderer, *treeless, job.flight, flying);
    return result;
  }
  Reference reference(scene, cache);
  const auto keep = [&](int tick, const Image8& picture) {
    if (std::ranges::count(job.flight.pictured(), tick) > 0) write_png(picture_file(job.picture_stem, tick), picture);
  };
  result.measured = measure_flight(*renderer, reference, job.flight, keep, flying);
  result.gpu_bytes = renderer->ledger().peak();
  return result;
}

}  // namespace

std::string picture_file(std::string_view stem, int tick) { return fmt::format("{}-tick{:03}.png", stem, tick); }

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
                          const Progress& progress) {
  write_file(job_file, to_bytes(job));
  worker.push_back(job_file.string());
  const ProcessEnd end = run_process(worker, [&](std::string_view line) {
    double done = 0;
    // Drivers print too.
    if (std::from_chars(line.begin(), line.end(), done).ec == std::errc() && done >= 0 && done <= 1) progress(done);
  });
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
