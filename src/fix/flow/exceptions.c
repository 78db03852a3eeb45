/* `try` and its handlers. */
#include "fix/flow/interpreter.h"

static bool only_returns(const struct visit *visit) {
  FOR_EACH(const struct visit, jump, visit->exits) {
    if (jump->node->kind != RETURN_NODE)
      return false;
  }
  return true;
}

static bool returns_number(const struct syntax *node) {
  return node->kind == RETURN_NODE && node->children[0] && node->children[0]->kind == NUMBER_NODE;
}

/* Whether main() is over once a handler of this `try` returns, or with `falls_through`, ends. */
static bool ends_main(const struct interpreter *in, bool falls_through) {
  const struct visit *outer = in->visit->parent;
  if (in->frame->function != in->flow->program->main)
    return false;
  if (in->visit->is_body || !falls_through)
    return true;
  if (!outer->is_body)
    return false;
  struct syntax *const *last = &outer->node->children[outer->node->count - 1];
  return *last == in->visit->node || (returns_number(*last) && last[-1] == in->visit->node);
}

/* An exception skips what ends a region. That is harmless only if the program then ends. */
void run_try(struct interpreter *in, const struct syntax *node) {
  const struct store *unwound = in->path.store, **outer = in->unwound;
  const struct flow_step *start = in->path.step;
  unsigned first_mapping = in->flow->mappings->len;
  bool in_handler = in->in_handler, goes_on = false;
  in->unwound = &unwound;
  in->run(in, node->children[0], true);
  if ((in->unwound = outer))
    *outer = store_join(*outer, unwound);
  struct path end = in->path;
  in->in_handler = true;
  for (unsigned i = 1; i < node->count; i++) {
    in->path = (struct path){unwound, start};
    const struct visit *handler = in->run(in, node->children[i], true);
    goes_on |= (in->path.step && !ends_main(in, true)) ||
               (handler && handler->exits && !(ends_main(in, false) && only_returns(handler)));
    end = join_paths(in, end, in->path);
  }
  in->in_handler = in_handler;
  in->path = end;
  for (unsigned i = first_mapping; goes_on && i < in->flow->mappings->len; i++)
    block_objects(((struct map_item *)in->flow->mappings->pdata[i])->pointer,
                  "is mapped where an exception may be caught", node->position);
}
