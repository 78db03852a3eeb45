#include "llvm/runtime/image_file.h"

#include "llvm/image_path.h"

#include <link.h>
#include <unistd.h>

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
