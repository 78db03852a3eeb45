/* Makes the nodes of the syntax tree. */
#include "source/libclang/reader.h"

static const struct type long_type = {INTEGER_TYPE, "long", sizeof(long)};

struct syntax *node_new(enum node_kind kind, struct position position, const struct type *type) {
  struct syntax *node = g_new(struct syntax, 1);
  *node = (struct syntax){kind, position, type};
  return node;
}

struct syntax *node_add(struct syntax *node, struct syntax *child) {
  node->children = g_renew(struct syntax *, node->children, node->count + 1);
  node->children[node->count++] = child;
  return node;
}

struct syntax *number_node(struct position position, int64_t number) {
  struct syntax *node = node_new(NUMBER_NODE, position, &long_type);
  node->number = number;
  return node;
}

struct syntax *binary_node(const char *name, const struct type *type, struct syntax *left,
                           struct syntax *right) {
  struct syntax *node =
      node_add(node_add(node_new(BINARY_NODE, left->position, type), left), right);
  node->name = name;
  return node;
}

struct syntax *address_node(struct syntax *object) {
  return node_add(node_new(ADDRESS_NODE, object->position, pointer_to(object->type)), object);
}

struct syntax *this_node(struct reader *reader, struct position position) {
  return node_new(THIS_NODE, position,
                  pointer_to(reader->function ? reader->function->owner : NULL));
}

/* A reference is a pointer that is followed wherever it is named. */
struct syntax *through_reference(struct syntax *node) {
  if (node->type->kind != REFERENCE_TYPE)
    return node;
  return node_add(node_new(POINTEE_NODE, node->position, node->type->element), node);
}

struct syntax *member_of_this(struct reader *reader, const struct member *field) {
  struct position position = reader->function->position;
  struct syntax *member = node_new(MEMBER_NODE, position, field->type);
  member->number = field->offset;
  return node_add(member, this_node(reader, position));
}

struct syntax *inactive_node(struct position lines) {
  struct syntax *node = node_new(INACTIVE_NODE, lines, NULL);
  GString *code = g_string_new(NULL);
  struct position rest = {lines.file,
                          start_of_line(lines.file, line_at(lines.file, lines.start) + 1),
                          start_of_line(lines.file, line_at(lines.file, lines.end - 1))};
  FOR_EACH(const struct pragma, pragma, lines.file->pragmas) {
    if (pragma->position.start < rest.start || pragma->position.start >= rest.end)
      continue;
    g_string_append_printf(
        code, "%s ", text_at((struct position){lines.file, rest.start, pragma->position.start}));
    rest.start = pragma->position.end;
    node->number |= pragma_offloads(pragma);
  }
  node->name = g_strstrip(g_string_free(g_string_append(code, text_at(rest)), false));
  return node;
}
