#include "inside/boost/counts.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct boost_counts *summary_counts;

__attribute__((constructor)) static void map_counts(void) {
  const char *path = getenv(BOOST_COUNTS_VARIABLE);
  int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
  if (file < 0)
    return;
  struct stat status;
  if (fstat(file, &status) == 0 && status.st_size == sizeof *summary_counts) {
    void *counts = mmap(NULL, sizeof *summary_counts, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    summary_counts = counts == MAP_FAILED ? NULL : counts;
  }
  close(file);
}
