/* For each audited array, a strip that shows what was mapped, read and written. */
#include "report/profile/parts.h"
#include "report/profile/phrases.h"
#include "text/units.h"

#include <inttypes.h>

enum { WIDTH = 1130, LEFT = 330, RIGHT = 900, ROW = 40, STRIP = 22, LONGEST_NAME = 40 };

static void write_band(GString *out, struct extent band, struct extent mapped, double y,
                       double height, const char *colour) {
  if (extent_is_empty(band))
    return;
  double scale = (RIGHT - LEFT) / (double)extent_size(mapped);
  double first = (double)(CLAMP(band.first, mapped.first, mapped.end) - mapped.first) * scale;
  double width = (double)MIN(extent_size(band), extent_size(mapped)) * scale;
  g_string_append_printf(out,
                         "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" rx=\"2\" "
                         "style=\"fill:var(--%s)\"/>",
                         LEFT + first, y, MAX(width, 2), height, colour);
}

static void write_label(GString *out, int x, double y, const char *class, const char *text) {
  g_autofree char *safe = printable(text);
  g_autofree char *shown = shortened(safe, LONGEST_NAME);
  g_autofree char *markup = g_markup_printf_escaped(
      "<text x=\"%d\" y=\"%.1f\" class=\"%s\">%s</text>", x, y, class, shown);
  g_string_append(out, markup);
}

static struct label range_label(const char *name, struct extent extent) {
  return extent_is_empty(extent)
             ? label_of("nothing %s", name)
             : label_of("%s [%" PRId64 ":%" PRId64 "]", name, extent.first, extent_size(extent));
}

static void write_strip(GString *out, const struct site *site, double y) {
  struct usage usage = site->evidence->usage;
  g_autofree char *text = site_text(site), *place = place_text(&site->place);
  write_label(out, 16, y + 9, "name", text);
  write_label(out, 16, y + 24, "", place);
  write_band(out, usage.mapped, usage.mapped, y, STRIP, "rule");
  write_band(out, usage.used, usage.mapped, y, STRIP, "touched");
  write_band(out, usage.read, usage.mapped, y + 2, STRIP / 2.0 - 3, "accent");
  write_band(out, usage.written, usage.mapped, y + STRIP / 2.0 + 1, STRIP / 2.0 - 3, "series1");
  write_label(out, RIGHT + 14, y + 9, "", range_label("mapped", usage.mapped).text);
  write_label(out, RIGHT + 14, y + 24, "", range_label("used", usage_touched(&usage)).text);
  g_string_append_c(out, '\n');
}

void write_strips(struct page *page, const GPtrArray *sites, size_t limit) {
  g_autoptr(GString) strips = g_string_new(NULL);
  size_t count = 0;
  FOR_EACH(const struct site, site, sites) {
    const struct usage *usage = site->evidence ? &site->evidence->usage : NULL;
    if (count < limit && usage && extent_size(usage->mapped) > 1 &&
        !evidence_is_partial(site->evidence) && (usage->owned || bytes_moved(&site->counts)))
      write_strip(strips, site, (double)(count++ * ROW) + 12);
  }
  if (count == 0)
    return;
  page_heading(page, "What kernels did with each clause's range");
  g_string_append_printf(
      page->out,
      "<div class=\"card\"><div class=\"legend\"><i style=\"background:var(--rule)\"></i>mapped"
      "<i style=\"background:var(--touched)\"></i>used<i "
      "style=\"background:var(--accent)\"></i>read, of what was sent"
      "<i style=\"background:var(--series1)\"></i>written, of what came back</div>\n"
      "<svg class=\"strips\" role=\"img\" viewBox=\"0 0 %d %zu\">\n%s</svg></div>\n",
      WIDTH, count * ROW + 12, strips->str);
}
