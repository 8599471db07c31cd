#include <fmt/format.h>

#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "core/base/cache_space.hpp"
#include "core/base/system.hpp"

namespace forestlod::cli {
namespace {

constexpr std::array<std::string_view, 2> actions{"show", "clear"};

double megabytes(uintmax_t bytes) { return static_cast<double>(bytes) / 1e6; }

Json sizes_json(const std::vector<CacheEntry>& entries) {
  return {{"entries", entries.size()}, {"bytes", total_bytes(entries)}};
}

void print_row(std::string_view name, const std::vector<CacheEntry>& entries) {
  fmt::println("{:<24}{:>8}{:>12.1f}", name, entries.size(), megabytes(total_bytes(entries)));
}

}  // namespace

int cache(const Options& options, const Registry& /*registry*/) {
  const bool clears =
      !options.input.empty() && actions.at(JsonNode(options.input, "ACTION").choice("action", actions)) == "clear";
  const std::filesystem::path folder = cache_folder();
  const uintmax_t limit = cache_limit_bytes();
  const std::vector<CacheEntry> entries = clears ? clear_cache(folder) : cache_entries(folder);
  std::map<std::string, std::vector<CacheEntry>> by_kind;
  for (const CacheEntry& entry : entries) by_kind[entry.kind].push_back(entry);

  if (options.json) {
    Json json{{"folder", folder.string()}, {"limit_bytes", limit}};
    json.update(sizes_json(entries));
    json["kinds"] = Json::object();
    for (const auto& [kind, own] : by_kind) json["kinds"][kind] = sizes_json(own);
    fmt::println("{}", json_text(json));
  } else if (clears) {
    fmt::println("Removed {} entries, {:.1f} MB, from {}", entries.size(), megabytes(total_bytes(entries)),
                 folder.string());
  } else {
    fmt::println("{}, with a limit of {} GB\n", folder.string(), static_cast<double>(limit) / 1e9);
    fmt::println("{:<24}{:>8}{:>12}", "kind", "entries", "MB");
    for (const auto& [kind, own] : by_kind) print_row(kind, own);
    print_row("all", entries);
  }
  return 0;
}

}  // namespace forestlod::cli
