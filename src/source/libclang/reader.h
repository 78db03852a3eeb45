/* What the files that turn libclang's cursors into a `struct program` share. */
#pragma once

#include "source/libclang/stand_in.h"

#include <clang-c/Index.h>

struct reader {
  struct program *program;
  GHashTable *stand_ins;   /* By path. */
  GHashTable *files;       /* The same, by CXFile. */
  GHashTable *inactive;    /* By translation unit: positions that #if leaves out. */
  GArray *macro_pragmas;   /* Positions of the directives that macros make. */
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
struct syntax *node_new(enum node_kind kind, struct position position, const struct type *type);
/* Returns `node`. */
struct syntax *node_add(struct syntax *node, struct syntax *child);
void cannot_follow(struct reader *reader, struct position position, const char *obstacle);

/* declaration.c */
const struct type *type_of(struct reader *reader, CXType type);
const struct type *pointer_to(const struct type *element);
struct source_variable *variable_of(struct reader *reader, CXCursor declaration);
struct function *function_of(struct reader *reader, CXCursor declaration);

/* expression.c */
struct syntax *read_expression(struct reader *reader, CXCursor cursor);
struct syntax *member_of_this(struct reader *reader, const struct member *field);

/* statement.c */
struct syntax *read_statement(struct reader *reader, CXCursor cursor);
struct syntax *read_declaration(struct reader *reader, CXCursor cursor);
void read_function(struct reader *reader, struct function *function, CXCursor definition);
