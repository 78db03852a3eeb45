#include "analysis/clause_text.h"

#include "text/fortran_item.h"
#include "text/section.h"

#include <inttypes.h>

/* `expression + amount`, or a number if the expression is one. */
static const char *shifted(struct storage *storage, const char *expression, int64_t amount) {
  int64_t number = 0;
  if (!expression || !*expression ||
      g_ascii_string_to_signed(expression, 10, 0, G_MAXINT32, &number, NULL))
    return storage_printf(storage, "%" PRId64, number + amount);
  if (amount == 0)
    return expression;
  bool plain =
      !strpbrk(expression, "<>&|^?=") && !*next_separator(expression, strchr(expression, 0), ',');
  return storage_printf(storage, "%s%s%s %c %" PRId64, plain ? "" : "(", expression,
                        plain ? "" : ")", amount < 0 ? '-' : '+', ABS(amount));
}

static const char *with_bounds(struct storage *storage, const struct site *site,
                               const struct section *section, const char *lower,
                               const char *length) {
  return storage_printf(storage, "%s[%s:%s]%s", section->prefix, lower, length,
                        *section->suffix ? section->suffix : site->row_shape);
}

/* `lbound` or `ubound` of a Fortran array's dimension of rows. */
static const char *bound_call(struct storage *storage, const struct site *site, const char *which) {
  return storage_printf(storage, "%s(%s, %zu)", which, site->variable,
                        strlen(site->row_shape) / strlen(":, ") + 1);
}

static const char *fortran_section(struct storage *storage, const struct site *site,
                                   const char *lower, const char *upper) {
  g_auto(fortran_item_t) item = fortran_item_parse(site_subject(site));
  return storage_printf(storage, "%s(%s%s:%s%s)", item.array, site->row_shape, lower, upper,
                        item.fixed);
}

/* The index of a Fortran array's row, counted from 0. */
static const char *fortran_index(struct storage *storage, const struct site *site, int64_t row) {
  return site->counted_from_lower_bound
             ? shifted(storage, bound_call(storage, site, "lbound"), row)
             : shifted(storage, NULL, (int64_t)((uint64_t)site->lower_bound + (uint64_t)row));
}

static const char *trimmed_fortran_text(struct storage *storage, const struct site *site,
                                        int64_t head, int64_t tail) {
  g_auto(fortran_item_t) item = fortran_item_parse(site_subject(site));
  return fortran_section(
      storage, site,
      *item.lower ? shifted(storage, item.lower, head) : fortran_index(storage, site, head),
      shifted(storage, *item.upper ? item.upper : bound_call(storage, site, "ubound"), -tail));
}

const char *section_text(struct storage *storage, const struct site *site, struct extent extent) {
  g_auto(section_t) section = section_parse(site->expression);
  int64_t row = site_row_elements(site);
  if (!row)
    return storage_printf(storage, "%s %" PRId64 " to %" PRId64,
                          site->element_size ? "elements" : "bytes", extent.first, extent.end - 1);
  int64_t first = extent.first / row - (extent.first % row < 0),
          end = extent.end / row + (extent.end % row > 0);
  if (site->language == FORTRAN)
    return fortran_section(storage, site, fortran_index(storage, site, first),
                           fortran_index(storage, site, end - 1));
  /* Where element 0 could not be found, elements count from the section's own lower bound. */
  return with_bounds(storage, site, &section,
                     shifted(storage, site->counted_from_lower_bound ? section.lower : NULL, first),
                     shifted(storage, NULL, end - first));
}

const char *trimmed_text(struct storage *storage, const struct site *site, struct extent extent) {
  g_auto(section_t) section = section_parse(site_subject(site));
  int64_t row = site_row_elements(site);
  if (row && site->language == FORTRAN)
    return trimmed_fortran_text(storage, site, extent.head / row, extent.tail / row);
  if (!row || !section.length || !*section.length)
    return NULL;
  return with_bounds(storage, site, &section, shifted(storage, section.lower, extent.head / row),
                     shifted(storage, section.length, -(extent.head + extent.tail) / row));
}

const char *variable_rows_text(struct storage *storage, const struct site *site,
                               struct extent extent) {
  g_auto(section_t) section = section_parse(site->expression);
  uint64_t first_byte = (uint64_t)extent.first * site->element_size,
           last_byte = (uint64_t)extent.end * site->element_size - 1;
  const char *array = section.prefix;
  if (extent.first == 0)
    return storage_printf(storage, "%s[0:%" PRIu64 " / sizeof %s[0] + 1]", array, last_byte, array);
  const char *lower = storage_printf(storage, "%" PRIu64 " / sizeof %s[0]", first_byte, array);
  return storage_printf(storage, "%s[%s:%" PRIu64 " / sizeof %s[0] - %s + 1]", array, lower,
                        last_byte, array, lower);
}

const char *clause_text(struct storage *storage, const struct site *site, enum map_type type,
                        const char *item) {
  const char *modifiers = site->modifiers;
  if (site->directive == TARGET_UPDATE)
    return storage_printf(storage, "%s(%s%s%s)", map_type_name(type), modifiers,
                          *modifiers ? ": " : "", item);
  return storage_printf(storage, "map(%s%s%s: %s)", modifiers, *modifiers ? ", " : "",
                        map_type_name(type), item);
}

const char *in_language(struct storage *storage, enum language language, const char *text) {
  g_autoptr(GString) written = g_string_new(text);
  if (language == FORTRAN)
    g_string_replace(written, "#pragma omp", "!$omp", 0);
  return storage_text(storage, written->str);
}
