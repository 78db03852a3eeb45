/* A kernel's assignment to a firstprivate scalar leaves the host's variable stale. The compiler
 * pass finds those assignments, and calls these hooks around the launch. */
#include "base/basics.h"
#include "inside/audit/kernels.h"
#include "inside/audit/objects.h"
#include "inside/audit/ordering.h"
#include "inside/audit/stale.h"
#include "inside/core/tracer_lock.h"

/* A `nowait` kernel gets its scalars from copies in its task. */
static struct task_copy {
  uintptr_t copy, variable;
} task_copies[256];

static struct task_copy *task_copy_at(uintptr_t copy) {
  return &task_copies[scramble(copy) >> 56];
}

/* A region that gets a copy may only need a variable of that name, so this is no stale read. */
EXPORT void mapwise_host_scalar_copied(uintptr_t variable, size_t size, uintptr_t copy) {
  struct span host = span_of((void *)variable, size);
  if (!subscriber || (!copy && !*card_of(variable)) || !tracer_lock_unless_mine())
    return;
  if (copy)
    *task_copy_at(copy) = (struct task_copy){copy, variable};
  bool is_lost = stale_is_lost_write(host);
  tracer_unlock();
  if (!is_lost)
    mapwise_audit_host_access(variable, size, false, __builtin_return_address(0));
}

EXPORT void mapwise_host_scalar_assigned(uintptr_t variable, size_t size, const char *name) {
  if (!subscriber || !own_last_kernel || !tracer_lock_unless_mine())
    return;
  if (running_directive && task_copy_at(variable)->copy == variable)
    variable = task_copy_at(variable)->variable;
  /* The mark must go when the variable does, which cannot be told for the runtime's memory. */
  if (!(*shadow_of(variable) & (DEVICE_OWN | MAPPED)) &&
      object_at(variable, true).storage != STORAGE_UNKNOWN)
    stale_write_lost(span_of((void *)variable, size), own_last_kernel, name);
  tracer_unlock();
}
