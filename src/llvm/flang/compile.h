/* Compiles one Fortran file into an object like those of `mapwise cc`. */
#pragma once

#include "llvm/flang/jobs.h"

/* `options` are the user's, for Flang's driver. */
bool flang_compile(struct fortran_build *build, const GPtrArray *options, const char *source,
                   const char *object, GError **error);
