#include "core/experiment/report/gather.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/experiment/merge.hpp"
#include "core/experiment/report/report.hpp"
#include "core/experiment/result_files.hpp"
#include "core/experiment/result_folder.hpp"

namespace forestlod {
namespace {

namespace fs = std::filesystem;

void copy_pictures(const Results& results, const fs::path& folder) {
  const auto copy = [&](const std::string& stem, const Shot& shot) {
    for (size_t show = 0; show < show_names.size(); ++show) {
      const std::string file = picture_file(stem, shot.tick, static_cast<Show>(show));
      if (const auto source = results.find_picture(file)) write_file(folder / file, read_file(*source));
    }
  };
  for (const Comparison& comparison : results.comparisons) {
    for (const Shot& shot : comparison.shots) {
      copy(comparison.reference_stem(), shot);
      for (const Run& run : comparison.runs) {
        if (run.ok()) copy(run.picture_stem, shot);
      }
    }
  }
}

void write_copy(Results& results, const fs::path& folder, const Changes* changes) {
  copy_pictures(results, folder);
  results.folders = {folder};
  write_results(results, folder);
  write_report(results, folder, changes);
}

}  // namespace

fs::path gather_report(std::vector<Results> parts, fs::path out, const Changes* changes) {
  if (const Results& first = parts.front(); parts.size() == 1 && first.folders.size() == 1) {
    const fs::path& own = first.folders.front();
    if (out.empty() || (exists(out) && equivalent(out, own))) {
      require_writable(own, "the report, which --out moves");
      write_report(first, own, changes);
      return own;
    }
  }
  Digest contents;
  for (const Results& part : parts) {
    for (const Comparison& comparison : part.comparisons) {
      for (const Run& run : comparison.runs)
        contents = digest_of(contents, part.identity, run.number, run.repeat_trees_ms);
    }
  }
  if (out.empty()) out = fmt::format("out/report-{:.8}", contents.hex());
  for (const Results& part : parts) {
    for (const fs::path& source : part.folders) {
      if (*relative(source, absolute(out)).begin() != "..")
        throw InputError(fmt::format("--out: {} holds results that are being read; name a new folder", out.string()));
    }
  }
  const bool can_grow = parts.size() == 1;
  const ResultFolder folder(out, can_grow ? digest_of(parts.front().design) : contents);
  if (can_grow && exists(out / "summary.json")) {
    // Shards that arrive late join those that were merged before, so nothing is lost.
    parts.push_back(read_results(out));
    parts = merge(std::move(parts));
    if (parts.size() > 1)
      throw InputError(
          fmt::format("--out: {} holds other measurements of this experiment; name a new folder", out.string()));
  }
  if (parts.size() == 1) {
    write_copy(parts.front(), out, changes);
    return out;
  }
  for (size_t number = 1; Results& part : parts)
    write_copy(part, out / fmt::format("{:02}-{}", number++, slug(part.name)), nullptr);
  write_index(parts, out, changes);
  return out;
}

}  // namespace forestlod
