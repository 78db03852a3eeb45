#include "inside/audit/known_functions.h"

#include "base/basics.h"
#include "inside/audit/hooked_code.h"
#include "inside/core/modules.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <string.h>

/* A use is three characters: `r` or `w`, the pointer's argument, and the argument that gives the
 * size. That is in bytes, or else: */
enum {
  STRING = 's',       /* Up to the end of the string. */
  PRODUCT = '*',      /* The product of the next two arguments. */
  MPI_ITEMS = 'm',    /* The next two are a count and an MPI type. */
  MPI_OPERANDS = 'o', /* They come after the next argument. */
  MPI_IN_PLACE = 'i', /* As MPI_ITEMS, if the first argument is MPI_IN_PLACE. */
  MPI_AT_ROOT = 'b',  /* As MPI_ITEMS, if a root and a communicator follow and this is that root. */
};

static const struct exact_function {
  const char *pattern, *uses;
} exact_functions[] = {
    {"@(memcpy|memmove|mempcpy|__mem@(cpy|move|pcpy)_chk)", "r12w02"},
    {"@(memset|__memset_chk)", "w02"},
    {"?(explicit_)bzero", "w01"},
    {"@(memcmp|bcmp)", "r02r12"},
    {"@(strlen|puts|fputs|strdup)", "r0s"},
    {"qsort?(_r)", "r0*w0*"},
    {"fwrite_unlocked", "r0*"},
    {"send?(to)", "r12"},
    {"_ZNSo5writeEPKcl", "r12"},
    {"_ZNSi4readEPcl", "w12"},
    {"MPI_@(Send|[BRS]send|Isend|I[brs]send)", "r0m"},
    {"MPI_@(Recv|Irecv)", "w0m"},
    {"MPI_Sendrecv", "r0mw5m"},
    {"MPI_Sendrecv_replace", "r0mw0m"},
    {"MPI_@(Allreduce|Iallreduce|Scan)", "r0or1iw1m"},
    {"MPI_@(Reduce|Ireduce)", "r0or1iw1i"},
    {"MPI_@(Gather|Allgather|Igather|Iallgather)?(v)", "r0m"},
    {"MPI_@(Bcast|Ibcast)", "r0b"},
    {"MPI_File_write?(_all|_shared|_ordered)", "r1m"},
    {"MPI_File_write_at?(_all)", "r2m"},
};

/* The first that matches counts. */
static const struct {
  const char *pattern;
  enum function_class class;
} classes[] = {
    /* The audit stands in front of these, and of the allocators. */
    {"@(read|write|pwrite?(64)|writev|fread|fwrite|free|?(re|c|m|aligned_)alloc|reallocarray|"
     "munmap|_Z[nd][wal]*)",
     TOUCHES_NOTHING},
    {"@(madvise|m?(un)lock|mprotect|malloc_usable_size|pthread_create|sysconf)", TOUCHES_NOTHING},
    {"MPI_@(Wtime|Wtick|Barrier|Init*|Finalize*|Comm_*|Type_*|Cart_*|Dims_create)",
     TOUCHES_NOTHING},
    {"?(cblas_)?([sdcz])[sdcz]@(scal|axpy|axpby|rot|swap|ger|trs[vm]|trm[vm]|getrf|potrf|gesv)?(_)",
     READS_FIRST},
    {"*@([Rr]ecv|read|[Ff]ree|alloc|plan|[Ii]nit|[Cc]reate|[Rr]egister|scanf|gets|fill|[Rr]and)*",
     FILLS},
    {"*@(printf|PKv|[Ss]et|cpy|Bcast|atter|ather|[Rr]educe|Alltoall)*", MAY_NOT_READ},
};

/* They find their data through pointers in memory. */
static const char indirect_system_functions[] =
    "@(?(p)@(read|write)v*|@(send|recv)?(m)msg|aio_*|lio_*|ioctl|syscall)";

static bool matches(const char *pattern, const char *name) {
  return fnmatch(pattern, name, FNM_EXTMATCH) == 0;
}

/* What has been worked out for a callee, in one word so that threads can share it. */
struct remembered {
  uint64_t callee : 48, class : 6, communicates : 1, is_system : 1, exact : 8;
};

static struct remembered classify(const struct hooked_call *call) {
  struct module_place place;
  struct remembered found = {(uintptr_t)call->callee & (((uint64_t)1 << 48) - 1)};
  found.is_system = module_of((uintptr_t)call->callee, &place) && is_system_module(place.name) &&
                    !matches(indirect_system_functions, call->name);
  found.communicates = matches("?([Pp])@(MPI|mpi)_*", call->name);
  for (size_t i = 0; i < COUNT_OF(exact_functions) && !found.class; i++)
    if (matches(exact_functions[i].pattern, call->name)) {
      found.class = HAS_EXACT_USES;
      found.exact = (uint8_t)i;
    }
  for (size_t i = 0; i < COUNT_OF(classes) && !found.class; i++)
    if (matches(classes[i].pattern, call->name))
      found.class = (uint8_t)classes[i].class;
  return found;
}

static struct remembered recall(const struct hooked_call *call) {
  static _Atomic struct remembered cache[1024];
  _Atomic struct remembered *slot = &cache[scramble((uintptr_t)call->callee + !*call->name) >> 54];
  struct remembered found = *slot;
  if (found.callee != (uintptr_t)call->callee)
    *slot = found = classify(call);
  return found;
}

struct function_facts function_facts(const struct hooked_call *call) {
  struct remembered found = recall(call);
  return (struct function_facts){found.class, found.communicates, found.is_system};
}

/* 0 for a type with gaps, whose bytes cannot be told. */
static size_t mpi_bytes(uintptr_t count, uintptr_t type) {
  static int (*size_of)(uintptr_t, int *), (*extent_of)(uintptr_t, intptr_t *, intptr_t *);
  if (!extent_of) {
    size_of = (typeof(size_of))dlsym(RTLD_DEFAULT, "PMPI_Type_size");
    extent_of = (typeof(extent_of))dlsym(RTLD_DEFAULT, "PMPI_Type_get_extent");
  }
  int size = 0;
  intptr_t lower = 0, extent = 0;
  bool is_dense = (intptr_t)count > 0 && size_of && extent_of && size_of(type, &size) == 0 &&
                  extent_of(type, &lower, &extent) == 0 && lower == 0 && extent == size;
  return is_dense ? count * (size_t)size : 0;
}

/* As Open MPI and MPICH write it. */
static bool is_in_place(uintptr_t buffer) {
  return buffer == 1 || buffer == UINTPTR_MAX;
}

static bool is_own_rank(uintptr_t rank, uintptr_t communicator) {
  static int (*rank_in)(uintptr_t, int *);
  if (!rank_in)
    rank_in = (typeof(rank_in))dlsym(RTLD_DEFAULT, "PMPI_Comm_rank");
  int own = -1;
  return rank_in && rank_in(communicator, &own) == 0 && own == (int)rank;
}

static size_t bytes_used(const struct hooked_call *call, const uintptr_t *own, char size) {
  switch (size) {
  case STRING:
    return strlen((const char *)*own) + 1;
  case PRODUCT:
    return own[1] * own[2];
  case MPI_ITEMS:
    return mpi_bytes(own[1], own[2]);
  case MPI_OPERANDS:
    return mpi_bytes(own[2], own[3]);
  case MPI_IN_PLACE:
    return is_in_place(call->arguments[0]) ? mpi_bytes(own[1], own[2]) : 0;
  case MPI_AT_ROOT:
    return is_own_rank(own[3], own[4]) ? mpi_bytes(own[1], own[2]) : 0;
  default:
    return call->arguments[size - '0'];
  }
}

struct span function_use(const struct hooked_call *call, size_t argument, bool writes) {
  const uintptr_t *own = &call->arguments[argument];
  for (const char *use = exact_functions[recall(call).exact].uses; *use; use += 3)
    if ((use[0] == 'w') == writes && (size_t)(use[1] - '0') == argument && !is_in_place(*own))
      return span_of((void *)*own, bytes_used(call, own, use[2]));
  return (struct span){0};
}
