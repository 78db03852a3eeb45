#include "source/libclang/stand_in.h"

struct replacement {
  unsigned start, end;
  const struct pragma *pragma;
};

static void append_expression(GString *text, struct position position) {
  g_autofree char *expression = text_at(position);
  g_string_append_printf(text, *expression ? " (%s);" : " %s;", expression);
}

static void append_stand_in(GString *text, const struct pragma *pragma) {
  g_string_append(text, "if (0) {");
  FOR_EACH(const struct pragma_item, item, pragma->items) {
    if (pragma->unreadable)
      break;
    append_expression(text, item->base);
    append_expression(text, item->lower);
    append_expression(text, item->length);
  }
  g_string_append(text, pragma->kind == STANDALONE_PRAGMA ? " } else {}" : " } else ");
}

struct stand_ins *stand_ins_new(struct source_file *file) {
  struct stand_ins *all = g_new(struct stand_ins, 1);
  *all = (struct stand_ins){file, g_string_new(NULL),
                            g_array_new(false, false, sizeof(struct replacement))};
  unsigned copied = 0;
  FOR_EACH(const struct pragma, pragma, file->pragmas) {
    if (pragma->kind == DECLARATION_PRAGMA || pragma->kind == OTHER_PRAGMA)
      continue;
    g_string_append_len(all->text, file->text + copied, pragma->position.start - copied);
    struct replacement replacement = {(unsigned)all->text->len, .pragma = pragma};
    append_stand_in(all->text, pragma);
    /* Clang's messages keep their line numbers. */
    for (copied = pragma->position.start; copied < pragma->position.end; copied++)
      if (file->text[copied] == '\n')
        g_string_append_c(all->text, '\n');
    replacement.end = (unsigned)all->text->len;
    g_array_append_val(all->replacements, replacement);
  }
  g_string_append_len(all->text, file->text + copied, file->size - copied);
  return all;
}

/* The last that starts at or before an offset. */
static const struct replacement *replacement_before(const struct stand_ins *all, unsigned offset) {
  const struct replacement *list = (const struct replacement *)all->replacements->data;
  unsigned low = 0, high = all->replacements->len;
  while (low < high) {
    unsigned middle = (low + high) / 2;
    if (list[middle].start <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? &list[low - 1] : NULL;
}

unsigned original_offset(const struct stand_ins *stand_ins, unsigned offset, bool is_end) {
  const struct replacement *last = replacement_before(stand_ins, offset);
  if (!last)
    return offset;
  if (offset >= last->end)
    return last->pragma->position.end + offset - last->end;
  return is_end ? last->pragma->position.end : last->pragma->position.start;
}

const struct pragma *pragma_at(const struct stand_ins *stand_ins, unsigned offset) {
  const struct replacement *last = replacement_before(stand_ins, offset);
  return last && last->start == offset ? last->pragma : NULL;
}
