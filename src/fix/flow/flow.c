#include "fix/flow/interpreter.h"

/* One function that initializes the global variables and calls main(). */
static struct function *whole_run(const struct program *program) {
  static const struct type nothing = {PLAIN_TYPE, "void", 1};
  struct syntax *call = g_new(struct syntax, 1), *statement = g_new(struct syntax, 1),
                *body = g_new(struct syntax, 1);
  *call = (struct syntax){CALL_NODE, .type = &nothing, g_new0(struct syntax *, 1), 1,
                          .function = program->main};
  *statement = (struct syntax){EXPRESSION_NODE, .children = g_new(struct syntax *, 1), 1};
  statement->children[0] = call;
  GPtrArray *statements = g_ptr_array_copy(program->globals, NULL, NULL);
  g_ptr_array_add(statements, statement);
  *body = (struct syntax){SEQUENCE_NODE, .children = (struct syntax **)statements->pdata,
                          statements->len};
  return g_memdup2(&(struct function){"the program", .result = &nothing, .body = body},
                   sizeof(struct function));
}

/* Destructors of static variables also run where the program calls exit(). */
static bool runs_code_at_exit(const struct type *type) {
  bool runs = type->destructor || (type->base && runs_code_at_exit(type->base)) ||
              (type->kind == ARRAY_TYPE && runs_code_at_exit(type->element));
  for (unsigned i = 0; type->fields && i < type->fields->len; i++)
    runs |= runs_code_at_exit(((const struct member *)type->fields->pdata[i])->type);
  return runs;
}

static void abandon_unseen_code(struct interpreter *in) {
  const char *reason = "is used by code that runs before or after main()";
  FOR_EACH(struct function, function, in->flow->program->run_unseen) {
    abandon_function(in, function, reason);
  }
  g_autoptr(GList) objects = g_hash_table_get_values(in->flow->objects);
  for (const GList *next = objects; next; next = next->next) {
    const struct source_variable *variable = ((const struct object *)next->data)->variable;
    if (!variable || !variable->is_static)
      continue;
    in->position = variable->position;
    if (in->flow->program->has_hidden_declarations)
      escape(in, pointer_value(next->data), "may have a `declare target` that a macro makes");
    if (runs_code_at_exit(variable->type)) {
      escape(in, pointer_value(next->data), reason);
      abandon_type(in, variable->type, reason);
    }
  }
}

struct flow *follow_program(const struct program *program) {
  struct flow *flow = g_new(struct flow, 1);
  *flow = (struct flow){program,
                        g_ptr_array_new(),
                        g_ptr_array_new(),
                        g_ptr_array_new(),
                        .objects = g_hash_table_new(NULL, NULL),
                        .unfollowed = g_hash_table_new(NULL, NULL),
                        .obstacles = g_array_new(false, false, sizeof(struct obstacle))};
  struct frame frame = {.function = whole_run(program),
                        .context = g_hash_table_new(NULL, NULL),
                        .jumps = g_array_new(false, false, sizeof(struct jump))};
  struct interpreter in = {flow,
                           .frame = &frame,
                           .enclosing = g_ptr_array_new(),
                           .escaped = g_ptr_array_new(),
                           .host_work = g_hash_table_new(NULL, NULL),
                           .run = run_statement,
                           .call = call_function,
                           .initialize = initialize};
  static const struct flow_step start;
  unsigned lessons = 0;
  do {
    lessons = in.lessons;
    g_ptr_array_set_size(flow->steps, 0);
    g_ptr_array_set_size(flow->mappings, 0);
    in.path = (struct path){NULL, &start};
    flow->root = run_statement(&in, frame.function->body, false);
    abandon_unseen_code(&in);
  } while (in.lessons != lessons && !is_exhausted(&in));
  FOR_EACH(struct flow_step, step, flow->steps) {
    if (step->kind == EXIT_STEP || step->kind == THROW_STEP)
      g_ptr_array_add(flow->stops, step);
  }
  return is_exhausted(&in) ? NULL : flow;
}
