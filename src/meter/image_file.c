#include "meter/image_file.h"

#include <link.h>
#include <string.h>
#include <unistd.h>

bool is_image_path(const char *path) {
  static const char prefix[] = "/tmp/tmpfile_";
  return strncmp(path, prefix, strlen(prefix)) == 0;
}

static int visit(struct dl_phdr_info *object, size_t size, void *file) {
  if (!is_image_path(object->dlpi_name) || access(object->dlpi_name, F_OK))
    return 0;
  *(struct image_file *)file = (struct image_file){object->dlpi_name};
  return 1;
}

bool image_file_find_new(struct image_file *file) {
  return dl_iterate_phdr(visit, file) != 0;
}

void image_file_remove(const struct image_file *file) {
  unlink(file->path);
}
