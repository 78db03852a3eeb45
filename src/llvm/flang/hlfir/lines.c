/* The calls that this adds are read, and taken out again, by llvm/flang/pass/places.cpp. */
#include "ledger/fortran.h"
#include "llvm/flang/hlfir/edits.h"

/* Only the operations of one statement may be in these regions. */
static bool is_one_statement(const struct hlfir_operation *operation) {
  return g_str_has_prefix(operation->name, "hlfir.") ||
         g_str_has_prefix(operation->name, "omp.atomic");
}

void mark_lines(struct hlfir *module, const struct hlfir_operation *target) {
  const char *marked = "";
  guint end = hlfir_region_end(module, target)->line;
  for (guint line = target->line + 1; line < end; line++) {
    struct hlfir_operation *next = hlfir_line(module, line), *last = hlfir_region_end(module, next);
    if (is_one_statement(next))
      line = last->line;
    /* Code may run in another order than it is written, so each region and block starts afresh. */
    if (!*next->name)
      marked = "";
    bool accesses = (is_one_statement(next) && !operation_is(next, "hlfir.declare")) ||
                    operation_is(next, "fir.load") || operation_is(next, "fir.call");
    const char *number = accesses ? operation_find(last, " loc\\(.*?\":(\\d+):\\d+") : "";
    if (*number && !g_str_equal(number, marked)) {
      g_autofree char *mark = g_strconcat(LINE_MARK, number, NULL);
      hlfir_declare(module, mark, "() -> ()");
      operation_put_before(next, "fir.call @%s() : () -> ()", mark);
      marked = number;
    }
    if (last != next && !is_one_statement(next))
      marked = "";
  }
}
