#include <assimp/postprocess.h>
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <assimp/Importer.hpp>

#include "benchmarks/benchmarks.hpp"
#include "core/base/files.hpp"
#include "core/base/stopwatch.hpp"
#include "core/scene/load_model.hpp"
#include "core/tree/export_gltf.hpp"
#include "core/tree/grow/grow.hpp"
#include "core/tree/import/import.hpp"

namespace forestlod {
namespace {

namespace fs = std::filesystem;

std::string obj_of(std::span<const Mesh> meshes, std::span<const Material> materials) {
  std::string text = "mtllib oak.mtl\n";
  const auto out = std::back_inserter(text);
  for (size_t first = 1; const Mesh& mesh : meshes) {
    fmt::format_to(out, "o {0}\nusemtl {0}\n", materials[mesh.material].name);
    for (const auto& [p, n, uv, colour, joint] : mesh.vertices) {
      fmt::format_to(out, "v {:.6f} {:.6f} {:.6f}\nvn {:.4f} {:.4f} {:.4f}\nvt {:.6f} {:.6f}\n", p.x, p.y, p.z, n.x,
                     n.y, n.z, uv.x, 1 - uv.y);
    }
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
      fmt::format_to(out, "f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", first + mesh.indices[i],
                     first + mesh.indices[i + 1], first + mesh.indices[i + 2]);
    }
    first += mesh.vertices.size();
  }
  return text;
}

/// A film-grade oak, with as many of its leaves as make up `triangles`, and none of `grow`'s hints.
fs::path write_oak(const fs::path& file, size_t triangles) {
  Prototype oak = grow_tree(load_preset("oak"), Grade::film, 1);
  if (count_triangles(oak.wood) > triangles / 2) oak.wood = grow_tree(load_preset("oak"), Grade::game, 1).wood;
  const size_t leaves = (triangles - count_triangles(oak.wood)) / oak.base_leaves.front().triangles();
  std::vector<Leaf> kept(leaves);
  for (size_t i = 0; i < leaves; ++i) kept[i] = oak.leaves[i * oak.leaves.size() / leaves];
  oak.leaves = std::move(kept);
  const std::vector<Mesh> meshes = expand_tree(oak);
  write_file(file.parent_path() / "oak.mtl", "newmtl bark\nnewmtl leaves\n");
  write_file(file,
             file.extension() == ".obj" ? obj_of(meshes, oak.materials) : encode_glb("oak", meshes, oak.materials));
  return file;
}

double seconds_of(const auto& action) {
  const Stopwatch watch;
  action();
  return watch.seconds();
}

/// The time is `import_tree`'s. `loaded_s` adds the rig and the crown's shade, and `cached_s` is a second load's.
void time_import(benchmark::State& state, const fs::path& path, size_t triangles) {
  const fs::path file = write_oak(path, triangles);
  double assimp_s = 0;
  double import_s = 0;
  while (state.KeepRunning()) {
    assimp_s += seconds_of([&] { Assimp::Importer().ReadFile(file.string(), aiProcess_Triangulate); });
    const double seconds = seconds_of([&] { benchmark::DoNotOptimize(import_tree(file, {})); });
    state.SetIterationTime(seconds);
    import_s += seconds;
  }
  state.counters["assimp_s"] = assimp_s / static_cast<double>(state.iterations());
  state.counters["over_assimp"] = import_s / assimp_s;
  state.counters["loaded_s"] = seconds_of([&] { load_model({file}, {}); });
  const Cache cache(file.parent_path() / "cache");
  state.counters["triangles"] = static_cast<double>(count_triangles(load_model({file}, cache).stand.prototype));
  state.counters["cached_s"] = seconds_of([&] { load_model({file}, cache); });
}

}  // namespace

void register_import_benchmarks(const fs::path& scratch) {
  for (const std::string format : {"glb", "obj"}) {
    for (const size_t triangles : {size_t{200'000}, size_t{2'000'000}}) {
      const std::string name = fmt::format("import/{}/{}", format, triangles);
      benchmark::RegisterBenchmark(name, time_import, scratch / name / ("oak." + format), triangles)
          ->UseManualTime()
          ->Iterations(3);
    }
  }
}

}  // namespace forestlod
