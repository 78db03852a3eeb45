#include "meter/image_file.h"

#include <link.h>
#include <string.h>
#include <unistd.h>

bool is_image_path(const char *path) {
  static const char prefix[] = "/tmp/tmpfile_";
  return strncmp(path, prefix, strlen(prefix)) == 0;
}

static int visit(struct dl_phdr_info *object, size_t size, void *path) {
  if (!is_image_path(object->dlpi_name) || access(object->dlpi_name, F_OK))
    return 0;
  *(const char **)path = object->dlpi_name;
  return 1;
}

const char *image_file_find_new(void) {
  const char *path = NULL;
  dl_iterate_phdr(visit, (void *)&path);
  return path;
}
