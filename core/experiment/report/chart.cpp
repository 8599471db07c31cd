#include "core/experiment/report/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "core/base/json.hpp"
#include "core/experiment/report/table.hpp"

namespace forestlod {
namespace {

/// Okabe and Ito's, then Tol's, which colour-blind readers can tell apart.
constexpr std::array palette{"#555555", "#0072b2", "#009e73", "#d55e00", "#cc79a7", "#e69f00",
                             "#56b4e9", "#882255", "#999933", "#332288", "#44aa99", "#661100"};
constexpr double width = 440;
constexpr double left = 58;
constexpr double right = 426;
constexpr double top = 12;
constexpr double bottom = 252;
/// About the mean width of a letter, for laying out the legend.
constexpr double letter_width = 6.3;

const char* colour_of(size_t index) { return palette.at(index % palette.size()); }

struct Attribute {
  Attribute(const char* key, std::string text) : name(key), value(std::move(text)) {}
  Attribute(const char* key, double number) : name(key), value(fmt::format("{:g}", std::round(number * 10) / 10)) {}

  const char* name;
  std::string value;
};

pugi::xml_node add(pugi::xml_node parent, const char* tag, const std::vector<Attribute>& attributes,
                   const std::string& text = "") {
  pugi::xml_node node = parent.append_child(tag);
  for (const auto& [name, value] : attributes) node.append_attribute(name) = value.c_str();
  if (!text.empty()) node.text() = text.c_str();
  return node;
}

/// Takes values to one direction of the picture.
class Scale {
 public:
  Scale(Range values, bool logarithmic, Range units) : values_(values), logarithmic_(logarithmic), units_(units) {}

  /// With room round `values`.
  static Scale around(Range values, bool logarithmic, Range units) {
    if (logarithmic) return {{values.low / 1.35, values.high * 1.35}, true, units};
    const double pad = std::max({0.08 * (values.high - values.low), 0.02 * std::abs(values.high), 1e-4});
    return {{values.low < 0 ? values.low - pad : std::max(values.low - pad, 0.0), values.high + pad}, false, units};
  }

  double operator()(double value) const {
    const auto warp = [&](double plain) { return logarithmic_ ? std::log(plain) : plain; };
    const double from_low = warp(std::clamp(value, values_.low, values_.high)) - warp(values_.low);
    return std::lerp(units_.low, units_.high, from_low / (warp(values_.high) - warp(values_.low)));
  }

  std::vector<double> ticks() const {
    std::vector<double> ticks;
    if (logarithmic_ && values_.high / values_.low > 8) {
      for (int exponent = -9; exponent < 16; ++exponent) {
        for (const int lead : {1, 2, 5}) {
          const double value = lead * std::pow(10, exponent);
          if (value >= values_.low && value <= values_.high && (lead == 1 || values_.high / values_.low < 500))
            ticks.push_back(value);
        }
      }
      return ticks;
    }
    const double rough = (values_.high - values_.low) / 7;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : 2);
    const double first = std::ceil(values_.low / step);
    for (int index = 0; index < 10 && (first + index) * step <= values_.high; ++index)
      ticks.push_back((first + index) * step + 0.0);
    return ticks;
  }

 private:
  Range values_;
  bool logarithmic_;
  Range units_;
};

std::string tick_label(double value) {
  return value < 1e3   ? fmt::format("{:.4g}", value)
         : value < 1e6 ? fmt::format("{:.4g}k", value / 1e3)
                       : fmt::format("{:.4g}M", value / 1e6);
}

class Drawing {
 public:
  Drawing() { add(root, "rect", {{"width", "100%"}, {"height", "100%"}, {"fill", "white"}}); }

  void line(glm::dvec2 from, glm::dvec2 to, const char* colour, const char* dashes = "none") const {
    add(root, "line",
        {{"x1", from.x}, {"y1", from.y}, {"x2", to.x}, {"y2", to.y}, {"stroke", colour}, {"stroke-dasharray", dashes}});
  }

  void label(glm::dvec2 at, const std::string& text, const char* anchor = "start") const {
    add(root, "text", {{"x", at.x}, {"y", at.y}, {"text-anchor", anchor}}, text);
  }

  /// With its grid, which runs down to `foot`.
  void x_axis(const Scale& x, const std::string& title, double foot) const {
    for (const double tick : x.ticks()) {
      line({x(tick), top}, {x(tick), foot}, "#e6e9e3");
      label({x(tick), foot + 15}, tick_label(tick), "middle");
    }
    label({width / 2, foot + 32}, title, "middle");
  }

  /// Adds the legend from `y` down, and gives the file's text.
  std::string finish(double y, const std::vector<std::pair<std::string, size_t>>& legend) {
    double x = 12;
    for (const auto& [name, colour] : legend) {
      const double length = 26 + letter_width * static_cast<double>(name.size());
      if (x > 12 && x + length > width) {
        x = 12;
        y += 16;
      }
      add(root, "circle", {{"cx", x + 4}, {"cy", y - 4}, {"r", 4.0}, {"fill", colour_of(colour)}});
      label({x + 12, y}, name);
      x += length;
    }
    root.append_attribute("viewBox") = fmt::format("0 0 {} {}", width, y + 10).c_str();
    root.append_attribute("width") = width;
    root.append_attribute("height") = y + 10;
    std::ostringstream text;
    document_.save(text, "", pugi::format_indent | pugi::format_no_declaration | pugi::format_skip_control_chars);
    return text.str();
  }

 private:
  pugi::xml_document document_;

 public:
  pugi::xml_node root = add(document_, "svg",
                            {{"xmlns", "http://www.w3.org/2000/svg"},
                             {"role", "img"},
                             {"font-family", "sans-serif"},
                             {"font-size", 11.0},
                             {"fill", "#2c332c"}});
};

void draw_line(pugi::xml_node parent, const std::vector<glm::dvec2>& points, const Scale& x, const Scale& y,
               std::vector<Attribute> style) {
  std::string text;
  for (const glm::dvec2& point : points) text += fmt::format("{:.1f},{:.1f} ", x(point.x), y(point.y));
  style.insert(style.end(),
               {{"points", text}, {"fill", "none"}, {"stroke-linejoin", "round"}, {"stroke-linecap", "round"}});
  add(parent, "polyline", style);
}

void draw_curve(const Drawing& drawing, const Curve& curve, const Scale& x, const Scale& y) {
  const char* colour = colour_of(curve.colour);
  // Past the palette's end, dashes tell curves of one colour apart.
  draw_line(drawing.root, curve.line, x, y,
            {{"stroke", colour},
             {"stroke-width", 1.6},
             {"stroke-dasharray", curve.colour < palette.size() ? "none" : "4 3"}});
  for (const Mark& mark : curve.marks) {
    if (mark.margin > 0)
      drawing.line({x(mark.at.x), y(mark.at.y - mark.margin)}, {x(mark.at.x), y(mark.at.y + mark.margin)}, colour);
    const double radius = mark.large ? 5 : curve.marks.size() > 30 ? 1 : 3;
    const pugi::xml_node dot = add(drawing.root, "circle",
                                   {{"cx", x(mark.at.x)},
                                    {"cy", y(mark.at.y)},
                                    {"r", radius},
                                    {"stroke", colour},
                                    {"fill", mark.hollow ? "white" : colour}});
    add(dot, "title", {}, mark.tip);
  }
}

}  // namespace

std::string plot_svg(Plot plot) {
  const auto off_scale = [&](glm::dvec2 at) {
    return (plot.x.logarithmic && at.x <= 0) || (plot.y.logarithmic && at.y <= 0);
  };
  glm::dvec2 low(std::numeric_limits<double>::infinity());
  glm::dvec2 high = -low;
  std::erase_if(plot.front, off_scale);
  for (Curve& curve : plot.curves) {
    std::erase_if(curve.line, off_scale);
    std::erase_if(curve.marks, [&](const Mark& mark) { return off_scale(mark.at); });
    for (const Mark& mark : curve.marks) {
      low = glm::min(low, mark.at);
      high = glm::max(high, mark.at);
    }
  }
  if (low.x > high.x) return "";
  const Scale x = Scale::around({low.x, high.x}, plot.x.logarithmic, {left, right});
  const Scale y = Scale::around({low.y, high.y}, plot.y.logarithmic, {bottom, top});

  Drawing drawing;
  add(drawing.root, "title", {}, fmt::format("{} against {}", plot.y.title, plot.x.title));
  drawing.x_axis(x, plot.x.title, bottom);
  for (const double tick : y.ticks()) {
    drawing.line({left, y(tick)}, {right, y(tick)}, "#e6e9e3");
    drawing.label({left - 5, y(tick) + 4}, tick_label(tick), "end");
  }
  add(drawing.root, "text",
      {{"transform", fmt::format("translate(13 {}) rotate(-90)", (top + bottom) / 2)}, {"text-anchor", "middle"}},
      plot.y.title);
  add(drawing.root, "rect",
      {{"x", left},
       {"y", top},
       {"width", right - left},
       {"height", bottom - top},
       {"fill", "none"},
       {"stroke", "#b5bcb2"}});
  draw_line(drawing.root, plot.front, x, y, {{"stroke", "#dfe3c8"}, {"stroke-width", 11.0}});
  if (plot.rule_at_x) drawing.line({x(*plot.rule_at_x), top}, {x(*plot.rule_at_x), bottom}, "#888888", "4 3");
  std::vector<std::pair<std::string, size_t>> legend;
  for (const Curve& curve : plot.curves) {
    draw_curve(drawing, curve, x, y);
    if (!curve.marks.empty()) legend.emplace_back(curve.name, curve.colour);
  }
  return drawing.finish(bottom + 54, legend);
}

std::string bars_svg(const std::string& axis_title, const std::vector<Bar>& bars) {
  constexpr double row_height = 30;
  const auto length_of = [](const Bar& bar) {
    double sum = 0;
    for (const BarPart& part : bar.parts) sum += part.value;
    return sum;
  };
  if (bars.empty() || length_of(std::ranges::max(bars, {}, length_of)) <= 0) return "";
  const Scale x({0, length_of(std::ranges::max(bars, {}, length_of)) * 1.12}, false, {12, right});
  const double foot = top + row_height * static_cast<double>(bars.size()) + 4;

  Drawing drawing;
  add(drawing.root, "title", {}, axis_title);
  drawing.x_axis(x, axis_title, foot);
  std::vector<std::pair<std::string, size_t>> legend;
  for (double y = top; const Bar& bar : bars) {
    drawing.label({x(0) + 2, y + 12}, bar.name);
    double start = 0;
    for (const auto& [name, value] : bar.parts) {
      const auto colour =
          static_cast<size_t>(std::ranges::find(legend, name, &std::pair<std::string, size_t>::first) - legend.begin());
      if (colour == legend.size()) legend.emplace_back(name, colour);
      const pugi::xml_node box = add(drawing.root, "rect",
                                     {{"x", x(start)},
                                      {"y", y + 16},
                                      {"width", x(start + value) - x(start)},
                                      {"height", 11.0},
                                      {"fill", colour_of(colour)}});
      add(box, "title", {}, fmt::format("{}: {}", name, short_number(value)));
      start += value;
    }
    drawing.label({x(start) + 4, y + 26}, short_number(start));
    y += row_height;
  }
  return drawing.finish(foot + 54, legend);
}

}  // namespace forestlod
