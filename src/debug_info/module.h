/* Source lines and symbols of the traced program's files, through libdw. */
#pragma once

#include <elfutils/libdwfl.h>
#include <glib.h>
#include <stdbool.h>

struct module {
  Dwfl *session;
  Dwfl_Module *file;
  Dwarf *dwarf; /* NULL without debug information. */
  GArray *units;
  /* Indexes of what lies in a scope, by its entry's address. Each is made on first use. */
  GHashTable *scopes, *declarations;
};

/* Modules stay open, for the next look-up. NULL if the file cannot be read. */
struct module *module_open(const char *path);

/* The compilation unit that holds an address. */
bool module_unit_at(const struct module *module, Dwarf_Addr address, Dwarf_Die *unit);

/* The functions, inlined calls and blocks around an address, outermost first, as Dwarf_Die. */
GArray *module_scopes_at(const struct module *module, Dwarf_Addr address);

/* The folder that the code at an address was compiled in, or NULL. */
const char *module_folder_at(const struct module *module, Dwarf_Addr address);

const char *module_symbol_at(const struct module *module, Dwarf_Addr address);

/* An attribute that is a constant, or else 0. */
Dwarf_Word number_in(Dwarf_Die *die, unsigned name);
