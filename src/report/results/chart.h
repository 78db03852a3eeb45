/* Line charts as inline SVG, with a logarithmic y axis. */
#pragma once

#include "text/units.h"

#include <glib.h>
#include <stdbool.h>

struct series {
  const char *name;
  double *values; /* One for each point; 0 where there is none. */
  bool is_baseline;
};

/* `position` counts points, and lies between two of them. */
struct crossing {
  double position, value;
};

struct chart {
  const char *title;
  const struct label *points;
  size_t point_count;
  const struct series *series;
  size_t series_count;
  struct label (*format)(double value);
  double unit; /* Grid lines lie at powers of this. */
  const struct crossing *crossings;
  size_t crossing_count;
};

/* Writes charts side by side, under the legend of the first. */
void charts_write(GString *out, const struct chart *charts, size_t count);
