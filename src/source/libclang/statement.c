/* Statements, and the bodies of functions. */
#include "source/libclang/reader.h"

static struct syntax *statement_new(struct reader *reader, enum node_kind kind, CXCursor cursor) {
  return node_new(kind, position_of(reader, cursor), NULL);
}

struct syntax *read_declaration(struct reader *reader, CXCursor cursor) {
  struct syntax *node = statement_new(reader, DECLARATION_NODE, cursor);
  node->variable = variable_of(reader, cursor);
  node->variable->is_defined = true;
  node->variable->type = type_of(reader, clang_getCursorType(cursor));
  if (clang_Cursor_hasAttrs(cursor) && text_matches("\\bcleanup\\b", text_at(node->position)))
    cannot_follow(reader, node->position, "has a variable with a cleanup function");
  CXCursor initializer = clang_Cursor_getVarDeclInitializer(cursor);
  return node_add(node,
                  clang_Cursor_isNull(initializer) ? NULL : read_expression(reader, initializer));
}

/* All that a structured binding mentions escapes. Its copies are variables of unknown value. */
static void read_bindings(struct reader *reader, CXCursor cursor, struct syntax *node) {
  node_add(node, node_add(statement_new(reader, EXPRESSION_NODE, cursor),
                          read_expression(reader, cursor)));
  g_autofree char *text = text_at(node->position);
  g_autoptr(GArray) names = children_of(cursor);
  for (unsigned i = 0; i < names->len && !text_matches("^[^[]*&", text); i++) {
    if (CHILD(names, i).kind != CXCursor_UnexposedDecl)
      continue;
    struct syntax *copy = statement_new(reader, DECLARATION_NODE, CHILD(names, i));
    copy->variable = variable_of(reader, CHILD(names, i));
    copy->variable->is_binding = true;
    node_add(node, node_add(copy, node_new(OPAQUE_NODE, copy->position, copy->variable->type)));
  }
}

static void read_declarations(struct reader *reader, struct syntax *node, GArray *children) {
  node->kind = SEQUENCE_NODE;
  for (unsigned i = 0; i < children->len; i++) {
    CXCursor child = CHILD(children, i);
    if (child.kind == CXCursor_VarDecl && !clang_Cursor_hasVarDeclExternalStorage(child))
      node_add(node, read_declaration(reader, child));
    else if (child.kind == CXCursor_UnexposedDecl)
      read_bindings(reader, child, node);
  }
}

/* Adds the lines that #if leaves out between two offsets. */
static void add_inactive(struct reader *reader, CXCursor cursor, struct syntax *block,
                         unsigned start, unsigned end) {
  GArray *all = g_hash_table_lookup(reader->inactive, clang_Cursor_getTranslationUnit(cursor));
  for (unsigned i = 0; i < all->len; i++) {
    struct position lines = g_array_index(all, struct position, i);
    if (lines.file && lines.file == block->position.file && lines.start >= start &&
        lines.end <= end)
      node_add(block, inactive_node(lines));
  }
}

static void read_block(struct reader *reader, CXCursor cursor, struct syntax *block,
                       GArray *children) {
  block->kind = BLOCK_NODE;
  unsigned end = block->position.start;
  for (unsigned i = 0; i < children->len; i++) {
    struct syntax *next = under_macro_pragmas(reader, read_statement(reader, CHILD(children, i)));
    struct syntax *last = block->count ? block->children[block->count - 1] : NULL;
    if (last && next->position.start < end) {
      /* One macro makes both. */
      struct syntax *both =
          node_add(node_add(node_new(SEQUENCE_NODE, last->position, NULL), last), next);
      both->position.end = MAX(end, next->position.end);
      both->is_whole_text = last->is_whole_text;
      block->children[block->count - 1] = both;
    } else {
      add_inactive(reader, cursor, block, end, next->position.start);
      next->is_whole_text &= next->position.start > block->position.start;
      node_add(block, next);
    }
    end = MAX(end, next->position.end);
  }
  add_inactive(reader, cursor, block, end, block->position.end);
}

static struct syntax *read_within(struct reader *reader, const struct syntax *outer,
                                  CXCursor cursor) {
  struct syntax *node = under_macro_pragmas(reader, read_statement(reader, cursor));
  node->is_whole_text &= node->position.start > outer->position.start;
  return node;
}

static void read_pragma(struct reader *reader, struct syntax *node, GArray *children) {
  node->kind = PRAGMA_NODE;
  if (node->pragma->unreadable && pragma_offloads(node->pragma))
    cannot_follow(reader, node->position, "has a directive with a macro or an unknown clause");
  node_add(node, read_within(reader, node, CHILD(children, 2)));
  g_autoptr(GArray) parts = children_of(CHILD(children, 1));
  for (unsigned i = 0; i < parts->len; i++)
    node_add(node, CHILD(parts, i).kind == CXCursor_NullStmt
                       ? NULL
                       : read_expression(reader, CHILD(parts, i)));
}

/* What is declared in the brackets of `if` or `switch` goes before the condition. */
static void read_branches(struct reader *reader, struct syntax *node, GArray *children) {
  struct syntax *before = node_new(SEQUENCE_NODE, node->position, NULL);
  unsigned next = 0;
  for (; next + 2 < children->len && !clang_isExpression(CHILD(children, next).kind); next++)
    node_add(before, CHILD(children, next).kind == CXCursor_VarDecl
                         ? read_declaration(reader, CHILD(children, next))
                         : read_statement(reader, CHILD(children, next)));
  struct syntax *condition = read_expression(reader, CHILD(children, next++));
  struct position at = condition->position;
  if (next == children->len || (at.file && at.start > node->position.start &&
                                at.file->text[skip_blanks(at.file->text, at.end)] == ';'))
    cannot_follow(reader, node->position, "has a kind of condition that is not followed");
  if (before->count)
    condition = node_add(node_add(node_new(COMMA_NODE, at, condition->type), before), condition);
  node_add(node, condition);
  for (unsigned i = 0; i < 2; i++, next++)
    node_add(node, next < children->len ? read_within(reader, node, CHILD(children, next)) : NULL);
}

/* libclang does not say which of the three parts of a `for` it shows. */
static unsigned part_of_for(const struct syntax *loop, struct position part) {
  const char *text = loop->position.file->text;
  unsigned offset = skip_blanks(text, skip_word(text, loop->position.start)), index = 0;
  while ((offset = find_outside_brackets(text, offset + 1, part.start, ";")) < part.start)
    index++;
  return MIN(index, 2);
}

static void read_loop(struct reader *reader, CXCursor cursor, struct syntax *node,
                      GArray *children) {
  bool is_do = cursor.kind == CXCursor_DoStmt, is_for = cursor.kind == CXCursor_ForStmt;
  node->kind = is_do ? DO_NODE : LOOP_NODE;
  node_add(node_add(node_add(node, NULL), NULL), NULL);
  unsigned parts = children->len - 1;
  for (unsigned i = 0; i < parts; i++) {
    CXCursor part = CHILD(children, i + is_do);
    struct position at = position_of(reader, part);
    bool placed = is_for && parts < 3;
    if (part.kind == CXCursor_VarDecl ||
        (placed && (!at.file || at.start <= node->position.start))) {
      cannot_follow(reader, node->position, "has a kind of loop that is not followed");
      node_add(node, part.kind == CXCursor_VarDecl ? read_declaration(reader, part)
                                                   : read_statement(reader, part));
      continue;
    }
    unsigned index = placed ? part_of_for(node, at) : is_for ? MIN(i, 2) : 1;
    node->children[index] = index ? read_expression(reader, part) : read_statement(reader, part);
    node->children[index]->is_whole_text = false;
  }
  node_add(node, read_within(reader, node, CHILD(children, is_do ? 0 : parts)));
}

static void read_range_loop(struct reader *reader, struct syntax *node, GArray *children) {
  node->kind = RANGE_LOOP_NODE;
  struct syntax *range = read_expression(reader, CHILD(children, children->len - 2));
  bool binds = strchr(take_string(clang_getCursorSpelling(CHILD(children, 0))), '[');
  if (children->len != 3 || (binds && range->type->kind != FOREIGN_TYPE))
    cannot_follow(reader, node->position, "has a kind of loop that is not followed");
  struct syntax *element = statement_new(reader, DECLARATION_NODE, CHILD(children, 0));
  element->variable = variable_of(reader, CHILD(children, 0));
  node_add(node, node_add(element, NULL));
  node_add(node_add(node, range), NULL);
  node_add(node, read_within(reader, node, CHILD(children, children->len - 1)));
}

static void read_jump(struct reader *reader, CXCursor cursor, struct syntax *node) {
  CXCursor label = clang_getCursorReferenced(cursor);
  node->kind = GOTO_NODE;
  node->name = take_string(clang_getCursorSpelling(label));
  node->number = position_of(reader, label).start;
  if (node->number <= node->position.start)
    cannot_follow(reader, node->position, "jumps backwards with goto");
}

static void read_try(struct reader *reader, struct syntax *node, GArray *children) {
  node->kind = TRY_NODE;
  node_add(node, read_within(reader, node, CHILD(children, 0)));
  for (unsigned i = 1; i < children->len; i++) {
    g_autoptr(GArray) parts = children_of(CHILD(children, i));
    node_add(node, read_statement(reader, CHILD(parts, parts->len - 1)));
  }
}

static void read_by_kind(struct reader *reader, CXCursor cursor, struct syntax *node,
                         GArray *children) {
  switch (cursor.kind) {
  case CXCursor_CompoundStmt:
    read_block(reader, cursor, node, children);
    break;
  case CXCursor_DeclStmt:
    read_declarations(reader, node, children);
    break;
  case CXCursor_IfStmt:
  case CXCursor_SwitchStmt:
    node->kind = cursor.kind == CXCursor_IfStmt ? IF_NODE : SWITCH_NODE;
    if ((node->pragma = pragma_of(reader, cursor)))
      read_pragma(reader, node, children);
    else
      read_branches(reader, node, children);
    break;
  case CXCursor_ForStmt:
  case CXCursor_WhileStmt:
  case CXCursor_DoStmt:
    read_loop(reader, cursor, node, children);
    break;
  case CXCursor_CXXForRangeStmt:
    read_range_loop(reader, node, children);
    break;
  case CXCursor_CaseStmt:
  case CXCursor_DefaultStmt:
  case CXCursor_LabelStmt:
    node->kind = cursor.kind == CXCursor_LabelStmt ? LABEL_NODE : CASE_NODE;
    node->name = take_string(clang_getCursorSpelling(cursor));
    node->number = cursor.kind == CXCursor_DefaultStmt;
    node_add(node, read_within(reader, node, CHILD(children, children->len - 1)));
    break;
  case CXCursor_GotoStmt:
    read_jump(reader, cursor, node);
    break;
  case CXCursor_BreakStmt:
  case CXCursor_ContinueStmt:
    node->kind = cursor.kind == CXCursor_BreakStmt ? BREAK_NODE : CONTINUE_NODE;
    break;
  case CXCursor_ReturnStmt:
    node->kind = RETURN_NODE;
    node_add(node, children->len ? read_expression(reader, CHILD(children, 0)) : NULL);
    break;
  case CXCursor_CXXTryStmt:
    read_try(reader, node, children);
    break;
  case CXCursor_NullStmt:
    break;
  case CXCursor_UnexposedStmt: /* One with an attribute, which `#pragma unroll` is too. */
    for (unsigned i = 0; i < children->len; i++)
      node_add(node, read_statement(reader, CHILD(children, i)));
    break;
  default:
    if (!clang_isExpression(cursor.kind))
      cannot_follow(reader, node->position, "has a kind of statement that is not followed");
    node->kind = EXPRESSION_NODE;
    node_add(node, read_expression(reader, cursor));
  }
}

struct syntax *read_statement(struct reader *reader, CXCursor cursor) {
  g_autoptr(GArray) children = children_of(cursor);
  struct syntax *node = statement_new(reader, SEQUENCE_NODE, cursor);
  read_by_kind(reader, cursor, node, children);
  struct position *at = &node->position;
  if (!at->file || at->end <= at->start)
    return node;
  /* Clang ends most statements before their semicolon. */
  unsigned next = skip_blanks(at->file->text, at->end);
  if (at->file->text[next] == ';' && at->file->text[at->end - 1] != ';' &&
      (at->file->text[at->end - 1] != '}' || node->kind == EXPRESSION_NODE ||
       node->kind == RETURN_NODE))
    at->end = next + 1;
  for (unsigned i = 0; i < node->count; i++)
    if (node->children[i] && !node->children[i]->type &&
        node->children[i]->position.file == at->file)
      at->end = MAX(at->end, node->children[i]->position.end);
  node->is_whole_text = true;
  return node;
}
