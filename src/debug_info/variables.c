#include "debug_info/variables.h"

#include <dwarf.h>

bool type_of(Dwarf_Die *declaration, Dwarf_Die *type) {
  Dwarf_Attribute attribute;
  if (!dwarf_formref_die(dwarf_attr_integrate(declaration, DW_AT_type, &attribute), type) ||
      dwarf_peel_type(type, type) != 0)
    return false;
  int tag = dwarf_tag(type);
  return (tag != DW_TAG_reference_type && tag != DW_TAG_rvalue_reference_type) ||
         type_of(type, type);
}

static bool is_variable(Dwarf_Die *die) {
  return dwarf_tag(die) == DW_TAG_variable || dwarf_tag(die) == DW_TAG_formal_parameter;
}

/* An index lists declarations under keys: "x:12" for a variable x of line 12, "x@f" for one of
 * function f, "::x" for a global and ".x" for a member. This takes over `key`. */
static void file_under(GHashTable *index, char *key, const Dwarf_Die *declaration) {
  GArray *list = g_hash_table_lookup(index, key);
  if (list)
    g_free(key);
  else
    g_hash_table_insert(index, key, list = g_array_new(false, false, sizeof(Dwarf_Die)));
  g_array_append_vals(list, declaration, 1);
}

static void file_by_line(GHashTable *index, const char *name, Dwarf_Die *variable) {
  int line = 0;
  if (dwarf_decl_line(variable, &line) == 0)
    file_under(index, g_strdup_printf("%s:%d", name, line), variable);
}

/* A function goes by its name with template arguments and without. */
static void file_by_function(GHashTable *index, const char *name, const char *function,
                             const Dwarf_Die *variable) {
  file_under(index, g_strdup_printf("%s@%s", name, function), variable);
  if (strchr(function, '<'))
    file_under(index, g_strdup_printf("%s@%.*s", name, (int)strcspn(function, "<"), function),
               variable);
}

/* The variables of a function and of all that was inlined into it. */
static void index_function(GHashTable *index, Dwarf_Die *scope, const char *function) {
  if (dwarf_tag(scope) != DW_TAG_lexical_block)
    function = dwarf_diename(scope);
  Dwarf_Die child;
  for (int done = dwarf_child(scope, &child); !done; done = dwarf_siblingof(&child, &child)) {
    int tag = dwarf_tag(&child);
    if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine)
      index_function(index, &child, function);
    const char *name = is_variable(&child) ? dwarf_diename(&child) : NULL;
    if (name)
      file_by_line(index, name, &child);
    if (name && function)
      file_by_function(index, name, function, &child);
  }
  Dwarf_Attribute attribute;
  if (dwarf_formref_die(dwarf_attr(scope, DW_AT_abstract_origin, &attribute), &child))
    index_function(index, &child, function);
}

static void index_unit(GHashTable *index, Dwarf_Die *parent) {
  Dwarf_Die child;
  for (int done = dwarf_child(parent, &child); !done; done = dwarf_siblingof(&child, &child)) {
    const char *name =
        is_variable(&child) || dwarf_tag(&child) == DW_TAG_member ? dwarf_diename(&child) : NULL;
    if (!name) {
      index_unit(index, &child);
      continue;
    }
    if (is_variable(&child))
      file_by_line(index, name, &child);
    else
      file_under(index, g_strconcat(".", name, NULL), &child);
    if (dwarf_hasattr_integrate(&child, DW_AT_external))
      file_under(index, g_strconcat("::", name, NULL), &child);
  }
}

/* The declarations under a key in a function, or for NULL in the whole module. NULL if none. */
static const GArray *look_up(const struct module *module, Dwarf_Die *function, const char *key) {
  void *scope = function ? function->addr : NULL;
  GHashTable *index = g_hash_table_lookup(module->declarations, scope);
  if (!index) {
    index = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(module->declarations, scope, index);
    Dwarf_Die die;
    if (function)
      index_function(index, function, NULL);
    else
      for (Dwarf_CU *unit = NULL;
           dwarf_get_units(module->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
        index_unit(index, &die);
  }
  return g_hash_table_lookup(index, key);
}

/* Types of different units are different entries, so they are compared by their sizes. */
static bool same_layout(Dwarf_Die a, Dwarf_Die b) {
  Dwarf_Word first = 0, second = 0;
  dwarf_aggregate_size(&a, &first);
  dwarf_aggregate_size(&b, &second);
  if (dwarf_tag(&a) != dwarf_tag(&b) || first != second)
    return false;
  if (dwarf_tag(&a) != DW_TAG_pointer_type && dwarf_tag(&a) != DW_TAG_array_type)
    return g_strcmp0(dwarf_diename(&a), dwarf_diename(&b)) == 0;
  bool has_first = type_of(&a, &a), has_second = type_of(&b, &b);
  return has_first == has_second && (!has_first || same_layout(a, b));
}

/* Only if all candidates agree: a wrong element size would make wrong advice. */
static bool agreed_type(const GArray *declarations, Dwarf_Die *type) {
  bool found = false;
  for (size_t i = 0; declarations && i < declarations->len; i++) {
    Dwarf_Die own;
    if (!type_of(&g_array_index(declarations, Dwarf_Die, i), &own))
      continue;
    if (found && !same_layout(*type, own))
      return false;
    *type = own;
    found = true;
  }
  return found;
}

/* Clang gives the runtime's calls no line, so the address tells only the outermost function. */
bool variable_type(const struct use *use, const char *name, Dwarf_Die *type) {
  g_autoptr(GArray) scopes = module_scopes_at(use->module, use->address);
  Dwarf_Die *outermost = scopes->len > 0 ? &g_array_index(scopes, Dwarf_Die, 0) : NULL;
  g_autofree char *by_line = g_strdup_printf("%s:%u", name, use->declared);
  if ((outermost && agreed_type(look_up(use->module, outermost, by_line), type)) ||
      agreed_type(look_up(use->module, NULL, by_line), type))
    return true;

  /* `this` has no line, and for a member the compiler gives the member's. */
  const char *last_scope = g_strrstr(use->function, "::");
  g_autofree char *local =
      g_strconcat(name, "@", last_scope ? last_scope + 2 : use->function, NULL);
  g_autofree char *global = g_strconcat("::", name, NULL);
  const GArray *own = outermost ? look_up(use->module, outermost, local) : NULL;
  return agreed_type(own ? own : look_up(use->module, NULL, global), type);
}

bool any_member_type(const struct module *module, const char *name, Dwarf_Die *type) {
  g_autofree char *key = g_strconcat(".", name, NULL);
  return agreed_type(look_up(module, NULL, key), type);
}
