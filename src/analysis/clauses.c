#include "analysis/clauses.h"

struct source_clauses source_clauses_of(struct storage *storage, const GPtrArray *sites) {
  struct source_clauses clauses = {storage_list(storage),
                                   g_hash_table_new(g_str_hash, g_str_equal)};
  g_autoptr(GHashTable) copied = g_hash_table_new(NULL, NULL);
  FOR_EACH(struct site, site, sites) {
    const char *key = site_clause_key(storage, site);
    struct source_clause *clause = g_hash_table_lookup(clauses.by_key, key);
    if (!clause) {
      clause = storage_allocate(storage, sizeof *clause);
      *clause = (struct source_clause){key, site};
      g_ptr_array_add(clauses.all, clause);
      g_hash_table_insert(clauses.by_key, (void *)key, clause);
      continue;
    }
    /* Most clauses have one site, and point at it. A sum needs its own. */
    if (g_hash_table_add(copied, clause))
      clause->site = schema_copy(&site_schema, storage, clause->site);
    site_add(clause->site, storage, site);
  }
  return clauses;
}
