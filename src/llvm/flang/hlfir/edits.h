/* Flang drops most of what it knows about map clauses before it makes LLVM's code. These edits of
 * its HLFIR keep what an audit needs, and mend the maps that Flang would get wrong. */
#pragma once

#include "llvm/flang/hlfir/list_items.h"

/* Each makes all edits for one side. `source` is the Fortran file's absolute path. */
typedef void hlfir_editor(struct hlfir *module, const char *source);
hlfir_editor edit_for_host, edit_for_device;

/* LLVM 19 leaves out the lines of the statements in a `target` region. */
void mark_lines(struct hlfir *module, const struct hlfir_operation *target);

/* Has the program tell the audit the item's bounds and type, just before it is mapped. */
void describe_shape(struct hlfir *module, const struct list_item *item, guint64 key);

/* Marks the scalars that a `target` region takes by value, and then assigns to. */
void mark_assigned_scalars(struct hlfir *module, GHashTable *items, struct hlfir_operation *target);

/* Of an allocatable or pointer component, LLVM 19 would map a copy of the descriptor and no data.
 */
void map_data_of_components(struct hlfir *module, GHashTable *items,
                            struct hlfir_operation *directive, struct hlfir_operation *variable);

/* LLVM 19 would squeeze a temporary descriptor, such as an associate name's, into one word. */
void pass_descriptor_by_address(struct list_item *item);

/* Maps the data alone where its descriptor is a temporary that must not be mapped. Flang would take
 * that of a component in place for a part of the variable, and LLVM 19 would leave that of a dummy
 * argument on the device after `enter data`. */
void drop_temporary_descriptor(const struct hlfir *module, struct list_item *data);

/* LLVM 19 would not send the bounds in a descriptor that is present, as that of a component or of a
 * `declare target` array may be before it is allocated. `owner` is the item for the variable. */
void send_bounds(const struct hlfir *module, struct hlfir_operation *directive,
                 struct hlfir_operation *owner, const struct list_item *data);

/* LLVM 22 would copy an array of a derived type component by component, even where none of them is
 * allocatable. Such an array is mapped as a whole, so that there can be advice on its range. */
void drop_needless_mapper(const struct hlfir *module, const struct list_item *item);

/* In a `use_device_addr` region, LLVM 22 would take an array's device address for its descriptor.
 */
void describe_device_addresses(const struct hlfir *module, GHashTable *items,
                               const struct hlfir_operation *region);
