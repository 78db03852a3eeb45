/* A C or C++ program, reduced to what decides where its data goes. */
#pragma once

#include "model/storage.h"
#include "source/pragma.h"

#include <stdint.h>

enum type_kind {
  PLAIN_TYPE, /* Holds nothing that is followed: floating point, void, a stream. */
  INTEGER_TYPE,
  POINTER_TYPE,
  REFERENCE_TYPE,
  ARRAY_TYPE, /* Also std::array. */
  RECORD_TYPE,
  VECTOR_TYPE,
  HANDLE_TYPE,  /* An iterator, a std::unique_ptr or a lambda, which is taken for a pointer. */
  FOREIGN_TYPE, /* Another class of the C++ library, which may keep whatever it is given. */
};

struct member {
  const char *name;
  const struct type *type;
  int64_t offset;
  bool is_public, is_bit_field;
  struct syntax *initializer;
};

struct type {
  enum type_kind kind;
  const char *spelling;
  int64_t size;               /* Not positive if it is unknown or variable. */
  const struct type *element; /* Or what it points to. */
  const char *length;         /* The expression that gives a variable-length array's. */
  bool is_const, is_temporary_reference, holds_pointers;

  const struct type *owned; /* What a std::unique_ptr points to, unless it has its own deleter. */
  bool is_lambda;
  const struct syntax *lambda; /* Its expression, if calls of it can be followed. */

  struct position position; /* Of the definition of a class. */
  GPtrArray *fields;
  GPtrArray *methods; /* The public ones that the program calls. */
  const struct type *base;
  struct function *default_constructor, *destructor;
  struct function *virtual_destructor; /* One that is defaulted, and may be overridden. */
  GPtrArray *special_members;          /* Constructors and operators, which a library may call. */
  bool copies_itself;                  /* A copy runs the user's code. */
  bool irregular;                      /* Its layout or its special members cannot be followed. */
};

struct source_variable {
  const char *name;
  const struct type *type;
  struct position position;
  bool is_static; /* It lives as long as the program. */
  bool is_global, is_exported, is_defined;
  bool is_binding; /* A structured binding, which Clang refuses in a directive. */
  bool on_device;  /* `declare target` or `threadprivate` gives it more than one instance. */
};

struct function {
  const char *name;
  struct position position;
  const char *system_header; /* Its path, or NULL for the user's own function. */
  bool in_cplusplus_library, is_cplusplus, is_const, is_virtual, never_returns;
  bool is_constructor, is_generated; /* The compiler writes a generated one. */
  const struct type *owner;          /* The class of a member that is not static. */
  const struct type *result;
  GPtrArray *parameters;   /* Of struct source_variable. */
  struct syntax *body;     /* NULL if the audit build has none. */
  struct syntax *prologue; /* What a constructor initializes. */
  GPtrArray *overriders;

  const char *obstacle; /* Why the body cannot be followed, or NULL. */
  struct position obstacle_position;
};

/* After each kind are its children. Those in brackets may be NULL. */
enum node_kind {
  NUMBER_NODE,
  OPAQUE_NODE,  /* Operands of a result that is not followed. */
  UNKNOWN_NODE, /* What it mentions; anything may happen to those. */
  LAMBDA_NODE,  /* What it mentions. A variable that it copies has the number 1. */
  VARIABLE_NODE,
  FUNCTION_NODE,
  THIS_NODE,
  MEMBER_NODE,  /* The object's address. */
  POINTEE_NODE, /* A pointer. */
  ADDRESS_NODE, /* An object. */
  CAST_NODE,    /* An operand. */
  BINARY_NODE,  /* Two operands. */
  COMMA_NODE,   /* A statement or an operand, and the result. */
  CHOICE_NODE,  /* Condition, [then], [else]. */
  ASSIGN_NODE,  /* Object, value. */
  MODIFY_NODE,  /* Object, operand: += and its like, and ++ and --. */
  CALL_NODE,    /* [The address of `this`, or the pointer that is called], arguments. */
  LIST_NODE,    /* Initializers of elements or fields. */
  NEW_NODE,     /* [Count], [initializer]. */
  DELETE_NODE,  /* A pointer. */
  THROW_NODE,   /* [An operand]. */

  BLOCK_NODE,       /* Statements. */
  SEQUENCE_NODE,    /* Statements that open no scope, and have no place between them. */
  EXPRESSION_NODE,  /* One. */
  DECLARATION_NODE, /* [Initializer]. */
  INITIALIZE_NODE,  /* Object, [initializer]. */
  IF_NODE,          /* Condition, then, [else]. */
  LOOP_NODE,        /* [Start], [condition], [step], body. */
  DO_NODE,          /* The same. */
  RANGE_LOOP_NODE,  /* Declaration, range, nothing, body. */
  SWITCH_NODE,      /* Value, body. */
  CASE_NODE,        /* A statement. */
  LABEL_NODE,       /* A statement. */
  GOTO_NODE,
  BREAK_NODE,
  CONTINUE_NODE,
  RETURN_NODE,   /* [A value]. */
  TRY_NODE,      /* Body, handlers. */
  PRAGMA_NODE,   /* Body, and for each item its base, [lower bound] and [length]. */
  INACTIVE_NODE, /* Lines that #if leaves out. Its name is their code, without directives. */
};

struct syntax {
  enum node_kind kind;
  struct position position;
  const struct type *type; /* NULL for a statement. */
  struct syntax **children;
  unsigned count;

  int64_t number; /* Also a member's offset, a label's offset, and 1 for `x++`, `default:` and
                     inactive lines that offload. */
  /* Of an operator, a label, a member, or a constant that has one. It is empty for a constant that
   * comes from a macro or an array's size, whose number therefore must not go into a patch. */
  const char *name;
  struct source_variable *variable;
  struct function *function;
  const struct pragma *pragma;
  bool is_whole_text; /* No macro hides its start or end, so lines may go before and after it. */
};

struct program {
  GHashTable *files;  /* By path. */
  GPtrArray *globals; /* Declarations. */

  GPtrArray *run_unseen; /* Functions that run before or after main(). */
  GHashTable *included;  /* By struct build_record: the set of files that its sources read. */
  struct function *main;
  bool has_mappers, shares_memory;
  bool exports_functions;       /* Other than main(). */
  bool has_hidden_declarations; /* A macro makes `declare target` or its like. */
};

static inline bool is_aggregate(const struct type *type) {
  return type->kind == ARRAY_TYPE || type->kind == RECORD_TYPE || type->kind == VECTOR_TYPE;
}

/* NULL unless the function's body is one `return`, and no other function can stand in for it. */
static inline const struct syntax *returned_expression(const struct function *function) {
  const struct syntax *body = function->is_virtual || function->obstacle ? NULL : function->body;
  return body && body->count == 1 && body->children[0]->kind == RETURN_NODE
             ? body->children[0]->children[0]
             : NULL;
}
