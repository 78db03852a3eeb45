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

void word_other_devices_memory(const struct error_draft *draft) {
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
                "%s %s %s while the 'nowait' directive at %s may still be using it: no taskwait, "
                "depend or barrier lies between",
                fault->other && !fault->by_kernel ? "this directive" : draft->who, act,
                draft->elements, draft_place(draft, fault->culprit));
  if (fault->other && fault->other->directive == TARGET_DATA)
    draft_cure(draft, "put '#pragma omp taskwait' at the end of the region from %s",
               draft_place(draft, fault->other));
  else
    draft_cure(draft, "put '#pragma omp taskwait' before %s",
               place_seen_from(draft->storage, &draft->finding->place, &draft->finding->place));
}
