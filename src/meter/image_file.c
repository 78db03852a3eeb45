#include "meter/image_file.h"

#include <link.h>
#include <string.h>
#include <unistd.h>

static const char prefix[] = "/tmp/tmpfile_";

static int visit(struct dl_phdr_info *object, size_t size, void *file) {
  if (strncmp(object->dlpi_name, prefix, strlen(prefix)) != 0 || access(object->dlpi_name, F_OK))
    return 0;
  *(struct image_file *)file = (struct image_file){object->dlpi_name, object->dlpi_addr};
  return 1;
}

bool image_file_find_new(struct image_file *file) {
  return dl_iterate_phdr(visit, file) != 0;
}

void image_file_remove(const struct image_file *file) {
  unlink(file->path);
}
