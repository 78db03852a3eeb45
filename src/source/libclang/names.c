/* What the names in an expression stand for: variables, functions and constants. */
#include "source/libclang/reader.h"

struct mentions {
  struct reader *reader;
  struct syntax *node;
};

bool is_function(CXCursor cursor) {
  return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod ||
         cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_ConversionFunction;
}

static struct syntax *name_node(struct reader *reader, CXCursor declaration, struct position at) {
  struct syntax *node = NULL;
  if (declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl ||
      g_hash_table_contains(reader->locals, &declaration)) {
    struct source_variable *variable = variable_of(reader, declaration);
    node = node_new(VARIABLE_NODE, at, variable->type);
    node->variable = variable;
  } else if (is_function(declaration)) {
    node = node_new(FUNCTION_NODE, at, type_of(reader, clang_getCursorType(declaration)));
    node->function = function_of(reader, declaration);
  }
  return node;
}

static enum CXChildVisitResult add_mention(CXCursor cursor, CXCursor parent, CXClientData data) {
  const struct mentions *all = data;
  struct syntax *name =
      name_node(all->reader, clang_getCursorReferenced(cursor), all->node->position);
  if (name && !clang_isDeclaration(cursor.kind))
    node_add(all->node, name);
  if (cursor.kind == CXCursor_CXXThisExpr ||
      (cursor.kind == CXCursor_MemberRefExpr && clang_Cursor_isNull(last_expression_in(cursor))))
    node_add(all->node, this_node(all->reader, all->node->position));
  if (cursor.kind == CXCursor_OverloadedDeclRef)
    for (unsigned i = 0; i < clang_getNumOverloadedDecls(cursor); i++)
      add_mention(clang_getOverloadedDecl(cursor, i), cursor, data);
  return CXChildVisit_Recurse;
}

struct syntax *read_unknown(struct reader *reader, CXCursor cursor, struct syntax *node) {
  node->kind = UNKNOWN_NODE;
  node->count = 0;
  clang_visitChildren(cursor, add_mention, &(struct mentions){reader, node});
  return node;
}

bool read_constant(CXCursor cursor, struct syntax *node, const char *name) {
  CXEvalResult result = clang_Cursor_Evaluate(cursor);
  bool known = result && clang_EvalResult_getKind(result) == CXEval_Int;
  if (known) {
    node->kind = NUMBER_NODE;
    node->number = clang_EvalResult_getAsLongLong(result);
    node->name = name;
  }
  clang_EvalResult_dispose(result);
  return known;
}

/* The name that is all of an expression's text, also within the arguments of a macro, or NULL. */
static const char *written_name(const struct reader *reader, CXCursor cursor) {
  CXSourceRange range = clang_getCursorExtent(cursor);
  CXFile file = NULL, last_file = NULL;
  unsigned start = 0, end = 0;
  clang_getFileLocation(clang_getRangeStart(range), &file, NULL, NULL, &start);
  clang_getFileLocation(clang_getRangeEnd(range), &last_file, NULL, NULL, &end);
  const struct stand_ins *source = g_hash_table_lookup(reader->files, file);
  if (!source || file != last_file || end < start || g_ascii_isdigit(source->text->str[start]))
    return NULL;
  unsigned after = skip_word(source->text->str, start);
  while (g_str_has_prefix(source->text->str + after, "::"))
    after = skip_word(source->text->str, after + 2);
  g_autofree char *name = g_strndup(source->text->str + start, after - start);
  return *name && end <= after && source->text->str[after] != '(' ? g_intern_string(name) : NULL;
}

const char *macro_of(const struct reader *reader, CXCursor cursor) {
  const char *name = written_name(reader, cursor);
  return g_hash_table_contains(reader->macros, name) ? name : NULL;
}

void read_literal(const struct reader *reader, CXCursor cursor, struct syntax *node) {
  bool measures_array =
      cursor.kind == CXCursor_UnaryExpr &&
      clang_getArraySize(clang_getCanonicalType(clang_getCursorType(last_expression_in(cursor)))) >
          0;
  /* A template's parameter is shown as its value. */
  const char *name = cursor.kind == CXCursor_IntegerLiteral ? written_name(reader, cursor) : NULL;
  read_constant(cursor, node, reader->in_macro || measures_array ? "" : name);
}

struct syntax *read_name(struct reader *reader, CXCursor cursor, struct syntax *node) {
  CXCursor declaration = clang_getCursorReferenced(cursor);
  struct syntax *name = name_node(reader, declaration, node->position);
  const char *written = reader->in_macro ? NULL : written_name(reader, cursor);
  if ((!name || (name->variable && name->variable->is_global && name->type->is_const)) &&
      read_constant(cursor, node, written ? written : ""))
    return node;
  if (name)
    return through_reference(name);
  if (declaration.kind != CXCursor_UnexposedDecl)
    cannot_follow(reader, node->position, "has a kind of name that is not followed");
  /* A structured binding by reference names a part of what has escaped. */
  node->kind = POINTEE_NODE;
  return node_add(node, node_new(OPAQUE_NODE, node->position, pointer_to(node->type)));
}

/* Its calls are followed if it captures by reference, or copies only plain variables. */
struct syntax *read_lambda(struct reader *reader, CXCursor cursor, struct syntax *node) {
  read_unknown(reader, cursor, node);
  g_autofree char *text = text_at(node->position);
  g_autofree char *captures = g_strndup(text, strcspn(text, "]"));
  if (!node->type->is_lambda || !text_matches("^\\[(=|(=, ?)?[&\\w, ]*)$", captures) ||
      text_matches("^[^{]*\\bmutable\\b", text))
    return node;
  for (unsigned i = 0; i < node->count; i++) {
    struct syntax *name = node->children[i];
    const struct source_variable *variable = name->variable;

    if (!variable || variable->is_static || variable->position.start >= node->position.start)
      continue;
    g_autofree char *by_reference = g_strdup_printf("& ?%s\\b", variable->name);
    g_autofree char *by_value = g_strdup_printf("^\\[=|[[,] ?%s\\b", variable->name);
    name->number = text_matches(by_value, captures) && !text_matches(by_reference, captures);
    if (name->number && (is_aggregate(variable->type) || variable->type->kind == REFERENCE_TYPE))
      return node;
  }
  node->kind = LAMBDA_NODE;
  ((struct type *)node->type)->lambda = node;
  return node;
}
