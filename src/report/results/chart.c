#include "report/results/chart.h"

#include <math.h>

enum { WIDTH = 560, HEIGHT = 300, LEFT = 84, RIGHT = 530, TOP = 36, BOTTOM = 266, COLOURS = 7 };
enum { MOST_LINES = 7, MOST_TICKS = 10, DASH = 9 };

struct axes {
  const struct chart *chart;
  int low, high; /* Exponents of the chart's unit. */
};

static double x_of(const struct axes *axes, double position) {
  size_t count = axes->chart->point_count;
  return LEFT + (RIGHT - LEFT) * (count > 1 ? position / (double)(count - 1) : 0.5);
}

static double y_of(const struct axes *axes, double value) {
  double exponent = log(value) / log(axes->chart->unit);
  return BOTTOM - (BOTTOM - TOP) * (exponent - axes->low) / (axes->high - axes->low);
}

static struct axes axes_of(const struct chart *chart) {
  double low = INFINITY, high = 0;
  for (size_t s = 0; s < chart->series_count; s++)
    for (size_t p = 0; p < chart->point_count; p++)
      if (chart->series[s].values[p] > 0) {
        low = fmin(low, chart->series[s].values[p]);
        high = fmax(high, chart->series[s].values[p]);
      }
  if (high == 0)
    low = high = 1;
  return (struct axes){chart, (int)floor(log(low) / log(chart->unit)),
                       (int)floor(log(high) / log(chart->unit)) + 1};
}

static void write_text(GString *out, double x, double y, const char *anchor, const char *text) {
  g_autofree char *markup = g_markup_printf_escaped(
      "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>\n", x, y, anchor, text);
  g_string_append(out, markup);
}

static void write_axes(GString *out, const struct axes *axes) {
  const struct chart *chart = axes->chart;
  write_text(out, LEFT, TOP - 16, "start", chart->title);
  for (int exponent = axes->low; exponent <= axes->high;
       exponent += (axes->high - axes->low) / MOST_LINES + 1) {
    double value = pow(chart->unit, exponent), y = y_of(axes, value);
    g_string_append_printf(out, "<path class=\"rule\" d=\"M%d %.1fH%d\"/>", LEFT, y, RIGHT);
    write_text(out, LEFT - 10, y + 4, "end", chart->format(value).text);
  }
  for (size_t p = 0; p < chart->point_count; p += chart->point_count / MOST_TICKS + 1)
    write_text(out, x_of(axes, (double)p), BOTTOM + 20, "middle", chart->points[p].text);
}

static struct label colour_of(const struct chart *chart, size_t index) {
  return chart->series[index].is_baseline ? label_of("var(--faint)")
                                          : label_of("var(--series%zu)", index % COLOURS);
}

/* Variants often move the same bytes. Equal curves take turns, dash by dash, so that all show. */
static struct label dashes_of(const struct chart *chart, size_t index) {
  size_t equal = 0, turn = 0;
  for (size_t s = 0; s < chart->series_count; s++) {
    bool same = memcmp(chart->series[s].values, chart->series[index].values,
                       chart->point_count * sizeof(double)) == 0;
    equal += same;
    turn += same && s < index;
  }
  return chart->series[index].is_baseline
             ? label_of("2 4")
             : label_of("0 %zu %d %zu", turn * DASH, DASH, (equal - turn - 1) * DASH);
}

static void write_series(GString *out, const struct axes *axes, size_t index) {
  const double *values = axes->chart->series[index].values;
  struct label colour = colour_of(axes->chart, index);
  g_autoptr(GString) line = g_string_new(NULL);
  g_string_append_printf(out, "<g style=\"fill:%s;stroke:%s\">", colour.text, colour.text);
  for (size_t p = 0; p < axes->chart->point_count; p++) {
    if (values[p] <= 0)
      continue;
    double x = x_of(axes, (double)p), y = y_of(axes, values[p]);
    g_string_append_printf(line, "%.1f,%.1f ", x, y);
    g_string_append_printf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2\"/>", x, y);
  }
  g_string_append_printf(out,
                         "<polyline class=\"curve\" stroke-dasharray=\"%s\" points=\"%s\"/></g>\n",
                         dashes_of(axes->chart, index).text, line->str);
}

static void write_chart(GString *out, const struct chart *chart) {
  struct axes axes = axes_of(chart);
  g_string_append_printf(out, "<svg role=\"img\" viewBox=\"0 0 %d %d\">\n", WIDTH, HEIGHT);
  write_axes(out, &axes);
  for (size_t s = 0; s < chart->series_count; s++)
    write_series(out, &axes, s);
  for (size_t c = 0; c < chart->crossing_count; c++)
    g_string_append_printf(out, "<circle class=\"crossing\" cx=\"%.1f\" cy=\"%.1f\" r=\"7\"/>\n",
                           x_of(&axes, chart->crossings[c].position),
                           y_of(&axes, chart->crossings[c].value));
  g_string_append(out, "</svg>\n");
}

void charts_write(GString *out, const struct chart *charts, size_t count) {
  g_string_append(out, "<div class=\"card\"><div class=\"legend\">");
  for (size_t s = 0; s < charts->series_count; s++) {
    g_autofree char *entry = g_markup_printf_escaped(
        "<i style=\"background:%s\"></i>%s", colour_of(charts, s).text, charts->series[s].name);
    g_string_append(out, entry);
  }
  if (charts->crossing_count)
    g_string_append(out, "<i></i>◯ the fastest variant changes");
  g_string_append(out, "</div>\n<div class=\"charts\">\n");
  for (size_t c = 0; c < count; c++)
    write_chart(out, &charts[c]);
  g_string_append(out, "</div></div>\n");
}
