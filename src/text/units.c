#include "text/units.h"

#include "base/basics.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *const binary_prefixes[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};

struct label label_of(const char *format, ...) {
  struct label label;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(label.text, sizeof label.text, format, arguments);
  va_end(arguments);
  return label;
}

static struct label three_digits(double value, const char *separator, const char *unit) {
  int decimals = value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return label_of("%.*f%s%s", decimals, value, separator, unit);
}

struct label as_count(uint64_t count) {
  struct label digits = label_of("%" PRIu64, count), label = {0};
  size_t length = strlen(digits.text);
  for (size_t i = 0, out = 0; i < length; i++) {
    if (i > 0 && (length - i) % 3 == 0)
      label.text[out++] = ',';
    label.text[out++] = digits.text[i];
  }
  return label;
}

struct label as_elements(uint64_t elements) {
  size_t prefix = 0;
  for (; elements > 0 && elements % KIB == 0; elements /= KIB)
    prefix++;
  return label_of("%s%s", as_count(elements).text, binary_prefixes[prefix]);
}

struct label as_bytes(uint64_t bytes) {
  if (bytes < 10 * KIB)
    return label_of("%s B", as_count(bytes).text);
  double value = (double)bytes;
  size_t prefix = 0;
  for (; value >= KIB; prefix++)
    value /= KIB;
  return three_digits(value, " ", label_of("%sB", binary_prefixes[prefix]).text);
}

struct label as_seconds(double seconds) {
  if (seconds >= 0.9995)
    return three_digits(seconds, " ", "s");
  return seconds >= 0.9995e-3 ? three_digits(seconds * 1e3, " ", "ms")
                              : three_digits(seconds * 1e6, " ", "us");
}

struct label as_ratio(double ratio) {
  return three_digits(ratio, "", "x");
}

struct label as_plural(uint64_t count, const char *one, const char *many) {
  return label_of("%s %s", as_count(count).text, count == 1 ? one : many);
}
