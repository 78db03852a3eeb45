/* Profiles and differences as CSV: one table, whose first column says what each record is. */
#include "report/records.h"
#include "report/profile/views.h"

static void record_place(struct records *records, const struct place *place) {
  record_text(records, "file", place->file);
  record_count(records, "line", place->line);
}

static void record_site(struct records *records, const struct site *site) {
  record_text(records, "record", "site");
  record_place(records, &site->place);
  record_text(records, "variable", site->variable);
  record_text(records, "expression", site->expression);
  record_text(records, "map_type", map_type_name(site->map_type));
  record_text(records, "origin", site_origin_name(site->origin));
  record_count(records, "device", site->device);
  record_counts(records, &site->counts);
  record_real(records, "seconds", site->seconds);
  record_end(records);
}

static void record_range(struct records *records, const char *first, const char *length,
                         struct element_range range) {
  if (!range.known)
    return;
  record_integer(records, first, range.first);
  record_integer(records, length, range.length);
}

static void record_finding(struct records *records, const struct finding *finding) {
  record_text(records, "record", "finding");
  record_place(records, &finding->place);
  record_text(records, "variable", finding->variable);
  if (finding->seconds > 0)
    record_real(records, "seconds", finding->seconds);
  record_text(records, "kind", finding_kinds[finding->kind].name);
  record_text(records, "severity", severity_name(finding->severity));
  record_count(records, "wasted_bytes", finding->wasted_bytes);
  record_range(records, "mapped_first", "mapped_length", finding->mapped);
  record_range(records, "used_first", "used_length", finding->used);
  record_text(records, "suggestion", finding->suggestion);
  record_text(records, "message", finding->message);
  if (finding->suppressed)
    record_flag(records, "suppressed", true);
  record_end(records);
}

void profile_records(GString *out, const struct profile *profile) {
  static const char *const columns[] = {
      "record",     "file",        "line",         "variable",     "expression",
      "map_type",   "origin",      "device",       COUNT_COLUMNS,  "seconds",
      "kind",       "severity",    "wasted_bytes", "mapped_first", "mapped_length",
      "used_first", "used_length", "suggestion",   "message",      "suppressed",
      NULL};
  struct records records = records_begin(out, columns);
  FOR_EACH(const struct site, site, profile->sites)
    record_site(&records, site);
  FOR_EACH(const struct finding, finding, profile->findings)
    record_finding(&records, finding);
}

#define SIDE_COLUMNS(side)                                                                         \
  side "_file", side "_line", side "_expression", side "_h2d_bytes", side "_d2h_bytes"

static void record_side(struct records *records, const char *const *columns,
                        const struct site *site) {
  if (!site)
    return;
  record_text(records, columns[0], site->place.file);
  record_count(records, columns[1], site->place.line);
  record_text(records, columns[2], site->expression);
  record_count(records, columns[3], site->counts.h2d_bytes);
  record_count(records, columns[4], site->counts.d2h_bytes);
}

static void record_changed_findings(struct records *records, const char *record,
                                    const GPtrArray *findings) {
  FOR_EACH(const struct finding, finding, findings) {
    record_text(records, "record", record);
    record_text(records, "kind", finding_kinds[finding->kind].name);
    record_text(records, "variable", finding->variable);
    record_place(records, &finding->place);
    record_end(records);
  }
}

void difference_records(GString *out, const struct difference *difference) {
  static const char *const columns[] = {"record",
                                        "change",
                                        "change_bytes",
                                        SIDE_COLUMNS("before"),
                                        SIDE_COLUMNS("after"),
                                        "kind",
                                        "variable",
                                        "file",
                                        "line",
                                        NULL};
  struct records records = records_begin(out, columns);
  FOR_EACH(const struct site_change, change, difference->sites) {
    record_text(&records, "record", "site");
    record_text(&records, "change", change_name(change->change));
    record_integer(&records, "change_bytes", change->change_bytes);
    record_side(&records, (const char *[]){SIDE_COLUMNS("before")}, change->before);
    record_side(&records, (const char *[]){SIDE_COLUMNS("after")}, change->after);
    record_end(&records);
  }
  record_changed_findings(&records, "new finding", difference->new_findings);
  record_changed_findings(&records, "gone finding", difference->gone_findings);
}
