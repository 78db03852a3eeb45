/* libclang reads a file in which each directive is replaced by a statement that stands in for it:
 *
 *     #pragma omp target map(a[0:n])     becomes     if (0) { (a); (0); (n); } else
 *
 * The directive's own statement follows as the other branch, and Clang resolves its expressions. */
#pragma once

#include "source/syntax.h"

struct stand_ins {
  struct source_file *file;
  GString *text;
  GArray *replacements;
};

struct stand_ins *stand_ins_new(struct source_file *file);

/* An offset within a stand-in becomes its directive's start, or with `is_end`, its end. */
unsigned original_offset(const struct stand_ins *stand_ins, unsigned offset, bool is_end);
/* The directive whose stand-in starts there, or NULL. */
const struct pragma *pragma_at(const struct stand_ins *stand_ins, unsigned offset);
