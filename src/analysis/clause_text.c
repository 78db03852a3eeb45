/* Writes proposals as OpenMP clauses, in the user's own terms. */
#include "analysis/findings.h"
#include "analysis/proposal.h"
#include "model/document.h"
#include "text/section.h"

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

char *section_text(const json_t *site, struct extent reach) {
  g_auto(section_t) section = section_parse(get_text(site, "expression"));
  int64_t row = site_row_elements(site);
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

static char *trimmed_text(const json_t *site, struct extent reach) {
  g_auto(section_t) section = section_parse(get_text(site, "expression"));
  int64_t row = site_row_elements(site);
  if (!section.length || !*section.length)
    return NULL;
  g_autofree char *lower = shifted(section.lower, reach.head / row);
  g_autofree char *length = shifted(section.length, -(reach.head + reach.tail) / row);
  return with_bounds(site, &section, lower, length);
}

/* The rows that hold some elements, where only the program can work out how long a row is. */
static char *variable_rows_text(const json_t *site, struct extent reach) {
  g_auto(section_t) section = section_parse(get_text(site, "expression"));
  uint64_t size = get_count(site, "element_size");
  g_autofree char *lower = reach.first
                               ? g_strdup_printf("%" PRIu64 " / sizeof %s[0]",
                                                 (uint64_t)reach.first * size, section.prefix)
                               : g_strdup("0");
  return g_strdup_printf("%s[%s:%" PRIu64 " / sizeof %s[0]%s%s + 1]", section.prefix, lower,
                         (uint64_t)reach.end * size - 1, section.prefix, reach.first ? " - " : "",
                         reach.first ? lower : "");
}

static char *cut_text(const json_t *site, struct cut cut) {
  if (cut.kind == FIXED && get_flag(site, "variable_rows") && cut.reach.first >= 0)
    return variable_rows_text(site, cut.reach);
  if (!cut.kind || !get_count(site, "row_elements"))
    return NULL;
  return cut.kind == FIXED ? section_text(site, cut.reach) : trimmed_text(site, cut.reach);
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
  if (!proposal->editable)
    return NULL;
  /* An update has no type that copies nothing, but an empty section does. */
  if (text_is(site, "directive", "target update") && !proposal->keeps[UP] &&
      !proposal->keeps[DOWN]) {
    g_autofree char *empty =
        get_count(site, "row_elements") ? section_text(site, (struct extent){0}) : NULL;
    return empty ? clause_text(site, get_text(site, "map_type"), empty) : NULL;
  }
  g_autofree char *item = cut_text(site, proposal->cut);
  if (!item && text_is(site, "map_type", type_text(proposal)))
    return NULL;
  return clause_text(site, type_text(proposal), item ? item : get_text(site, "expression"));
}
