/* The text of Flang's intermediate form, HLFIR, in MLIR's generic syntax with inline locations.
 * Flang takes no plug-in at that stage, and there each operation is one line of a fixed form:
 *
 *   %result = "name"(operands) <{properties}> : (types) -> type loc(place)
 *
 * One with a region has its types on the line that closes the region. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct hlfir_operation {
  GString *text;
  GString *before; /* The operations that have been added in front of it. */
  char *result, *name;
  GStrv operands; /* As they were read. */
  guint line, indent;
};

typedef struct hlfir {
  GPtrArray *operations; /* One for each line, with an empty name if the line begins none. */
  GHashTable *by_result;
  GHashTable *declared; /* The functions that added calls need. */
} hlfir_t;

struct hlfir hlfir_read(const char *text);
GString *hlfir_text(const struct hlfir *module);
void hlfir_clear(struct hlfir *module);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hlfir_t, hlfir_clear)

static inline struct hlfir_operation *hlfir_line(const struct hlfir *module, guint line) {
  return module->operations->pdata[MIN(line, module->operations->len - 1)];
}

/* The operation that defines a value or a `@symbol`; one without a name if there is none. */
struct hlfir_operation *hlfir_definition(const struct hlfir *module, const char *value);
/* The line that closes an operation's region, or the operation itself if it has none. */
struct hlfir_operation *hlfir_region_end(const struct hlfir *module,
                                         const struct hlfir_operation *operation);
/* `type` is written as in "(index) -> ()". */
void hlfir_declare(struct hlfir *module, const char *function, const char *type);

bool operation_is(const struct hlfir_operation *operation, const char *name);
/* What the pattern's group matches in its line, or "". The pattern must be a literal. */
const char *operation_find(const struct hlfir_operation *operation, const char *pattern);
/* The type of one of its operands, or of its result; it must have no region. */
const char *operation_operand_type(const struct hlfir_operation *operation, guint index);
const char *operation_result_type(const struct hlfir_operation *operation);
/* How many operands there are in one of the groups that its kind of operation has. */
guint operation_group_size(const struct hlfir_operation *operation, guint group);

/* Replaces what the pattern's group matches. */
void operation_replace(struct hlfir_operation *operation, const char *pattern,
                       const char *replacement);
/* Adds an operation, with the place of the one that it goes in front of. */
G_GNUC_PRINTF(2, 3)
void operation_put_before(struct hlfir_operation *operation, const char *format, ...);
void operation_set_first_operand(struct hlfir_operation *operation, const char *value);
/* These change the last operands, and the size of their group. Its first operand must stay. */
enum { LAST_GROUP = -1 }; /* The last that is not empty. */
void operation_drop_operands(struct hlfir_operation *operation, guint count);
void operation_add_operand(const struct hlfir *module, struct hlfir_operation *operation, int group,
                           const char *value, const char *type);

/* The length of the first of a list of types, or of a derived type's components. */
size_t type_length(const char *types);
