/* GCC's runtime has no OMPT. All that can be done is to notice that a program offloads with it,
 * through OpenMP or OpenACC. */
#include "inside/core/interpose.h"
#include "inside/core/ledger_writer.h"
#include "inside/trace/tracing.h"

/* All their arguments are integers and pointers, and some take a varying number. So each passes on
 * more words than any call has, which does no harm. */
#define TEN(each, p)                                                                               \
  each(p##0), each(p##1), each(p##2), each(p##3), each(p##4), each(p##5), each(p##6), each(p##7),  \
      each(p##8), each(p##9)
#define WORDS(each) TEN(each, a), TEN(each, b), TEN(each, c)
#define PARAMETER(name) uintptr_t name
#define ARGUMENT(name) name

#define GCC_ENTRY_POINT(name)                                                                      \
  EXPORT uintptr_t name(WORDS(PARAMETER));                                                         \
  uintptr_t name(WORDS(PARAMETER)) {                                                               \
    if (tracing())                                                                                 \
      ledger->gcc_offload = true;                                                                  \
    return ORIGINAL(name)(WORDS(ARGUMENT));                                                        \
  }

GCC_ENTRY_POINT(GOMP_target_ext)
GCC_ENTRY_POINT(GOMP_target_data_ext)
GCC_ENTRY_POINT(GOMP_target_enter_exit_data)
GCC_ENTRY_POINT(GOMP_target_update_ext)
GCC_ENTRY_POINT(GOACC_parallel_keyed)
GCC_ENTRY_POINT(GOACC_data_start)
GCC_ENTRY_POINT(GOACC_enter_exit_data)
GCC_ENTRY_POINT(GOACC_enter_data)
GCC_ENTRY_POINT(GOACC_update)
