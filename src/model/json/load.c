#include "model/json/load.h"

#include "model/json/decode.h"
#include "text/error.h"
#include "text/file.h"

#include <jansson.h>

/* simdjson does not say where a text goes wrong, so Jansson is asked. */
static bool explain_syntax(const GString *text, const char *reason, GError **error) {
  const char *start = text->str + strspn(text->str, " \t\r\n");
  if (!*start)
    return set_error(error, "it is empty");
  if (*start != '{' && *start != '[')
    return set_error(error, "it is not JSON; profiles come from 'trace -o' or 'audit -o', results "
                            "from '--format json'");
  json_error_t problem;
  json_auto_t *parsed = json_loadb(text->str, text->len, 0, &problem);
  if (parsed)
    return set_error(error, "it is not valid JSON: %s", reason);
  if (json_error_code(&problem) == json_error_premature_end_of_input ||
      (size_t)problem.position >= text->len)
    return set_error(error, "it is cut off at line %d", problem.line);
  return set_error(error, "it is not valid JSON at line %d, column %d: %s", problem.line,
                   problem.column, problem.text);
}

static struct node member_named(const struct node *object, const char *key) {
  struct node member;
  if (object->type == OBJECT_NODE)
    for (struct members members = members_of(object); members_next(&members, &member);)
      if (g_str_equal(member.key, key))
        return member;
  return (struct node){NULL_NODE};
}

static bool check_version(const struct node *root, GError **error) {
  double version = member_named(root, "version").number;
  if (version > DOCUMENT_VERSION)
    return set_error(error,
                     "it has format version %g, and this mapwise reads up to version %d; use a "
                     "newer mapwise",
                     version, DOCUMENT_VERSION);
  return version == DOCUMENT_VERSION || set_error(error, "it has no valid \"version\"");
}

bool document_parse(GString *text, struct document *document, GError **error) {
  struct node root;
  const char *reason = parse_json(text, &root);
  if (reason)
    return explain_syntax(text, reason, error);
  const char *format = member_named(&root, "format").text;
  bool is_profile = g_strcmp0(format, PROFILE_FORMAT) == 0;
  if (!is_profile && g_strcmp0(format, RESULTS_FORMAT) != 0)
    return set_error(error, "it is JSON, but no mapwise profile or results: its \"format\" is %s",
                     format && *format ? format : "missing");
  if (!check_version(&root, error))
    return false;
  if (is_profile) {
    document->profile = profile_new();
    return decode(&profile_schema, document->profile->storage, &root, document->profile, error);
  }
  document->results = results_new();
  return decode(&results_schema, document->results->storage, &root, document->results, error);
}

bool document_load(const char *path, struct document *document, GError **error) {
  g_autoptr(GString) text = text_file_read(path, error);
  if (text && document_parse(text, document, error))
    return true;
  document_clear(document);
  g_prefix_error(error, "cannot read %s: ", path);
  return false;
}
