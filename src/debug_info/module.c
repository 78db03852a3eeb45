#include "debug_info/module.h"

#include <dwarf.h>

/* Code that belongs to a unit, a function or a block. */
struct code_range {
  Dwarf_Addr begin, end;
  Dwarf_Die owner;
};

static int by_address(const void *left, const void *right) {
  const struct code_range *a = left, *b = right;
  return a->end <= b->begin ? -1 : a->begin >= b->end;
}

static void add_ranges(GArray *ranges, Dwarf_Die *owner) {
  struct code_range range = {.owner = *owner};
  Dwarf_Addr base;
  for (ptrdiff_t next = 0; (next = dwarf_ranges(owner, next, &base, &range.begin, &range.end)) > 0;)
    if (range.begin > 1 && range.begin < range.end)
      g_array_append_val(ranges, range);
}

static bool owner_at(GArray *ranges, Dwarf_Addr address, Dwarf_Die *owner) {
  guint index = 0;
  if (!g_array_binary_search(ranges, &(struct code_range){address, address + 1}, by_address,
                             &index))
    return false;
  *owner = g_array_index(ranges, struct code_range, index).owner;
  return true;
}

/* Clang writes no address index, which libdw's own look-ups need. */
static void index_units(struct module *module) {
  Dwarf_Die die;
  for (Dwarf_CU *unit = NULL;
       dwarf_get_units(module->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
    add_ranges(module->units, &die);
  g_array_sort(module->units, by_address);
}

/* The standard search would ask debuginfod servers, over the network. */
static int no_separate_file(Dwfl_Module *file, void **data, const char *name, Dwarf_Addr base,
                            const char *path, const char *link, GElf_Word checksum, char **found) {
  return -1;
}

static struct module *load(const char *path) {
  static const Dwfl_Callbacks callbacks = {.find_debuginfo = no_separate_file};
  Dwfl *session = dwfl_begin(&callbacks);
  Dwfl_Module *file = session ? dwfl_report_elf(session, path, path, -1, 0, true) : NULL;
  if (!file || dwfl_report_end(session, NULL, NULL) != 0) {
    dwfl_end(session);
    return NULL;
  }
  struct module *module = g_new0(struct module, 1);
  Dwarf_Addr bias;
  *module = (struct module){session,
                            file,
                            dwfl_module_getdwarf(file, &bias),
                            g_array_new(false, false, sizeof(struct code_range)),
                            g_hash_table_new(NULL, NULL),
                            g_hash_table_new(NULL, NULL)};
  if (module->dwarf)
    index_units(module);
  return module;
}

struct module *module_open(const char *path) {
  static GHashTable *modules;
  if (!modules)
    modules = g_hash_table_new(g_str_hash, g_str_equal);
  if (!g_hash_table_contains(modules, path))
    g_hash_table_insert(modules, g_strdup(path), load(path));
  return g_hash_table_lookup(modules, path);
}

bool module_unit_at(const struct module *module, Dwarf_Addr address, Dwarf_Die *unit) {
  return module && owner_at(module->units, address, unit);
}

static void add_inner_ranges(GArray *ranges, Dwarf_Die *parent) {
  Dwarf_Die child;
  for (int done = dwarf_child(parent, &child); !done; done = dwarf_siblingof(&child, &child))
    if (dwarf_tag(&child) == DW_TAG_namespace)
      add_inner_ranges(ranges, &child);
    else
      add_ranges(ranges, &child);
}

static GArray *inner_ranges(const struct module *module, Dwarf_Die *scope) {
  GArray *ranges = g_hash_table_lookup(module->scopes, scope->addr);
  if (!ranges) {
    ranges = g_array_new(false, false, sizeof(struct code_range));
    add_inner_ranges(ranges, scope);
    g_array_sort(ranges, by_address);
    g_hash_table_insert(module->scopes, scope->addr, ranges);
  }
  return ranges;
}

GArray *module_scopes_at(const struct module *module, Dwarf_Addr address) {
  GArray *scopes = g_array_new(false, false, sizeof(Dwarf_Die));
  Dwarf_Die scope;
  if (module_unit_at(module, address, &scope))
    while (owner_at(inner_ranges(module, &scope), address, &scope))
      g_array_append_val(scopes, scope);
  return scopes;
}

const char *module_folder_at(const struct module *module, Dwarf_Addr address) {
  Dwarf_Die unit;
  Dwarf_Attribute attribute;
  return module_unit_at(module, address, &unit)
             ? dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute))
             : NULL;
}

Dwarf_Word number_in(Dwarf_Die *die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
  return number;
}

const char *module_symbol_at(const struct module *module, Dwarf_Addr address) {
  return module ? dwfl_module_addrname(module->file, address) : NULL;
}
