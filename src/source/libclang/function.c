/* The body of a function, and what a constructor does before its body. */
#include "source/libclang/reader.h"

static struct syntax *initialization(struct syntax *object, struct syntax *initializer) {
  return node_add(node_add(node_new(INITIALIZE_NODE, object->position, NULL), object), initializer);
}

/* The expression after the name of a member, or of a class if `name` is NULL. */
static struct syntax *written_initializer(struct reader *reader, GArray *children,
                                          const char *name) {
  for (unsigned i = 1; i < children->len; i++) {
    CXCursor before = CHILD(children, i - 1);
    bool is_member = before.kind == CXCursor_MemberRef;
    if (clang_isExpression(CHILD(children, i).kind) && is_member == (name != NULL) &&
        (!name || take_string(clang_getCursorSpelling(before)) == name))
      return read_expression(reader, CHILD(children, i));
  }
  return NULL;
}

static struct syntax *read_prologue(struct reader *reader, const struct type *owner,
                                    GArray *children) {
  struct syntax *prologue = node_new(SEQUENCE_NODE, reader->function->position, NULL);
  struct syntax *whole = written_initializer(reader, children, NULL);
  if (whole || owner->base) {
    const struct member start = {.type = whole ? whole->type : owner->base};
    node_add(prologue, initialization(member_of_this(reader, &start), whole));
    if (start.type->spelling == owner->spelling)
      return prologue;
  }
  FOR_EACH(const struct member, field, owner->fields) {
    struct syntax *written = written_initializer(reader, children, field->name);
    node_add(prologue,
             initialization(member_of_this(reader, field), written ? written : field->initializer));
  }
  return prologue;
}

void read_function(struct reader *reader, struct function *function, CXCursor definition) {
  g_autoptr(GArray) children = children_of(definition);
  if (!children->len || !clang_isStatement(CHILD(children, children->len - 1).kind))
    return;
  reader->function = function;
  function->is_cplusplus = !text_matches(
      "\\.c$",
      take_string(clang_getTranslationUnitSpelling(clang_Cursor_getTranslationUnit(definition))));
  if (function->is_constructor && function->owner->fields)
    function->prologue = read_prologue(reader, function->owner, children);
  function->body = read_statement(reader, CHILD(children, children->len - 1));
  FOR_EACH(const struct pragma, pragma, reader->macro_pragmas) {
    struct position at = pragma->position;
    if (!g_hash_table_contains(reader->placed_pragmas, pragma) &&
        at.file == function->position.file && at.end > function->position.start &&
        at.start < function->position.end)
      cannot_follow(reader, at, "has a directive that a macro makes");
  }
  reader->function = NULL;
}
