#include "analysis/errors/wording.h"

#include "analysis/clause_text.h"

G_GNUC_PRINTF(2, 0)
static const char *formatted(const struct error_draft *draft, const char *format, va_list values) {
  g_autofree char *text = g_strdup_vprintf(format, values);
  return storage_text(draft->storage, text);
}

void draft_message(const struct error_draft *draft, const char *format, ...) {
  va_list values;
  va_start(values, format);
  draft->finding->message = formatted(draft, format, values);
  va_end(values);
}

void draft_cure(const struct error_draft *draft, const char *format, ...) {
  va_list values;
  va_start(values, format);
  draft->finding->cure = formatted(draft, format, values);
  va_end(values);
}

bool draft_can_suggest(const struct error_draft *draft) {
  return draft->site->origin == FROM_CLAUSE && draft->site->map_type != FIRSTPRIVATE_MAP;
}

void draft_suggest(const struct error_draft *draft, enum map_type type, const char *item) {
  draft->finding->suggestion = clause_text(draft->storage, draft->site, type, item);
  draft_cure(draft, "write %s at %s", draft->finding->suggestion, draft->place);
}
