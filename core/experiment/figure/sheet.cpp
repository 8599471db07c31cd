#include "core/experiment/figure/sheet.hpp"

#include <cairo/cairo-pdf.h>
#include <cairo/cairo-svg.h>
#include <cairo/cairo.h>

#include <stdexcept>

namespace forestlod {
namespace {

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

cairo_status_t append(void* bytes, const unsigned char* data, unsigned int size) {
  static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(data), size);
  return CAIRO_STATUS_SUCCESS;
}

void check(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cannot draw the figure: ") + cairo_status_to_string(status));
}

Surface make_surface(SheetFormat format, glm::ivec2 size, std::string& bytes) {
  return {format == SheetFormat::png   ? cairo_image_surface_create(CAIRO_FORMAT_RGB24, size.x, size.y)
          : format == SheetFormat::pdf ? cairo_pdf_surface_create_for_stream(append, &bytes, size.x, size.y)
                                       : cairo_svg_surface_create_for_stream(append, &bytes, size.x, size.y),
          cairo_surface_destroy};
}

void set_colour(cairo_t* pen, Rgba8 colour) {
  cairo_set_source_rgb(pen, colour.r / 255.0, colour.g / 255.0, colour.b / 255.0);
}
void add_rectangle(cairo_t* pen, const Rect& place) {
  cairo_rectangle(pen, place.corner.x, place.corner.y, place.size.x, place.size.y);
}

}  // namespace

struct Sheet::State {
  State(SheetFormat kind, glm::ivec2 size) : format(kind), surface(make_surface(kind, size, bytes)) {}

  SheetFormat format;
  std::string bytes;
  Surface surface;
  std::unique_ptr<cairo_t, decltype(&cairo_destroy)> pen{cairo_create(surface.get()), cairo_destroy};
};

Sheet::Sheet(SheetFormat format, glm::ivec2 size) : state_(std::make_unique<State>(format, size)) {
  fill({{0, 0}, size}, Rgba8(255));
  check(cairo_status(state_->pen.get()));
}

Sheet::~Sheet() = default;

void Sheet::picture(const Image8& image, const Rect& part, const Rect& place) {
  const glm::ivec2 corner = part.corner;
  // PDF and SVG viewers may smooth an image whatever it asks for, so the pixels are enlarged here.
  const int times = std::max(1, static_cast<int>(std::ceil(place.size.x / part.size.x - 0.01)));
  const glm::ivec2 size = glm::ivec2(part.size) * times;
  const Surface pixels(cairo_image_surface_create(CAIRO_FORMAT_RGB24, size.x, size.y), cairo_surface_destroy);
  check(cairo_surface_status(pixels.get()));
  auto* next = reinterpret_cast<uint32_t*>(cairo_image_surface_get_data(pixels.get()));
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const glm::uvec4 colour = image.at(corner.x + x / times, corner.y + y / times);
      *next++ = colour.r << 16U | colour.g << 8U | colour.b;
    }
  }
  cairo_surface_mark_dirty(pixels.get());
  cairo_t* pen = state_->pen.get();
  cairo_save(pen);
  add_rectangle(pen, place);
  cairo_translate(pen, place.corner.x, place.corner.y);
  cairo_scale(pen, place.size.x / size.x, place.size.y / size.y);
  cairo_set_source_surface(pen, pixels.get(), 0, 0);
  cairo_pattern_set_filter(cairo_get_source(pen), CAIRO_FILTER_NEAREST);
  cairo_fill(pen);
  cairo_restore(pen);
}

void Sheet::fill(const Rect& place, Rgba8 colour) {
  set_colour(state_->pen.get(), colour);
  add_rectangle(state_->pen.get(), place);
  cairo_fill(state_->pen.get());
}

void Sheet::outline(const Rect& place, Rgba8 colour, double width) {
  set_colour(state_->pen.get(), colour);
  add_rectangle(state_->pen.get(), place);
  cairo_set_line_width(state_->pen.get(), width);
  cairo_stroke(state_->pen.get());
}

void Sheet::text(const std::string& words, const Rect& place, bool bold) {
  cairo_t* pen = state_->pen.get();
  cairo_select_font_face(pen, "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                         bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  const auto width_at = [&](double size) {
    cairo_set_font_size(pen, size);
    cairo_text_extents_t extents{};
    cairo_text_extents(pen, words.c_str(), &extents);
    return extents.x_advance;
  };
  const double full_size = 0.7 * place.size.y;
  const double size = full_size * std::min(1.0, 0.96 * place.size.x / std::max(width_at(full_size), 1.0));
  cairo_move_to(pen, place.corner.x + (place.size.x - width_at(size)) / 2,
                place.corner.y + place.size.y / 2 + 0.36 * size);
  set_colour(pen, {20, 20, 20, 255});
  cairo_show_text(pen, words.c_str());
}

std::string Sheet::finish() {
  check(cairo_status(state_->pen.get()));
  if (state_->format == SheetFormat::png)
    check(cairo_surface_write_to_png_stream(state_->surface.get(), append, &state_->bytes));
  cairo_surface_finish(state_->surface.get());
  check(cairo_surface_status(state_->surface.get()));
  return std::move(state_->bytes);
}

}  // namespace forestlod
