#include "cli/rank_paths.h"

#include "ledger/rank.h"
#include "text/units.h"

#include <glib.h>
#include <stdbool.h>
#include <unistd.h>

char *own_path(const char *pattern) {
  if (!pattern)
    return NULL;
  GString *path = g_string_new(NULL);
  bool distinct =
      !may_have_other_ranks() || g_str_has_prefix(pattern, "/dev/") || g_str_equal(pattern, "-");
  for (const char *next = pattern; *next; next++) {
    bool field = *next == '%' && (next[1] == 'r' || next[1] == 'p');
    distinct |= field;
    if (field)
      g_string_append_printf(path, "%d", *++next == 'r' ? MAX(mpi_rank(), 0) : getpid());
    else
      g_string_append_c(path, *next == '%' && next[1] == '%' ? *next++ : *next);
  }
  const char *dot = strrchr(path->str, '.');
  if (!distinct)
    g_string_insert(path, dot && !strchr(dot, '/') ? dot - path->str : -1,
                    label_of(".%d", mpi_rank()).text);
  return g_string_free(path, false);
}
