/* Expressions. Whatever is not understood becomes an UNKNOWN_NODE, which is always safe. */
#include "source/libclang/reader.h"

static const struct type bit_field_type = {PLAIN_TYPE, "int"};

static struct syntax *with_operands(struct reader *reader, CXCursor cursor, struct syntax *node) {
  g_autoptr(GArray) children = children_of(cursor);
  for (unsigned i = 0; i < children->len; i++)
    if (clang_isExpression(CHILD(children, i).kind))
      node_add(node, read_expression(reader, CHILD(children, i)));
  return node;
}

/* The address of the object whose member is named. */
static struct syntax *read_owner(struct reader *reader, CXCursor member, struct position position) {
  CXCursor written = last_expression_in(member);
  if (clang_Cursor_isNull(written))
    return this_node(reader, position);
  struct syntax *owner = read_expression(reader, written);
  bool arrow = clang_getCanonicalType(clang_getCursorType(written)).kind != CXType_Record &&
               (owner->type->kind == POINTER_TYPE || owner->type->kind == ARRAY_TYPE);
  return arrow ? owner : address_node(owner);
}

static struct syntax *read_member(struct reader *reader, CXCursor cursor, struct syntax *node) {
  CXCursor field = clang_getCursorReferenced(cursor);
  if (field.kind == CXCursor_VarDecl || field.kind == CXCursor_EnumConstantDecl)
    return read_name(reader, cursor, node);
  if (field.kind != CXCursor_FieldDecl)
    return read_unknown(reader, cursor, node);
  CXCursor record = clang_getCursorSemanticParent(field);
  while (clang_Cursor_isAnonymousRecordDecl(record))
    record = clang_getCursorSemanticParent(record);
  node->kind = MEMBER_NODE;
  node->name = take_string(clang_getCursorSpelling(field));
  node->number = MAX(clang_Type_getOffsetOf(clang_getCursorType(record), node->name), 0) / 8;
  node->type = type_of(reader, clang_getCursorType(field));
  if (clang_Cursor_isBitField(field))
    node->type = &bit_field_type;
  return through_reference(node_add(node, read_owner(reader, cursor, node->position)));
}

static struct syntax *read_cast(struct reader *reader, CXCursor cursor, struct syntax *node) {
  g_autoptr(GArray) children = children_of(cursor);
  CXCursor last = last_expression_in(cursor);
  if (clang_Cursor_isNull(last))
    return node;
  if (cursor.kind == CXCursor_UnexposedExpr && children->len > 1)
    return read_unknown(reader, cursor, node);
  struct syntax *operand = read_expression(reader, last);
  const struct type *from = operand->type, *to = node->type;
  bool same =
      from->kind == to->kind && (to->kind != INTEGER_TYPE || to->size >= MIN(from->size, 4));
  bool decays = from->kind == ARRAY_TYPE && cursor.kind == CXCursor_UnexposedExpr;
  if (cursor.kind == CXCursor_ParenExpr || decays ||
      (same && (to->kind != POINTER_TYPE || to->element->size == from->element->size)))
    return operand;
  /* libclang gives a cast to a reference the type of what it refers to. */
  if (cursor.kind != CXCursor_UnexposedExpr &&
      text_matches("^(\\([^()]*& ?\\)|\\w+ ?<[^()]*& ?>)", text_at(node->position)))
    return read_unknown(reader, cursor, node);
  node->kind = CAST_NODE;
  return node_add(node, operand);
}

static struct syntax *read_unary(struct reader *reader, CXCursor cursor, struct syntax *node) {
  enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
  struct syntax *operand = read_expression(reader, last_expression_in(cursor));
  switch (kind) {
  case CXUnaryOperator_AddrOf:
    return address_node(operand);
  case CXUnaryOperator_Deref:
    node->kind = POINTEE_NODE;
    node->type = operand->type->element ? operand->type->element : node->type;
    return node_add(node, operand);
  case CXUnaryOperator_Minus:
    return binary_node("-", node->type, number_node(node->position, 0), operand);
  case CXUnaryOperator_Plus:
  case CXUnaryOperator_Extension:
  case CXUnaryOperator_Real:
  case CXUnaryOperator_Imag:
    return operand;
  case CXUnaryOperator_PostInc:
  case CXUnaryOperator_PostDec:
  case CXUnaryOperator_PreInc:
  case CXUnaryOperator_PreDec:
    node->kind = MODIFY_NODE;
    node->name = kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PreInc ? "+" : "-";
    node->number = kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PostDec;
    return node_add(node_add(node, operand), number_node(node->position, 1));
  default:
    return node_add(node, operand);
  }
}

static struct syntax *read_binary(struct reader *reader, CXCursor cursor, struct syntax *node) {
  const char *name =
      take_string(clang_getBinaryOperatorKindSpelling(clang_getCursorBinaryOperatorKind(cursor)));
  if (strchr(name, '*') && strpbrk(name, ".>"))
    return read_unknown(reader, cursor, node);
  with_operands(reader, cursor, node);
  node->name = name;
  node->kind = strcmp(name, "=") == 0 ? ASSIGN_NODE : *name == ',' ? COMMA_NODE : BINARY_NODE;
  if (cursor.kind == CXCursor_CompoundAssignOperator) {
    node->kind = MODIFY_NODE;
    node->name = g_strndup(name, strlen(name) - 1);
  } else if (strcmp(name, "&&") == 0 || strcmp(name, "||") == 0) {
    node->kind = CHOICE_NODE;
    node_add(node, NULL);
  }
  return node;
}

static struct syntax *read_subscript(struct reader *reader, CXCursor cursor, struct syntax *node) {
  with_operands(reader, cursor, node);
  struct syntax *base = node->children[0], *index = node->children[1];
  if (!base->type->element)
    base = node->children[1], index = node->children[0];
  if (!base->type->element)
    return read_unknown(reader, cursor, node);
  struct syntax *sum = binary_node("+", pointer_to(base->type->element), base, index);
  return node_add(node_new(POINTEE_NODE, node->position, base->type->element), sum);
}

static CXCursor callee_of(CXCursor call) {
  g_autoptr(GArray) children = children_of(call);
  return children->len ? CHILD(children, 0) : clang_getNullCursor();
}

static struct syntax *read_call(struct reader *reader, CXCursor cursor, struct syntax *node) {
  CXCursor declaration = clang_getCursorReferenced(cursor), callee = callee_of(cursor);
  unsigned count = (unsigned)MAX(clang_Cursor_getNumArguments(cursor), 0), next = 0;
  node->kind = CALL_NODE;
  if (!is_function(declaration)) {
    /* An elided copy names no constructor. */
    if (count == 1 && clang_equalCursors(callee, clang_Cursor_getArgument(cursor, 0)))
      return read_expression(reader, callee);
    if (clang_isExpression(callee.kind) && declaration.kind != CXCursor_Destructor)
      node_add(node, read_expression(reader, callee));
    else
      return read_unknown(reader, cursor, node);
  } else if (!(node->function = function_of(reader, declaration))->owner ||
             node->function->is_constructor) {
    node_add(node, NULL);
  } else if (callee.kind == CXCursor_MemberRefExpr &&
             clang_equalCursors(clang_getCursorReferenced(callee), declaration)) {
    node_add(node, read_owner(reader, callee, node->position));
  } else if (count > node->function->parameters->len) {
    node_add(node, address_node(read_expression(reader, clang_Cursor_getArgument(cursor, next++))));
  } else {
    return read_unknown(reader, cursor, node);
  }
  for (unsigned parameter = 0; next < count; next++, parameter++) {
    CXCursor argument = clang_Cursor_getArgument(cursor, next);
    CXCursor preset = last_expression_in(clang_Cursor_getArgument(declaration, parameter));
    bool left_out = clang_Range_isNull(clang_getCursorExtent(argument)) && node->function &&
                    !node->function->system_header && !clang_Cursor_isNull(preset);
    node_add(node, read_expression(reader, left_out ? preset : argument));
  }
  if (node->function && strstr(node->function->name, "setjmp"))
    cannot_follow(reader, node->position, "calls setjmp");
  if (node->function && node->function->result->kind == REFERENCE_TYPE)
    node->type = node->function->result;
  return through_reference(node);
}

static struct syntax *read_new(struct reader *reader, CXCursor cursor, struct syntax *node) {
  g_autofree char *text = text_at(node->position);
  with_operands(reader, cursor, node);
  bool array = text_matches("^(::)?new\\b[^({]*\\[", text);
  if (!text_matches("^(::)?new\\b\\s*[^\\s(]", text) || node->count > 1U + array)
    return read_unknown(reader, cursor, node);
  struct syntax *count = array && node->count ? node->children[0] : NULL;
  struct syntax *initializer = node->count > array ? node->children[array] : NULL;
  node->kind = NEW_NODE;
  node->count = 0;
  /* The brackets of `new int[n]()` set every element. */
  node->number = initializer || g_str_has_suffix(text, ")") || g_str_has_suffix(text, "}");
  return node_add(node_add(node, count), initializer);
}

/* `.name = value` becomes an INITIALIZE_NODE whose only child is the value. */
static struct syntax *read_list(struct reader *reader, CXCursor cursor, struct syntax *node) {
  g_autoptr(GArray) children = children_of(cursor);
  node->kind = LIST_NODE;
  for (unsigned i = 0; i < children->len; i++) {
    CXCursor child = CHILD(children, i);
    g_autoptr(GArray) parts = children_of(child);
    if (child.kind == CXCursor_UnexposedExpr && parts->len == 2 &&
        CHILD(parts, 0).kind == CXCursor_MemberRef) {
      struct syntax *designated = node_new(INITIALIZE_NODE, node->position, NULL);
      designated->name = take_string(clang_getCursorSpelling(CHILD(parts, 0)));
      node_add(node, node_add(designated, read_expression(reader, CHILD(parts, 1))));
    } else {
      node_add(node, read_expression(reader, child));
    }
  }
  return node;
}

static struct syntax *read_statements(struct reader *reader, CXCursor cursor, struct syntax *node) {
  struct syntax *block = reader->read_statement(reader, callee_of(cursor));
  block->kind = SEQUENCE_NODE;
  struct syntax *last = block->count ? block->children[block->count - 1] : NULL;
  bool has_value = last && last->kind == EXPRESSION_NODE;
  block->count -= has_value;
  node->kind = COMMA_NODE;
  return node_add(node_add(node, block),
                  has_value ? last->children[0] : number_node(node->position, 0));
}

static struct syntax *as_kind(enum node_kind kind, struct syntax *node) {
  node->kind = kind;
  return node;
}

static struct syntax *read_by_kind(struct reader *reader, CXCursor cursor, struct syntax *node) {
  switch (cursor.kind) {
  case CXCursor_IntegerLiteral:
  case CXCursor_CharacterLiteral:
  case CXCursor_CXXBoolLiteralExpr:
  case CXCursor_UnaryExpr:
    read_literal(reader, cursor, node);
    return node;
  case CXCursor_GNUNullExpr:
  case CXCursor_CXXNullPtrLiteralExpr:
    return as_kind(NUMBER_NODE, node);
  case CXCursor_FloatingLiteral:
  case CXCursor_ImaginaryLiteral:
  case CXCursor_StringLiteral:
    return node;
  case CXCursor_DeclRefExpr:
    return read_name(reader, cursor, node);
  case CXCursor_MemberRefExpr:
    return read_member(reader, cursor, node);
  case CXCursor_CXXThisExpr:
    return as_kind(THIS_NODE, node);
  case CXCursor_ParenExpr:
  case CXCursor_UnexposedExpr:
  case CXCursor_CStyleCastExpr:
  case CXCursor_CXXStaticCastExpr:
  case CXCursor_CXXConstCastExpr:
  case CXCursor_CXXReinterpretCastExpr:
  case CXCursor_CXXFunctionalCastExpr:
  case CXCursor_CompoundLiteralExpr:
    return read_cast(reader, cursor, node);
  case CXCursor_UnaryOperator:
    return read_unary(reader, cursor, node);
  case CXCursor_BinaryOperator:
  case CXCursor_CompoundAssignOperator:
    return read_binary(reader, cursor, node);
  case CXCursor_ConditionalOperator:
    return with_operands(reader, cursor, as_kind(CHOICE_NODE, node));
  case CXCursor_ArraySubscriptExpr:
    return read_subscript(reader, cursor, node);
  case CXCursor_CallExpr:
    return read_call(reader, cursor, node);
  case CXCursor_InitListExpr:
    return read_list(reader, cursor, node);
  case CXCursor_CXXNewExpr:
    return read_new(reader, cursor, node);
  case CXCursor_CXXDeleteExpr:
    return with_operands(reader, cursor, as_kind(DELETE_NODE, node));
  case CXCursor_CXXThrowExpr:
    return with_operands(reader, cursor, as_kind(THROW_NODE, node));
  case CXCursor_LambdaExpr:
    return read_lambda(reader, cursor, node);
  case CXCursor_StmtExpr:
    return read_statements(reader, cursor, node);
  default:
    return read_unknown(reader, cursor, node);
  }
}

struct syntax *read_expression(struct reader *reader, CXCursor cursor) {
  CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
  struct syntax *node = node_new(OPAQUE_NODE, position_of(reader, cursor), type_of(reader, type));
  /* What is computed from a parameter that was written as an array is shown as an array. */
  if (node->type->kind == ARRAY_TYPE && type.kind != CXType_Record &&
      cursor.kind != CXCursor_InitListExpr && cursor.kind != CXCursor_CompoundLiteralExpr &&
      cursor.kind != CXCursor_CallExpr)
    node->type = pointer_to(node->type->element);
  const char *macro = reader->in_macro ? NULL : macro_of(reader, cursor);
  if (!macro)
    return read_by_kind(reader, cursor, node);
  if (read_constant(cursor, node, macro))
    return node;
  reader->in_macro = true;
  node = read_by_kind(reader, cursor, node);
  reader->in_macro = false;
  return node;
}
