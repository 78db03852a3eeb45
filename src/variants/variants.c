#include "variants/variant.h"

#include "base/basics.h"

extern const struct variant full, minimal, persistent, explicit, zero_copy, unified, pipelined;

const struct variant *const variants[] = {&full,      &minimal, &persistent, &explicit,
                                          &zero_copy, &unified, &pipelined};
const size_t variant_count = COUNT_OF(variants);
