#include "core/tree/import/assimp_scene.hpp"

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <algorithm>
#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <list>
#include <mutex>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/tree/import/text_checks.hpp"

namespace forestlod {
namespace {

/// assimp tells of a missing material file, or of faces that it drops, only in its log. A process has one log.
class AssimpLog : public Assimp::LogStream {
 public:
  AssimpLog() { Assimp::DefaultLogger::create(nullptr, Assimp::Logger::NORMAL, 0)->attachStream(this, severities); }
  ~AssimpLog() override {
    Assimp::DefaultLogger::get()->detachStream(this, severities);
    Assimp::DefaultLogger::kill();
  }
  AssimpLog(const AssimpLog&) = delete;
  AssimpLog& operator=(const AssimpLog&) = delete;

  void write(const char* line) override {
    const std::string_view text(line);
    // The line is "Error, T0: message\n".
    const size_t start = text.find(": ") + 2;
    const std::string message(text.substr(start, text.find_last_not_of("\r\n") + 1 - start));
    if (message.find("out-of-range") != std::string::npos) damage = message;
    if (text.starts_with("Error") && errors.size() < max_errors) errors.push_back(message);
  }

  std::vector<std::string> errors;
  std::string damage;

 private:
  static constexpr unsigned severities = Assimp::Logger::Warn | Assimp::Logger::Err;
  static constexpr size_t max_errors = 5;
  static inline std::mutex mutex;
  std::lock_guard<std::mutex> lock_{mutex};
};

/// Lets assimp find material files and buffers wherever textures would be found.
class AssimpFiles : public Assimp::IOSystem {
 public:
  explicit AssimpFiles(ModelFiles& files) : files_(files) {}

  bool Exists(const char* name) const override { return files_.find(name).has_value(); }
  Assimp::IOStream* Open(const char* name, const char* mode) override {
    const auto file = files_.find(name);
    if (!file) return nullptr;
    if (lower_extension(files_.model()) != ".obj" || *file == files_.model())
      return disk_.Open(file->string().c_str(), mode);
    const std::string& mtl = mtls_.emplace_back(with_opacity_as_map_d(read_file(*file)));
    return std::make_unique<Assimp::MemoryIOStream>(reinterpret_cast<const uint8_t*>(mtl.data()), mtl.size()).release();
  }
  void Close(Assimp::IOStream* stream) override { disk_.Close(stream); }
  char getOsSeparator() const override { return '/'; }

 private:
  ModelFiles& files_;
  Assimp::DefaultIOSystem disk_;
  std::list<std::string> mtls_;
};

/// No format says where a polygon is split. Starting each at its least texture coordinate splits all copies of a
/// leaf alike. Returns whether their vertices exist.
bool start_polygons_alike(const aiMesh& mesh) {
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    if (face.mNumIndices <= 3) continue;
    const std::span corners(face.mIndices, face.mNumIndices);
    if (std::ranges::max(corners) >= mesh.mNumVertices) return false;
    const auto uv = [&](unsigned i) { return std::pair(mesh.mTextureCoords[0][i].x, mesh.mTextureCoords[0][i].y); };
    if (mesh.HasTextureCoords(0)) std::ranges::rotate(corners, std::ranges::min_element(corners, {}, uv));
  }
  return true;
}

}  // namespace

std::unique_ptr<aiScene> read_with_assimp(ModelFiles& files, Notes& notes) {
  const auto fail = [&](std::string_view what, std::string_view why) {
    throw InputError(fmt::format("{}: {}: {}", files.model().string(), what, why));
  };
  Assimp::Importer importer;
  const AssimpLog log;
  importer.SetIOHandler(std::make_unique<AssimpFiles>(files).release());
  // Else a file with no mesh is given one that shows its nodes.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  // Else a Collada node has its id for a name.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  const aiScene* scene = importer.ReadFile(files.model().filename().string(), 0);
  if (scene == nullptr) fail("cannot be read as a model", importer.GetErrorString());
  if (!log.damage.empty()) fail("the model is damaged", log.damage);
  for (const std::string& error : log.errors) notes.push_back("assimp says: " + error);
  bool has_polygons = false;
  for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
    if ((mesh->mPrimitiveTypes & aiPrimitiveType_POLYGON) == 0) continue;
    has_polygons = true;
    if (!start_polygons_alike(*mesh))
      fail(fmt::format("mesh \"{}\"", mesh->mName.C_Str()), "a face names a vertex that does not exist");
  }
  if (has_polygons && importer.ApplyPostProcessing(aiProcess_Triangulate) == nullptr)
    fail("cannot be read as a model", importer.GetErrorString());
  return std::unique_ptr<aiScene>(importer.GetOrphanedScene());
}

}  // namespace forestlod
