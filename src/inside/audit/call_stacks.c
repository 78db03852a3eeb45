#include "inside/audit/call_stacks.h"

#include "base/basics.h"
#include "inside/audit/hooked_code.h"
#include "inside/core/ledger_writer.h"
#include "ledger/arrays.h"

#include <stdatomic.h>
#include <string.h>

extern void *__libc_stack_end;

enum { STACKS = 1 << STACK_ID_BITS, MOST_PROBES = 16, OWN_FRAMES = 12 };

struct stored_stack {
  const void *frames[STACK_DEPTH];
  uint32_t depth;
  reference record;
};

/* Stacks with one hash count as equal. When the table is full, new ones are not kept. */
static _Atomic uint64_t hashes[STACKS];
static _Atomic stack_id numbers[STACKS], stack_count;
static struct stored_stack stacks[STACKS + 1024];

static stack_id store(const struct stored_stack *stack) {
  uint64_t hash = 1;
  for (size_t i = 0; i < stack->depth; i++)
    hash = scramble(hash ^ (uintptr_t)stack->frames[i]) ^ hash >> 29;
  for (size_t probe = 0; probe < MOST_PROBES; probe++) {
    size_t slot = ((hash >> 40) + probe) % STACKS;
    uint64_t found = hashes[slot];
    if (!found && stack_count < STACKS / 2 &&
        atomic_compare_exchange_strong(&hashes[slot], &found, hash)) {
      stack_id number = ++stack_count;
      stacks[number] = *stack;
      return numbers[slot] = number;
    }
    if (found == hash || !found)
      return numbers[slot];
  }
  return 0;
}

struct stack_frame {
  const struct stack_frame *outer;
  const void *return_address;
};

/* A thread's stack ends at its thread pointer. On any other, such as a signal's, no frame is safe
 * to follow. */
static uintptr_t stack_top(uintptr_t here) {
  uintptr_t thread = (uintptr_t)__builtin_thread_pointer(), main = (uintptr_t)__libc_stack_end;
  return thread - here < GIB ? thread : main - here < 64 * GIB ? main : here;
}

static _Thread_local struct stack_frame library_call;

void call_stack_note_library_call(const void *frame) {
  library_call = frame ? *(const struct stack_frame *)frame : (struct stack_frame){0};
}

const void *call_stack_users_call(const void *caller) {
  return library_call.return_address ? library_call.return_address : caller;
}

stack_id call_stack_from(const void *caller, stack_id outer) {
  struct stored_stack stack = {{caller}, 1};
  const struct stack_frame noted = library_call, *frame = caller == noted.return_address
                                                              ? &noted
                                                              : __builtin_frame_address(0);
  uintptr_t top = stack_top((uintptr_t)frame);
  bool found = false;
  for (size_t own = 0; stack.depth < STACK_DEPTH && own < OWN_FRAMES; own += !found) {
    if (found)
      stack.frames[stack.depth++] = frame->return_address;
    found |= frame->return_address == caller;
    /* Only code with hooks is sure to keep a frame pointer. */
    if (frame->outer <= frame || (uintptr_t)(frame->outer + 1) > top ||
        (uintptr_t)frame->outer % sizeof(void *) ||
        (found && !hooked_module_at((uintptr_t)frame->return_address)))
      break;
    frame = frame->outer;
  }
  for (size_t i = 0; i < stacks[outer].depth && stack.depth < STACK_DEPTH; i++)
    stack.frames[stack.depth++] = stacks[outer].frames[i];
  return store(&stack);
}

stack_id call_stack_of_one(const void *caller) {
  return store(&(struct stored_stack){{caller}, 1});
}

reference call_stack_record(stack_id number) {
  struct stored_stack *stack = &stacks[number];
  if (number && !stack->record) {
    struct code_address frames[STACK_DEPTH];
    for (size_t i = 0; i < stack->depth; i++)
      frames[i] = ledger_code_address(stack->frames[i]);
    struct stack_record *record =
        ledger_add(RECORD_STACK, sizeof *record + stack->depth * sizeof *frames);
    memcpy(record->frames, frames, stack->depth * sizeof *frames);
    record->depth = stack->depth;
    stack->record = ledger_reference(record);
  }
  return stack->record;
}
