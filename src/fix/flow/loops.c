/* A loop is followed again and again, with symbols for whatever an iteration changes, until one
 * pass stands for every iteration. Only that pass is kept. */
#include "fix/flow/interpreter.h"

/* How a cell differs between iterations. */
struct variation {
  const struct value *targets;
  bool number, identity;
};

struct pass {
  const struct syntax *node;
  const struct value *range; /* The elements of a range loop. */
  struct path exit;
  const struct value *counter, *bound;
};

static void widen(struct interpreter *in, GHashTable *variations) {
  GHashTableIter each;
  void *cell = NULL, *data = NULL;
  for (g_hash_table_iter_init(&each, variations); g_hash_table_iter_next(&each, &cell, &data);) {
    const struct variation *variation = data;
    const struct value *entry = store_get(in->path.store, cell);
    struct value *value =
        copy_value(entry->is_pointer ? join_values(entry, variation->targets) : entry);
    if (variation->number)
      value->number = poly_unknown();
    if (variation->identity)
      value->identity = new_identity();
    set_cell(in, cell, value);
  }
}

static bool note_variations(GHashTable *variations, const struct store *head,
                            const struct store *end) {
  g_autoptr(GPtrArray) cells = g_ptr_array_new();
  store_differences(head, end, cells);
  bool found = false;
  FOR_EACH(struct memory_cell, cell, cells) {
    const struct value *before = store_get(head, cell), *after = store_get(end, cell);
    bool comparable = !cell->is_pointer || (before->count && after->count);
    bool number = comparable && !poly_equal(before->number, after->number);
    bool identity = comparable && before->identity != after->identity;
    struct variation *known = g_hash_table_lookup(variations, cell), none = {0};
    const struct variation *old = known ? known : &none;
    if (includes_targets(before, after) && number <= old->number && identity <= old->identity)
      continue;
    const struct variation grown = {join_values(before, after), number || old->number,
                                    identity || old->identity};
    g_hash_table_insert(variations, cell, g_memdup2(&grown, sizeof grown));
    found = true;
  }
  return found;
}

static void repeat(struct interpreter *in, struct pass *pass,
                   void (*run)(struct interpreter *, struct pass *)) {
  GHashTable **variations = (GHashTable **)kept_for(in, &pass->node->children);
  if (!*variations)
    *variations = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  struct flow *flow = in->flow;
  const struct path entry = in->path;
  const unsigned steps = flow->steps->len, mappings = flow->mappings->len;
  const unsigned children = in->visit->children->len, jumps = in->frame->jumps->len;
  for (bool again = true; again && !is_exhausted(in);) {
    g_ptr_array_set_size(flow->steps, (int)steps);
    g_ptr_array_set_size(flow->mappings, (int)mappings);
    g_ptr_array_set_size(in->visit->children, (int)children);
    g_array_set_size(in->frame->jumps, jumps);
    in->path = entry;
    struct flow_step *head = add_step(in, PLAIN_STEP, NULL, NULL);
    widen(in, *variations);
    const struct store *start = in->path.store;
    unsigned lessons = in->lessons;
    run(in, pass);
    head->previous[1] = in->path.step;
    again = (in->path.step && note_variations(*variations, start, in->path.store)) ||
            in->lessons != lessons;
  }
}

static bool is_literal(const struct syntax *node, bool truth) {
  return node->kind == NUMBER_NODE && !node->name && (node->number != 0) == truth;
}

static void test_condition(struct interpreter *in, struct pass *pass) {
  const struct syntax *condition = pass->range ? NULL : pass->node->children[1];
  if (condition && condition->kind == BINARY_NODE && text_matches("^[<>]=?$", condition->name) &&
      condition->children[0]->kind == VARIABLE_NODE) {
    pass->counter = evaluate(in, condition->children[0]);
    pass->bound = evaluate(in, condition->children[1]);
  } else if (condition) {
    evaluate(in, condition);
  }
  pass->exit = in->path;
  if (!pass->range && (!condition || is_literal(condition, true)))
    pass->exit.step = NULL;
  if (condition && is_literal(condition, false))
    in->path.step = NULL;
}

static void take_element(struct interpreter *in, const struct pass *pass) {
  const struct source_variable *variable = pass->node->children[0]->variable;
  const struct type *type = variable->type, *element = pass->node->children[1]->type->element;
  const struct value *address = address_of_variable(in, variable),
                     *next = moved_by(pass->range, poly_unknown());
  if (type->kind == REFERENCE_TYPE && (!element || type->element->kind == element->kind)) {
    store(in, address, type, next);
    return;
  }
  add_step(in, READ_STEP, next, NULL);
  if (type->kind == REFERENCE_TYPE)
    store(in, address, type, foreign_pointer());
  else if (element && element->kind == type->kind)
    copy_object(in, address, next, type, true);
  else
    store(in, address, type, NULL);
}

static void run_iteration(struct interpreter *in, struct pass *pass) {
  const struct syntax *node = pass->node;
  unsigned jumps = in->frame->jumps->len;
  if (node->kind != DO_NODE)
    test_condition(in, pass);
  if (pass->range)
    take_element(in, pass);
  in->run(in, node->children[node->count - 1], false);
  land_jumps(in, node, jumps);
  in->position = node->position;
  if (node->children[2])
    evaluate(in, node->children[2]);
  if (node->kind == DO_NODE)
    test_condition(in, pass);
}

static const struct value *elements_of(struct interpreter *in, const struct syntax *range) {
  const struct value *container = address_of(in, range);
  if (range->type->element)
    return vector_data(in, container, range->type);
  escape(in, container, "is in a container that is not followed");
  abandon_type(in, range->type, "is used by a container that is not followed");
  return foreign_pointer();
}

static void find_counter(struct interpreter *in, const struct pass *pass, const struct store *entry,
                         unsigned clock) {
  if (!pass->counter || !pass->bound || pass->counter->is_pointer || pass->bound->is_pointer ||
      pass->node->kind == DO_NODE || !in->path.step)
    return;
  const struct syntax *condition = pass->node->children[1];
  const struct value *address = address_of(in, condition->children[0]);
  const struct symbol *symbol = poly_symbol(pass->counter->number);
  poly stride =
      poly_subtract(store_load(in->path.store, address, false)->number, pass->counter->number);
  poly first = store_load(entry, address, false)->number, bound = pass->bound->number,
       one = poly_number(1);
  bool inclusive = condition->name[1] == '=';
  if (!symbol || symbol->age < clock || MAX(poly_age(bound), poly_age(stride)) >= clock)
    return;
  /* OpenMP demands that the loop of a directive counts towards its bound. */
  int64_t number = 0;
  bool ascends = poly_is_number(stride, &number)
                     ? number > 0
                     : pragma_governs_loop(in->visit->parent->node->pragma);
  if (*condition->name == '<' && ascends)
    in->visit->counter =
        (struct counter){symbol, first, poly_add(bound, poly_number(inclusive)), stride,
                         g_str_has_suffix(condition->children[1]->type->spelling, "unsigned long")};
  else if (*condition->name == '>' && poly_is(stride, -1))
    in->visit->counter = (struct counter){symbol, poly_add(bound, poly_number(!inclusive)),
                                          poly_add(first, one), one};
}

void run_loop(struct interpreter *in, const struct syntax *node) {
  const struct scope *scope = in->scope;
  unsigned jumps = in->frame->jumps->len;
  struct pass pass = {node};
  if (node->kind == RANGE_LOOP_NODE) {
    pass.range = elements_of(in, node->children[1]);
    declare(in, node->children[0]->variable);
  } else if (node->children[0]) {
    in->run(in, node->children[0], false);
  }
  in->visit->loop_scope = in->scope;
  const struct store *entry = in->path.store;
  unsigned clock = poly_clock();
  repeat(in, &pass, run_iteration);
  find_counter(in, &pass, entry, clock);
  in->path = pass.exit;
  land_jumps(in, in->visit, jumps);
  leave_scope(in, scope);
  in->scope = scope;
}

static void run_thread(struct interpreter *in, struct pass *pass) {
  const struct store *start = in->path.store;
  in->run(in, pass->node->children[0], false);
  /* What it changed may have been a private copy. */
  pass->exit =
      (struct path){store_join(start, in->path.store), in->path.step, in->path.out_of_memory};
}

void run_concurrently(struct interpreter *in, const struct syntax *directive) {
  struct pass pass = {directive};
  repeat(in, &pass, run_thread);
  in->path = pass.exit;
}
