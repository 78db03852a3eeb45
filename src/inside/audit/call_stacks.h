/* Call stacks, from the frame pointers that an audit build keeps. Each is stored once, and known by
 * a number. 0 stands for none. */
#pragma once

#include "ledger/ledger.h"

typedef uint32_t stack_id;
enum { STACK_ID_BITS = 17 };

/* This thread's stack from `caller` outwards, which is a return address on it, followed by the
 * stack `outer`. Takes no lock. */
stack_id call_stack_from(const void *caller, stack_id outer);

/* A stack of one frame. Takes no lock. */
stack_id call_stack_of_one(const void *caller);

/* The stack's record, which the first call makes. Needs the lock. */
reference call_stack_record(stack_id stack);

/* Fortran's runtime library allocates for the program, and keeps no frame pointers. `frame` is that
 * of a hook just before the program's call into it, or NULL after that call. */
void call_stack_note_library_call(const void *frame);
/* The noted call while there is one, and else `caller`. */
const void *call_stack_users_call(const void *caller);
