/* A profile for people: totals, the heaviest clauses, ranks, findings, hints. */
#include "report/profile.h"

#include "analysis/findings.h"
#include "report/csv.h"
#include "text/units.h"

enum { SITES_SHOWN = 20, FINDINGS_SHOWN = 50, RANKS_SHOWN = 8 };

static void write_totals(struct page *page, const json_t *profile) {
  const json_t *totals = json_object_get(profile, "totals");
  page_paragraph(page, PLAIN, "%s to the device in %s, %s back in %s; %s, %s",
                 as_bytes(get_count(totals, "h2d_bytes")).text,
                 as_plural(get_count(totals, "h2d_transfers"), "copy", "copies").text,
                 as_bytes(get_count(totals, "d2h_bytes")).text,
                 as_plural(get_count(totals, "d2h_transfers"), "copy", "copies").text,
                 as_plural(get_count(totals, "allocations"), "allocation", "allocations").text,
                 as_plural(get_count(totals, "kernels"), "kernel", "kernels").text);
}

static void write_verdict(struct page *page, const json_t *profile) {
  const json_t *summary = json_object_get(profile, "summary"), *finding;
  size_t errors = 0, waste = 0, suppressed = 0, i;
  json_array_foreach(json_object_get(profile, "findings"), i, finding)
    ++*(get_flag(finding, "suppressed") ? &suppressed
        : finding_is_error(finding)     ? &errors
                                        : &waste);
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "%s bytes moved",
                  as_count(bytes_moved(json_object_get(profile, "totals"))).text);
  if (get_flag(profile, "shared_memory"))
    g_string_append(text, " in copies, and an unknown amount through shared memory");
  else if (json_object_get(summary, "needed_bytes"))
    g_string_append_printf(text, ", %s needed", as_count(get_count(summary, "needed_bytes")).text);
  else if (get_count(summary, "wasted_bytes"))
    g_string_append_printf(text, ", %s of them wasted",
                           as_count(get_count(summary, "wasted_bytes")).text);
  if (errors)
    g_string_append_printf(text, "; %s", as_plural(errors, "error", "errors").text);
  if (waste)
    g_string_append_printf(text, "; %s of waste", as_plural(waste, "finding", "findings").text);
  bool whole = get_flag(profile, "complete") && !json_object_get(profile, "unseen");
  if (errors + waste == 0)
    g_string_append(text, whole ? "; no findings" : "; no findings in what was seen");
  if (suppressed)
    g_string_append_printf(text, "; %zu suppressed", suppressed);
  page->format->verdict(page, errors ? BAD : waste || !whole ? WARNING : GOOD, text->str);
}

static void write_hints(struct page *page, const json_t *hints, size_t limit) {
  const json_t *hint;
  size_t i;
  json_array_foreach(hints, i, hint) {
    g_autofree char *place = place_text(hint);
    if (i == 0)
      page_heading(page, "Hints");
    if (i < limit || !get_count(hint, "line"))
      page_paragraph(page, PLAIN, "%s%s%s", get_count(hint, "line") ? place : "",
                     get_count(hint, "line") ? ": " : "", get_text(hint, "message"));
  }
}

void profile_page(struct page *page, const json_t *profile, bool everything) {
  g_autofree char *command = command_text(profile);
  g_autofree char *title =
      g_strdup_printf("%s of %s", text_is(profile, "mode", "audit") ? "Audit" : "Trace", command);
  const json_t *sites = json_object_get(profile, "sites"),
               *findings = json_object_get(profile, "findings");
  page->format->begin(page, title);
  if (get_count(profile, "missing_ranks"))
    page_paragraph(
        page, BAD,
        "Incomplete: %s ran where the tracer did not follow. Put 'mapwise trace' after 'mpirun'.",
        as_plural(get_count(profile, "missing_ranks"), "rank", "ranks").text);
  else if (!get_flag(profile, "complete"))
    page_paragraph(page, BAD,
                   "Incomplete: a process died or had not ended (exit status %" PRIu64
                   "). This is what happened up to then.",
                   get_count(profile, "exit_status"));
  if (!json_array_size(sites) && !bytes_moved(json_object_get(profile, "totals")) &&
      !json_array_size(findings)) {
    page_paragraph(
        page, WARNING,
        !get_flag(profile, "complete")
            ? "Nothing had been offloaded by then."
            : "The program never offloaded: no target construct reached a device. If it has some, "
              "check that it was built with -fopenmp-targets or --offload-arch.");
    return;
  }
  write_totals(page, profile);
  if (page_is_rich(page))
    write_verdict(page, profile);
  write_sites(page, sites, everything ? SIZE_MAX : SITES_SHOWN);
  if (page_is_rich(page))
    write_strips(page, sites, everything ? SIZE_MAX : SITES_SHOWN);
  write_ranks(page, profile, everything ? SIZE_MAX : RANKS_SHOWN);
  if (json_array_size(findings))
    page_heading(page, "Findings");
  write_findings(page, findings, everything ? SIZE_MAX : FINDINGS_SHOWN);
  write_hints(page, json_object_get(profile, "hints"), everything ? SIZE_MAX : SITES_SHOWN);
  if (!page_is_rich(page))
    write_verdict(page, profile);
}

/* One table for sites and findings, told apart by its first column. */
void profile_csv(GString *out, const json_t *profile) {
  static const char *const fields[] = {"record",        "file",
                                       "line",          "variable",
                                       "expression",    "map_type",
                                       "origin",        "device",
                                       "h2d_bytes",     "d2h_bytes",
                                       "h2d_transfers", "d2h_transfers",
                                       "allocations",   "kernels",
                                       "seconds",       "kind",
                                       "severity",      "wasted_bytes",
                                       "mapped.first",  "mapped.length",
                                       "used.first",    "used.length",
                                       "suggestion",    "message",
                                       "suppressed",    NULL};
  json_auto_t *rows = json_array();
  csv_add_rows(rows, json_object_get(profile, "sites"), "site");
  csv_add_rows(rows, json_object_get(profile, "findings"), "finding");
  csv_write(out, rows, fields);
}
