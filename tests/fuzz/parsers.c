/* libFuzzer on everything that mapwise parses itself: numbers, list items, and the fields of saved
 * documents, which then go through every merge and every view. */
#include "analysis/difference.h"
#include "analysis/findings.h"
#include "analysis/merge.h"
#include "cli/common/numbers.h"
#include "model/load.h"
#include "report/report.h"
#include "text/section.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void render(const json_t *document) {
  for (enum format format = 0; format < FORMAT_SARIF + document_is(document, PROFILE); format++) {
    g_autoptr(GString) text = report_render(document, (struct report_style){format});
    g_assert_true(g_utf8_validate(text->str, (gssize)text->len, NULL));
    g_assert_null(strchr(text->str, '\033'));
  }
}

static void try_document(json_t *document) {
  if (!document_check(document, NULL))
    return;
  json_auto_t *merged =
      sum_finish(sum_add(sum_add(NULL, json_deep_copy(document)), json_deep_copy(document)));
  if (document_is(merged, PROFILE))
    profile_analyse(merged);
  render(document);
  render(merged);
  if (document_is(document, PROFILE)) {
    json_auto_t *difference = profiles_difference(document, merged);
    render(difference);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  json_auto_t *document = json_loadb((const char *)data, size, 0, NULL);
  if (document)
    try_document(document);
  g_autofree char *text = size ? g_strndup((const char *)data, MIN(size, 64)) : g_strdup("");
  size_t count = 0;
  if (parse_share("--used", text, 1000, &count, NULL))
    g_assert_cmpuint(count, <=, 1000);
  g_auto(section_t) section = section_parse(text);
  g_assert_nonnull(strstr(text, section.prefix));
  return 0;
}
