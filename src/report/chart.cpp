#include "limpid/report/chart.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

// Okabe and Ito's palette, which colour-blind readers can tell apart. Past its end, the lines are dashed.
constexpr std::array colours{"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"};
constexpr std::array dashes{"none", "7 4", "2 3"};

constexpr double left = 84;
constexpr double top = 20;
constexpr double plot_width = 520;
constexpr double plot_height = 320;
constexpr double letter_width = 7;
constexpr double line_height = 20;

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    safe += c == '&'   ? "&amp;"
            : c == '<' ? "&lt;"
            : c == '>' ? "&gt;"
                       : std::string{static_cast<unsigned char>(c) < ' ' ? ' ' : c};
  }
  return safe;
}

std::string text_at(double x, double y, std::string_view anchor, std::string_view text, int angle = 0) {
  return std::format(R"svg(<text transform="translate({:.1f} {:.1f}) rotate({})" text-anchor="{}">{}</text>)svg"
                     "\n",
                     x, y, angle, anchor, escaped(text));
}

struct Scale {
  double low = 0;
  double high = 1;

  [[nodiscard]] double share(double value) const { return (value / 2 - low / 2) / (high / 2 - low / 2); }
};

Scale scale_for(std::vector<double> values, double margin) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return {};
  const auto [low, high] = std::ranges::minmax(values);
  const double room = low == high ? std::max(std::abs(low) / 10, 0.5) : margin * high - margin * low;
  return {low - room, high + room};
}

class Painter {
 public:
  explicit Painter(const Chart& chart) : chart_{chart}, places_{chart.x.numbers} {
    places_.insert(places_.end(), chart.x.codes.begin(), chart.x.codes.end());
    x_ = scale_for(places_, chart.x.numeric() ? 0.02 : 0.5 / std::max<double>(places_.size() - 1.0, 1));
    std::vector<double> values;
    for (const Chart::Series& series : chart.series)
      values.insert(values.end(), series.values.begin(), series.values.end());
    y_ = scale_for(std::move(values), 0.05);
  }

  [[nodiscard]] std::string paint() const {
    std::size_t longest_name = 0;
    std::size_t longest_label = 0;
    for (const Chart::Series& series : chart_.series) longest_name = std::max(longest_name, text_length(series.name));
    for (const std::string& label : chart_.x.spec.labels) longest_label = std::max(longest_label, text_length(label));
    const bool slants = longest_label * letter_width * places_.size() > plot_width;
    const double below = top + plot_height + 44 + (slants ? 0.7 * letter_width * longest_label : 0);
    std::string svg = std::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" font-family="Helvetica, Arial, sans-serif" font-size="12">)"
        "\n"
        R"(<rect width="100%" height="100%" fill="white"/>)"
        "\n",
        left + plot_width + 60 + letter_width * longest_name,
        std::max(below + 12, 2 * top + line_height * chart_.series.size()));
    svg += axes(slants) + text_at(left + plot_width / 2, below, "middle", chart_.x.spec.name) +
           text_at(16, top + plot_height / 2, "middle", chart_.y_label, -90);
    for (std::size_t i = 0; i < chart_.series.size(); ++i) svg += series(i);
    return svg + "</svg>\n";
  }

 private:
  [[nodiscard]] double x_of(double value) const { return left + plot_width * x_.share(value); }
  [[nodiscard]] double y_of(double value) const { return top + plot_height * (1 - y_.share(value)); }

  [[nodiscard]] std::string axes(bool slants) const {
    std::string svg;
    const auto grid_line = [&](double x1, double y1, double x2, double y2) {
      svg += std::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="#E4E4E4"/>)"
                         "\n",
                         x1, y1, x2, y2);
    };
    for (const double tick : round_steps(y_.low, y_.high, 6)) {
      grid_line(left, y_of(tick), left + plot_width, y_of(tick));
      svg += text_at(left - 8, y_of(tick) + 4, "end", format_number(tick));
    }
    const bool whole = std::ranges::all_of(places_, [](double place) { return place == std::floor(place); });
    for (const double tick : chart_.x.numeric() ? round_steps(x_.low, x_.high, 6) : places_) {
      if (whole && tick != std::floor(tick)) continue;
      grid_line(x_of(tick), top, x_of(tick), top + plot_height);
      svg += text_at(x_of(tick), top + plot_height + 18, slants ? "end" : "middle",
                     chart_.x.numeric() ? format_cell(tick, chart_.x.spec.kind) : chart_.x.spec.labels[tick],
                     slants ? -45 : 0);
    }
    return svg + std::format(R"(<path d="M{0} {1}v{2}h{3}" fill="none" stroke="#555555"/>)"
                             "\n",
                             left, top, plot_height, plot_width);
  }

  [[nodiscard]] std::string series(std::size_t index) const {
    const Chart::Series& own = chart_.series[index];
    const char* colour = colours.at(index % colours.size());
    std::string path;
    std::string dots;
    for (std::size_t i = 0; i < own.values.size(); ++i) {
      if (!std::isfinite(own.values[i])) continue;
      if (chart_.x.spec.kind != Kind::category)
        path += std::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', x_of(places_[i]), y_of(own.values[i]));
      if (!chart_.x.numeric() || own.values.size() < 16)
        dots += std::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5" fill="{}"/>)"
                            "\n",
                            x_of(places_[i]), y_of(own.values[i]), colour);
    }
    const double legend = top + line_height * (index + 0.5);
    return std::format(R"(<path d="{}M{} {}h24" fill="none" stroke="{}" stroke-width="2" stroke-dasharray="{}"/>)"
                       "\n",
                       path, left + plot_width + 16, legend, colour,
                       dashes.at(index / colours.size() % dashes.size())) +
           dots + text_at(left + plot_width + 46, legend + 4, "start", own.name);
  }

  const Chart& chart_;
  std::vector<double> places_;
  Scale x_;
  Scale y_;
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

std::string to_svg(const Chart& chart) { return Painter{chart}.paint(); }

}  // namespace limpid
