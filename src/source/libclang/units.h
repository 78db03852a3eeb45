/* Translation units, read with the flags that they were compiled with. */
#pragma once

#include "source/build_record.h"
#include "source/libclang/reader.h"

/* Also notes the user's files that it reads, their inactive lines and the directives that macros
 * make. NULL if it does not compile. */
CXTranslationUnit read_unit(struct reader *reader, const struct build_record *record,
                            const char *source, const char *clang, GError **error);
