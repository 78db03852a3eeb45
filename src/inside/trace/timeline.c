#include "inside/trace/timeline.h"

#include "base/basics.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/settings.h"

#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

/* One window of the file is in memory at a time. */
static const size_t window_bytes = MIB;
static struct timeline_entry *window;
static size_t filled, windows;
static pid_t writer;

static void next_window(void) {
  if (window)
    munmap(window, window_bytes);
  window = NULL;
  filled = 0;
  char path[PATH_MAX];
  ledger_path(path, TIMELINE_SUFFIX);
  off_t offset = (off_t)(windows++ * window_bytes);
  int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  void *memory = file >= 0 && posix_fallocate(file, offset, (off_t)window_bytes) == 0
                     ? mmap(NULL, window_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, offset)
                     : MAP_FAILED;
  if (file >= 0)
    close(file);
  if (memory == MAP_FAILED)
    ledger->out_of_space = true;
  else
    window = memory;
}

void timeline_add(const struct site_record *site, const struct event *event, uint64_t start,
                  uint64_t ticks) {
  if (writer != ledger->process) {
    writer = ledger->process;
    windows = 0;
    if (tracer_settings()->timeline)
      next_window();
  }
  if (window && filled == window_bytes / sizeof *window)
    next_window();
  if (!window)
    return;
  static _Thread_local pid_t thread;
  if (!thread)
    thread = gettid();
  window[filled] =
      (struct timeline_entry){start, ticks, event->bytes, 0, (uint32_t)thread, event->kind};
  atomic_signal_fence(memory_order_release);
  window[filled++].site = ledger_reference(site);
}
