/* Reads a whole program with libclang. */
#pragma once

#include "source/build_record.h"
#include "source/syntax.h"

/* Reads the sources of `records`. `clang` is the compiler that they name. */
struct program *parse_program(GPtrArray *records, const char *clang, GError **error);
