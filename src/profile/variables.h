/* Finds the declaration behind a name in a map clause. */
#pragma once

#include "profile/debug_info.h"

/* The type of the variable `name` that the code at `address` sees. `line` is where the compiler
 * says that it was declared. */
bool variable_type(struct module *module, Dwarf_Addr address, const char *name, unsigned line, Dwarf_Die *type);

/* The same for a struct's member, when its struct cannot be found. */
bool any_member_type(struct module *module, const char *name, Dwarf_Die *type);

/* A declaration's type, without typedefs, qualifiers or references. */
bool type_of(Dwarf_Die *declaration, Dwarf_Die *type);
