/* Statements, each of which becomes a visit. */
#include "fix/flow/interpreter.h"

static void run_declaration(struct interpreter *in, const struct syntax *node) {
  const struct source_variable *variable = node->variable;
  const struct value *address = address_of_variable(in, variable);
  bool once = variable->is_static && !variable->is_global, guarded = in->guarded;
  struct path skipped = in->path;
  if (!variable->is_global)
    declare(in, variable);
  in->guarded |= once;
  if (variable->type->kind == ARRAY_TYPE) {
    set_cell(in, cell_of(address->objects[0], SIZE_OFFSET, false),
             integer_value(size_of(in, variable->type)));
    skipped.store = in->path.store;
    if (!variable->is_static)
      add_step(in, BIRTH_STEP, address, NULL);
  }
  initialize(in, address, variable->type, node->children[0]);
  in->guarded = guarded;
  if (once)
    in->path = join_paths(in, in->path, skipped);
}

/* Whether a condition only asks if an allocation has failed, as `!p || q == NULL` does. */
static bool tests_allocation(struct interpreter *in, const struct syntax *node) {
  if (node->kind == CHOICE_NODE && node->name)
    return tests_allocation(in, node->children[0]) && tests_allocation(in, node->children[1]);
  bool negates = node->kind == OPAQUE_NODE && node->count == 1;
  bool compares = node->kind == BINARY_NODE && strcmp(node->name, "==") == 0;
  const struct syntax *pointer = negates || compares ? node->children[0] : node,
                      *null = compares ? node->children[1] : NULL;
  while (pointer->kind == CAST_NODE)
    pointer = pointer->children[0];
  while (null && null->kind == CAST_NODE)
    null = null->children[0];
  if (pointer->kind != VARIABLE_NODE || pointer->type->kind != POINTER_TYPE ||
      !(negates || (null && null->kind == NUMBER_NODE)))
    return false;
  const struct value *value = evaluate(in, pointer);
  return value->count && !value->maybe_null && !value->maybe_unset && !value->maybe_foreign;
}

static void run_if(struct interpreter *in, const struct syntax *node) {
  const struct syntax *test = node->children[0];
  bool converts = test->kind == CAST_NODE && strcmp(test->type->spelling, "bool") == 0;
  const struct value *condition = evaluate(in, converts ? test->children[0] : test);
  struct path start = in->path;
  in->path.out_of_memory |= tests_allocation(in, node->children[0]);
  struct visit *branch = run_statement(in, node->children[1], true);
  if (branch && condition && !condition->is_pointer)
    branch->condition = condition->number;
  /* A program that recovers goes on with the values from that branch. */
  in->path.out_of_memory = start.out_of_memory;
  struct path then = in->path;
  in->path = start;
  if (node->children[2])
    run_statement(in, node->children[2], true);
  in->path = join_paths(in, then, in->path);
}

/* The innermost statement of the kinds asked for. */
static struct visit *enclosing(const struct interpreter *in, bool loop, bool switches) {
  struct visit *visit = in->visit;
  while (!(loop && is_loop(visit->node)) && !(switches && visit->node->kind == SWITCH_NODE))
    visit = visit->parent;
  return visit;
}

static void run_switch(struct interpreter *in, const struct syntax *node) {
  unsigned jumps = in->frame->jumps->len;
  evaluate(in, node->children[0]);
  struct path start = in->path;
  in->visit->loop_scope = in->scope;
  jump_to(in, node, NULL);
  run_statement(in, node->children[1], true);
  land_jumps(in, in->visit, jumps);
  in->path = join_paths(in, in->path, start);
}

static void run_jump(struct interpreter *in, const struct syntax *node) {
  struct function *function = in->frame->function;
  const struct value *value = NULL;
  if (node->kind == BREAK_NODE || node->kind == CONTINUE_NODE) {
    struct visit *target = enclosing(in, true, node->kind == BREAK_NODE);
    leave_scope(in, target->loop_scope);
    jump_to(in, node->kind == BREAK_NODE ? (const void *)target : target->node, NULL);
  } else if (node->kind == GOTO_NODE) {
    jump_to(in, node->name, NULL);
  } else {
    const struct syntax *result = node->children[0];
    if (result && in->frame->result)
      initialize(in, in->frame->result, function->result, result);
    else if (result)
      value =
          function->result->kind == REFERENCE_TYPE ? address_of(in, result) : evaluate(in, result);
    const struct visit *body = in->visit;
    while (!body->is_body)
      body = body->parent;
    leave_scope(in, body->before.scope);
    jump_to(in, function, value);
  }
}

static void run_by_kind(struct interpreter *in, const struct syntax *node) {
  const struct scope *scope = in->scope;
  switch (node->kind) {
  case BLOCK_NODE:
  case SEQUENCE_NODE:
    for (unsigned i = 0; i < node->count; i++)
      run_statement(in, node->children[i], false);
    break;
  case EXPRESSION_NODE:
    evaluate(in, node->children[0]);
    break;
  case DECLARATION_NODE:
    run_declaration(in, node);
    break;
  case INITIALIZE_NODE:
    initialize(in, address_of(in, node->children[0]), node->children[0]->type, node->children[1]);
    break;
  case IF_NODE:
    run_if(in, node);
    break;
  case SWITCH_NODE:
    run_switch(in, node);
    break;
  case CASE_NODE:
  case LABEL_NODE:
    land_jumps(
        in, node->kind == CASE_NODE ? (const void *)enclosing(in, false, true)->node : node->name,
        0);
    run_statement(in, node->children[0], false);
    break;
  case TRY_NODE:
    run_try(in, node);
    break;
  case PRAGMA_NODE:
    run_directive(in, node);
    break;
  case INACTIVE_NODE:
    if (!in->on_device)
      run_inactive(in, node);
    break;
  default:
    is_loop(node) ? run_loop(in, node) : run_jump(in, node);
  }
  if (node->kind == BLOCK_NODE || node->kind == IF_NODE || node->kind == SWITCH_NODE) {
    leave_scope(in, scope);
    in->scope = scope;
  }
}

static bool ends_within(const struct visit *visit, const struct syntax *jump) {
  const struct syntax *node = visit->node;
  if (jump->kind == GOTO_NODE)
    return jump->number >= node->position.start && jump->number < node->position.end;
  return jump->kind != RETURN_NODE &&
         (is_loop(node) || (jump->kind == BREAK_NODE && node->kind == SWITCH_NODE));
}

static void add_exit(struct visit *visit, struct visit *jump) {
  if (!visit->exits)
    visit->exits = g_ptr_array_new();
  g_ptr_array_add(visit->exits, jump);
}

static void gather_jumps(struct visit *visit) {
  enum node_kind kind = visit->node->kind;
  if (kind == GOTO_NODE || kind == BREAK_NODE || kind == CONTINUE_NODE || kind == RETURN_NODE)
    add_exit(visit, visit);
  visit->is_entered = kind == CASE_NODE || kind == LABEL_NODE;
  FOR_EACH(const struct visit, child, visit->children) {
    visit->is_entered |= child->is_entered && !child->is_body && kind != SWITCH_NODE;
    for (unsigned i = 0; child->exits && !child->is_body && i < child->exits->len; i++) {
      struct visit *jump = child->exits->pdata[i];
      visit->breaks |= jump->node->kind != CONTINUE_NODE;
      if (!ends_within(visit, jump->node))
        add_exit(visit, jump);
    }
  }
}

static bool has_label(const struct syntax *node) {
  for (unsigned i = 0; node && !node->type && i < node->count; i++)
    if (node->kind == CASE_NODE || node->kind == LABEL_NODE || has_label(node->children[i]))
      return true;
  return false;
}

static bool is_editable(const struct interpreter *in, const struct visit *visit) {
  const struct visit *parent = visit->parent;
  if (in->on_device || in->among_threads || !parent || !visit->node->position.file)
    return false;
  if (visit->is_body)
    return true;
  return parent->editable && parent->function == visit->function &&
         parent->node->kind != SEQUENCE_NODE && parent->node->kind != EXPRESSION_NODE &&
         (visit->node->is_whole_text || visit->node->kind == INACTIVE_NODE);
}

struct visit *run_statement(struct interpreter *in, const struct syntax *node, bool conditional) {
  if ((!in->path.step && !has_label(node)) || is_exhausted(in)) {
    if (node->kind == DECLARATION_NODE)
      declare(in, node->variable);
    return NULL;
  }
  struct visit *visit = g_new(struct visit, 1);
  *visit = (struct visit){node,
                          in->visit,
                          g_ptr_array_new(),
                          .clock = poly_clock(),
                          .function = in->frame->function,
                          .self = in->frame->self,
                          .before = {in->path.store, in->scope},
                          .is_body = node == in->frame->function->body,
                          .conditional = conditional};
  visit->editable = is_editable(in, visit);
  if (in->visit)
    g_ptr_array_add(in->visit->children, visit);
  bool guarded = in->guarded;
  struct position position = in->position;
  in->visit = visit;
  in->guarded = false;
  in->position = node->position.file ? node->position : position;
  visit->first = add_step(in, PLAIN_STEP, NULL, NULL)->index;
  run_by_kind(in, node);
  visit->last = add_step(in, PLAIN_STEP, NULL, NULL)->index;
  visit->falls_through = in->path.step;
  visit->after = (struct moment){in->path.store, in->scope};
  gather_jumps(visit);
  in->visit = visit->parent;
  in->guarded = guarded;
  in->position = position;
  return visit;
}
