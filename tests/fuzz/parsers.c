/* libFuzzer on everything that mapwise parses itself: numbers, list items, and the fields of saved
 * documents, which then go through every merge and every view. */
#include "analysis/analyse.h"
#include "analysis/difference.h"
#include "analysis/merge.h"
#include "cli/common/numbers.h"
#include "model/json/load.h"
#include "report/formats.h"
#include "text/section.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void render(const struct document *document) {
  for (const struct format *const *format = formats; *format; format++) {
    if ((*format)->only_profiles && !document->profile)
      continue;
    g_autoptr(GString) text = g_string_new(NULL);
    (*format)->write(text, document, (struct report_style){0});
    g_assert_true(g_utf8_validate(text->str, (gssize)text->len, NULL));
    g_assert_null(strchr(text->str, '\033'));
  }
}

static void try_profile(const struct profile *profile) {
  struct profile_sum *sum = profile_sum_new();
  profile_sum_add(sum, profile);
  profile_sum_add(sum, profile);
  g_auto(document_t) merged = {profile_sum_finish(sum)};
  profile_analyse(merged.profile);
  render(&merged);
  g_auto(document_t) change = {.difference = profiles_difference(profile, merged.profile)};
  render(&change);
}

static void try_results(const struct results *results) {
  g_auto(document_t) merged = {.results = results_new()};
  results_add(merged.results, results);
  results_add(merged.results, results);
  render(&merged);
}

static void try_document(const uint8_t *data, size_t size) {
  g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
  g_auto(document_t) document = {0};
  if (!document_parse(text, &document, NULL))
    return;
  render(&document);
  if (document.profile)
    try_profile(document.profile);
  else
    try_results(document.results);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  try_document(data, size);

  g_autofree char *text = size ? g_strndup((const char *)data, MIN(size, 64)) : g_strdup("");
  size_t count = 0;
  if (parse_share("--used", text, 1000, &count, NULL))
    g_assert_cmpuint(count, <=, 1000);
  g_auto(section_t) section = section_parse(text);
  g_assert_nonnull(strstr(text, section.prefix));
  return 0;
}
