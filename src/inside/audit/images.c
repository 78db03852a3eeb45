#include "inside/audit/images.h"

#include "inside/audit/buffers.h"
#include "inside/audit/hooked_code.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/memory.h"
#include "inside/core/settings.h"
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

/* What the entry tables declare for the device: variables, and functions to be called indirectly.
 */
static struct declared_symbol {
  struct span host;
  int32_t flags;
  char *name;
  uintptr_t target; /* The entry of a `link` variable is a pointer to it. */
} *symbols;
static size_t symbol_count;

const char self_test_address[1];
_Thread_local bool self_test_passed;

void images_note_library(const struct offload_library *library) {
  struct offload_entry entry;
  for (size_t i = 0; offload_entry_read(library, i, &entry); i++) {
    if (!entry.size || entry.flags & ENTRY_REQUIRES)
      continue;
    symbols = reallocate(symbols, (symbol_count + 1) * sizeof *symbols);
    size_t bytes = strlen(entry.name) + 1;
    struct span host = span_of(entry.address, entry.size);
    symbols[symbol_count++] =
        (struct declared_symbol){host, entry.flags & (ENTRY_LINK | ENTRY_INDIRECT),
                                 memcpy(allocate_forever(bytes), entry.name, bytes),
                                 entry.flags & ENTRY_LINK ? *(uintptr_t *)entry.address : 0};
    /* The host may write a variable long before any device has loaded its copy. */
    if (!symbols[symbol_count - 1].flags) {
      shadow_mark_pages(host, CARD_MARKED);
      shadow_change(host, 0, HOST_WATCHED);
    }
  }
}

const char *images_link_variable(uintptr_t host) {
  for (const struct declared_symbol *symbol = symbols; symbol < symbols + symbol_count; symbol++)
    if (symbol->flags == ENTRY_LINK && symbol->target == host)
      return symbol->name;
  return NULL;
}

bool images_is_indirect(uintptr_t function) {
  for (const struct declared_symbol *symbol = symbols; symbol < symbols + symbol_count; symbol++)
    if (symbol->flags & ENTRY_INDIRECT && symbol->host.begin == function)
      return true;
  return false;
}

/* The mapwise command looks for it under the same name in the session's folder. */
static void keep_copy(const char *path) {
  char kept[PATH_MAX];
  (void)snprintf(kept, sizeof kept, "%s%s", tracer_settings()->session, strrchr(path, '/'));
  int from = open(path, O_RDONLY | O_CLOEXEC),
      to = open(kept, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  ssize_t sent = 1;
  while (sent > 0)
    sent = sendfile(to, from, NULL, INT_MAX);
  ledger->out_of_space |= sent < 0;
  close(from);
  close(to);
}

static bool is_instrumented(char (*self_test)(const char *)) {
  self_test_passed = false;
  if (self_test)
    self_test(self_test_address);
  return self_test_passed;
}

static void add_variables(int device, void *image) {
  tracer_lock();
  for (size_t i = 0; i < symbol_count; i++) {
    struct declared_symbol symbol = symbols[i];
    tracer_unlock();
    uintptr_t *copy = dlsym(image, symbol.name);
    tracer_lock();
    if (!copy || (uintptr_t)copy == symbol.host.begin)
      continue;
    if (!symbol.flags)
      buffer_create_global(device, symbol.host, (uintptr_t)copy, symbol.name);
    /* Until it is mapped, a kernel would follow a null pointer. This one says which variable. */
    else if (symbol.flags == ENTRY_LINK && !*copy)
      *copy = symbol.target;
  }
  tracer_unlock();
}

void images_note_image(int device, const char *path) {
  void *image = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  void *self_test = image ? dlsym(image, "mapwise_audit_self_test") : NULL;
  bool instrumented = is_instrumented((char (*)(const char *))self_test);
  tracer_lock();
  if (instrumented)
    hooked_module_add(self_test, true, NULL, NULL);
  keep_copy(path);
  reference text = ledger_text(path);
  struct image_record *record = ledger_add(RECORD_IMAGE, sizeof *record);
  record->path = text;
  record->instrumented = instrumented;
  tracer_unlock();
  if (image)
    add_variables(device, image);
}
