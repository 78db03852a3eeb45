#include "model/storage.h"

#include <stdbool.h>

enum { TEXT_CHUNK_BYTES = 1 << 14 };

struct storage {
  GStringChunk *texts;
  GPtrArray *blocks, *lists;
};

struct storage *storage_new(void) {
  struct storage *storage = g_new(struct storage, 1);
  *storage =
      (struct storage){g_string_chunk_new(TEXT_CHUNK_BYTES), g_ptr_array_new_with_free_func(g_free),
                       g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
  return storage;
}

void storage_free(struct storage *storage) {
  g_string_chunk_free(storage->texts);
  g_ptr_array_unref(storage->blocks);
  g_ptr_array_unref(storage->lists);
  g_free(storage);
}

void *storage_allocate(struct storage *storage, size_t bytes) {
  void *block = g_malloc0(bytes);
  g_ptr_array_add(storage->blocks, block);
  return block;
}

GPtrArray *storage_list(struct storage *storage) {
  GPtrArray *list = g_ptr_array_new();
  g_ptr_array_add(storage->lists, list);
  return list;
}

const char *storage_text(struct storage *storage, const char *text) {
  if (!text || !*text)
    return "";
  g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
  return g_string_chunk_insert(storage->texts, mended ? mended : text);
}

const char *storage_printf(struct storage *storage, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return storage_text(storage, text);
}
