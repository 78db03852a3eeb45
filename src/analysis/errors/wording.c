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
  draft->finding->cure =
      in_language(draft->storage, draft->site->language, formatted(draft, format, values));
  va_end(values);
}

const char *member_expression(struct storage *storage, const struct site *site,
                              struct extent mapped, const char *member) {
  if (site->row_elements && extent_size(mapped) > 1)
    return storage_printf(storage, "%s%s%s", site->variable,
                          site->language == FORTRAN ? "(i)" : "[i]", member);
  if (*member && strchr(site->expression, '['))
    return storage_printf(storage, "%s->%s", site->variable, member + strlen("."));
  return storage_printf(storage, "%s%s", site->variable, member);
}

void draft_blame(const struct error_draft *draft, const struct site *site) {
  if (site && site->place.line)
    draft->finding->directive.place = site->place;
}

void draft_suggest(const struct error_draft *draft, const struct site *site, enum map_type type,
                   const char *item) {
  draft_blame(draft, site);
  draft->finding->suggestion = clause_text(draft->storage, site, type, item);
  draft_cure(draft, "write %s at %s", draft->finding->suggestion, draft_place(draft, site));
}

void draft_suggest_new(const struct error_draft *draft, const struct site *site, enum map_type type,
                       const char *item) {
  draft_blame(draft, site);
  draft->finding->suggestion =
      storage_printf(draft->storage, "map(%s: %s)", map_type_name(type), item);
  draft_cure(draft, "add %s at %s", draft->finding->suggestion, draft_place(draft, site));
}

const char *draft_place(const struct error_draft *draft, const struct site *site) {
  return place_seen_from(draft->storage, &draft->finding->place, site ? &site->place : &NO_PLACE);
}

static const char *phrase(const struct error_draft *draft, const char *words,
                          const struct place *place) {
  return storage_printf(draft->storage, "%s %s", words,
                        place_seen_from(draft->storage, &draft->finding->place, place));
}

const char *draft_at_stack(const struct error_draft *draft, const char *words,
                           const GPtrArray *stack) {
  return stack->len > 0 ? phrase(draft, words, &((const struct location *)stack->pdata[0])->place)
                        : "";
}

const char *draft_at_site(const struct error_draft *draft, const char *words,
                          const struct site *site) {
  return site && site->place.line ? phrase(draft, words, &site->place) : "";
}

/* Without its scope, its template arguments, or the words for a parallel region in it. */
static char *plain_function(const char *name) {
  g_autofree char *plain = g_strndup(name, strcspn(name, "<(."));
  const char *scope = strrchr(g_strdelimit(plain, " ", ':'), ':');
  return g_strdup(scope ? scope + 1 : plain);
}

static bool is_in_function(const struct site *site, const struct location *frame) {
  g_autofree char *own = plain_function(site->function), *other = plain_function(frame->function);
  return g_str_equal(own, other) && g_str_equal(site->place.file, frame->place.file);
}

/* `frame` is NULL for the finding's own place. */
static const char *before(const struct error_draft *draft, const struct location *frame) {
  struct place place =
      frame ? draft->fault->place_for_directive(frame->place, frame->language)
            : draft->fault->place_for_directive(draft->finding->place, draft->site->language);
  return phrase(draft, "before", &place);
}

/* In a program of both languages, the directive may go into the one that did not map the data. */
static void cure_by_directive(const struct error_draft *draft, const struct location *frame,
                              const char *start, const char *item, const char *remark) {
  enum language language = frame ? frame->language : draft->site->language;
  draft->finding->cure =
      in_language(draft->storage, language,
                  storage_printf(draft->storage, "put '#pragma omp target %s%s)' %s%s", start, item,
                                 before(draft, frame), remark));
}

const char *draft_before_call(const struct error_draft *draft, const struct site *site) {
  FOR_EACH(const struct location, frame, draft->fault->stack)
    if (site && draft->fault->access.line && is_in_function(site, frame))
      return before(draft, frame);
  return before(draft, NULL);
}

/* Of the clauses that give the array's range in a frame's function, the one that mapped it. */
static const struct site *clause_in_scope(const struct seen_fault *fault,
                                          const struct location *frame) {
  const struct site *found = NULL;
  FOR_EACH(const struct site, site, fault->array_sites) {
    bool has_range =
        is_editable(site) && site->evidence && !extent_is_empty(site->evidence->usage.mapped);
    if (has_range && is_in_function(site, frame) && found != fault->site &&
        (!found || site == fault->site ||
         extent_size(site->evidence->usage.mapped) > extent_size(found->evidence->usage.mapped)))
      found = site;
  }
  return found;
}

void draft_insert_before(const struct error_draft *draft, const char *start) {
  const struct seen_fault *fault = draft->fault;
  const struct location *innermost = NULL;
  FOR_EACH(const struct location, frame, fault->stack) {
    /* A kernel's own frames come first, up to its directive. */
    if (fault->by_kernel && !innermost &&
        !(fault->reader && frame->place.line == fault->reader->place.line))
      continue;
    innermost = innermost ? innermost : frame;
    const struct site *site = clause_in_scope(fault, frame);
    if (site) {
      cure_by_directive(draft, frame, start, site_subject(site), "");
      return;
    }
  }
  bool is_global =
      draft->site->origin == FROM_GLOBAL ||
      (fault->array && fault->array->storage == STORAGE_STATIC && !strchr(draft->subject, '['));
  cure_by_directive(
      draft, innermost, start, draft->subject,
      is_global ? ""
                : draft_at_site(draft, ", in that function's names for those of", draft->site));
}
