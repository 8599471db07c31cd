#include "core/base/drafts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "core/base/error.hpp"
#include "core/base/files.hpp"

namespace forestlod {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view draft_prefix = ".draft-";
constexpr size_t draft_digits = 8;

}  // namespace

fs::path draft_in(const fs::path& folder) {
  return folder / fmt::format("{}{:0{}x}", draft_prefix, std::random_device()(), draft_digits);
}

bool is_draft(const fs::path& file) {
  const std::string name = file.filename().string();
  return name.starts_with(draft_prefix) && name.size() == draft_prefix.size() + draft_digits &&
         name.find_first_not_of("0123456789abcdef", draft_prefix.size()) == std::string::npos;
}

void write_files(std::initializer_list<FileBytes> files) {
  std::vector<fs::path> drafts;
  const auto check = [&](const FileBytes& file, const std::error_code& error) {
    if (!error) return;
    for (std::error_code ignored; const fs::path& draft : drafts) remove(draft, ignored);
    throw std::runtime_error(fmt::format("{}: cannot be written: {}", file.path.string(), error.message()));
  };
  std::error_code error;
  for (const FileBytes& file : files) {
    if (file.path.has_parent_path()) create_directories(file.path.parent_path(), error);
    check(file, error);
    check(file, write_draft(drafts.emplace_back(draft_in(file.path.parent_path())), file.bytes));
  }
  for (auto draft = drafts.begin(); const FileBytes& file : files) {
    rename(*draft++, file.path, error);
    check(file, error);
  }
}

FolderDraft::FolderDraft(const fs::path& folder, std::string_view what)
    : folder_(absolute(folder / ".").parent_path()) {
  std::error_code error;
  // A folder that exists may be a link, a mount or a shell's own, so it is filled and never replaced.
  const bool existed = exists(folder_, error);
  draft_ = existed ? folder_ / ".forestlod-draft"
                   : folder_.parent_path() / ("." + folder_.filename().string() + ".forestlod-draft");
  const auto is_other = [&](const fs::path& child) { return child != draft_; };
  if (existed && (!is_directory(folder_) || std::ranges::any_of(fs::directory_iterator(folder_), is_other))) {
    throw InputError(fmt::format("{}: {} is not an empty folder; name a new or empty folder", what, folder.string()));
  }
  require_writable(draft_.parent_path(), what);
  create_directory(draft_);
  lock_ = try_lock(draft_);
  if (!lock_)
    throw InputError(fmt::format("{}: another forestlod is writing {}; name another folder", what, folder.string()));
  for (const fs::path& left : fs::directory_iterator(draft_)) remove_all(left);
}

FolderDraft::~FolderDraft() {
  std::error_code ignored;
  remove_all(draft_, ignored);
}

void FolderDraft::write(const fs::path& name, std::string_view bytes) const { write_file(draft_ / name, bytes); }

void FolderDraft::finish() {
  if (draft_.parent_path() != folder_) return rename(draft_, folder_);
  std::vector<fs::path> children(fs::directory_iterator(draft_), {});
  // Folders go first, so that a manifest never names what is not there.
  std::ranges::partition(children, [](const fs::path& child) { return is_directory(child); });
  for (const fs::path& child : children) rename(child, folder_ / child.filename());
}

}  // namespace forestlod
