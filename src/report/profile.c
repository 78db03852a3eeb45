/* A profile for people: totals, the heaviest clauses, ranks, findings, hints. */
#include "report/profile.h"

#include "analysis/findings.h"
#include "report/csv.h"
#include "report/units.h"

enum { SITES_SHOWN = 20, FINDINGS_SHOWN = 50, RANKS_SHOWN = 8 };

char *place_text(const json_t *item) {
  if (get_count(item, "line"))
    return g_strdup_printf("%s:%" PRIu64, get_text(item, "file"), get_count(item, "line"));
  return g_strdup(*get_text(item, "address") ? get_text(item, "address") : "?");
}

char *command_text(const json_t *profile) {
  GString *text = g_string_new(NULL);
  const json_t *word;
  size_t i;
  json_array_foreach(json_object_get(profile, "command"), i, word) {
    const char *plain = json_string_value(word);
    bool safe =
        *plain && !plain[strspn(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=./:,%@")];
    g_autofree char *quoted = safe ? g_strdup(plain) : g_shell_quote(plain);
    g_string_append_printf(text, "%s%s", i ? " " : "", quoted);
  }
  return g_string_free(text, false);
}

char *site_text(const json_t *site) {
  const char *expression = get_text(site, "expression"), *type = get_text(site, "map_type");
  if (text_is(site, "origin", "runtime"))
    return g_strdup_printf("runtime: %s", expression);
  if (text_is(site, "origin", "api") || text_is(site, "origin", "library"))
    return g_strdup(expression);
  return g_strdup_printf("%s%s: %s%s", text_is(site, "directive", "target update") ? "update " : "",
                         type, *expression ? expression : "(unnamed)",
                         text_is(site, "origin", "mapper") ? " (mapper)"
                         : get_flag(site, "implicit")      ? " (implicit)"
                                                           : "");
}

static struct label bytes_or_blank(uint64_t bytes) {
  return bytes ? as_bytes(bytes) : label_of("-");
}

static struct label site_note(const json_t *site) {
  uint64_t peer =
      get_count(json_object_get(json_object_get(site, "costs"), "peer_copies"), "bytes");
  uint64_t present = get_count(site, "present");
  if (peer)
    return label_of("%s between devices", as_bytes(peer).text);
  return present ? label_of("already present, %s", as_plural(present, "time", "times").text)
                 : label_of("%s", "");
}

static bool is_listed(const json_t *site) {
  return !text_is(site, "origin", "kernel") &&
         (copies_made(site) || !text_is(site, "origin", "runtime"));
}

static void write_sites(struct page *page, const json_t *sites, size_t limit) {
  static const struct column columns[] = {{"where", TEXT},
                                          {"clause", CODE},
                                          {"device", NUMBER},
                                          {"to device", NUMBER},
                                          {"from device", NUMBER},
                                          {"copies", NUMBER},
                                          {"time", NUMBER},
                                          {"", BAR},
                                          {"", TEXT}};
  const json_t *site;
  size_t i, listed = 0;
  uint64_t most = 0, rest = 0;
  bool several_devices = false;
  json_array_foreach(sites, i, site) {
    most = MAX(most, bytes_moved(site));
    several_devices |= get_count(site, "device") != 0;
  }
  struct table table = table_new(columns, G_N_ELEMENTS(columns));
  json_array_foreach(sites, i, site) {
    if (!is_listed(site))
      continue;
    if (listed++ >= limit) {
      rest += bytes_moved(site);
      continue;
    }
    g_autofree char *place = place_text(site), *text = site_text(site);
    table_text(&table, PLAIN, place);
    table_text(&table, bytes_moved(site) ? PLAIN : QUIET, text);
    table_text(&table, PLAIN, several_devices ? as_count(get_count(site, "device")).text : "");
    table_text(&table, PLAIN, bytes_or_blank(get_count(site, "h2d_bytes")).text);
    table_text(&table, PLAIN, bytes_or_blank(get_count(site, "d2h_bytes")).text);
    table_text(&table, PLAIN,
               json_object_get(site, "h2d_transfers") ? as_count(copies_made(site)).text : "");
    table_text(&table, PLAIN,
               get_real(site, "seconds") > 0 ? as_seconds(get_real(site, "seconds")).text : "");
    table_bar(&table, PLAIN, (double)bytes_moved(site), (double)most);
    table_text(&table, QUIET, site_note(site).text);
  }
  if (listed)
    page_heading(page, "Clauses, heaviest first");
  page_table(page, &table);
  if (listed > limit)
    page_paragraph(page, QUIET, "%zu more moved %s; --all lists them.", listed - limit,
                   as_bytes(rest).text);
}

static int by_bytes(const void *left, const void *right) {
  uint64_t a = bytes_moved(*(json_t *const *)left), b = bytes_moved(*(json_t *const *)right);
  return (a < b) - (a > b);
}

/* One sum for each rank, heaviest first. */
static json_t *ranks_of(const json_t *profile) {
  json_auto_t *groups =
      group_by(json_object_get(profile, "processes"), (const char *[]){"rank", NULL});
  json_t *ranks = json_array(), *group, *process;
  size_t g, i;
  json_array_foreach(groups, g, group) {
    if (!json_object_get(json_array_get(group, 0), "rank"))
      continue;
    json_t *rank = json_object();
    json_array_foreach(group, i, process) {
      set_count(rank, "rank", get_count(process, "rank"));
      add_count(rank, "h2d_bytes", get_count(process, "h2d_bytes"));
      add_count(rank, "d2h_bytes", get_count(process, "d2h_bytes"));
      add_real(rank, "seconds", get_real(process, "seconds"));
    }
    json_array_append_new(ranks, rank);
  }
  sort_list(ranks, by_bytes);
  return ranks;
}

static void write_ranks(struct page *page, const json_t *profile, size_t limit) {
  static const struct column columns[] = {{"rank", NUMBER},
                                          {"to device", NUMBER},
                                          {"from device", NUMBER},
                                          {"time", NUMBER},
                                          {"", BAR}};
  json_auto_t *ranks = ranks_of(profile);
  size_t count = json_array_size(ranks), i;
  if (count < 2)
    return;
  const json_t *heaviest = json_array_get(ranks, 0), *lightest = json_array_get(ranks, count - 1),
               *rank;
  struct table table = table_new(columns, G_N_ELEMENTS(columns));
  double mean = 0;
  json_array_foreach(ranks, i, rank) {
    mean += (double)bytes_moved(rank) / (double)count;
    if (i >= limit / 2 && i + limit / 2 < count)
      continue;
    table_text(&table, PLAIN, label_of("%" PRIu64, get_count(rank, "rank")).text);
    table_text(&table, PLAIN, as_bytes(get_count(rank, "h2d_bytes")).text);
    table_text(&table, PLAIN, as_bytes(get_count(rank, "d2h_bytes")).text);
    table_text(&table, PLAIN, as_seconds(get_real(rank, "seconds")).text);
    table_bar(&table, PLAIN, (double)bytes_moved(rank), (double)bytes_moved(heaviest));
  }
  page_heading(page, "%s%s", as_plural(count, "rank", "ranks").text,
               count > limit ? ": the heaviest and the lightest" : "");
  page_table(page, &table);
  if (bytes_moved(heaviest) == bytes_moved(lightest))
    page_paragraph(page, PLAIN, "No imbalance: every rank moves the same.");
  else
    page_paragraph(
        page, PLAIN, "Imbalance: rank %" PRIu64 " moves %s the mean, and rank %" PRIu64 " %s.",
        get_count(heaviest, "rank"), as_ratio((double)bytes_moved(heaviest) / mean).text,
        get_count(lightest, "rank"), as_ratio((double)bytes_moved(lightest) / mean).text);
}

/* On a terminal, a source line or a cure that has just been shown is not shown again. */
static const char *unless_repeated(const struct page *page, const json_t *finding,
                                   const json_t *previous, const char *field) {
  bool same_line = get_count(previous, "line") == get_count(finding, "line") &&
                   text_is(previous, "file", get_text(finding, "file"));
  bool repeated = page->format == &terminal_format && same_line &&
                  text_is(previous, field, get_text(finding, field));
  return repeated ? "" : get_text(finding, field);
}

static void write_finding(struct page *page, const json_t *finding, const json_t *previous) {
  enum finding_kind kind = finding_kind_named(get_text(finding, "kind"));
  const char *check = kind < FINDING_KINDS ? finding_types[kind].check : NULL;
  g_autofree char *title = check ? g_strdup_printf("%s (%s)", get_text(finding, "kind"), check)
                                 : g_strdup(get_text(finding, "kind"));
  g_autofree char *place = place_text(finding);
  page->format->diagnostic(
      page,
      &(struct diagnostic){
          place, title, get_text(finding, "message"),
          text_is(finding, "severity", "error") ? BAD : WARNING,
          (unsigned)get_count(finding, "line"), unless_repeated(page, finding, previous, "source"),
          unless_repeated(page, finding, previous,
                          json_object_get(finding, "cure") ? "cure" : "suggestion")});
}

void write_findings(struct page *page, const json_t *findings, size_t limit) {
  const json_t *finding, *previous = NULL;
  size_t i, shown = 0;
  json_array_foreach(findings, i, finding)
    if (!get_flag(finding, "suppressed") && shown++ < limit) {
      write_finding(page, finding, previous);
      previous = finding;
    }
  if (shown > limit)
    page_paragraph(page, QUIET, "There are %zu more; --all lists them.", shown - limit);
}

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
    ++*(get_flag(finding, "suppressed")         ? &suppressed
        : text_is(finding, "severity", "error") ? &errors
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
  if (errors + waste == 0)
    g_string_append(text, !get_flag(profile, "complete") || json_object_get(profile, "unseen")
                              ? "; no findings in what was seen"
                              : "; no findings");
  if (suppressed)
    g_string_append_printf(text, "; %zu suppressed", suppressed);
  page_heading(page, "%s", text->str);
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
