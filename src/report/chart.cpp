#include "limpid/report/chart.hpp"

#include <format>

#include "axis.hpp"
#include "limpid/data/decimal.hpp"

namespace limpid {
namespace {

using Anchor = Figure::Anchor;

constexpr double left = 84;
constexpr double top = 20;
constexpr double plot_width = 520;
constexpr double plot_height = 320;
constexpr double line_height = 20;

class Painter {
 public:
  explicit Painter(const Chart& chart) : chart_{chart}, places_{chart.x.numbers} {
    places_.insert(places_.end(), chart.x.codes.begin(), chart.x.codes.end());
    x_ = axis_for(places_, chart.x.numeric() ? 0.02 : 0.5 / std::max<double>(places_.size() - 1.0, 1));
    std::vector<double> values;
    for (const Chart::Series& series : chart.series)
      values.insert(values.end(), series.values.begin(), series.values.end());
    y_ = axis_for(std::move(values), 0.05);
  }

  [[nodiscard]] Figure paint() && {
    double widest_name = 0;
    double widest_label = 0;
    for (const Chart::Series& series : chart_.series)
      widest_name = std::max(widest_name, Figure::width_of(series.name));
    for (const std::string& label : chart_.x.spec.labels)
      widest_label = std::max(widest_label, Figure::width_of(label));
    const bool slants = widest_label * places_.size() > plot_width;
    const double below = top + plot_height + 44 + (slants ? 0.7 * widest_label : 0);
    figure_.size = {left + plot_width + 60 + widest_name,
                    std::max(below + 12, 2 * top + line_height * chart_.series.size())};
    add_axes(slants);
    figure_.texts.push_back({{left + plot_width / 2, below}, chart_.x.spec.name, Anchor::middle});
    figure_.texts.push_back({{16, top + plot_height / 2}, chart_.y_label, Anchor::middle, -90});
    for (std::size_t i = 0; i < chart_.series.size(); ++i) add_series(i);
    return std::move(figure_);
  }

 private:
  [[nodiscard]] double x_of(double value) const { return left + plot_width * x_.share(value); }
  [[nodiscard]] double y_of(double value) const { return top + plot_height * (1 - y_.share(value)); }

  void add_axes(bool slants) {
    constexpr double bottom = top + plot_height;
    for (const double tick : round_steps(y_.low, y_.high, 6)) {
      figure_.lines.push_back({{{left, y_of(tick)}, {left + plot_width, y_of(tick)}}, Figure::grid});
      figure_.texts.push_back({{left - 8, y_of(tick) + 4}, format_number(tick), Anchor::end});
    }
    const bool whole = std::ranges::all_of(places_, [](double place) { return place == std::floor(place); });
    for (const double tick : chart_.x.numeric() ? round_steps(x_.low, x_.high, 6) : places_) {
      if (whole && tick != std::floor(tick)) continue;
      figure_.lines.push_back({{{x_of(tick), top}, {x_of(tick), bottom}}, Figure::grid});
      figure_.texts.push_back({{x_of(tick), bottom + 18},
                               chart_.x.numeric() ? format_cell(tick, chart_.x.spec.kind) : chart_.x.spec.labels[tick],
                               slants ? Anchor::end : Anchor::middle,
                               slants ? -45 : 0});
    }
    figure_.lines.push_back({{{left, top}, {left, bottom}, {left + plot_width, bottom}}});
  }

  /// Past the end of the palette, the lines are dashed.
  void add_series(std::size_t index) {
    const Chart::Series& own = chart_.series[index];
    Figure::Line line{{}, series_colours.at(index % series_colours.size()), 2, index / series_colours.size() % 3};
    for (std::size_t i = 0; i < own.values.size(); ++i) {
      if (!std::isfinite(own.values[i])) continue;
      const Point point{x_of(places_[i]), y_of(own.values[i])};
      if (chart_.x.spec.kind != Kind::category) line.points.push_back(point);
      if (!chart_.x.numeric() || own.values.size() < 16) figure_.dots.push_back({point, line.colour});
    }
    figure_.lines.push_back(line);
    const double legend = top + line_height * (index + 0.5);
    line.points = {{left + plot_width + 16, legend}, {left + plot_width + 40, legend}};
    figure_.lines.push_back(std::move(line));
    figure_.texts.push_back({{left + plot_width + 46, legend + 4}, own.name});
  }

  const Chart& chart_;
  std::vector<double> places_;
  Axis x_;
  Axis y_;
  Figure figure_;
};

}  // namespace

Chart chart_of(const Table& table, std::size_t inputs, std::string y_label) {
  const std::vector<Column>& columns = table.columns();
  Rows run = table.all_rows();
  if (inputs > 1)
    run.erase(std::ranges::find_if(run, [&](Row row) { return columns[1].text(row) != columns[1].text(0); }),
              run.end());
  Chart chart{std::move(y_label), take(columns[0], run)};
  for (const Column& column : std::span{columns}.subspan(inputs)) {
    for (Row first = 0; first < table.rows(); first += run.size()) {
      std::string name =
          inputs > 1 ? std::format("{} = {}", columns[1].spec.name, columns[1].text(first)) : column.spec.name;
      if (inputs > 1 && columns.size() > 3) name = std::format("{}, {}", column.spec.name, name);
      chart.series.push_back(
          {std::move(name), {column.numbers.begin() + first, column.numbers.begin() + first + run.size()}});
    }
  }
  return chart;
}

Figure figure_of(const Chart& chart) { return Painter{chart}.paint(); }

std::string to_svg(const Chart& chart) { return to_svg(figure_of(chart)); }

}  // namespace limpid
