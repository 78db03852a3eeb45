/* Flang calls these in a kernel, and only the runtimes for GPUs have them. Here a kernel is one
 * team, which OpenMP always allows, with the host's threads. Flang links this file into each unit's
 * device code, as bitcode. */
#include <stdint.h>

#define INLINED __attribute__((always_inline))

typedef void region_body(int32_t *thread, int32_t *team_thread, void *variables);

int omp_get_level(void);
int32_t __kmpc_global_thread_num(const void *location);
void __kmpc_fork_call(const void *location, int32_t count, region_body *body, ...);
void __kmpc_serialized_parallel(const void *location, int32_t thread);
void __kmpc_end_serialized_parallel(const void *location, int32_t thread);
void __kmpc_push_num_threads(const void *location, int32_t thread, int32_t count);

/* A team of its own keeps a kernel's barriers apart from the host threads around it. */
INLINED int32_t __kmpc_target_init(const void *kernel, const void *launch) {
  if (omp_get_level() > 0)
    __kmpc_serialized_parallel(0, __kmpc_global_thread_num(0));
  return -1;
}

INLINED void __kmpc_target_deinit(void) {
  if (omp_get_level() > 0)
    __kmpc_end_serialized_parallel(0, __kmpc_global_thread_num(0));
}

INLINED void __kmpc_parallel_51(const void *location, int32_t thread, int32_t condition,
                                int32_t threads, int32_t binding, region_body *body,
                                const void *wrapper, void **arguments, int64_t count) {
  if (threads > 0 || !condition)
    __kmpc_push_num_threads(location, thread, condition ? threads : 1);
  __kmpc_fork_call(location, 1, body, count ? arguments[0] : 0);
}

INLINED void __kmpc_parallel_60(const void *location, int32_t thread, int32_t condition,
                                int32_t threads, int32_t binding, region_body *body,
                                const void *wrapper, void **arguments, int64_t count,
                                int32_t strict) {
  __kmpc_parallel_51(location, thread, condition, threads, binding, body, wrapper, arguments,
                     count);
}

int omp_is_initial_device(void) {
  return 0;
}
