#include "app/viewer/session/session.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/scene/ground_paint.hpp"
#include "core/scene/load_scene.hpp"

namespace forestlod::viewer {
namespace {

int tick_along(const Framing& framing, const Scene& scene, double along) {
  return along == 0 ? 0 : framing.flight(scene).tick_at(along);
}

}  // namespace

Session::Session(Workshop workshop) : workshop_(std::move(workshop)), drawer_(workshop_), output_(drawer_.output()) {}

void Session::add_pane(Subject subject) { panes.push_back({next_id_++, std::move(subject)}); }

void Session::queue(Load load) {
  opening_ = !load.keeps_view;
  next_load_ = std::move(load);
  if (job_) job_->cancel();
}

void Session::open(const std::string& input) {
  const std::string name = std::filesystem::path(input).filename().string();
  queue({"Loading " + name, [this, input] { return open_input(input, registry()); }});
}

void Session::open(Opened opened) {
  std::string title = "Loading " + (opened.scene ? opened.scene->name : "");
  queue({std::move(title), [opened = std::move(opened)] { return opened; }});
}

void Session::regrow() {
  // A built-in path would fit itself to the new trees, and hide a change of size.
  if (const std::optional<Camera> now = camera()) move_camera(*now);
  pin_frozen_pose();
  const auto checked = [spec = draft] {
    for (const TreeSpec& tree : spec.trees) {
      if (const auto* species = std::get_if<Species>(&tree.source))
        check_growth_limits(*species, JsonNode(Json(), species->name));
    }
    return Opened{spec};
  };
  queue({"Growing " + draft.name, checked, true});
}

void Session::start(Load load) {
  building_.reset();
  job_.emplace(load.title, [this, load](const Progress& progress) -> BackgroundJob::Apply {
    Opened opened = load.read();
    std::shared_ptr<const Scene> scene;
    if (opened.scene) {
      PrototypeCache prototypes(workshop_.cache);
      const auto note = [&](std::string_view line) {
        if (!load.keeps_view) opened.notes.emplace_back(line);
      };
      scene = std::make_shared<Scene>(load_scene(*opened.scene, note, prototypes, progress));
      ground_patterns(workshop_.cache);
    }
    return [this, opened = std::move(opened), scene, keeps = load.keeps_view] { adopt(opened, scene, keeps); };
  });
}

void Session::adopt(Opened opened, std::shared_ptr<const Scene> scene, bool keeps_view) {
  if (scene) {
    if (scene_ && !before_) before_ = {scene_, spec_, opened_spec_, panes, framing, manner.frozen, fixed_size_px};
    trees_unsaved = keeps_view;
    scene_ = std::move(scene);
    spec_ = *std::move(opened.scene);
    for (Pane& pane : panes) {
      pane.built.reset();
      pane.problem.clear();
    }
  }
  if (keeps_view) return;
  draft = spec_;
  if (opened.scene) {
    opened_spec_ = spec_;
    framing.environment = spec_.environment;
    // Keyframes belong to the scene that they were made in.
    if (!framing.path->shape) framing.path = std::make_shared<PathSpec>();
    messages.clear();
  }
  if (opened.path) framing.path = std::make_shared<PathSpec>(*std::move(opened.path));
  framing.duration_s = opened.duration_s.value_or(framing.duration_s);
  framing.aa = opened.aa.value_or(framing.aa);
  framing.pose = {};
  if (scene_) framing.pose.tick = tick_along(framing, *scene_, opened.along);
  manner.frozen.reset();
  if (opened.size_px) fixed_size_px = opened.size_px;
  if (!opened.subjects.empty()) panes.clear();
  for (Subject& subject : opened.subjects) add_pane(std::move(subject));
  while (panes.size() < least_panes) add_pane({});
  for (std::string& note : opened.notes) messages.push_back({std::move(note)});
}

bool Session::is_built(const Pane& pane) const {
  return pane.built && pane.built->subject.variant == pane.subject.variant;
}

void Session::start_build(const Pane& pane) {
  building_ = pane.subject.variant;
  const auto work = [this, scene = scene_, subject = pane.subject](const Progress& progress) -> BackgroundJob::Apply {
    const auto built = std::make_shared<Built>(scene, subject, subject.variant->make(registry()));
    built->technique->build(*scene, {.cache = workshop_.cache, .progress = progress, .timed = false});
    return [this, built] {
      for (Pane& each : panes) {
        if (each.subject.variant == built->subject.variant) each.built = built;
      }
    };
  };
  job_.emplace("Building " + pane.subject.title, work);
}

void Session::give_up(Pane& pane, const std::string& reason) const {
  if (is_built(pane)) return;
  if (pane.built) {
    pane.subject = pane.built->subject;
  } else {
    pane.problem = reason;
  }
}

void Session::finish_job() {
  try {
    if (!job_->cancelled()) job_->finish();
  } catch (const std::exception& error) {
    messages.push_back({building_ ? fmt::format("{}: {}", building_->technique, error.what()) : error.what(), true});
    if (!building_) draft = spec_;
    for (Pane& pane : panes) {
      if (building_ && pane.subject.variant == building_) give_up(pane, error.what());
    }
  }
  job_.reset();
}

void Session::cancel() {
  if (!job_ && !next_load_) return;
  if (job_) job_->cancel();
  next_load_.reset();
  if (before_) {
    std::tie(scene_, spec_, opened_spec_, panes) =
        std::tie(before_->scene, before_->spec, before_->opened_spec, before_->panes);
    std::tie(framing, manner.frozen, fixed_size_px) =
        std::tie(before_->framing, before_->frozen, before_->fixed_size_px);
    before_.reset();
  }
  draft = spec_;
  for (Pane& pane : panes) {
    if (scene_) give_up(pane, "The build was cancelled.");
  }
}

void Session::take_finished() {
  if (job_ && job_->ended()) finish_job();
  output_ = drawer_.output();
}

void Session::ask() {
  const auto wants = [&](const Pane& pane) { return pane.subject.variant == building_; };
  if (job_ && building_ && std::ranges::none_of(panes, wants)) job_->cancel();
  if (!job_ && next_load_) start(*std::exchange(next_load_, std::nullopt));
  if (fixed_size_px) framing.size_px = *fixed_size_px;

  Request request{scene_, {}, framing, manner};
  for (Pane& pane : panes) {
    if (!scene_) break;
    if (!is_built(pane) && !pane.subject.variant) pane.built = std::make_shared<Built>(scene_, pane.subject);
    for (const Pane& other : panes) {
      if (!is_built(pane) && is_built(other) && other.subject.variant == pane.subject.variant) pane.built = other.built;
    }
    if (!job_ && !is_built(pane) && pane.problem.empty()) start_build(pane);
    request.panes.push_back({pane.id, pane.built, pane.hidden && manner.moving});
  }
  if (!job_) before_.reset();
  request.timed = !job_;
  drawer_.ask(request);
}

const Flight* Session::flight() const {
  return output_->scene == scene_ && output_->path == framing.path ? output_->flight.get() : nullptr;
}

std::optional<Camera> Session::camera() const {
  if (framing.pose.camera || flight() == nullptr) return framing.pose.camera;
  return flight()->view(framing.tick_in(*flight())).camera;
}

void Session::move_camera(const Camera& camera) {
  if (!framing.pose.camera) framing.pose = framing.off_path(framing.pose, *flight());
  framing.pose.camera = camera;
}

void Session::pin_frozen_pose() {
  if (manner.frozen && flight() != nullptr) manner.frozen = framing.off_path(*manner.frozen, *flight());
}

Experiment Session::experiment() const {
  std::vector<Subject> subjects;
  subjects.reserve(panes.size());
  for (const Pane& pane : panes) subjects.push_back(pane.subject);
  return experiment_of(spec_, *scene_, framing, subjects, registry(), default_experiment(output_->device->software));
}

}  // namespace forestlod::viewer
