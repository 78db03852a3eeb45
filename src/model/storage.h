/* The memory of one profile, one set of results or one difference. All of it is freed at once. */
#pragma once

#include <glib.h>

typedef struct storage storage_t;

struct storage *storage_new(void);
void storage_free(struct storage *storage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(storage_t, storage_free)

/* Zeroed memory, and an empty list. */
void *storage_allocate(struct storage *storage, size_t bytes);
GPtrArray *storage_list(struct storage *storage);

/* A copy of the text. NULL becomes "", and bytes that are not UTF-8 become U+FFFD. */
const char *storage_text(struct storage *storage, const char *text);
G_GNUC_PRINTF(2, 3) const char *storage_printf(struct storage *storage, const char *format, ...);

/* Runs its body for each member of a GPtrArray, as in FOR_EACH(struct site, site, sites). */
#define FOR_EACH(type, name, list)                                                                 \
  for (type *name = NULL, **name##_next = (type **)(list)->pdata;                                  \
       name##_next && name##_next < (type **)(list)->pdata + (list)->len &&                        \
       (name = *name##_next, 1);                                                                   \
       name##_next++)
