/* The fields that a saved document must have, and the types of those that it may have. */
#include "model/load.h"
#include "text/error.h"

#include <math.h>

enum type { COUNT, SECONDS, WORDS, FLAG, OBJECT, LIST, WORD_LIST };
enum need { OPTIONAL, REQUIRED };

struct field {
  const char *name;
  enum type type;
  enum need need;
  const struct field *members; /* Of an object, or of each object in a list. */
};

// clang-format off
#define TRAFFIC {"h2d_bytes", COUNT, REQUIRED}, {"d2h_bytes", COUNT, REQUIRED}, \
  {"h2d_transfers", COUNT}, {"d2h_transfers", COUNT}, {"allocations", COUNT}, {"kernels", COUNT}
#define PLACE {"file", WORDS}, {"line", COUNT}, {"variable", WORDS}
// clang-format on

static const struct field totals[] = {TRAFFIC, {0}};
static const struct field site[] = {TRAFFIC,
                                    PLACE,
                                    {"expression", WORDS},
                                    {"map_type", WORDS},
                                    {"device", COUNT},
                                    {"seconds", SECONDS},
                                    {"costs", OBJECT},
                                    {"usage", OBJECT},
                                    {0}};
static const struct field finding[] = {
    {"kind", WORDS, REQUIRED}, {"severity", WORDS, REQUIRED}, PLACE, {"wasted_bytes", COUNT},
    {"message", WORDS},        {"suggestion", WORDS},         {0}};
static const struct field hint[] = {{"message", WORDS, REQUIRED}, {0}};
static const struct field process[] = {TRAFFIC, {"rank", COUNT}, {"seconds", SECONDS}, {0}};
static const struct field profile[] = {
    {"command", WORD_LIST},          {"exit_status", COUNT},
    {"complete", FLAG, REQUIRED},    {"mode", WORDS},
    {"missing_ranks", COUNT},        {"totals", OBJECT, REQUIRED, totals},
    {"sites", LIST, REQUIRED, site}, {"findings", LIST, REQUIRED, finding},
    {"hints", LIST, OPTIONAL, hint}, {"processes", LIST, OPTIONAL, process},
    {"unseen", WORD_LIST},           {0}};

static const struct field timing[] = {
    {"median", SECONDS, REQUIRED}, {"min", SECONDS}, {"max", SECONDS}, {0}};
static const struct field device[] = {
    {"number", COUNT}, {"kind", WORDS, REQUIRED}, {"name", WORDS}, {0}};
static const struct field row[] = {{"workload", WORDS, REQUIRED},
                                   {"variant", WORDS, REQUIRED},
                                   {"status", WORDS, REQUIRED},
                                   {"size", COUNT, REQUIRED},
                                   {"used", COUNT, REQUIRED},
                                   {"offset", COUNT},
                                   {"steps", COUNT, REQUIRED},
                                   TRAFFIC,
                                   {"clobbered_elements", COUNT},
                                   {"implicit_traffic", FLAG},
                                   {"seconds", OBJECT, REQUIRED, timing},
                                   {"host_seconds", OBJECT, OPTIONAL, timing},
                                   {0}};
static const struct field results[] = {
    {"device", OBJECT, REQUIRED, device}, {"results", LIST, REQUIRED, row}, {"sweep", WORDS}, {0}};

static bool check_object(const json_t *object, const struct field *fields, GString *path,
                         GError **error);

static bool has_type(const json_t *value, enum type type) {
  double number = json_number_value(value);
  switch (type) {
  case COUNT:
    return json_is_number(value) && number >= 0 && number <= 0x1p63 && number == floor(number);
  case SECONDS:
    return json_is_number(value) && number >= 0 && number < 1e15;
  case WORDS:
    return json_is_string(value);
  case FLAG:
    return json_is_boolean(value);
  case OBJECT:
    return json_is_object(value);
  case LIST:
  case WORD_LIST:
    return json_is_array(value);
  }
  return false;
}

static bool check_value(const json_t *value, struct field field, GString *path, GError **error) {
  static const char *const descriptions[] = {"a whole number, 0 or more",
                                             "a time in seconds",
                                             "text",
                                             "true or false",
                                             "an object",
                                             "a list",
                                             "a list"};
  if (!has_type(value, field.type))
    return set_error(error, "\"%s\" is not %s", path->str + 1, descriptions[field.type]);
  if (field.type == OBJECT && field.members)
    return check_object(value, field.members, path, error);
  field.type = field.type == LIST ? OBJECT : WORDS;
  for (size_t i = 0, length = path->len; i < json_array_size(value); i++) {
    g_string_append_printf(g_string_truncate(path, length), "[%zu]", i);
    if (!check_value(json_array_get(value, i), field, path, error))
      return false;
  }
  return true;
}

static bool check_object(const json_t *object, const struct field *fields, GString *path,
                         GError **error) {
  for (size_t length = path->len; fields->name; fields++) {
    const json_t *value = json_object_get(object, fields->name);
    g_string_append(g_string_append_c(g_string_truncate(path, length), '.'), fields->name);
    if (!value && fields->need == REQUIRED)
      return set_error(error, "\"%s\" is missing", path->str + 1);
    if (value && !(json_is_null(value) && fields->need == OPTIONAL) &&
        !check_value(value, *fields, path, error))
      return false;
  }
  return true;
}

bool document_check(const json_t *document, GError **error) {
  if (!document_is(document, PROFILE) && !document_is(document, RESULTS))
    return set_error(error, "it is JSON, but no mapwise profile or results: its \"format\" is %s",
                     *get_text(document, "format") ? get_text(document, "format") : "missing");
  const json_t *version = json_object_get(document, "version");
  if (!has_type(version, COUNT) || get_count(document, "version") == 0)
    return set_error(error, "it has no valid \"version\"");
  if (get_count(document, "version") > DOCUMENT_VERSION)
    return set_error(error,
                     "it has format version %" PRIu64
                     ", and this mapwise reads up to version %d; use a newer mapwise",
                     get_count(document, "version"), DOCUMENT_VERSION);
  g_autoptr(GString) path = g_string_new(NULL);
  return check_object(document, document_is(document, PROFILE) ? profile : results, path, error);
}
