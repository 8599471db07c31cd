#include "core/experiment/figure/figure.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/experiment/false_colour.hpp"
#include "core/experiment/report/table.hpp"
#include "core/image/flip.hpp"
#include "core/image/image_files.hpp"

namespace forestlod {
namespace {

constexpr int largest_sheet_px = 32'000;
constexpr std::array<Rgba8, max_insets> inset_colours{
    {{255, 140, 0, 255}, {0, 150, 255, 255}, {230, 40, 160, 255}, {250, 230, 40, 255}}};

Image8 kept_picture(const Results& results, const Comparison& comparison, const std::string& stem, int tick) {
  const auto file = results.find_picture(picture_file(stem, tick));
  if (!file) {
    throw InputError(fmt::format("{}: {} is missing; run the experiment again to make its pictures",
                                 results.folders.front().string(), picture_file(stem, tick)));
  }
  Image8 picture = read_image(*file);
  if (glm::ivec2(picture.width, picture.height) != comparison.size_px)
    throw InputError(fmt::format("{}: no longer has the size that it was drawn at", file->string()));
  return picture;
}

std::vector<std::string> caption_of(const Run& run, int tick, bool software) {
  const auto frame = std::ranges::find(run.frames(), tick, &FrameResult::tick);
  if (frame == run.frames().end()) return {};
  return {fmt::format("{} ms{}", Cell::number(frame->trees_ms).text, software ? " (software driver)" : ""),
          fmt::format("flip {}, {} triangles", Cell::number(frame->flip, 3).text, Cell::number(frame->triangles).text)};
}

Sheet sheet_of(SheetFormat format, glm::dvec2 size) {
  if (std::max(size.x, size.y) > largest_sheet_px)
    throw InputError(
        fmt::format("the figure would pass {} pixels a side; choose fewer or smaller pictures", largest_sheet_px));
  return {format, glm::ivec2(glm::ceil(size / 2.0)) * 2};
}

bool overlap(const Rect& a, const Rect& b) {
  return glm::all(glm::lessThan(a.corner, b.corner + b.size)) && glm::all(glm::lessThan(b.corner, a.corner + a.size));
}

double sum_over(const Image<float>& image, const Rect& part) {
  const glm::ivec2 from = part.corner;
  const glm::ivec2 to = part.corner + part.size;
  double sum = 0;
  for (int y = from.y; y < to.y; ++y) {
    for (int x = from.x; x < to.x; ++x) sum += image.at(x, y);
  }
  return sum;
}

/// In the place of the reference's error map.
void draw_error_scale(Sheet& sheet, const Rect& place, double line) {
  Image8 ramp(256, 1);
  for (int x = 0; x < ramp.width; ++x) ramp.at(x, 0) = heat(static_cast<float>(x) / 255);
  const glm::dvec2 start = place.corner + place.size * glm::dvec2(0.15, 0.5);
  const double length = place.size.x * 0.7;
  sheet.picture(ramp, {{0, 0}, {256, 1}}, {start, {length, line * 0.6}});
  sheet.text("FLIP error", {start - glm::dvec2(0, line), {length, line}});
  sheet.text("0", {start - glm::dvec2(line, line * 0.2), {line, line}});
  sheet.text("1", {start + glm::dvec2(length, -line * 0.2), {line, line}});
}

}  // namespace

std::vector<Panel> panels_of(const Results& results, const Comparison& comparison, const Shot& shot,
                             std::span<const Run* const> runs) {
  const Image8 reference =
      shot.has_reference ? kept_picture(results, comparison, comparison.reference_stem(), shot.tick) : Image8();
  std::vector<Panel> panels;
  for (const Run* run : runs) {
    Image8 picture = kept_picture(results, comparison, run->picture_stem, shot.tick);
    Image8 error = shot.has_reference ? error_picture(reference, picture) : Image8();
    panels.push_back(
        {run->name(), std::move(picture), std::move(error), caption_of(*run, shot.tick, results.machine.software)});
  }
  if (shot.has_reference) panels.push_back({"reference", reference, {}, {"ray traced"}});
  return panels;
}

std::vector<Rect> choose_insets(std::span<const Panel> panels, const Rect& area) {
  const Image8& last = panels.back().picture;
  Image<float> difference(last.width, last.height);
  for (const Panel& panel : panels.first(panels.size() - 1))
    std::ranges::transform(difference.pixels, flip_map(last, panel.picture).pixels, difference.pixels.begin(),
                           std::plus());
  const glm::ivec2 room = area.size;
  const int side = std::max(std::min(std::max(room.x, room.y) / 10, std::min(room.x, room.y)), 1);
  const int step = std::max(side / 4, 1);
  std::vector<std::pair<double, Rect>> squares;
  for (int y = 0; y + side <= room.y; y += step) {
    for (int x = 0; x + side <= room.x; x += step) {
      const Rect square{area.corner + glm::dvec2(x, y), glm::dvec2(side)};
      squares.emplace_back(sum_over(difference, square), square);
    }
  }
  std::ranges::stable_sort(squares, std::greater(), &std::pair<double, Rect>::first);
  std::vector<Rect> insets;
  for (const auto& [sum, square] : squares) {
    // A square's width apart, or both would show one fault.
    const Rect around{square.corner - square.size, square.size * 3.0};
    if (insets.empty() || (insets.size() == 1 && !overlap(insets[0], around))) insets.push_back(square);
  }
  return insets;
}

std::string draw_figure(std::span<const Panel> panels, const Rect& area, std::span<const Rect> insets,
                        SheetFormat format) {
  const double zoom = std::ceil(std::min(400 / area.size.x, 800 / area.size.y));
  const glm::dvec2 cell = area.size * zoom;
  const double line = std::round(std::max(cell.x / 13, 16.0));
  const double gap = std::round(line / 5);
  const auto inset_count = static_cast<double>(std::max<size_t>(insets.size(), 2));
  const double inset_side = insets.empty() ? 0 : std::floor((cell.x - gap * (inset_count - 1)) / inset_count);
  const bool has_errors = !panels.front().error.pixels.empty();
  const double insets_y = line + cell.y + gap;
  const double errors_y = insets_y + (insets.empty() ? 0 : inset_side + gap);
  const double caption_y = errors_y + (has_errors ? cell.y + gap : 0);

  Sheet sheet = sheet_of(format, {(cell.x + gap) * static_cast<double>(panels.size()) - gap, caption_y + 2 * line});
  for (double x = 0; const Panel& panel : panels) {
    sheet.text(panel.name, {{x, 0}, {cell.x, line}}, true);
    sheet.picture(panel.picture, area, {{x, line}, cell});
    for (size_t index = 0; index < insets.size(); ++index) {
      const Rect& inset = insets[index];
      const Rect place{{x + static_cast<double>(index) * (inset_side + gap), insets_y}, glm::dvec2(inset_side)};
      sheet.outline({glm::dvec2(x, line) + (inset.corner - area.corner) * zoom, inset.size * zoom},
                    inset_colours.at(index), gap / 3);
      sheet.picture(panel.picture, inset, place);
      sheet.outline({place.corner + gap / 4, place.size - gap / 2}, inset_colours.at(index), gap / 2);
    }
    if (!panel.error.pixels.empty()) {
      sheet.picture(panel.error, area, {{x, errors_y}, cell});
    } else if (has_errors) {
      draw_error_scale(sheet, {{x, errors_y}, cell}, line);
    }
    for (double y = caption_y; const std::string& words : panel.caption) {
      sheet.text(words, {{x, y}, {cell.x, line}});
      y += line;
    }
    x += cell.x + gap;
  }
  return sheet.finish();
}

std::string draw_side_by_side(std::span<const Panel> panels) {
  const glm::dvec2 size(panels.front().picture.width, panels.front().picture.height);
  const double line = std::round(std::max(size.y / 14, 14.0));
  const size_t rows = (panels.size() + 2) / 3;
  const size_t columns = (panels.size() + rows - 1) / rows;
  const glm::dvec2 cell = size + glm::dvec2(0, line);
  Sheet sheet = sheet_of(SheetFormat::png, cell * glm::dvec2(columns, rows));
  for (size_t index = 0; index < panels.size(); ++index) {
    const glm::dvec2 corner = cell * glm::dvec2(index % columns, index / columns);
    sheet.text(panels[index].name, {corner, {size.x, line}}, true);
    sheet.picture(panels[index].picture, {{0, 0}, size}, {corner + glm::dvec2(0, line), size});
  }
  return sheet.finish();
}

}  // namespace forestlod
