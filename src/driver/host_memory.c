#include "driver/host_memory.h"

#include "base/basics.h"

#include <glib.h>

/* The number after `label` in a file, or SIZE_MAX. */
static size_t read_number(const char *path, const char *label) {
  g_autofree char *text = NULL;
  const char *found = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;
  if (!found)
    return SIZE_MAX;
  char *end = NULL;
  size_t number = g_ascii_strtoull(found + strlen(label), &end, 10);
  return end == found + strlen(label) ? SIZE_MAX : number;
}

static size_t control_group_limit(void) {
  g_autofree char *groups = NULL;
  size_t limit = SIZE_MAX;
  if (!g_file_get_contents("/proc/self/cgroup", &groups, NULL, NULL) || !strstr(groups, "0::/"))
    return limit;
  char *group = g_strchomp(strstr(groups, "0::/") + strlen("0::"));
  for (char *slash = strchr(group, '\0'); slash; slash = strrchr(group, '/')) {
    *slash = '\0';
    g_autofree char *path = g_strconcat("/sys/fs/cgroup", group, "/memory.max", NULL);
    limit = min_size(limit, read_number(path, ""));
  }
  return limit;
}

size_t host_memory_available(void) {
  size_t kib = read_number("/proc/meminfo", "MemAvailable:");
  return min_size(kib == SIZE_MAX ? kib : kib * KIB, control_group_limit());
}
