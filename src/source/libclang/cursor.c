/* Small helpers around libclang's cursors. */
#include "source/libclang/reader.h"

const char *take_string(CXString string) {
  const char *text = clang_getCString(string);
  text = g_intern_string(text ? text : "");
  clang_disposeString(string);
  return text;
}

static enum CXChildVisitResult collect(CXCursor child, CXCursor parent, CXClientData children) {
  g_array_append_val((GArray *)children, child);
  return CXChildVisit_Continue;
}

GArray *children_of(CXCursor cursor) {
  GArray *children = g_array_new(false, false, sizeof(CXCursor));
  clang_visitChildren(cursor, collect, children);
  return children;
}

CXCursor last_expression_in(CXCursor cursor) {
  g_autoptr(GArray) children = children_of(cursor);
  for (unsigned i = children->len; i-- > 0;)
    if (clang_isExpression(CHILD(children, i).kind))
      return CHILD(children, i);
  return clang_getNullCursor();
}

bool in_system_header(CXCursor cursor) {
  CXSourceLocation location = clang_getCursorLocation(cursor);
  CXFile file = NULL;
  clang_getExpansionLocation(location, &file, NULL, NULL, NULL);
  return !file || clang_Location_isInSystemHeader(location);
}

const char *key_of(CXCursor cursor) {
  bool shared = clang_getCursorLinkage(cursor) == CXLinkage_External;
  g_autofree char *key =
      g_strdup_printf("%s %p", take_string(clang_getCursorUSR(cursor)),
                      shared ? NULL : (void *)clang_Cursor_getTranslationUnit(cursor));
  return g_intern_string(key);
}

struct position position_of_range(const struct reader *reader, CXSourceRange range) {
  CXFile file = NULL, last_file = NULL;
  unsigned start = 0, end = 0, written = 0;
  clang_getExpansionLocation(clang_getRangeStart(range), &file, NULL, NULL, &start);
  clang_getExpansionLocation(clang_getRangeEnd(range), &last_file, NULL, NULL, &end);
  clang_getFileLocation(clang_getRangeEnd(range), NULL, NULL, NULL, &written);
  const struct stand_ins *text = g_hash_table_lookup(reader->files, file);
  if (!text || file != last_file)
    return (struct position){0};
  /* What ends in a macro's argument ends with the call of that macro. */
  if (written != end) {
    end = skip_word(text->text->str, end);
    unsigned open = skip_blanks(text->text->str, end);
    end = text->text->str[open] == '(' ? skip_brackets(text->text->str, open) : end;
  }
  return (struct position){text->file, original_offset(text, start, false),
                           original_offset(text, end, true)};
}

struct position position_of(const struct reader *reader, CXCursor cursor) {
  return position_of_range(reader, clang_getCursorExtent(cursor));
}

const struct pragma *pragma_of(const struct reader *reader, CXCursor statement) {
  CXFile file = NULL;
  unsigned offset = 0;
  clang_getExpansionLocation(clang_getCursorLocation(statement), &file, NULL, NULL, &offset);
  const struct stand_ins *text = g_hash_table_lookup(reader->files, file);
  return text ? pragma_at(text, offset) : NULL;
}

void cannot_follow(struct reader *reader, struct position position, const char *obstacle) {
  if (reader->function && !reader->function->obstacle) {
    reader->function->obstacle = obstacle;
    reader->function->obstacle_position = position;
  }
}
