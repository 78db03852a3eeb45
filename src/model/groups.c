#include "model/groups.h"

#include "model/storage.h"

GPtrArray *group_by(const GPtrArray *list, group_key *key_of, const void *context) {
  g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  FOR_EACH(void, member, list) {
    g_autofree char *key = key_of(member, context);
    GPtrArray *group = g_hash_table_lookup(by_key, key);
    if (!group) {
      group = g_ptr_array_new();
      g_ptr_array_add(groups, group);
      g_hash_table_insert(by_key, g_steal_pointer(&key), group);
    }
    g_ptr_array_add(group, member);
  }
  return groups;
}
