/* The programs and libraries that are loaded. A signal handler may ask about them. */
#pragma once

#include "base/span.h"

struct module_place {
  const char *name; /* Empty for the main program. */
  uintptr_t offset;
  struct span memory; /* All of the module. */
};

/* Finds the program or library whose code or data holds an address. */
bool module_of(uintptr_t address, struct module_place *place);
