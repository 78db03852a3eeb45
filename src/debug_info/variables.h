/* Finds the declaration behind a name in a map clause. */
#pragma once

#include "debug_info/module.h"

/* Where a name is used. */
struct use {
  const struct module *module;
  Dwarf_Addr address;
  const char *function;
  unsigned declared; /* The line that the compiler gives for the name's declaration. */
};

/* False if it is unknown or in doubt. */
bool variable_type(const struct use *use, const char *name, Dwarf_Die *type);

/* The same for a struct's member, when its struct cannot be found. */
bool any_member_type(const struct module *module, const char *name, Dwarf_Die *type);

/* A declaration's type, without typedefs, qualifiers or references. */
bool type_of(Dwarf_Die *declaration, Dwarf_Die *type);
