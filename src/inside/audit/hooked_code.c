#include "inside/audit/hooked_code.h"

#include "base/basics.h"
#include "inside/core/memory.h"
#include "inside/core/modules.h"

#include <string.h>

static const struct hooked_module *_Atomic modules;
_Atomic uint64_t library_calls;
bool library_calls_are_seen = true;

void hooked_module_add(const void *address, bool is_image, const struct static_object *first,
                       const struct static_object *end) {
  struct module_place place;
  if (!module_of((uintptr_t)address, &place))
    return;
  library_calls_are_seen &= is_image || first;
  /* One that was unloaded may have had the same addresses. */
  for (const struct hooked_module *old = modules; old; old = old->next)
    if (span_size(span_overlap(old->memory, place.memory))) {
      *(struct hooked_module *)old =
          (struct hooked_module){place.memory, is_image, first, end, old->next};
      return;
    }
  struct hooked_module *module = allocate_forever(sizeof *module);
  *module = (struct hooked_module){place.memory, is_image, first, end, modules};
  modules = module;
}

const struct hooked_module *hooked_module_at(uintptr_t address) {
  const struct hooked_module *module = modules;
  while (module && !span_contains(module->memory, span_at(address)))
    module = module->next;
  return module;
}

bool function_has_hooks(const void *function) {
  uint64_t mark = 0;
  if (hooked_module_at((uintptr_t)function))
    memcpy(&mark, (const char *)function - sizeof mark, sizeof mark);
  return mark == HOOKED_FUNCTION_MARK;
}

bool is_system_module(const char *path) {
  static const char *const names[] = {"/libc.so",  "/libm.so",   "/libomp",           "/libstdc++",
                                      "/libc++",   "/libgcc_s",  "/ld-linux",         "/libatomic.",
                                      "/libmvec.", "linux-vdso", "/libmapwise-audit."};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (strstr(path, names[i]))
      return true;
  return false;
}
