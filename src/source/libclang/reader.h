/* What the files that turn libclang's cursors into a `struct program` share. */
#pragma once

#include "source/libclang/stand_in.h"

#include <clang-c/Index.h>

struct reader {
  struct program *program;
  GHashTable *stand_ins;      /* By path. */
  GHashTable *files;          /* The same, by CXFile. */
  GHashTable *inactive;       /* By translation unit: positions that #if leaves out. */
  GPtrArray *macro_pragmas;   /* The directives that macros make. */
  GHashTable *placed_pragmas; /* Those of them whose statements have been found. */
  GHashTable *macros;         /* The names of the user's macros that take no arguments. */
  bool in_macro; /* The expression being read is a part of what one of those stands for. */
  GHashTable *definitions; /* Cursors of functions, by key. */
  GHashTable *types, *functions, *globals, *locals;
  GQueue unread;             /* Of struct unread: functions and fields whose code is to be read. */
  struct function *function; /* The one being read. */
  /* For the statements within an expression. */
  struct syntax *(*read_statement)(struct reader *reader, CXCursor cursor);
};

struct unread {
  CXCursor cursor;
  struct function *function;
  struct member *field;
};

/* cursor.c */
const char *take_string(CXString string);
GArray *children_of(CXCursor cursor);
#define CHILD(children, index) g_array_index(children, CXCursor, index)
/* A null cursor if there is none. */
CXCursor last_expression_in(CXCursor cursor);
bool in_system_header(CXCursor cursor);
/* The same for all declarations of one thing, in every translation unit. */
const char *key_of(CXCursor cursor);
struct position position_of_range(const struct reader *reader, CXSourceRange range);
struct position position_of(const struct reader *reader, CXCursor cursor);
const struct pragma *pragma_of(const struct reader *reader, CXCursor statement);

void cannot_follow(struct reader *reader, struct position position, const char *obstacle);

/* declaration.c */
const struct type *type_of(struct reader *reader, CXType type);
const struct type *pointer_to(const struct type *element);
struct source_variable *variable_of(struct reader *reader, CXCursor declaration);
struct function *function_of(struct reader *reader, CXCursor declaration);

/* nodes.c */
struct syntax *node_new(enum node_kind kind, struct position position, const struct type *type);
/* Returns `node`. */
struct syntax *node_add(struct syntax *node, struct syntax *child);
struct syntax *number_node(struct position position, int64_t number);
struct syntax *binary_node(const char *name, const struct type *type, struct syntax *left,
                           struct syntax *right);
struct syntax *address_node(struct syntax *object);
struct syntax *this_node(struct reader *reader, struct position position);
struct syntax *member_of_this(struct reader *reader, const struct member *field);
struct syntax *inactive_node(struct position lines);
struct syntax *through_reference(struct syntax *node);

/* names.c. These fill in `node`, which has its position and type, or return another. */
bool is_function(CXCursor cursor);
/* The macro without arguments that stands for an expression, or for a part of it, or NULL. */
const char *macro_of(const struct reader *reader, CXCursor cursor);
/* False if the expression is no integer constant. */
bool read_constant(CXCursor cursor, struct syntax *node, const char *name);
void read_literal(const struct reader *reader, CXCursor cursor, struct syntax *node);
struct syntax *read_name(struct reader *reader, CXCursor cursor, struct syntax *node);
struct syntax *read_lambda(struct reader *reader, CXCursor cursor, struct syntax *node);
struct syntax *read_unknown(struct reader *reader, CXCursor cursor, struct syntax *node);

/* expression.c */
struct syntax *read_expression(struct reader *reader, CXCursor cursor);

/* macro_pragmas.c */
struct syntax *under_macro_pragmas(struct reader *reader, struct syntax *statement);

/* statement.c */
struct syntax *read_statement(struct reader *reader, CXCursor cursor);
struct syntax *read_declaration(struct reader *reader, CXCursor cursor);

/* function.c */
void read_function(struct reader *reader, struct function *function, CXCursor definition);
