/* The edits belong together, so they are one SARIF fix, on the first finding that they cure. */
#include "report/formats/sarif.h"
#include "cli/fix/outputs.h"
#include "text/paths.h"

static json_t *replacement_of(const struct edit *edit) {
  g_autofree char *text = g_utf8_make_valid(edit->text, -1);
  struct position at = edit->position;
  return json_pack("{s:{s:I,s:I},s:{s:s}}", "deletedRegion", "byteOffset", (json_int_t)at.start,
                   "byteLength", (json_int_t)(at.end - at.start), "insertedContent", "text", text);
}

static json_t *changes_of(GArray *edits, const char *root) {
  json_t *changes = json_array(), *replacements = NULL;
  const struct edit *all = (const struct edit *)edits->data;
  for (unsigned i = 0; i < edits->len; i++) {
    if (i == 0 || all[i].position.file != all[i - 1].position.file)
      json_array_append_new(changes, json_pack("{s:o,s:o}", "artifactLocation",
                                               sarif_artifact(root, "", all[i].position.file->path),
                                               "replacements", replacements = json_array()));
    json_array_append_new(replacements, replacement_of(&all[i]));
  }
  return changes;
}

static bool is_cured(const struct check *check, const struct finding *finding) {
  FOR_EACH(const struct planned_array, array, check->plan->arrays) {
    if (array->summary->len && array_is_called(array, finding->variable))
      return true;
  }
  return false;
}

GString *sarif_with_fixes(const struct check *check) {
  g_autofree char *root = repository_root();
  json_auto_t *log = sarif_log(check->original.profile, root);
  json_t *results = json_object_get(json_array_get(json_object_get(log, "runs"), 0), "results");
  size_t index = 0, chosen = 0;
  bool found = false;
  FOR_EACH(const struct finding, finding, check->original.profile->findings) {
    if (!found && (found = is_cured(check, finding)))
      chosen = index;
    index += !finding->suppressed;
  }
  if (check->edits->len)
    json_object_set_new(json_array_get(results, chosen), "fixes",
                        json_pack("[{s:{s:s},s:o}]", "description", "text",
                                  "Apply the checked patch of mapwise fix", "artifactChanges",
                                  changes_of(check->edits, root)));
  g_autofree char *text = json_dumps(log, JSON_INDENT(2));
  return g_string_append_c(g_string_new(text), '\n');
}
