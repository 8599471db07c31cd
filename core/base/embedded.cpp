#include "core/base/embedded.hpp"

#include <map>
#include <stdexcept>
#include <string>

namespace forestlod {
namespace {

std::map<std::string_view, std::string_view>& files() {
  static std::map<std::string_view, std::string_view> text_by_path;
  return text_by_path;
}

}  // namespace

EmbeddedFile::EmbeddedFile(std::string_view path, std::string_view text) { files()[path] = text; }

std::string_view embedded_text(std::string_view path) {
  const auto found = files().find(path);
  if (found == files().end()) throw std::logic_error(std::string(path) + " is not built into this executable");
  return found->second;
}

std::vector<std::string_view> embedded_paths(std::string_view prefix) {
  std::vector<std::string_view> paths;
  for (const auto& [path, text] : files()) {
    if (path.starts_with(prefix)) paths.push_back(path);
  }
  return paths;
}

}  // namespace forestlod
