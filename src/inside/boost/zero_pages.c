#include "inside/boost/zero_pages.h"

#include "base/basics.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Bits of an entry in /proc/self/pagemap. */
static const uint64_t is_present = 1ULL << 63, is_file_or_shared = 1ULL << 61,
                      is_write_protected = 1ULL << 57, is_exclusive = 1ULL << 56;

enum { PAGES_PER_READ = 512, SAMPLES = 2 };

static int page_map;
static size_t page_bytes;

static void open_page_map(void) {
  page_map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  page_bytes = (size_t)sysconf(_SC_PAGESIZE);
}

static bool read_entries(size_t page, size_t count, uint64_t *entries) {
  size_t bytes = count * sizeof *entries;
  return pread(page_map, entries, bytes, (off_t)(page * sizeof *entries)) == (ssize_t)bytes;
}

/* A write would replace such a page anyway, so nothing can depend on which page it is. */
static bool is_zero_page(size_t page, uint64_t entry) {
  const char *data = (const char *)(page * page_bytes);
  return (entry & (is_present | is_file_or_shared | is_write_protected | is_exclusive)) ==
             is_present &&
         *data == 0 && memcmp(data, data + 1, page_bytes - 1) == 0;
}

static bool sample_has_zero_page(size_t first, size_t end) {
  for (size_t i = 1; i <= SAMPLES; i++) {
    size_t page = first + (end - 1 - first) * i / SAMPLES;
    uint64_t entry;
    if (read_entries(page, 1, &entry) && is_zero_page(page, entry))
      return true;
  }
  return false;
}

static void unmap(size_t first, size_t end) {
  if (first < end)
    madvise((void *)(first * page_bytes), (end - first) * page_bytes, MADV_DONTNEED);
}

void unmap_zero_pages(char *memory, size_t bytes) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_page_map);
  size_t page = divide_up((uintptr_t)memory, page_bytes),
         end = ((uintptr_t)memory + bytes) / page_bytes;
  if (page >= end || !sample_has_zero_page(page, end))
    return;
  uint64_t entries[PAGES_PER_READ];
  size_t run_start = page;
  for (size_t count;
       (count = min_size(end - page, PAGES_PER_READ)) && read_entries(page, count, entries);)
    for (size_t i = 0; i < count; i++, page++)
      if (!is_zero_page(page, entries[i])) {
        unmap(run_start, page);
        run_start = page + 1;
      }
  unmap(run_start, page);
}
