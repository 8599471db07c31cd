#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/limited_file.hpp"
#include "core/base/text.hpp"
#include "core/image/image_files.hpp"
#include "core/scene/field.hpp"
#include "core/scene/heightmap.hpp"

namespace forestlod {
namespace {

constexpr uintmax_t max_file_bytes = 256 << 20;
constexpr double lowest_altitude_m = -500;
constexpr double highest_altitude_m = 9000;
constexpr double least_cell_m = 0.01;
constexpr double max_size_m = 200'000;
constexpr float no_data = std::numeric_limits<float>::quiet_NaN();
constexpr std::array<std::string_view, 10> header_keys{
    "ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"};

std::string read_heightmap_file(const std::filesystem::path& file) {
  return read_file_within(file, max_file_bytes, "a heightmap; crop or resample it");
}

void check_extent(const Heightmap& map, std::string_view source) {
  const auto fail = [&](std::string_view problem) { throw InputError(fmt::format("{}: {}", source, problem)); };
  if (std::min(map.altitudes_m.width, map.altitudes_m.height) < 2) fail("a heightmap needs at least 2 x 2 cells");
  if (const double cell_m = std::min(map.cell_m.x, map.cell_m.y); !(cell_m >= least_cell_m)) {
    fail(fmt::format("its cells are {:.3g} m, and the least is {}; if that is degrees, project it to metres", cell_m,
                     least_cell_m));
  }
  if (const double size_m = std::max(map.size_m().x, map.size_m().y); size_m > max_size_m) {
    fail(fmt::format("it is {:.0f} m across, and the limit is {}; crop it", size_m, max_size_m));
  }
  if (std::ranges::all_of(map.altitudes_m.pixels, [](float value) { return std::isnan(value); })) {
    fail("no cell has data");
  }
}

class GridReader {
 public:
  GridReader(std::string_view text, std::string_view source) : rest_(text), source_(source) {
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    if (rest_.substr(0, 64).find('\0') != std::string_view::npos) {
      fail("not UTF-8 text; a heightmap is an ESRI ASCII grid (.asc) or a .png");
    }
    advance();
  }

  Heightmap read() {
    while (!word_.empty() && !number()) read_header_line();
    const glm::ivec2 cells{count_of("ncols"), count_of("nrows")};
    if (int64_t{cells.x} * cells.y > max_heightmap_cells) {
      fail(fmt::format("{} x {} cells is over the limit of {}; crop or resample it", cells.x, cells.y,
                       max_heightmap_cells));
    }
    Heightmap map;
    map.cell_m = header_.contains("dx") ? glm::dvec2(need("dx"), need("dy")) : glm::dvec2(need("cellsize"));
    const glm::dvec2 corner{corner_of("x", map.cell_m.x), corner_of("y", map.cell_m.y)};
    map.altitudes_m = read_cells(cells);
    map.centre_m = (corner + map.size_m() / 2.0) * glm::dvec2(1, -1);
    return map;
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(fmt::format("{}: line {}: {}", source_, line_, problem));
  }

  void advance() {
    const auto blank = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
    size_t start = 0;
    int lines = 0;
    for (; start < rest_.size() && blank(rest_[start]); ++start) lines += rest_[start] == '\n' ? 1 : 0;
    size_t end = start;
    while (end < rest_.size() && !blank(rest_[end])) ++end;
    word_ = rest_.substr(start, end - start);
    rest_.remove_prefix(end);
    if (!word_.empty()) line_ += lines;
  }

  /// GIS programs write the locale's decimal mark, and never group thousands.
  std::optional<double> number() {
    std::string text(word_.substr(word_.starts_with('+') ? 1 : 0));
    const size_t mark = text.find_first_of(".,");
    const char written = mark == std::string::npos ? decimal_mark_ : std::exchange(text[mark], '.');
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    if (decimal_mark_ != 0 && written != decimal_mark_) {
      fail(fmt::format(R"("{}" has another decimal mark than the numbers before it; use one, and no thousands mark)",
                       word_));
    }
    decimal_mark_ = written;
    return value;
  }

  void read_header_line() {
    std::string key = lower_case(word_.substr(0, 40));
    if (key.ends_with("centre")) key.replace(key.size() - 2, 2, "er");
    if (std::ranges::find(header_keys, key) == header_keys.end()) fail(unknown_name("header key", key, header_keys));
    advance();
    const std::optional<double> value = number();
    if (!value || (key != "nodata_value" && !(std::abs(*value) <= 1e9))) {
      fail(fmt::format(R"({} needs a number up to 1e9, not "{:.40}")", key, word_));
    }
    if (!header_.emplace(key, *value).second) fail(fmt::format("{} is given twice; keep one", key));
    advance();
  }

  double need(const std::string& key) const {
    if (!header_.contains(key)) fail(fmt::format("the header of an ESRI ASCII grid needs {}", key));
    return header_.at(key);
  }

  int count_of(const std::string& key) const {
    const double count = need(key);
    if (count < 2 || count > max_heightmap_side || count != std::floor(count)) {
      fail(fmt::format("{} is {}; it must be a whole number from 2 to {}", key, count, max_heightmap_side));
    }
    return static_cast<int>(count);
  }

  double corner_of(const std::string& axis, double cell_m) const {
    if (!header_.contains(axis + "llcenter")) return need(axis + "llcorner");
    if (header_.contains(axis + "llcorner")) fail(fmt::format("give {0}llcorner or {0}llcenter, not both", axis));
    return need(axis + "llcenter") - cell_m / 2;
  }

  Image<float> read_cells(glm::ivec2 cells) {
    const double missing = header_.contains("nodata_value") ? need("nodata_value") : -9999;
    Image<float> altitudes(cells.x, cells.y);
    size_t read = 0;
    for (; !word_.empty(); advance(), ++read) {
      if (read == altitudes.pixels.size()) {
        fail(fmt::format("more values than the {} x {} of ncols and nrows", cells.x, cells.y));
      }
      altitudes.pixels[read] = altitude(missing);
    }
    if (read < altitudes.pixels.size()) {
      fail(fmt::format("the file ends after {} values; ncols and nrows call for {}", read, altitudes.pixels.size()));
    }
    return altitudes;
  }

  float altitude(double missing) {
    const std::optional<double> value = number();
    if (!value) fail(fmt::format(R"("{:.40}" is not a number; give numbers with spaces between them)", word_));
    // A header may round the value that the cells spell out.
    if (std::isnan(*value) || *value == missing || std::abs(*value / missing - 1) < 1e-5) return no_data;
    if (*value < lowest_altitude_m || *value > highest_altitude_m) {
      fail(fmt::format("{} is not an altitude from {} to {} m; if it marks missing cells, give it as NODATA_value",
                       word_, lowest_altitude_m, highest_altitude_m));
    }
    return static_cast<float>(*value);
  }

  std::string_view rest_;
  std::string_view source_;
  std::string_view word_;
  int line_ = 1;
  char decimal_mark_ = 0;
  std::map<std::string, double> header_;
};

}  // namespace

Heightmap parse_ascii_grid(std::string_view text, std::string_view source) {
  Heightmap map = GridReader(text, source).read();
  check_extent(map, source);
  return map;
}

Heightmap read_ascii_grid(const std::filesystem::path& file) {
  return parse_ascii_grid(read_heightmap_file(file), file.string());
}

Heightmap read_png_heightmap(const std::filesystem::path& file, float size_m, glm::vec2 black_and_white_m) {
  const Image<glm::u16vec4> image = decode_deep_png(read_heightmap_file(file), file.string(), max_heightmap_cells);
  Heightmap map{{image.width, image.height}, glm::dvec2(double{size_m} / std::max(image.width, image.height))};
  for_each_pixel(image, [&](int x, int y) {
    const glm::u16vec4 pixel = image.at(x, y);
    if (pixel.a > 0 && (pixel.r != pixel.g || pixel.r != pixel.b)) {
      throw InputError(fmt::format("{}: pixel {}, {} is coloured; save the heights as greys", file.string(), x, y));
    }
    const float share = static_cast<float>(pixel.r) / 65535;
    map.altitudes_m.at(x, y) = pixel.a == 0 ? no_data : std::lerp(black_and_white_m.x, black_and_white_m.y, share);
  });
  check_extent(map, file.string());
  return map;
}

}  // namespace forestlod
