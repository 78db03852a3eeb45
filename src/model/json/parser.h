/* simdjson, for C. It parses ten times as fast as Jansson, which writes JSON and explains errors.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

G_BEGIN_DECLS

enum node_type { NULL_NODE, FLAG_NODE, NUMBER_NODE, TEXT_NODE, ARRAY_NODE, OBJECT_NODE };

/* A JSON value. It is valid until its thread parses another text. */
struct node {
  enum node_type type;
  const char *key; /* For a member of an object. */
  const char *text;
  bool flag;
  double number;
  bool is_integer; /* Then `integer` has it exactly. */
  int64_t integer;
  void *element[2];
};

/* Walks over the members of an array or an object. */
struct members {
  bool have_keys;
  void *next[2], *end[2];
};

/* Returns NULL, or the reason why the text is no JSON. It may add spare capacity to `text`. */
const char *parse_json(GString *text, struct node *root);

struct members members_of(const struct node *node);
bool members_next(struct members *members, struct node *member);

/* The node as JSON text, for g_free(). */
char *node_json(const struct node *node);

G_END_DECLS
