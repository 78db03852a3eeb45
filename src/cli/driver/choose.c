#include "cli/driver/choose.h"

#include "variants/variant.h"

/* Workloads and variants both start with their name. */
static bool choose_parts(const char *what, const char *list, const void *const *parts, size_t count,
                         GPtrArray *chosen, GError **error) {
  g_autofree const char **names = g_new0(const char *, count + 1);
  for (size_t i = 0; i < count; i++)
    names[i] = *(const char *const *)parts[i];
  bool all = !list || strcmp(list, "all") == 0;
  g_auto(GStrv) wanted = all ? g_strdupv((char **)names) : g_strsplit(list, ",", -1);
  for (char **name = wanted; *name; name++) {
    size_t index = 0;
    if (!choose_name(what, g_strstrip(*name), names, &index, error))
      return false;
    if (!g_ptr_array_find(chosen, parts[index], NULL))
      g_ptr_array_add(chosen, (void *)parts[index]);
  }
  return chosen->len > 0 || set_error(error, "--%s is empty; see 'mapwise list'", what);
}

bool choose_workloads(const char *list, GPtrArray *chosen, GError **error) {
  return choose_parts("workload", list, (const void *const *)workloads, workload_count, chosen,
                      error);
}

bool choose_variants(const char *list, GPtrArray *chosen, GError **error) {
  return choose_parts("variant", list, (const void *const *)variants, variant_count, chosen, error);
}
