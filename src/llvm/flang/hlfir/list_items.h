/* The list items of map clauses, which HLFIR has as `omp.map.info` operations. */
#pragma once

#include "llvm/flang/hlfir/module.h"

/* The groups of an item's operands. Only the data behind a descriptor has the second. */
enum { ITEM_VARIABLE, ITEM_DATA_POINTER, ITEM_MEMBERS, ITEM_BOUNDS };

#define BOUNDS_TYPE "!omp.map_bounds_ty"

struct list_item {
  struct hlfir_operation *operation;
  const char *name;             /* As in "grid%cells(:,1:n)"; empty if it cannot be told. */
  const char *type;             /* Of the whole variable, or of one element. */
  struct list_item *descriptor; /* For the data behind one. */
  bool is_descriptor, by_value;
};

/* Of `struct list_item *`, by the operations' results. */
GHashTable *read_list_items(const struct hlfir *module);

/* The temporary descriptor that the data's item takes a copy of, as a value; "" if there is none.
 */
const char *copied_descriptor(const struct hlfir *module, const struct list_item *data);

/* These put a value in front of an item, and return its name. */
const char *put_index(struct hlfir_operation *item, const char *name, gint64 number);
const char *put_bounds(struct hlfir_operation *item, const char *first, const char *last);

void set_item_type(struct hlfir_operation *item, const char *type);
/* Makes an item that of the bytes from `first` to `last`. */
void set_item_bytes(const struct hlfir *module, struct hlfir_operation *item, const char *first,
                    const char *last);
/* Adds an item to a variable's members and to its directive. */
void add_member(const struct hlfir *module, struct hlfir_operation *directive,
                struct hlfir_operation *variable, const char *member, const char *type);

/* Flang takes an item's name in the program from its location, where it leaves many out. This puts
 * the name there, and a number in place of the column. Returns the key that ledger/fortran.h makes
 * of them, or 0 if the item has no name. `source` is the Fortran file's absolute path. */
guint64 name_list_item(struct list_item *item, const char *source);
