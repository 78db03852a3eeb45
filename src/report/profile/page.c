/* A profile for people: totals, arrays or the heaviest clauses, ranks, findings, hints. */
#include "analysis/coverage.h"
#include "report/profile/parts.h"
#include "report/profile/phrases.h"
#include "report/profile/views.h"
#include "text/units.h"

enum { SITES_SHOWN = 20, ARRAYS_SHOWN = 80, FINDINGS_SHOWN = 50, RANKS_SHOWN = 8 };

static void write_totals(struct page *page, const mapwise_counts *totals) {
  page_paragraph(
      page, PLAIN, "%s to the device in %s, %s back in %s; %s, %s",
      as_bytes(totals->h2d_bytes).text, as_plural(totals->h2d_transfers, "copy", "copies").text,
      as_bytes(totals->d2h_bytes).text, as_plural(totals->d2h_transfers, "copy", "copies").text,
      as_plural(totals->allocations, "allocation", "allocations").text,
      as_plural(totals->kernels, "kernel", "kernels").text);
}

static bool fix_may_gain(const struct profile *profile) {
  if (profile->mode != AUDIT || advice_gap(profile))
    return false;
  FOR_EACH(const struct site, site, profile->sites)
    if (site->language == FORTRAN)
      return false;
  FOR_EACH(const struct finding, finding, profile->findings)
    if (finding->wasted_bytes && !finding->suppressed)
      return true;
  return false;
}

static void write_verdict(struct page *page, const struct profile *profile) {
  const struct summary *summary = &profile->summary;
  size_t errors = profile_count_severity(profile, ERROR),
         waste = profile_count_severity(profile, WASTE),
         suppressed = profile->findings->len - errors - waste;
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "%s bytes moved", as_count(bytes_moved(&profile->totals.counts)).text);
  if (profile->shared_memory)
    g_string_append(text, " in copies, and an unknown amount through shared memory");
  else if (summary->needed_bytes.known)
    g_string_append_printf(text, ", %s needed", as_count(summary->needed_bytes.value).text);
  else if (summary->wasted_bytes)
    g_string_append_printf(text, ", %s of them wasted", as_count(summary->wasted_bytes).text);
  if (errors)
    g_string_append_printf(text, "; %s", as_plural(errors, "error", "errors").text);
  if (waste)
    g_string_append_printf(text, "; %s of waste", as_plural(waste, "finding", "findings").text);
  bool whole = !any_gap(profile);
  if (errors + waste == 0)
    g_string_append(text, whole ? "; no findings" : "; no findings in what was seen");
  if (suppressed)
    g_string_append_printf(text, "; %zu suppressed", suppressed);
  page->format->verdict(page, errors ? BAD : waste || !whole ? WARNING : GOOD, text->str);
  g_autofree char *command = command_text(profile->command);
  if (fix_may_gain(profile))
    page_paragraph(page, PLAIN,
                   "For a checked patch that moves less, run: mapwise fix -o maps.patch -- %s",
                   command);
}

/* Hints on the whole program are always shown. */
static void write_hints(struct page *page, const GPtrArray *hints, size_t limit) {
  if (hints->len > 0)
    page_heading(page, "Hints");
  size_t shown = 0;
  FOR_EACH(const struct hint, hint, hints) {
    g_autofree char *place = place_text(&hint->place);
    if (!hint->place.line)
      page_paragraph(page, PLAIN, "%s", hint->message);
    else if (shown++ < limit)
      page_paragraph(page, PLAIN, "%s: %s", place, hint->message);
  }
}

void profile_page(struct page *page, const struct profile *profile, struct report_style style) {
  g_autofree char *command = command_text(profile->command);
  g_autofree char *title =
      g_strdup_printf("%s of %s", profile->mode == AUDIT ? "Audit" : "Trace", command);
  page->format->begin(page, title);
  const char *gap = run_gap(profile);
  g_autofree char *warning = gap ? as_sentence(gap) : NULL;
  if (warning)
    page_paragraph(page, profile->exit_status || !profile->complete ? BAD : WARNING, "%s", warning);
  if (profile_never_offloaded(profile)) {
    if (profile->exit_status || !profile->complete)
      page_paragraph(page, WARNING, "Nothing had been offloaded by then.");
    return;
  }

  write_totals(page, &profile->totals.counts);
  if (page_is_rich(page))
    write_verdict(page, profile);
  bool has_arrays = profile->arrays->len > 0;
  if (has_arrays)
    write_arrays(page, profile, style.everything);
  if (page_is_rich(page))
    write_history(page, profile, style_limit(style, ARRAYS_SHOWN));
  else if (!has_arrays || style.everything)
    write_sites(page, profile->sites, style_limit(style, SITES_SHOWN));
  write_ranks(page, profile, style_limit(style, RANKS_SHOWN));
  if (profile->findings->len > 0)
    page_heading(page, "Findings");
  write_findings(page, profile->findings, style_limit(style, FINDINGS_SHOWN));
  write_hints(page, profile->hints, style_limit(style, SITES_SHOWN));
  if (page_is_rich(page)) {
    write_sites(page, profile->sites, style_limit(style, SITES_SHOWN));
    write_strips(page, profile->sites, style_limit(style, SITES_SHOWN));
  } else {
    write_verdict(page, profile);
  }
}
