#include "report/formats/sarif.h"

#include "analysis/coverage.h"
#include "model/json/encode.h"
#include "report/format.h"
#include "text/paths.h"

static const char *level_of(enum severity severity) {
  return severity == ERROR ? "error" : "warning";
}

json_t *sarif_artifact(const char *root, const char *folder, const char *file) {
  g_autofree char *below = path_below(root, folder, file);
  const char *path = below ? below : file;
  g_autofree char *escaped = g_uri_escape_string(path, "/", false);
  return *path == '/' ? json_pack("{so}", "uri", json_sprintf("file://%s", escaped))
                      : json_pack("{ss ss}", "uri", escaped, "uriBaseId", "%SRCROOT%");
}

static json_t *location_of(const char *root, const struct place *place) {
  return json_pack("{s{so s{sI}}}", "physicalLocation", "artifactLocation",
                   sarif_artifact(root, place->folder, place->file), "region", "startLine",
                   (json_int_t)CLAMP(place->line, 1, INT32_MAX));
}

/* GitHub refuses a result without a location, so one without a line points at the program. */
static struct place place_for(const struct profile *profile, const struct finding *finding) {
  if (*finding->place.file)
    return finding->place;
  struct place program = NO_PLACE;
  program.file = profile->command->len > 0 ? profile->command->pdata[0] : "";
  program.file += g_str_has_prefix(program.file, "./") ? strlen("./") : 0;
  if (!*program.file)
    program.file = "program";
  return program;
}

static json_t *message_of(const struct finding *finding) {
  const char *cure = finding_cure(finding);
  g_autoptr(GString) text =
      g_string_new(*finding->message ? finding->message : finding_kinds[finding->kind].summary);
  if (*cure)
    g_string_append_printf(text, ". Cure: %s", cure);
  /* In SARIF's messages `[text](target)` is a link. */
  g_string_replace(text, "](", "]\\(", 0);
  return json_pack("{ss}", "text", text->str);
}

static json_t *range_json(struct element_range range) {
  return range.known ? json_pack("[II]", (json_int_t)range.first, (json_int_t)range.length) : NULL;
}

static json_t *result_of(const struct profile *profile, const struct finding *finding,
                         const char *root) {
  struct place place = place_for(profile, finding);
  const struct place *directive = &finding->directive.place;
  json_t *related = directive->line && !place_same_line(directive, &place)
                        ? json_pack("[o]", location_of(root, directive))
                        : NULL;
  json_t *properties =
      json_pack("{ss sI so* so* ss*}", "variable", finding->variable, "wasted_bytes",
                (json_int_t)MIN(finding->wasted_bytes, INT64_MAX), "mapped",
                range_json(finding->mapped), "used", range_json(finding->used), "suggestion",
                *finding->suggestion ? finding->suggestion : NULL);
  return json_pack("{ss si ss so s[o] so* so}", "ruleId", finding_kinds[finding->kind].name,
                   "ruleIndex", finding->kind, "level", level_of(finding->severity), "message",
                   message_of(finding), "locations", location_of(root, &place), "relatedLocations",
                   related, "properties", properties);
}

static json_t *rule_of(const struct finding_kind_row *kind) {
  g_autofree char *description =
      *kind->check ? g_strdup_printf("%s (Open Catalog: %s).", kind->summary, kind->check)
                   : g_strdup_printf("%s.", kind->summary);
  return json_pack("{ss ss s{ss} s{ss} s{ss} s{ss} s{s[ss]}}", "id", kind->name, "name", kind->name,
                   "shortDescription", "text", kind->summary, "fullDescription", "text",
                   description, "help", "text", kind->cure, "defaultConfiguration", "level",
                   level_of(kind->severity), "properties", "tags", "openmp",
                   kind->severity == ERROR ? "correctness" : "performance");
}

static json_t *invocation_of(const struct profile *profile) {
  const char *gap = job_gap(profile);
  json_t *notifications =
      gap ? json_pack("[{ss s{ss}}]", "level", "error", "message", "text", gap) : NULL;
  return json_pack("{sb so*}", "executionSuccessful", !gap, "toolExecutionNotifications",
                   notifications);
}

json_t *sarif_log(const struct profile *profile, const char *root) {
  json_t *rules = json_array(), *results = json_array();
  for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++)
    json_array_append_new(rules, rule_of(&finding_kinds[kind]));
  /* GitHub makes an alert of every result, whatever its `suppressions` say. */
  FOR_EACH(const struct finding, finding, profile->findings)
    if (!finding->suppressed)
      json_array_append_new(results, result_of(profile, finding, root));
  return json_pack("{ss ss s[{s{s{ss ss so}} s[o] so}]}", "$schema",
                   "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs",
                   "tool", "driver", "name", "mapwise", "version", MAPWISE_VERSION, "rules", rules,
                   "invocations", invocation_of(profile), "results", results);
}

static void write_sarif(GString *out, const struct document *document, struct report_style style) {
  g_autofree char *root = style.source_root ? g_strdup(style.source_root) : repository_root();
  json_auto_t *log = sarif_log(document->profile, root);
  write_json_file(out, log);
}

const struct format sarif_format = {"sarif", "sarif", .only_profiles = true, .write = write_sarif};
