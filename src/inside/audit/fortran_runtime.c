/* The accesses that Fortran's runtime library makes for the program, through descriptors. */
#include "inside/audit/call_stacks.h"
#include "inside/audit/device_accesses.h"
#include "inside/audit/layout.h"
#include "inside/core/interpose.h"
#include "ledger/extent.h"
#include "ledger/fortran.h"
#include "llvm/fortran_descriptor.h"

struct runtime_access {
  bool writes, on_device;
  const void *caller;
};

static void access_bytes(const struct runtime_access *access, const char *begin, size_t size) {
  if (size && access->on_device)
    device_access(span_of(begin, size), access->writes, access->caller);
  else if (size)
    mapwise_audit_host_access((uintptr_t)begin, size, access->writes, access->caller);
}

static void access_array(const struct runtime_access *access, const struct descriptor *array,
                         const struct descriptor *mask);

/* Assignment copies what allocatable components hold, at any depth. */
static void access_components(const struct runtime_access *access, const char *object,
                              const struct derived_type *type) {
  FOR_EACH_COMPONENT(component, type) {
    const char *place = object + component->offset;
    if (component->genre == ALLOCATABLE_COMPONENT)
      access_array(access, (const struct descriptor *)place, NULL);
    if (component->genre != DATA_COMPONENT || !component->type)
      continue;
    for (uint64_t i = 0; i < component_elements(component); i++)
      access_components(access, place + i * component->type->size, component->type);
  }
}

/* A part of an array, and the same part of its mask, if it has one. */
struct slice {
  const struct descriptor *array, *mask;
  const char *data, *flags;
};

static void access_slice(const struct runtime_access *access, struct slice slice, int rank) {
  const struct descriptor *array = slice.array;
  const struct derived_type *type = derived_type_of(array);
  if (rank == 0) {
    if (slice.mask && !*slice.flags)
      return;
    access_bytes(access, slice.data, array->element_size);
    if (type)
      access_components(access, slice.data, type);
    return;
  }
  const struct dimension *last = &array->dimensions[rank - 1];
  if (rank == 1 && !slice.mask && !type && last->stride == (int64_t)array->element_size) {
    access_bytes(access, slice.data, (uint64_t)greater(last->extent, 0) * array->element_size);
    return;
  }
  for (int64_t i = 0; i < last->extent; i++, slice.data += last->stride) {
    access_slice(access, slice, rank - 1);
    if (slice.mask)
      slice.flags += slice.mask->dimensions[rank - 1].stride;
  }
}

static void access_array(const struct runtime_access *access, const struct descriptor *array,
                         const struct descriptor *mask) {
  if (!array || !array->data)
    return;
  if (mask && !mask->data)
    mask = NULL;
  access_array(access, mask, NULL);
  if (mask && mask->rank == 0 && !*mask->data)
    return;
  if (mask && mask->rank != array->rank)
    mask = NULL;
  access_slice(access, (struct slice){array, mask, array->data, mask ? mask->data : NULL},
               array->rank);
}

/* `detail` is a number of bytes, or the descriptor of an array's mask. */
EXPORT void mapwise_host_fortran_use(unsigned use, const void *argument, uintptr_t detail);

void mapwise_host_fortran_use(unsigned use, const void *argument, uintptr_t detail) {
  unsigned kind = use & ~(unsigned)ON_DEVICE;
  const struct runtime_access access = {kind == WRITES_ARRAY || kind == WRITES_BYTES,
                                        use & ON_DEVICE, __builtin_return_address(0)};
  if (kind == READS_BYTES || kind == WRITES_BYTES)
    access_bytes(&access, argument, detail);
  else
    access_array(&access, argument, (const struct descriptor *)detail);
}

/* Around each call that may allocate or free one of the program's arrays. */
EXPORT void mapwise_host_fortran_allocates(unsigned begins);

void mapwise_host_fortran_allocates(unsigned begins) {
  call_stack_note_library_call(begins ? __builtin_frame_address(0) : NULL);
}
