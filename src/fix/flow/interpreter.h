/* What the files that follow a program share. Each calls only those that come before it here. */
#pragma once

#include "fix/flow/flow.h"

/* Expressions that are evaluated before the program is refused. */
enum { MOST_WORK = 5000000 };
/* A function that offloads nothing is given up once its costly calls have taken that many. */
enum { COSTLY_CALL = 5000, MOST_HOST_WORK = MOST_WORK / 20 };

/* A point on the paths through the program. */
struct path {
  const struct store *store;
  const struct flow_step *step; /* NULL if no path leads here. */
  bool out_of_memory; /* Only a failed allocation leads here, so its values count for nothing. */
};

struct jump {
  const void *target; /* A visit's address, its node's for `continue`, or a label's name. */
  struct path path;
  const struct value *value;
};

/* One call. */
struct frame {
  struct frame *caller;
  struct function *function;
  const struct value *self, *result; /* Where a class that it returns is made. */
  GHashTable *context;               /* What is kept for this chain of calls, by node. */
  GArray *jumps;
};

struct call;

struct interpreter {
  struct flow *flow;
  struct path path;
  const struct scope *scope;
  struct frame *frame;
  struct visit *visit;
  struct position position;
  bool guarded, on_device, among_threads, in_handler;
  GPtrArray *enclosing;         /* The mappings of the directives around this point. */
  GPtrArray *escaped;           /* Objects. */
  const struct store **unwound; /* What a `catch` may find. */
  unsigned lessons;             /* Counts what is learned that earlier steps should have known. */
  size_t work;
  GHashTable *host_work; /* By function. */

  /* For the files below that come back to statements, calls and expressions. */
  struct visit *(*run)(struct interpreter *in, const struct syntax *statement, bool conditional);
  const struct value *(*call)(struct interpreter *in, const struct call *call);
  void (*initialize)(struct interpreter *in, const struct value *address, const struct type *type,
                     const struct syntax *initializer);
};

/* A call whose arguments have been evaluated. A reference, an array or a class is its address. */
struct call {
  const struct syntax *node;
  struct function *function; /* NULL if it is unknown. */
  const struct value *self, *result;
  const struct value **arguments;
  unsigned count;
};

static inline const struct type *parameter_type(const struct call *call, unsigned index) {
  const GPtrArray *parameters = call->function->parameters;
  return index < parameters->len ? ((const struct source_variable *)parameters->pdata[index])->type
                                 : call->node->children[index + 1]->type;
}

static inline bool is_exhausted(const struct interpreter *in) {
  return in->work > MOST_WORK || cell_count() > MOST_WORK / 4;
}

/* steps.c */
struct flow_step *add_step(struct interpreter *in, enum flow_step_kind kind,
                           const struct value *pointer, poly size);
void stop_path(struct interpreter *in, enum flow_step_kind kind);
struct path join_paths(struct interpreter *in, struct path a, struct path b);
void jump_to(struct interpreter *in, const void *target, const struct value *value);
/* Joins the paths that jumped to a target, from jump number `first` on, and their values. */
const struct value *land_jumps(struct interpreter *in, const void *target, unsigned first);
/* The place for something that is kept for a node in this chain of calls. */
void **kept_for(struct interpreter *in, const void *node);
const struct value *address_of_variable(struct interpreter *in,
                                        const struct source_variable *variable);

/* escape.c */
/* Adds the objects that a pointer leads to, directly or not. */
void find_reachable(const struct interpreter *in, const struct value *pointer, GPtrArray *objects);
void block_reachable(struct interpreter *in, const struct value *pointer, const char *reason);
void escape(struct interpreter *in, const struct value *pointer, const char *reason);
/* Lets all escape that a function mentions, since it runs where it is not followed. */
void abandon_function(struct interpreter *in, struct function *function, const char *reason);
void abandon_type(struct interpreter *in, const struct type *type, const char *reason);
/* Lets escape what a function outside the audit build can reach by name; it is NULL if unknown. */
void expose_globals(struct interpreter *in, const struct function *function, const char *reason);

/* memory.c */
poly size_of(struct interpreter *in, const struct type *type);
void set_cell(struct interpreter *in, const struct memory_cell *cell, const struct value *value);
const struct value *load(struct interpreter *in, const struct value *address,
                         const struct type *type);
void store(struct interpreter *in, const struct value *address, const struct type *type,
           const struct value *value);
void store_cell(struct interpreter *in, const struct value *address, const struct value *value);
/* A write of unknown values; `size` may be NULL. */
void overwrite(struct interpreter *in, const struct value *address, poly size);
void copy_bytes(struct interpreter *in, const struct value *to, const struct value *from,
                poly size);
void forget_escaped(struct interpreter *in);
/* `site` tells this allocation from the others in the function. */
const struct value *allocate(struct interpreter *in, const void *site, poly size);
const struct value *temporary(struct interpreter *in, const void *site);
void release(struct interpreter *in, const struct value *pointer);

/* arithmetic.c */
const struct value *arithmetic(struct interpreter *in, const char *operation,
                               const struct type *type, const struct value *a,
                               const struct value *b);
/* A constant in a variable gets a symbol of its own, so that a patch names that very variable. */
const struct value *with_own_symbol(struct interpreter *in, const struct syntax *source,
                                    const struct value *value);

/* vectors.c */
const struct value *vector_data(struct interpreter *in, const struct value *vector,
                                const struct type *type);
poly vector_length(struct interpreter *in, const struct value *vector, const struct type *type);
void construct_vector(struct interpreter *in, const struct value *vector, const struct type *type,
                      poly length);
void copy_vector(struct interpreter *in, const struct value *to, const struct value *from,
                 const struct type *type);
/* False if it is not a member that is known. */
bool call_vector(struct interpreter *in, const struct call *call, const struct value **result);

/* records.c */
/* A copy of the bytes, or with `deep`, one in which each vector gets elements of its own. */
void copy_object(struct interpreter *in, const struct value *to, const struct value *from,
                 const struct type *type, bool deep);
void swap_objects(struct interpreter *in, const struct value *a, const struct value *b,
                  const struct type *type);

/* lambdas.c */
const struct value *make_lambda(struct interpreter *in, const struct syntax *lambda);
bool may_follow_lambda(const struct interpreter *in, const struct type *type);
const struct value *captured_this(struct interpreter *in, const struct syntax *lambda);
/* Returns the store that leave_lambda() needs. */
const struct store *enter_lambda(struct interpreter *in, const struct syntax *lambda);
void leave_lambda(struct interpreter *in, const struct syntax *lambda, const struct store *outside);

/* c_library.c */
const struct value *call_unknown(struct interpreter *in, const struct call *call);
const struct value *call_c_library(struct interpreter *in, const struct call *call);

/* cplusplus_library.c */
/* An argument's value, also where it is passed by reference. */
const struct value *argument_value(struct interpreter *in, const struct call *call, unsigned index);
const struct value *call_cplusplus_library(struct interpreter *in, const struct call *call);

/* lifetimes.c */
void construct_by_default(struct interpreter *in, const struct value *address,
                          const struct type *type);
void destroy(struct interpreter *in, const struct value *address, const struct type *type);
void declare(struct interpreter *in, const struct source_variable *variable);
/* Ends the lives of the variables that were declared after `outer`. */
void leave_scope(struct interpreter *in, const struct scope *outer);

/* calls.c */
/* Says where the class that a call makes goes: to `destination`, or without one, to a temporary. */
void place_result(struct interpreter *in, struct call *call, const struct value *destination);
const struct value *call_function(struct interpreter *in, const struct call *call);

/* make_unique.c */
/* NULL if the call is none of std::make_unique, or cannot be followed. */
const struct value *make_unique(struct interpreter *in, const struct call *call);

/* expressions.c */
const struct value *evaluate(struct interpreter *in, const struct syntax *node);
const struct value *address_of(struct interpreter *in, const struct syntax *node);
void initialize(struct interpreter *in, const struct value *address, const struct type *type,
                const struct syntax *initializer);

/* loops.c */
void run_loop(struct interpreter *in, const struct syntax *node);
/* Runs the statement of a directive as several threads would. */
void run_concurrently(struct interpreter *in, const struct syntax *directive);

/* clauses.c */
static const char used_by_macro[] = "is used by a directive that a macro makes";
static const char already_managed[] = "is already managed by a directive";
static const char maybe_present[] = "may or may not be on the device already";
void read_clauses(struct interpreter *in, const struct syntax *node, GPtrArray *mappings);

/* directives.c */
void run_directive(struct interpreter *in, const struct syntax *node);

/* exceptions.c */
void run_try(struct interpreter *in, const struct syntax *node);

/* inactive.c */
void run_inactive(struct interpreter *in, const struct syntax *node);

/* statements.c */
struct visit *run_statement(struct interpreter *in, const struct syntax *node, bool conditional);
