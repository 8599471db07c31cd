#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace forestlod::viewer {

struct FileQuestion {
  std::string title;
  /// To save: the name that is offered. Its extension is added to a name that lacks it. Empty to open.
  std::string name;
  /// What it throws is shown, and the dialog stays open.
  std::function<void(const std::filesystem::path&)> answer;
};

/// Asks for a file: by a typed name, or from a folder's list. It asks again before it replaces one.
class FileDialog {
 public:
  void ask(FileQuestion question);
  void draw();

 private:
  struct Entry {
    bool is_file = false;
    std::string name;

    auto operator<=>(const Entry&) const = default;
  };

  void enter(const std::filesystem::path& folder);
  /// True if a file was chosen with a double click.
  bool draw_list();
  void accept();

  std::optional<FileQuestion> question_;
  std::filesystem::path folder_ = std::filesystem::current_path();
  std::vector<Entry> entries_;
  std::string typed_;
  std::string problem_;
  /// The file that the user has been told exists.
  std::filesystem::path warned_of_;
  bool takes_focus_ = false;
};

}  // namespace forestlod::viewer
