/* The calls that an address lies in, inlined ones included. */
#pragma once

#include "debug_info/module.h"

/* The texts belong to the module. */
struct source_frame {
  const char *file;   /* As the compiler was given it, where that can be told. */
  const char *folder; /* Where it was compiled, or NULL. */
  const char *function;
  unsigned line, column; /* The column is 0 if it is not known. */
  bool in_fortran;
};

bool module_is_fortran_at(const struct module *module, Dwarf_Addr address);

/* Of struct source_frame, the innermost first. Frames without a line, and those in system headers,
 * are left out. */
GArray *module_frames_at(const struct module *module, Dwarf_Addr address);
