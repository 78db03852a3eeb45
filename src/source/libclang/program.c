/* A whole program: main(), the global variables, and all that those lead to. */
#include "source/libclang/units.h"
#include "source/parse.h"

struct declarations {
  struct reader *reader;
  GArray *variables, *roots; /* Cursors. Roots run although no call may name them. */
};

static bool is_main(CXCursor function) {
  return function.kind == CXCursor_FunctionDecl &&
         strcmp(take_string(clang_getCursorSpelling(function)), "main") == 0;
}

static bool is_root(CXCursor function) {
  return clang_CXXMethod_isVirtual(function) || clang_Cursor_hasAttrs(function) ||
         is_main(function);
}

static enum CXChildVisitResult note_declaration(CXCursor cursor, CXCursor parent,
                                                CXClientData data) {
  const struct declarations *all = data;
  if (cursor.kind == CXCursor_MacroDefinition && !clang_Cursor_isMacroFunctionLike(cursor) &&
      !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
    g_hash_table_add(all->reader->macros, (void *)take_string(clang_getCursorSpelling(cursor)));
  if (!clang_isDeclaration(cursor.kind) || in_system_header(cursor))
    return CXChildVisit_Continue;
  switch (cursor.kind) {
  case CXCursor_VarDecl:
    if (clang_isCursorDefinition(cursor) || (!clang_Cursor_hasVarDeclExternalStorage(cursor) &&
                                             parent.kind == CXCursor_TranslationUnit))
      g_array_append_val(all->variables, cursor);
    return CXChildVisit_Continue;
  case CXCursor_FunctionDecl:
  case CXCursor_CXXMethod:
  case CXCursor_Constructor:
  case CXCursor_Destructor:
  case CXCursor_ConversionFunction:
    if (!clang_isCursorDefinition(cursor))
      return CXChildVisit_Continue;
    g_hash_table_insert(all->reader->definitions, (void *)key_of(cursor),
                        g_memdup2(&cursor, sizeof cursor));
    all->reader->program->exports_functions |= cursor.kind == CXCursor_FunctionDecl &&
                                               !is_main(cursor) &&
                                               clang_getCursorLinkage(cursor) == CXLinkage_External;
    if (is_root(cursor))
      g_array_append_val(all->roots, cursor);
    return CXChildVisit_Continue;
  case CXCursor_FunctionTemplate:
  case CXCursor_ClassTemplate:
  case CXCursor_ClassTemplatePartialSpecialization:
    return CXChildVisit_Continue;
  default:
    return CXChildVisit_Recurse;
  }
}

static void add_overrider(struct reader *reader, CXCursor method, struct function *overrider) {
  CXCursor *overridden = NULL;
  unsigned count = 0;
  clang_getOverriddenCursors(method, &overridden, &count);
  for (unsigned i = 0; i < count; i++) {
    g_ptr_array_add(function_of(reader, overridden[i])->overriders, overrider);
    add_overrider(reader, overridden[i], overrider);
  }
  clang_disposeOverriddenCursors(overridden);
}

static void read_root(struct reader *reader, CXCursor cursor) {
  struct function *function = function_of(reader, cursor);
  if (function->is_virtual)
    add_overrider(reader, cursor, function);
  else if (is_main(cursor))
    reader->program->main = function;
  else if (text_matches("^[^{]*\\(\\( ?(__)?(con|de)structor", text_at(function->position)))
    g_ptr_array_add(reader->program->run_unseen, function);
}

static void read_unread(struct reader *reader) {
  for (struct unread *next; (next = g_queue_pop_head(&reader->unread)); g_free(next)) {
    if (next->function) {
      read_function(reader, next->function, next->cursor);
      continue;
    }
    CXCursor initializer = last_expression_in(next->cursor);
    if (!clang_Cursor_isNull(initializer) && !next->field->is_bit_field &&
        text_matches("[={]", text_at(position_of(reader, next->cursor))))
      next->field->initializer = read_expression(reader, initializer);
  }
}

static void mark_on_device(struct program *program, const struct pragma *pragma, unsigned end) {
  g_auto(GStrv) words = words_in(text_at(pragma->position));
  FOR_EACH(const struct syntax, declaration, program->globals) {
    struct position at = declaration->position;
    declaration->variable->on_device |=
        g_strv_contains((const char *const *)words, declaration->variable->name) ||
        (at.file == pragma->position.file && at.start > pragma->position.start && at.start < end);
  }
}

static void read_declaration_pragmas(void *path, void *data, void *whole) {
  const struct source_file *file = data;
  struct program *program = whole;
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  FOR_EACH(struct pragma, pragma, file->pragmas) {
    g_autofree char *text = text_at(pragma->position);
    program->has_mappers |= text_matches("omp declare mapper", text);
    program->shares_memory |= text_matches("omp requires .*unified_shared_memory", text);
    if (text_matches("omp (begin declare target|declare target$)", text))
      g_ptr_array_add(open, pragma);
    else if (text_matches("omp end declare target", text) && open->len)
      mark_on_device(program, g_ptr_array_steal_index(open, open->len - 1), pragma->position.start);
    else if (text_matches("omp (declare target|threadprivate)", text))
      mark_on_device(program, pragma, 0);
  }
}

static unsigned hash_cursor(const void *cursor) {
  return clang_hashCursor(*(const CXCursor *)cursor);
}

static int equal_cursors(const void *a, const void *b) {
  return (int)clang_equalCursors(*(const CXCursor *)a, *(const CXCursor *)b);
}

static GHashTable *table_new(void) {
  return g_hash_table_new(NULL, NULL);
}

struct program *parse_program(GPtrArray *records, const char *clang, GError **error) {
  struct program *program = g_new(struct program, 1);
  *program = (struct program){.files = g_hash_table_new(g_str_hash, g_str_equal),
                              .globals = g_ptr_array_new(),

                              .run_unseen = g_ptr_array_new(),
                              .included = table_new()};
  struct reader reader = {program,
                          .stand_ins = g_hash_table_new(g_str_hash, g_str_equal),
                          .files = table_new(),
                          .inactive = table_new(),
                          .macro_pragmas = g_ptr_array_new(),
                          .placed_pragmas = table_new(),
                          .macros = table_new(),
                          .definitions = table_new(),
                          .types = table_new(),
                          .functions = table_new(),
                          .globals = table_new(),
                          .locals = g_hash_table_new(hash_cursor, equal_cursors),
                          .read_statement = read_statement};
  g_autoptr(GArray) variables = g_array_new(false, false, sizeof(CXCursor));
  g_autoptr(GArray) roots = g_array_new(false, false, sizeof(CXCursor));
  FOR_EACH(struct build_record, record, records) {
    g_hash_table_insert(program->included, record, table_new());
    for (char **source = record->sources; *source; source++) {
      CXTranslationUnit unit = read_unit(&reader, record, *source, clang, error);
      if (!unit)
        return NULL;
      clang_visitChildren(clang_getTranslationUnitCursor(unit), note_declaration,
                          &(struct declarations){&reader, variables, roots});
    }
  }
  for (unsigned i = 0; i < variables->len; i++)
    if (!variable_of(&reader, CHILD(variables, i))->is_defined ||
        clang_isCursorDefinition(CHILD(variables, i)))
      g_ptr_array_add(program->globals, read_declaration(&reader, CHILD(variables, i)));
  for (unsigned i = 0; i < roots->len; i++)
    read_root(&reader, CHILD(roots, i));
  read_unread(&reader);
  g_hash_table_foreach(program->files, read_declaration_pragmas, program);
  return program;
}
