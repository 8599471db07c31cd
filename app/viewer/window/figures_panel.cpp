#include "app/viewer/window/figures_panel.hpp"

#include "app/viewer/window/overlays.hpp"
// It must follow imgui.hpp.
#include <implot.h>

namespace forestlod::viewer {
namespace {

constexpr int frames_plotted = 120;

/// Calls `visit` with the index and the result of each pane that has a technique's figures.
void each_measured(const Desk& desk, auto visit) {
  for (size_t index = 0; index < desk.session.panes.size(); ++index) {
    if (const PaneResult* result = desk.result(index); result != nullptr && result->bytes && !result->stale)
      visit(index, *result);
  }
}

int format_count(double value, char* out, int size, void* /*unused*/) {
  const auto [scale, unit] = value >= 1e6   ? std::pair(1e6, "M")
                             : value >= 1e3 ? std::pair(1e3, "k")
                                            : std::pair(1.0, "");
  return std::snprintf(out, static_cast<size_t>(size), "%g%s", value / scale, unit);
}

void plot(const Desk& desk, const char* title, Measure measure, glm::vec2 size) {
  int last = frames_plotted / 4;
  each_measured(desk, [&](size_t /*index*/, const PaneResult& result) {
    if (!result.history.empty()) last = std::max(last, result.history.back().number);
  });
  const auto in_view = [&](const Sample& sample) {
    return sample.number > last - frames_plotted && sample.figures.*measure;
  };
  double most = 1e-3;
  each_measured(desk, [&](size_t /*index*/, const PaneResult& result) {
    for (const Sample& sample : result.history)
      most = in_view(sample) ? std::max(most, *(sample.figures.*measure)) : most;
  });
  if (!ImPlot::BeginPlot(title, size, ImPlotFlags_NoLegend | ImPlotFlags_NoInputs | ImPlotFlags_NoMouseText)) return;
  ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoDecorations, 0);
  ImPlot::SetupAxisFormat(ImAxis_Y1, format_count);
  ImPlot::SetupAxesLimits(std::max(last - frames_plotted, 0), last + 1, 0, most * 1.15, ImPlotCond_Always);
  each_measured(desk, [&](size_t index, const PaneResult& result) {
    // Frames of a reduced size are another quantity, so they are drawn faint and never joined to the rest.
    for (const bool reduced : {true, false}) {
      std::vector<glm::dvec2> points;
      for (const Sample& sample : result.history) {
        if (in_view(sample))
          points.emplace_back(sample.number, sample.reduced == reduced ? *(sample.figures.*measure) : NAN);
      }
      if (points.empty()) continue;
      ImVec4 colour = ImGui::ColorConvertU32ToFloat4(pane_colour(index));
      colour.w = reduced ? 0.5F : 1;
      ImPlot::SetNextLineStyle(colour);
      if (!reduced) ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, IMPLOT_AUTO, colour, 0, colour);
      ImPlot::PlotLine(fmt::format("##{}{}", index, reduced).c_str(), &points[0].x, &points[0].y,
                       static_cast<int>(points.size()), 0, 0, sizeof(glm::dvec2));
    }
  });
  ImPlot::EndPlot();
}

void draw_plots(const Desk& desk) {
  const glm::vec2 room = ImGui::GetContentRegionAvail();
  const glm::vec2 size(std::floor(room.x / 3), room.y - ImGui::GetTextLineHeightWithSpacing());
  plot(desk, "frame_ms", &FrameResult::frame_ms, size);
  ImGui::SameLine(0, 0);
  plot(desk, "triangles", &FrameResult::triangles, size);
  ImGui::SameLine(0, 0);
  plot(desk, "overdraw", &FrameResult::overdraw, size);
  ImGui::TextDisabled("Quote times from `run`, not these. Dots are at full size, and faint lines reduced.");
}

/// Rows of named values, with a column for each pane.
class PaneTable {
 public:
  void set(std::string_view name, size_t pane, std::string value) {
    auto row = std::ranges::find(rows_, name, &Row::name);
    if (row == rows_.end()) row = rows_.insert(row, {std::string(name)});
    row->values.at(pane) = std::move(value);
  }

  void draw(const Desk& desk) const {
    int columns = 1;
    each_measured(desk, [&](size_t /*index*/, const PaneResult& /*result*/) { ++columns; });
    if (!ImGui::BeginTable("figures", columns,
                           ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollY | ImGuiTableFlags_SizingStretchSame))
      return;
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
    ImGui::TableNextColumn();
    each_measured(desk, [](size_t index, const PaneResult& result) {
      ImGui::TableNextColumn();
      wrapped(pane_letter(index) + "  " + result.title, pane_colour(index));
    });
    for (const Row& row : rows_) {
      ImGui::TableNextColumn();
      text(row.name);
      each_measured(desk, [&](size_t index, const PaneResult& /*result*/) {
        ImGui::TableNextColumn();
        text(row.values.at(index));
      });
    }
    ImGui::EndTable();
  }

 private:
  struct Row {
    std::string name;
    std::array<std::string, most_panes> values;
  };
  std::vector<Row> rows_;
};

std::string value_of(double value) {
  return value == std::floor(value) || value >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}
std::string megabytes(size_t bytes) { return fmt::format("{:.2f} MB", static_cast<double>(bytes) / 1e6); }

void add_measures(PaneTable& table, size_t index, const PaneResult& result) {
  for (const auto& [key, member] : all_measures) {
    if (const Reading value = result.figures.*member) table.set(key, index, value_of(*value));
  }
  for (const PassTime& pass : result.passes) table.set("gpu_ms: " + pass.name, index, value_of(pass.ms));
}

void add_memory(PaneTable& table, size_t index, const PaneResult& result) {
  table.set("gpu_bytes", index, megabytes(result.bytes->total()));
  table.set("geometry", index, megabytes(result.bytes->geometry));
  table.set("textures", index, megabytes(result.bytes->textures));
  table.set("working buffers", index, megabytes(result.bytes->working));
}

void add_statistics(PaneTable& table, size_t index, const PaneResult& result) {
  for (const Statistic& statistic : result.statistics) table.set(statistic.name, index, value_of(statistic.value));
}

}  // namespace

void draw_figures(const Desk& desk) {
  if (!ImGui::BeginTabBar("figures")) return;
  if (ImGui::BeginTabItem("Plots")) {
    draw_plots(desk);
    ImGui::EndTabItem();
  }
  for (const auto& [title, add] :
       {std::pair("Measures", &add_measures), {"Memory", &add_memory}, {"Statistics", &add_statistics}}) {
    if (!ImGui::BeginTabItem(title)) continue;
    if (add == &add_memory)
      aside(fmt::format("All ledgers, with the harnesses' own, hold {}.", megabytes(Ledger::held_by_all())));
    PaneTable table;
    each_measured(desk, [&](size_t index, const PaneResult& result) {
      const Image8& drawn = *result.picture;
      table.set("frame", index, fmt::format("{} × {}  {}", drawn.width, drawn.height, result.note));
      add(table, index, result);
    });
    table.draw(desk);
    ImGui::EndTabItem();
  }
  ImGui::EndTabBar();
}

}  // namespace forestlod::viewer
