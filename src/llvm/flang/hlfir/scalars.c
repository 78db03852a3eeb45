/* The calls that this adds are read, and taken out again, by llvm/flang/pass/scalars.cpp. */
#include "ledger/fortran.h"
#include "llvm/flang/hlfir/edits.h"

static const char variable_pattern[] = "uniq_name = \"([^\"]*)\"";

/* The first declaration of a variable in a region is the kernel's copy. Later ones are private. */
static const struct hlfir_operation *
copy_in(const struct hlfir *module, const struct hlfir_operation *target, const char *variable) {
  for (guint line = target->line, end = hlfir_region_end(module, target)->line; line < end;
       line++) {
    const struct hlfir_operation *next = hlfir_line(module, line);
    if (operation_is(next, "hlfir.declare") &&
        g_str_equal(operation_find(next, variable_pattern), variable))
      return next;
  }
  return NULL;
}

/* In the order in which one outweighs another. */
enum scalar_use { UNUSED, READ, ASSIGNED };

static enum scalar_use use_by(const struct hlfir_operation *operation, guint operand,
                              const char *variable) {
  if (operation_is(operation, "hlfir.assign") || operation_is(operation, "fir.store"))
    return operand == 1 ? ASSIGNED : READ;
  if (operation_is(operation, "omp.atomic.update") || operation_is(operation, "omp.atomic.write"))
    return operand == 0 ? ASSIGNED : READ;
  /* A construct takes the variables that it reduces, and those that it has a rule to make private.
   */
  g_autofree char *private_rule = g_strconcat("@", variable, "_private", NULL),
                  *copying_rule = g_strconcat("@", variable, "_firstprivate", NULL);
  if (strstr(operation->text->str, private_rule))
    return UNUSED;
  return *operation_find(operation, "(reduction)(?:s|_syms) = \\[") &&
                 !strstr(operation->text->str, copying_rule)
             ? ASSIGNED
             : READ;
}

/* The declaration of a procedure's dummy argument, or NULL if this file lacks its body. */
static const struct hlfir_operation *
dummy_of(const struct hlfir *module, const struct hlfir_operation *procedure, guint index) {
  /* Its first block begins "^bb0(%name: type, ...". */
  g_auto(GStrv) names = g_strsplit(hlfir_line(module, procedure->line + 1)->text->str, "%", -1);
  if (index + 1 >= g_strv_length(names))
    return NULL;
  g_autofree char *argument =
      g_strdup_printf("%%%.*s", (int)strcspn(names[index + 1], ":"), names[index + 1]);
  for (guint line = procedure->line, end = hlfir_region_end(module, procedure)->line; line < end;
       line++) {
    const struct hlfir_operation *next = hlfir_line(module, line);
    if (operation_is(next, "hlfir.declare") && g_str_equal(next->operands[0], argument))
      return next;
  }
  return NULL;
}

/* `visited` holds the declarations that have been looked at, because procedures may recurse. */
static enum scalar_use use_in(const struct hlfir *module, const struct hlfir_operation *region,
                              const struct hlfir_operation *declaration, GHashTable *visited) {
  if (!declaration || !g_hash_table_add(visited, (void *)declaration))
    return UNUSED;
  const char *variable = operation_find(declaration, variable_pattern);
  enum scalar_use use = UNUSED;
  for (guint line = region->line, end = hlfir_region_end(module, region)->line; line < end;
       line++) {
    const struct hlfir_operation *next = hlfir_line(module, line);
    for (guint i = 0; next->operands[i]; i++) {
      if (hlfir_definition(module, next->operands[i]) != declaration)
        continue;
      use = MAX(use, use_by(next, i, variable));
      const struct hlfir_operation *callee =
          hlfir_definition(module, operation_find(next, "callee = (@[^,}]*)"));
      if (operation_is(callee, "func.func") &&
          use_in(module, callee, dummy_of(module, callee, i), visited) == ASSIGNED)
        return ASSIGNED;
    }
  }
  return use;
}

static void put_mark(struct hlfir *module, struct hlfir_operation *before, const char *mark,
                     const struct hlfir_operation *item) {
  hlfir_declare(module, mark, "(!fir.ref<i8>) -> ()");
  operation_put_before(before, "%%scalar_%u_%u = fir.convert %s : (%s) -> !fir.ref<i8>",
                       before->line, item->line, item->operands[0],
                       operation_operand_type(item, 0));
  operation_put_before(before, "fir.call @%s(%%scalar_%u_%u) : (!fir.ref<i8>) -> ()", mark,
                       before->line, item->line);
}

void mark_assigned_scalars(struct hlfir *module, GHashTable *items,
                           struct hlfir_operation *target) {
  struct hlfir_operation *after = hlfir_line(module, hlfir_region_end(module, target)->line + 1);
  for (char **operand = target->operands; *operand; operand++) {
    const struct list_item *item = g_hash_table_lookup(items, *operand);
    const char *variable =
        item && item->by_value
            ? operation_find(hlfir_definition(module, item->operation->operands[0]),
                             variable_pattern)
            : "";
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    enum scalar_use use =
        *variable ? use_in(module, target, copy_in(module, target, variable), visited) : READ;
    if (use != READ)
      put_mark(module, target, UNREAD_SCALAR_MARK, item->operation);
    if (use == ASSIGNED) {
      bool nowait = *operation_find(target, "[{ ](nowait)[,}]");
      g_autofree char *mark =
          g_strconcat(nowait ? ASSIGNED_LATER_MARK : ASSIGNED_SCALAR_MARK, item->name, NULL);
      put_mark(module, after, mark, item->operation);
    }
  }
}
