/* The programs, libraries and device images that have hooks. Asking takes no lock. */
#pragma once

#include "base/span.h"
#include "inside/audit/layout.h"

struct hooked_module {
  struct span memory;
  bool is_image;
  const struct static_object *first_object, *objects_end; /* NULL without the compiler pass. */
  const struct hooked_module *next;
};

/* `address` is any in the module. Needs the lock. */
void hooked_module_add(const void *address, bool is_image, const struct static_object *first,
                       const struct static_object *end);

/* NULL for an address in any other module, or in none. */
const struct hooked_module *hooked_module_at(uintptr_t address);

/* A module may also hold host functions from objects that were compiled without hooks. */
bool function_has_hooks(const void *function);

/* The C and C++ libraries and the OpenMP runtime. */
bool is_system_module(const char *path);

/* Counts the calls into other code without hooks, which may use any pointer that it was ever given.
 */
extern _Atomic uint64_t library_calls;

/* False if some host code has not been through the compiler pass, which shows those calls. */
extern bool library_calls_are_seen;
