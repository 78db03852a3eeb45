/* Memory that is used at the wrong time, or from the wrong side. */
#include "analysis/errors/wording.h"

#include <inttypes.h>

static bool is_explicit(const struct site *site) {
  return site->origin == FROM_API;
}

void word_freed(const struct error_draft *draft) {
  const struct array *array = draft->fault->array;
  bool is_local = array && array->storage == STORAGE_STACK;
  draft->finding->allocated = array ? array->allocated : draft->finding->allocated;
  draft_message(draft,
                "the memory of %s %s while it is still mapped from %s, so whatever gets that "
                "address next will find it present",
                draft->subject, is_local ? "goes out of scope" : "is freed or moved", draft->place);
  if (draft->site->directive == TARGET_DATA)
    draft_cure(draft, "end the data region at %s first", draft->place);
  else if (is_local)
    draft_cure(draft,
               "put '#pragma omp target exit data map(delete: %s)' after its last use, on every "
               "way out of its scope",
               draft->subject);
  else
    draft_insert_before(draft, "exit data map(delete: ");
}

void word_device_memory_on_host(const struct error_draft *draft) {
  const struct site *copy = draft->fault->other;
  if (copy) {
    draft->finding->place = copy->place;
    draft_blame(draft, copy);
    draft_message(draft, "%s is used as host memory here, but is device memory from %s",
                  draft->subject, draft_place(draft, draft->site));
    draft_cure(draft, is_explicit(copy)
                          ? "check the order of the call's device numbers"
                          : "pass a device address with is_device_ptr, and do not map it");
    return;
  }
  draft_message(draft, "%s %s %s, which is device memory from %s; with a GPU that crashes",
                draft->who, draft->verb, draft->elements, draft->place);
  if (is_explicit(draft->site))
    draft_cure(draft, "use it only in kernels, and copy values with omp_target_memcpy()");
  else
    draft_cure(
        draft,
        "use the device address only in kernels; on the host, use %s itself and 'target update'",
        draft->site->variable);
}

void word_freed_device_memory(const struct error_draft *draft) {
  draft_message(draft, "the host's allocator is told to free %s, which is device memory from %s",
                draft->subject, draft->place);
  draft_cure(draft, is_explicit(draft->site) ? "free it with omp_target_free()"
                                             : "unmap the array, and free it by its host address");
}

void word_host_memory_as_devices(const struct error_draft *draft) {
  const struct array *array = draft->fault->array;
  const char *name = draft->finding->variable = array ? array->name : "";
  draft_message(draft,
                "%s is given the host's address of %s as memory of device %" PRIu64
                "; with a GPU that fails",
                draft->site->expression, *name ? name : "an array", draft->site->device);
  draft_cure(draft, "check the order of its device numbers; for a mapped array, "
                    "omp_get_mapped_ptr() gives the device address");
}

static void word_call_on_other_device(const struct error_draft *draft, const struct site *call) {
  draft->finding->place = call->place;
  draft_blame(draft, call);
  draft_message(
      draft, "%s is told device %" PRIu64 " for %s, which is memory of device %" PRIu64 " from %s",
      call->expression, call->device, draft->subject, draft->site->device,
      draft_place(draft, draft->site));
  draft_cure(draft, "give it the device number of %s", draft_place(draft, draft->site));
}

void word_other_devices_memory(const struct error_draft *draft) {
  if (draft->fault->other) {
    word_call_on_other_device(draft, draft->fault->other);
    return;
  }
  const struct site *kernel = draft->fault->kernel ? draft->fault->kernel : draft->site;
  draft_blame(draft, kernel);
  draft_message(draft,
                "the kernel at %s runs on device %" PRIu64
                " and %s %s, which is memory of device %" PRIu64 " from %s",
                draft_place(draft, kernel), kernel->device, draft->verb, draft->subject,
                draft->site->device, draft->place);
  draft_cure(
      draft,
      "give the kernel at %s the same device as %s, or copy the data with omp_target_memcpy()",
      draft_place(draft, kernel), draft->place);
}

void word_released_memory(const struct error_draft *draft) {
  const struct site *culprit = draft->fault->culprit;
  draft_blame(draft, culprit);
  draft_message(draft, "%s %s %s through a device address, after the memory from %s was %s%s",
                draft->who, draft->verb, draft->elements, draft->place,
                is_explicit(draft->site) ? "freed" : "unmapped",
                culprit == draft->site ? "" : draft_at_site(draft, " at", culprit));
  draft_cure(draft, "keep it on the device until its last use");
}

void word_unsynchronized(const struct error_draft *draft) {
  const struct seen_fault *fault = draft->fault;
  const char *act = !fault->after_unmap ? draft->verb : fault->other ? "unmaps" : "frees";
  if (fault->other && !fault->access.line)
    draft->finding->place = fault->other->place;
  draft_blame(draft, fault->culprit);
  draft_message(draft,
                "%s %s %s while %s at %s may still be using it: no taskwait, "
                "depend or barrier lies between",
                fault->other && !fault->by_kernel ? "this directive" : draft->who, act,
                draft->elements,
                is_explicit(draft->site) ? draft->site->expression : "the 'nowait' directive",
                draft_place(draft, fault->culprit));
  if (fault->other && fault->other->directive == TARGET_DATA)
    draft_cure(draft, "put '#pragma omp taskwait' at the end of the region from %s",
               draft_place(draft, fault->other));
  else
    draft_cure(draft, "put '#pragma omp taskwait' %s", draft_before_call(draft, fault->culprit));
}
