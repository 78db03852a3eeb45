/* A profile's sites, added up for each clause in the source. */
#pragma once

#include "model/profile.h"

/* One clause, over all devices and template instances that ran it. */
struct source_clause {
  const char *key;
  struct site *site;
  uint64_t advised[2]; /* The bytes that advice on this clause saves, by direction. */
  bool has_error;      /* In any clause of its array, so that its use was not the intended one. */
};

typedef struct source_clauses {
  GPtrArray *all; /* Of struct source_clause, in the order of the sites. */
  GHashTable *by_key;
} source_clauses_t;

struct source_clauses source_clauses_of(struct storage *storage, const GPtrArray *sites);

static inline void source_clauses_clear(struct source_clauses *clauses) {
  g_hash_table_unref(clauses->by_key);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(source_clauses_t, source_clauses_clear)
