#include "profile/variables.h"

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

static bool declared_on(Dwarf_Die *die, unsigned line) {
  int own = 0;
  return dwarf_decl_line(die, &own) == 0 && (unsigned)own == line;
}

/* Whether a function's entry is for "outer::name", whatever its template arguments. */
static bool is_function_named(Dwarf_Die *function, const char *qualified) {
  const char *own = dwarf_diename(function), *name = g_strrstr(qualified, "::");
  name = name ? name + 2 : qualified;
  return own && g_str_has_prefix(own, name) && strchr("<", own[strlen(name)]);
}

/* Gathers the variables of a name from a function and all that was inlined into it. */
static void gather(Dwarf_Die *scope, const struct use *use, const char *name, bool in_own_function,
                   GArray *anywhere, GArray *own) {
  if (dwarf_tag(scope) != DW_TAG_lexical_block)
    in_own_function = is_function_named(scope, use->function);
  Dwarf_Die child;
  for (int done = dwarf_child(scope, &child); !done; done = dwarf_siblingof(&child, &child)) {
    int tag = dwarf_tag(&child);
    if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine)
      gather(&child, use, name, in_own_function, anywhere, own);
    if (!is_variable(&child) || g_strcmp0(dwarf_diename(&child), name) != 0)
      continue;
    g_array_append_val(anywhere, child);
    if (in_own_function)
      g_array_append_val(own, child);
  }
  Dwarf_Attribute attribute;
  if (dwarf_formref_die(dwarf_attr(scope, DW_AT_abstract_origin, &attribute), &child))
    gather(&child, use, name, in_own_function, anywhere, own);
}

static void index_variables(GHashTable *index, Dwarf_Die *parent) {
  Dwarf_Die child;
  for (int done = dwarf_child(parent, &child); !done; done = dwarf_siblingof(&child, &child)) {
    const char *name =
        is_variable(&child) || dwarf_tag(&child) == DW_TAG_member ? dwarf_diename(&child) : NULL;
    if (name && !g_hash_table_contains(index, name))
      g_hash_table_insert(index, (void *)name, g_array_new(false, false, sizeof(Dwarf_Die)));
    if (name)
      g_array_append_val(g_hash_table_lookup(index, name), child);
    else
      index_variables(index, &child);
  }
}

static GArray *declarations_of(struct module *module, const char *name) {
  if (!module->variables) {
    module->variables = g_hash_table_new(g_str_hash, g_str_equal);
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(module->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
      index_variables(module->variables, &die);
  }
  return g_hash_table_lookup(module->variables, name);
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

enum wanted { ON_LINE, ANY, GLOBAL, MEMBER };

/* Only if all candidates agree: a wrong element size would make wrong advice. */
static bool agreed_type(const GArray *declarations, enum wanted wanted, unsigned line,
                        Dwarf_Die *type) {
  bool found = false;
  for (size_t i = 0; declarations && i < declarations->len; i++) {
    Dwarf_Die *die = &g_array_index(declarations, Dwarf_Die, i), own;
    bool fits = wanted == MEMBER    ? !is_variable(die)
                : wanted == ON_LINE ? is_variable(die) && declared_on(die, line)
                                    : wanted == ANY || dwarf_hasattr_integrate(die, DW_AT_external);
    if (!fits || !type_of(die, &own))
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
  g_autoptr(GArray) anywhere = g_array_new(false, false, sizeof(Dwarf_Die));
  g_autoptr(GArray) own = g_array_new(false, false, sizeof(Dwarf_Die));
  if (scopes->len > 0)
    gather(&g_array_index(scopes, Dwarf_Die, 0), use, name, false, anywhere, own);
  if (agreed_type(anywhere, ON_LINE, use->declared, type))
    return true;
  const GArray *declarations = declarations_of(use->module, name);
  if (agreed_type(declarations, ON_LINE, use->declared, type))
    return true;
  /* `this` has no line, and for a member the compiler gives the member's. */
  return own->len > 0 ? agreed_type(own, ANY, 0, type) : agreed_type(declarations, GLOBAL, 0, type);
}

bool any_member_type(struct module *module, const char *name, Dwarf_Die *type) {
  return agreed_type(declarations_of(module, name), MEMBER, 0, type);
}
