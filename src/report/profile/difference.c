/* What changed between two profiles, for people. */
#include "report/profile/parts.h"
#include "report/profile/phrases.h"
#include "report/profile/views.h"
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

static void add_total(struct table *table, const char *title, uint64_t before, uint64_t after,
                      struct label (*format)(uint64_t)) {
  table_text(table, PLAIN, title);
  add_change(table, before, after, format);
}

static void write_totals(struct page *page, const mapwise_counts *old, const mapwise_counts *new) {
  static const struct column columns[] = {
      {"", TEXT}, {"before", NUMBER}, {"after", NUMBER}, {"change", NUMBER}, {"", NUMBER}};
  struct table table = table_new(columns, G_N_ELEMENTS(columns));
  add_total(&table, "bytes moved", bytes_moved(old), bytes_moved(new), as_bytes);
  add_total(&table, "to device", old->h2d_bytes, new->h2d_bytes, as_bytes);
  add_total(&table, "from device", old->d2h_bytes, new->d2h_bytes, as_bytes);
  add_total(&table, "copies to", old->h2d_transfers, new->h2d_transfers, as_count);
  add_total(&table, "copies from", old->d2h_transfers, new->d2h_transfers, as_count);
  add_total(&table, "allocations", old->allocations, new->allocations, as_count);
  add_total(&table, "kernels", old->kernels, new->kernels, as_count);
  page_table(page, &table);
}

static void add_changed_site(struct table *table, const struct site_change *change) {
  const struct site *before = change->before, *after = change->after;
  const struct site *latest = after ? after : before, *earliest = before ? before : after;
  g_autofree char *place = place_text(&latest->place), *text = site_text(latest),
                  *old_text = site_text(earliest);
  table_text(table, change->change_bytes > 0 ? BAD : GOOD, change_name(change->change));
  table_text(table, PLAIN, place);
  table_text(table, PLAIN, text);
  add_change(table, before ? bytes_moved(&before->counts) : 0,
             after ? bytes_moved(&after->counts) : 0, as_bytes);
  table_text(table, QUIET, g_str_equal(text, old_text) ? "" : old_text);
}

static void write_changed_sites(struct page *page, const GPtrArray *changes, size_t limit) {
  static const struct column columns[] = {{"", TEXT},         {"where", TEXT},   {"clause", CODE},
                                          {"before", NUMBER}, {"after", NUMBER}, {"change", NUMBER},
                                          {"", NUMBER},       {"it was", CODE}};
  size_t count = changes->len;
  page_heading(page, count ? "Clauses that changed" : "No clause moves more or less than before");
  struct table table = table_new(columns, G_N_ELEMENTS(columns));
  for (size_t i = 0; i < count; i++)
    if (!is_left_out(i, count, limit))
      add_changed_site(&table, changes->pdata[i]);
  page_table(page, &table);
  if (count > limit)
    page_paragraph(page, QUIET, "%zu more changed less; --all lists them.", count - limit);
}

static void write_doubt(struct page *page, const char *which, const struct compared_run *run) {
  if (*run->doubt)
    page_paragraph(page, BAD, "These changes may not be the program's, because in the %s run %s.",
                   which, run->doubt);
}

void difference_page(struct page *page, const struct difference *difference,
                     struct report_style style) {
  const struct compared_run *before = &difference->before, *after = &difference->after;
  g_autofree char *old_command = command_text(before->command),
                  *new_command = command_text(after->command);
  g_autofree char *title = g_strdup_printf("From %s to %s", old_command, new_command);
  page->format->begin(page, title);
  write_doubt(page, "first", before);
  write_doubt(page, "second", after);
  if (before->mode != after->mode)
    page_paragraph(page, WARNING,
                   "One profile is an audit and one a trace, which has fewer kinds of finding.");
  write_totals(page, &before->totals.counts, &after->totals.counts);
  write_changed_sites(page, difference->sites, style_limit(style, SITES_SHOWN));

  page_heading(page, difference->new_findings->len ? "New findings" : "No new findings");
  write_findings(page, difference->new_findings, style_limit(style, FINDINGS_SHOWN));
  if (difference->gone_findings->len > 0)
    page_heading(page, "Findings that are gone");
  FOR_EACH(const struct finding, finding, difference->gone_findings) {
    g_autofree char *place = place_text(&finding->place);
    page_paragraph(page, GOOD, "%s: %s: %s", place, finding_kinds[finding->kind].name,
                   finding->variable);
  }
}
