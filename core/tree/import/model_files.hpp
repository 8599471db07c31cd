#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/digest.hpp"

namespace forestlod {

/// A name that a model asked for, whether or not there was such a file.
struct FileLookup {
  /// Absolute.
  std::string model;
  std::string name;

  bool operator==(const FileLookup&) const = default;
  static void fields(auto& self, auto& visit) { visit(self.model, self.name); }
};

/// Finds the files that a model names, often by their paths on the artist's machine, and remembers each name.
class ModelFiles {
 public:
  explicit ModelFiles(std::filesystem::path model);

  const std::filesystem::path& model() const { return model_; }
  const std::vector<FileLookup>& lookups() const { return lookups_; }

  std::optional<std::filesystem::path> find(const std::string& name);
  /// A line for each file so far that was not at its stated path, with the path that was used.
  std::vector<std::string> stand_ins() const;

 private:
  std::filesystem::path model_;
  std::vector<FileLookup> lookups_;
};

/// At most `length` bytes from `offset` on. Throws InputError when the file cannot be read.
std::string read_part(const std::filesystem::path& file, size_t offset, size_t length);

/// Of where each lookup leads now, and of all that is there.
Digest digest_of_files(std::span<const FileLookup> lookups);
bool changed_since(std::span<const FileLookup> lookups, std::filesystem::file_time_type time);

}  // namespace forestlod
