/* What changed between two profiles, for people and as CSV. */
#include "report/csv.h"
#include "report/profile.h"
#include "text/units.h"

#include <math.h>

enum { SITES_SHOWN = 40, FINDINGS_SHOWN = 50 };

static void add_change(struct table *table, uint64_t before, uint64_t after,
                       struct label (*format)(uint64_t)) {
  enum tone tone = after > before ? BAD : after < before ? GOOD : QUIET;
  double percent = before ? 100 * fabs((double)after / (double)before - 1) : 0;
  const char *sign = after > before ? "+" : "-";
  table_text(table, PLAIN, format(before).text);
  table_text(table, PLAIN, format(after).text);
  table_text(
      table, tone,
      after == before
          ? "same"
          : label_of("%s%s", sign, format(after > before ? after - before : before - after).text)
                .text);
  struct label share = percent < 1000 ? label_of("%s%.1f%%", sign, percent)
                                      : as_ratio((double)after / (double)before);
  table_text(table, tone, before && after != before ? share.text : "");
}

static void write_totals(struct page *page, const json_t *before, const json_t *after) {
  static const struct column columns[] = {
      {"", TEXT}, {"before", NUMBER}, {"after", NUMBER}, {"change", NUMBER}, {"", NUMBER}};
  static const char *const titles[] = {"to device",   "from device", "copies to",
                                       "copies from", "allocations", "kernels"};
  struct table table = table_new(columns, G_N_ELEMENTS(columns));
  table_text(&table, PLAIN, "bytes moved");
  add_change(&table, bytes_moved(before), bytes_moved(after), as_bytes);
  for (size_t i = 0; i < G_N_ELEMENTS(titles); i++) {
    table_text(&table, PLAIN, titles[i]);
    add_change(&table, get_count(before, count_fields[i]), get_count(after, count_fields[i]),
               i < 2 ? as_bytes : as_count);
  }
  page_table(page, &table);
}

static void write_changed_sites(struct page *page, const json_t *pairs, size_t limit) {
  static const struct column columns[] = {{"", TEXT},         {"where", TEXT},   {"clause", CODE},
                                          {"before", NUMBER}, {"after", NUMBER}, {"change", NUMBER},
                                          {"", NUMBER},       {"it was", CODE}};
  size_t count = json_array_size(pairs), i;
  page_heading(page, count ? "Clauses that changed" : "No clause moves more or less than before");
  struct table table = table_new(columns, G_N_ELEMENTS(columns));
  const json_t *pair;
  json_array_foreach(pairs, i, pair) {
    if (is_left_out(i, count, limit))
      continue;
    const json_t *before = json_object_get(pair, "before"), *after = json_object_get(pair, "after");
    g_autofree char *place = place_text(after ? after : before),
                    *text = site_text(after ? after : before);
    g_autofree char *old_text = site_text(before ? before : after);
    table_text(&table, get_real(pair, "change_bytes") > 0 ? BAD : GOOD, get_text(pair, "change"));
    table_text(&table, PLAIN, place);
    table_text(&table, PLAIN, text);
    add_change(&table, bytes_moved(before), bytes_moved(after), as_bytes);
    table_text(&table, QUIET, strcmp(text, old_text) != 0 ? old_text : "");
  }
  page_table(page, &table);
  if (count > limit)
    page_paragraph(page, QUIET, "%zu more changed less; --all lists them.", count - limit);
}

void difference_page(struct page *page, const json_t *difference, bool everything) {
  const json_t *before = json_object_get(difference, "before"),
               *after = json_object_get(difference, "after");
  g_autofree char *old_command = command_text(before), *new_command = command_text(after);
  g_autofree char *title = g_strdup_printf("From %s to %s", old_command, new_command);
  page->format->begin(page, title);
  if (!get_flag(before, "complete") || !get_flag(after, "complete"))
    page_paragraph(page, BAD,
                   "A profile is incomplete, so these changes may not be the program's.");
  if (!text_is(before, "mode", get_text(after, "mode")))
    page_paragraph(page, WARNING,
                   "One profile is an audit and one a trace, which has fewer kinds of finding.");
  write_totals(page, json_object_get(before, "totals"), json_object_get(after, "totals"));
  write_changed_sites(page, json_object_get(difference, "sites"),
                      everything ? SIZE_MAX : SITES_SHOWN);

  const json_t *new = json_object_get(difference, "new_findings"),
               *gone = json_object_get(difference, "gone_findings"), *finding;
  page_heading(page, json_array_size(new) ? "New findings" : "No new findings");
  write_findings(page, new, everything ? SIZE_MAX : FINDINGS_SHOWN);
  size_t i;
  json_array_foreach(gone, i, finding) {
    g_autofree char *place = place_text(finding);
    if (i == 0)
      page_heading(page, "Findings that are gone");
    page_paragraph(page, GOOD, "%s: %s: %s", place, get_text(finding, "kind"),
                   get_text(finding, "variable"));
  }
}

void difference_csv(GString *out, const json_t *difference) {
  static const char *const fields[] = {"record",
                                       "change",
                                       "change_bytes",
                                       "before.file",
                                       "before.line",
                                       "before.expression",
                                       "before.h2d_bytes",
                                       "before.d2h_bytes",
                                       "after.file",
                                       "after.line",
                                       "after.expression",
                                       "after.h2d_bytes",
                                       "after.d2h_bytes",
                                       "kind",
                                       "variable",
                                       "file",
                                       "line",
                                       NULL};
  json_auto_t *rows = json_array();
  csv_add_rows(rows, json_object_get(difference, "sites"), "site");
  csv_add_rows(rows, json_object_get(difference, "new_findings"), "new finding");
  csv_add_rows(rows, json_object_get(difference, "gone_findings"), "gone finding");
  csv_write(out, rows, fields);
}
