/* Types, variables and functions: one struct for each, however often it is declared. */
#include "source/libclang/reader.h"

/* Fields come first, because constructors use their initializers. */
static void read_later(struct reader *reader, struct unread unread) {
  g_queue_push_nth(&reader->unread, g_memdup2(&unread, sizeof unread), unread.field ? 0 : -1);
}

struct record_reader {
  struct reader *reader;
  struct type *type;
};

static enum CXVisitorResult read_field(CXCursor cursor, CXClientData data) {
  const struct record_reader *record = data;
  struct member *field = g_new(struct member, 1);
  *field = (struct member){take_string(clang_getCursorSpelling(cursor)),
                           type_of(record->reader, clang_getCursorType(cursor)),
                           clang_Cursor_getOffsetOfField(cursor) / 8,
                           clang_getCXXAccessSpecifier(cursor) <= CX_CXXPublic,
                           clang_Cursor_isBitField(cursor)};
  record->type->holds_pointers |= field->type->holds_pointers;
  record->type->copies_itself |= field->type->copies_itself;
  record->type->irregular |= field->type->irregular;
  g_ptr_array_add(record->type->fields, field);
  read_later(record->reader, (struct unread){cursor, .field = field});
  return CXVisit_Continue;
}

static enum CXChildVisitResult find_access(CXCursor cursor, CXCursor parent, CXClientData found) {
  bool frees = strcmp(take_string(clang_getCursorSpelling(cursor)), "free") == 0;
  *(bool *)found |= cursor.kind == CXCursor_ArraySubscriptExpr ||
                    cursor.kind == CXCursor_UnaryOperator ||
                    (cursor.kind == CXCursor_CallExpr && !frees);
  return CXChildVisit_Recurse;
}

/* libclang shows the members of a template, and not those of its instances. */
static void read_member(struct reader *reader, struct type *type, CXCursor member, bool pattern) {
  if (member.kind == CXCursor_CXXBaseSpecifier) {
    const struct type *base = pattern ? NULL : type_of(reader, clang_getCursorType(member));
    type->irregular |= !base || type->base || base->kind != RECORD_TYPE || base->irregular ||
                       clang_isVirtualBase(member);
    type->base = base && base->kind == RECORD_TYPE ? base : NULL;
    return;
  }
  if (member.kind == CXCursor_Destructor && !pattern && clang_CXXMethod_isDefaulted(member) &&
      clang_CXXMethod_isVirtual(member))
    type->virtual_destructor = function_of(reader, member);
  if (clang_CXXMethod_isDefaulted(member) || clang_CXXMethod_isDeleted(member))
    return;
  type->copies_itself |= clang_CXXConstructor_isCopyConstructor(member) ||
                         clang_CXXConstructor_isMoveConstructor(member) ||
                         clang_CXXMethod_isCopyAssignmentOperator(member);
  if (member.kind == CXCursor_Constructor ||
      (member.kind == CXCursor_CXXMethod &&
       g_str_has_prefix(take_string(clang_getCursorSpelling(member)), "operator")))
    g_ptr_array_add(type->special_members, function_of(reader, member));
  if (clang_CXXConstructor_isDefaultConstructor(member))
    type->default_constructor = function_of(reader, member);
  if (member.kind == CXCursor_Destructor && pattern)
    clang_visitChildren(clang_getCursorDefinition(member), find_access, &type->irregular);
  else if (member.kind == CXCursor_Destructor)
    type->destructor = function_of(reader, member);
}

/* A base lies at the start of its class, unless the class alone has a table of virtual functions.
 */
static bool base_is_first(const struct type *type) {
  const struct member *first = type->fields->len ? type->fields->pdata[0] : NULL;
  const struct member *inherited = type->base->fields->len ? type->base->fields->pdata[0] : NULL;
  return !first || !inherited || inherited->offset > 0 || first->offset < type->base->size + 8;
}

static void read_record(struct reader *reader, struct type *type, CXType record) {
  type->kind = RECORD_TYPE;
  type->fields = g_ptr_array_new();
  type->special_members = g_ptr_array_new();
  type->methods = type->is_const ? type_of(reader, clang_getUnqualifiedType(record))->methods
                                 : g_ptr_array_new();
  clang_Type_visitFields(record, read_field, &(struct record_reader){reader, type});
  CXCursor declaration = clang_getTypeDeclaration(record);
  g_autoptr(GArray) members = children_of(declaration);
  CXCursor pattern = clang_getCursorDefinition(clang_getSpecializedCursorTemplate(declaration));
  g_autoptr(GArray) pattern_members = children_of(pattern);
  type->position = position_of(reader, members->len ? declaration : pattern);
  for (unsigned i = 0; i < members->len; i++)
    read_member(reader, type, CHILD(members, i), false);
  for (unsigned i = 0; i < pattern_members->len; i++)
    read_member(reader, type, CHILD(pattern_members, i), true);
  if (type->base) {
    type->irregular |= !base_is_first(type);
    type->holds_pointers |= type->base->holds_pointers;
    type->copies_itself |= type->base->copies_itself;
  }
}

static void read_class(struct reader *reader, struct type *type, CXType record) {
  const char *name = take_string(clang_getTypeSpelling(clang_getUnqualifiedType(record)));
  if (text_matches("^[^<]*\\(lambda at [^<>]*\\)$", name)) {
    type->kind = HANDLE_TYPE;
    type->is_lambda = type->holds_pointers = true;
  } else if (!text_matches("^(std|__gnu_cxx)::", name)) {
    read_record(reader, type, record);
  } else if (text_matches("^std::(vector<(?!bool\\b)|array<).*>$", name)) {
    type->kind = g_str_has_prefix(name, "std::array") ? ARRAY_TYPE : VECTOR_TYPE;
    type->element = type_of(reader, clang_Type_getTemplateArgumentAsType(record, 0));
    type->holds_pointers = type->kind == VECTOR_TYPE || type->element->holds_pointers;
  } else if (text_matches("^(__gnu_cxx::__normal_iterator|std::unique_ptr)<.*>$", name)) {
    type->kind = HANDLE_TYPE;
    type->holds_pointers = true;
    if (text_matches("^std::unique_ptr<([^<>,]|<((?1)|,)*>)*>$", name))
      type->owned = type_of(reader, clang_Type_getTemplateArgumentAsType(record, 0));
  } else if (!text_matches(
                 "^std::(complex|chrono|allocator|\\w+_(engine|distribution|device)|ios_base|"
                 "basic_(\\w+stream|ios|string)|_Set\\w+)\\b",
                 name)) {
    type->kind = FOREIGN_TYPE;
    type->holds_pointers = true;
  }
}

static void read_array(struct reader *reader, struct type *type, CXType array) {
  type->kind = ARRAY_TYPE;
  type->element = type_of(reader, clang_getArrayElementType(array));
  type->holds_pointers = type->element->holds_pointers;
  type->copies_itself = type->element->copies_itself;
  type->irregular = type->element->irregular;
  const char *open = strchr(type->spelling, '[');
  if (type->size <= 0 && open)
    type->length = g_strndup(open + 1, skip_brackets(open, 0) - 2);
}

const struct type *type_of(struct reader *reader, CXType written) {
  CXType canonical = clang_getCanonicalType(written);
  struct type *type = g_hash_table_lookup(reader->types, canonical.data[0]);
  if (type)
    return type;
  type = g_new(struct type, 1);
  enum CXTypeKind kind = canonical.kind;
  bool sized = kind > CXType_Void && kind != CXType_Overload && kind != CXType_Dependent;
  *type = (struct type){PLAIN_TYPE, take_string(clang_getTypeSpelling(canonical)),
                        sized ? clang_Type_getSizeOf(canonical) : 1,
                        .is_const = clang_isConstQualifiedType(canonical)};
  g_hash_table_insert(reader->types, canonical.data[0], type);
  if ((kind >= CXType_Bool && kind <= CXType_Int128) || kind == CXType_Enum) {
    type->kind = INTEGER_TYPE;
  } else if (kind == CXType_Pointer || kind == CXType_LValueReference ||
             kind == CXType_RValueReference) {
    type->kind = kind == CXType_Pointer ? POINTER_TYPE : REFERENCE_TYPE;
    type->is_temporary_reference = kind == CXType_RValueReference;
    type->holds_pointers = true;
    type->size = sizeof(void *);
    type->element = type_of(reader, clang_getPointeeType(canonical));
  } else if (kind == CXType_ConstantArray || kind == CXType_IncompleteArray ||
             kind == CXType_VariableArray) {
    read_array(reader, type, canonical);
  } else if (kind == CXType_Record) {
    read_class(reader, type, canonical);
  }
  return type;
}

const struct type *pointer_to(const struct type *element) {
  const struct type pointer = {POINTER_TYPE, "pointer", sizeof(void *), element,
                               .holds_pointers = true};
  return g_memdup2(&pointer, sizeof pointer);
}

static struct source_variable *variable_new(struct reader *reader, CXCursor declaration) {
  CXType type = clang_getCanonicalType(clang_getCursorType(declaration));
  struct source_variable *variable = g_new(struct source_variable, 1);
  *variable = (struct source_variable){take_string(clang_getCursorSpelling(declaration)),
                                       type_of(reader, type), position_of(reader, declaration),
                                       clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1};
  /* libclang shows a parameter's type as it was written. */
  if (declaration.kind == CXCursor_ParmDecl && variable->type->kind == ARRAY_TYPE &&
      type.kind != CXType_Record)
    variable->type = pointer_to(variable->type->element);
  variable->is_exported = clang_getCursorLinkage(declaration) == CXLinkage_External;
  variable->is_global = clang_getCursorLinkage(declaration) != CXLinkage_NoLinkage;
  variable->on_device = clang_getCursorTLSKind(declaration) != CXTLS_None;
  return variable;
}

struct source_variable *variable_of(struct reader *reader, CXCursor declaration) {
  bool local = clang_getCursorLinkage(declaration) == CXLinkage_NoLinkage;
  GHashTable *table = local ? reader->locals : reader->globals;
  const void *key = local ? (const void *)&declaration : key_of(declaration);
  struct source_variable *variable = g_hash_table_lookup(table, key);
  if (!variable) {
    variable = variable_new(reader, declaration);
    g_hash_table_insert(table, local ? g_memdup2(key, sizeof declaration) : (void *)key, variable);
  }
  return variable;
}

static bool in_cplusplus_library(CXCursor cursor) {
  const char *outermost = "";
  for (; clang_isDeclaration(cursor.kind); cursor = clang_getCursorSemanticParent(cursor))
    if (cursor.kind == CXCursor_Namespace)
      outermost = take_string(clang_getCursorSpelling(cursor));
  return text_matches("^(std|__gnu_cxx)$", outermost);
}

static const char *file_name_of(CXCursor cursor) {
  CXFile file = NULL;
  clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
  return take_string(clang_getFileName(file));
}

static bool never_returns(const char *name) {
  return text_matches("^(_?exit|_Exit|quick_exit|abort|__assert_fail|terminate|errx?|MPI_Abort|"
                      "__builtin_(trap|unreachable))$",
                      name);
}

struct function *function_of(struct reader *reader, CXCursor declaration) {
  const char *key = key_of(declaration);
  struct function *function = g_hash_table_lookup(reader->functions, key);
  if (function)
    return function;
  const CXCursor *elsewhere = g_hash_table_lookup(reader->definitions, key);
  CXCursor definition = elsewhere ? *elsewhere : clang_getCursorDefinition(declaration);
  CXCursor cursor = clang_Cursor_isNull(definition) ? declaration : definition;
  function = g_new(struct function, 1);
  g_hash_table_insert(reader->functions, (void *)key, function);

  *function =
      (struct function){take_string(clang_getCursorSpelling(cursor)),
                        position_of(reader, cursor),
                        .system_header = in_system_header(cursor) ? file_name_of(cursor) : NULL,
                        .in_cplusplus_library = in_cplusplus_library(cursor),
                        .is_const = clang_CXXMethod_isConst(cursor),
                        .is_virtual = clang_CXXMethod_isVirtual(cursor),
                        .is_constructor = cursor.kind == CXCursor_Constructor,
                        .is_generated = clang_CXXMethod_isDefaulted(cursor),
                        .parameters = g_ptr_array_new(),
                        .overriders = g_ptr_array_new()};
  function->never_returns = function->system_header && never_returns(function->name);
  function->result = type_of(reader, clang_getCursorResultType(cursor));
  if (cursor.kind != CXCursor_FunctionDecl && !clang_CXXMethod_isStatic(cursor))
    function->owner = type_of(reader, clang_getCursorType(clang_getCursorSemanticParent(cursor)));
  if (function->owner && function->owner->methods &&
      clang_getCXXAccessSpecifier(cursor) == CX_CXXPublic)
    g_ptr_array_add(function->owner->methods, function);
  for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++)
    g_ptr_array_add(function->parameters,
                    variable_of(reader, clang_Cursor_getArgument(cursor, (unsigned)i)));
  bool in_pattern = clang_getCursorSemanticParent(cursor).kind == CXCursor_ClassTemplate;
  if (!clang_Cursor_isNull(definition) && !function->system_header && !function->is_generated &&
      !in_pattern && !(function->owner && function->owner->is_lambda && !function->owner->lambda))
    read_later(reader, (struct unread){definition, function});
  return function;
}
