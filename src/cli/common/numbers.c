#include "cli/common/numbers.h"

#include "text/error.h"
#include "text/units.h"

#include <math.h>

/* Reads a plain decimal number, and returns what follows it, or NULL. */
static const char *read_number(const char *text, long double *value) {
  char *end = NULL;
  *value = strtold(text, &end);
  bool decimal = (size_t)(end - text) <= strspn(text, "0123456789.eE+-");
  return (g_ascii_isdigit(*text) || *text == '.') && end > text && decimal ? end : NULL;
}

static long double factor_of(const char *suffix) {
  static const char prefixes[] = "KMGTPE";
  long double factor = 1;
  const char *prefix = *suffix ? strchr(prefixes, g_ascii_toupper(*suffix)) : NULL;
  if (prefix && *suffix != 'e') {
    bool binary = suffix[1] == 'i';
    factor = powl(binary ? 1024 : 1000, prefix - prefixes + 1);
    suffix += 1 + binary;
  }
  return !*suffix || strcmp(suffix, "B") == 0 ? factor : 0;
}

bool parse_count(const char *option, const char *text, size_t least, size_t most, size_t *count,
                 GError **error) {
  long double value = 0;
  const char *suffix = read_number(text, &value);
  if (!suffix || factor_of(suffix) == 0)
    return set_error(error, "%s: '%s' is not a count; write one like 1000, 1e6, 4k or 64Mi", option,
                     text);
  value *= factor_of(suffix);
  if (value > (long double)most)
    return set_error(error, "%s: %s is too large; the most is %s", option, text,
                     as_elements(most).text);
  if (fabsl(value - roundl(value)) > value * 1e-18L)
    return set_error(error, "%s: %s is not a whole number", option, text);
  *count = (size_t)roundl(value);
  return *count >= least || set_error(error, "%s must be at least %zu", option, least);
}

bool parse_percent(const char *option, const char *text, double *percent, GError **error) {
  long double value = 0;
  const char *suffix = read_number(text, &value);
  *percent = (double)value;
  return (suffix && strcmp(suffix, "%") == 0 && isfinite(*percent)) ||
         set_error(error, "%s: '%s' is not a percentage; write one like 50%% or 2.5%%", option,
                   text);
}

bool parse_share(const char *option, const char *text, size_t whole, size_t *count,
                 GError **error) {
  if (!g_str_has_suffix(text, "%"))
    return parse_count(option, text, 0, SIZE_MAX / 2, count, error) &&
           (*count <= whole ||
            set_error(error, "%s %s is more than --size %zu", option, text, whole));
  double percent = 0;
  if (!parse_percent(option, text, &percent, error))
    return false;
  /* The small excess keeps 29% of 100 from rounding down to 28. */
  *count = MIN(whole, (size_t)floorl((long double)whole * MIN(percent, 100) / 100 * (1 + 1e-15L)));
  return percent <= 100 || set_error(error, "%s: %s is more than 100%%", option, text);
}
