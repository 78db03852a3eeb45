#include "inside/audit/images.h"

#include "inside/audit/accesses.h"
#include "inside/audit/mirrors.h"
#include "inside/audit/shadow.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/memory.h"
#include "inside/core/tracer_lock.h"
#include "llvm/runtime/entries.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

static struct variable {
  struct span host;
  char *name;
} *variables;
static size_t variable_count;

/* The host may write a variable long before any device has loaded its copy. */
void images_note_library(const struct offload_library *library) {
  struct offload_entry entry;
  for (size_t i = 0; offload_entry_read(library, i, &entry); i++) {
    if (!entry.size || entry.flags & (ENTRY_LINK | ENTRY_INDIRECT | ENTRY_REQUIRES))
      continue;
    variables = reallocate(variables, (variable_count + 1) * sizeof *variables);
    size_t bytes = strlen(entry.name) + 1;
    struct span host = span_of(entry.address, entry.size);
    variables[variable_count++] =
        (struct variable){host, memcpy(allocate_zeroed(bytes), entry.name, bytes)};
    shadow_mark_pages(host);
    shadow_change(host, 0, HOST_WATCHED);
  }
}

/* The mapwise command looks for it under the same name in the session's folder. */
static void keep_copy(const char *path) {
  char kept[PATH_MAX];
  (void)snprintf(kept, sizeof kept, "%s%s", getenv(SESSION_VARIABLE), strrchr(path, '/'));
  int from = open(path, O_RDONLY | O_CLOEXEC),
      to = open(kept, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  ssize_t sent = 1;
  while (sent > 0)
    sent = sendfile(to, from, NULL, INT_MAX);
  ledger->out_of_space |= sent < 0;
  close(from);
  close(to);
}

static bool is_instrumented(void *image) {
  char (*canary)(const char *) = (char (*)(const char *))dlsym(image, "mapwise_audit_canary");
  canary_sang = false;
  if (canary)
    canary(canary_bait);
  return canary_sang;
}

static void mirror_variables(int device, void *image) {
  tracer_lock();
  for (size_t i = 0; i < variable_count; i++) {
    struct variable variable = variables[i];
    tracer_unlock();
    void *copy = dlsym(image, variable.name);
    tracer_lock();
    if (copy && (uintptr_t)copy != variable.host.begin)
      mirror_create_global(device, variable.host, (uintptr_t)copy, variable.name);
  }
  tracer_unlock();
}

void images_note_image(int device, const char *path) {
  void *image = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  bool instrumented = image && is_instrumented(image);
  tracer_lock();
  keep_copy(path);
  reference text = ledger_text(path);
  struct image_record *record = ledger_add(RECORD_IMAGE, sizeof *record);
  record->path = text;
  record->instrumented = instrumented;
  tracer_unlock();
  if (image)
    mirror_variables(device, image);
}
