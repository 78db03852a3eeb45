/* Writes proposals as OpenMP clauses, in the user's own terms. */
#include "analysis/proposal.h"
#include "analysis/section.h"
#include "report/document.h"

/* `expression + amount`, or a number if the expression is one. */
static char *shifted(const char *expression, int64_t amount) {
  int64_t number = 0;
  if (!expression || !*expression ||
      g_ascii_string_to_signed(expression, 10, 0, G_MAXINT32, &number, NULL))
    return g_strdup_printf("%" PRId64, number + amount);
  if (amount == 0)
    return g_strdup(expression);
  bool plain = !strpbrk(expression, "<>&|^?=,");
  return g_strdup_printf("%s%s%s %c %" PRId64, plain ? "" : "(", expression, plain ? "" : ")",
                         amount < 0 ? '-' : '+', ABS(amount));
}

static char *with_bounds(const json_t *site, const struct section *section, const char *lower,
                         const char *length) {
  return g_strdup_printf("%s[%s:%s]%s", section->prefix, lower, length,
                         *section->suffix ? section->suffix : get_text(site, "row_shape"));
}

char *section_text(const json_t *site, struct reach reach) {
  g_auto(section_t) section = section_parse(get_text(site, "expression"));
  int64_t row = (int64_t)MIN(get_count(site, "row_elements"), 1ULL << 52);
  if (!row)
    return g_strdup_printf("%s %" PRId64 " to %" PRId64,
                           get_count(site, "element_size") ? "elements" : "bytes", reach.first,
                           reach.end - 1);
  int64_t first = reach.first / row - (reach.first % row < 0),
          end = reach.end / row + (reach.end % row > 0);
  /* Where element 0 could not be found, elements count from the section's own lower bound. */
  g_autofree char *lower =
      shifted(get_flag(site, "counted_from_lower_bound") ? section.lower : NULL, first);
  g_autofree char *length = shifted(NULL, end - first);
  return with_bounds(site, &section, lower, length);
}

static char *trimmed_text(const json_t *site, struct reach reach) {
  g_auto(section_t) section = section_parse(get_text(site, "expression"));
  int64_t row = (int64_t)MIN(get_count(site, "row_elements"), 1ULL << 52);
  if (!section.length || !*section.length)
    return NULL;
  g_autofree char *lower = shifted(section.lower, reach.head / row);
  g_autofree char *length = shifted(section.length, -(reach.head + reach.tail) / row);
  return with_bounds(site, &section, lower, length);
}

char *clause_text(const json_t *site, const char *map_type, const char *item) {
  const char *modifiers = get_text(site, "modifiers");
  if (text_is(site, "directive", "target update"))
    return g_strdup_printf("%s(%s%s%s)", map_type, modifiers, *modifiers ? ": " : "", item);
  return g_strdup_printf("map(%s%s%s: %s)", modifiers, *modifiers ? ", " : "", map_type, item);
}

static const char *type_text(const struct proposal *proposal) {
  if (proposal->keeps[UP] || proposal->keeps[DOWN])
    return !proposal->keeps[DOWN] ? "to" : proposal->keeps[UP] ? "tofrom" : "from";
  if (!proposal->had[UP] && !proposal->had[DOWN])
    return get_text(proposal->site, "map_type");
  return text_is(proposal->site, "directive", "target exit data") ? "release" : "alloc";
}

char *proposal_clause(const struct proposal *proposal) {
  const json_t *site = proposal->site;
  bool can_cut = get_count(site, "row_elements") > 0;
  if (!proposal->editable)
    return NULL;
  /* An update has no type that copies nothing, but an empty section does. */
  if (text_is(site, "directive", "target update") && !proposal->keeps[UP] &&
      !proposal->keeps[DOWN]) {
    g_autofree char *empty = can_cut ? section_text(site, (struct reach){0}) : NULL;
    return empty ? clause_text(site, get_text(site, "map_type"), empty) : NULL;
  }
  g_autofree char *item = !can_cut || !proposal->cut.kind ? NULL
                          : proposal->cut.kind == FIXED   ? section_text(site, proposal->cut.reach)
                                                          : trimmed_text(site, proposal->cut.reach);
  if (!item && text_is(site, "map_type", type_text(proposal)))
    return NULL;
  return clause_text(site, type_text(proposal), item ? item : get_text(site, "expression"));
}
