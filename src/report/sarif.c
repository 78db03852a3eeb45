/* A profile's findings as SARIF 2.1.0, for code review tools. */
#include "analysis/findings.h"
#include "report/profile.h"

static json_t *location_of(const json_t *place) {
  const char *file = get_text(place, "file");
  g_autofree char *escaped = g_uri_escape_string(file, "/", false);
  return json_pack("{s{s{so} s{sI}}}", "physicalLocation", "artifactLocation", "uri",
                   json_sprintf("%s%s", *file == '/' ? "file://" : "", escaped), "region",
                   "startLine", (json_int_t)get_count(place, "line"));
}

static json_t *result_of(const json_t *finding) {
  const char *cure = get_text(finding, cure_field(finding));
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "%s%s%s", get_text(finding, "message"), *cure ? ". Cure: " : "", cure);
  /* In SARIF's messages `[text](target)` is a link. */
  g_string_replace(text, "](", "]\\(", 0);
  json_t *result =
      json_pack("{ss ss s{ss}}", "ruleId", get_text(finding, "kind"), "level",
                finding_is_error(finding) ? "error" : "warning", "message", "text", text->str);
  if (get_count(finding, "line"))
    json_array_append_new(list_in(result, "locations"), location_of(finding));
  const json_t *directive = json_object_get(finding, "directive");
  if (get_count(directive, "line") && get_count(directive, "line") != get_count(finding, "line"))
    json_array_append_new(list_in(result, "relatedLocations"), location_of(directive));
  if (get_flag(finding, "suppressed"))
    json_object_set_new(result, "suppressions", json_pack("[{ss}]", "kind", "external"));
  copy_fields(object_in(result, "properties"), finding,
              (const char *[]){"variable", "wasted_bytes", "mapped", "used", "suggestion", NULL});
  return result;
}

json_t *profile_sarif(const json_t *profile) {
  json_t *rules = json_array(), *results = json_array(), *finding;
  for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++)
    json_array_append_new(rules, json_pack("{ss s{ss} s{ss}}", "id", finding_types[kind].name,
                                           "shortDescription", "text", finding_types[kind].meaning,
                                           "defaultConfiguration", "level",
                                           kind >= OUT_OF_RANGE ? "error" : "warning"));
  size_t i;
  json_array_foreach(json_object_get(profile, "findings"), i, finding)
    json_array_append_new(results, result_of(finding));
  return json_pack("{ss ss s[{s{s{ss ss so}} s[{sb}] so}]}", "$schema",
                   "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs",
                   "tool", "driver", "name", "mapwise", "version", MAPWISE_VERSION, "rules", rules,
                   "invocations", "executionSuccessful", get_flag(profile, "complete"), "results",
                   results);
}
