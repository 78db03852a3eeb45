/* Kernels that follow a host pointer, to data or to code. */
#include "analysis/errors/wording.h"

#include <inttypes.h>

/* The array that the kernel reached, if a clause has named it. */
static const char *reached_array(const struct error_draft *draft) {
  const struct array *array = draft->fault->array;
  return array && *array->name ? array->name : "";
}

/* A Fortran array knows its bounds, so it needs no section. */
static void cure_in_fortran(const struct error_draft *draft, const char *array) {
  if (*array)
    draft_cure(draft, "map %s too, as in map(%s: %s), after it is allocated or associated", array,
               map_type_name(draft->fault->writes ? TOFROM_MAP : TO_MAP), array);
  else
    draft_cure(draft, "map each pointer and allocatable that the kernel uses, after it is "
                      "allocated or associated");
}

void word_host_pointer(const struct error_draft *draft) {
  const char *variable = draft->site->variable;
  if (*draft->fault->name) {
    const char *name = draft->finding->variable = draft->fault->name;
    draft_message(draft,
                  "the kernel at %s %s through %s, which it takes for a device address, but which "
                  "points to host memory; on a GPU that crashes",
                  draft->place, draft->verb, name);
    draft_cure(draft,
               "at %s, take %s out of is_device_ptr or firstprivate, and map a section of it",
               draft->place, name);
    return;
  }
  if (!*variable) {
    draft->finding->variable = reached_array(draft);
    draft_message(draft, "the kernel at %s %s %s through a host pointer; on a GPU that crashes",
                  draft->place, draft->verb,
                  *reached_array(draft) ? reached_array(draft) : "memory that is not mapped");
    if (draft->site->language == FORTRAN)
      cure_in_fortran(draft, reached_array(draft));
    else
      draft_cure(draft,
                 "map the pointer with a section of what it points to, as in map(p[0:length])");
    return;
  }
  draft_message(draft,
                "the kernel at %s %s through %s, a host pointer whose data is not mapped; on a GPU "
                "that crashes",
                draft->place, draft->verb, variable);
  if (draft->site->language == FORTRAN) {
    cure_in_fortran(draft, variable);
    return;
  }
  enum map_type type = draft->fault->writes ? TOFROM_MAP : TO_MAP;
  int64_t end = draft->fault->object_end;
  if (end <= 0 || !draft->site->element_size) {
    draft_cure(draft, "map a section of %s at %s, as in map(%s: %s[0:length])", variable,
               draft->place, map_type_name(type), variable);
    return;
  }
  draft_cure(draft, "add map(%s: %s[0:%" PRId64 "]) at %s, which is all of the array in this run",
             map_type_name(TOFROM_MAP), variable, end / MAX(site_row_elements(draft->site), 1),
             draft->place);
}

void word_host_function(const struct error_draft *draft) {
  const GPtrArray *callee = draft->fault->host_write;
  const char *name =
      callee->len > 0 ? ((const struct location *)callee->pdata[callee->len - 1])->function : "";
  draft->finding->variable = name;
  draft_message(
      draft,
      "the kernel at %s calls the host's code of %s through a pointer; on a GPU that crashes",
      draft->place, *name ? name : "a function");
  draft_cure(draft, "put the function in 'declare target', and call it by name or take its address "
                    "within a kernel");
}

void word_link_variable(const struct error_draft *draft) {
  const char *name = draft->finding->variable = draft->fault->name;
  draft_message(draft,
                "the kernel at %s %s %s, which is 'declare target link' and has not been mapped; "
                "on a GPU that crashes",
                draft->place, draft->verb, name);
  draft_suggest_new(draft, draft->site, draft->fault->writes ? TOFROM_MAP : TO_MAP, name);
}

static void word_virtual_call(const struct error_draft *draft) {
  draft_message(
      draft,
      "a kernel makes a virtual call on %s, which was constructed on the host: mapping it at %s "
      "copies the address of the host's table of virtual functions",
      draft->site->variable, draft->place);
  draft_cure(draft,
             "construct the object within a kernel, or call the function by its class's name");
}

/* A lambda's code is its operator(), and its captures are its members. */
static bool is_in_closure(const struct seen_fault *fault) {
  FOR_EACH(const struct location, frame, fault->stack)
    if (g_str_has_prefix(frame->function, "operator()"))
      return true;
  return false;
}

static void word_closure(const struct error_draft *draft, const char *member) {
  const char *captured = draft->finding->variable =
      storage_text(draft->storage, strrchr(member, '.') + 1);
  draft_message(draft,
                "a kernel %s through %s, a host pointer that a lambda or function object holds: "
                "mapping %s at %s "
                "copies its bytes, and does not translate the pointers in it",
                draft->verb, captured, draft->subject, draft->place);
  if (draft->fault->other)
    draft_cure(draft,
               "let it capture the device address: make it within '#pragma omp target data "
               "use_device_ptr(%s)'",
               captured);
  else
    draft_cure(draft,
               "map what %s points to, and make the lambda within '#pragma omp target data "
               "use_device_ptr(%s)'",
               captured, captured);
}

/* The standard library's own members are no use to anyone. */
static bool is_container_member(const char *member) {
  return strstr(member, "._M_") || strstr(member, ".__");
}

void word_pointer_member(const struct error_draft *draft) {
  const char *member = draft->fault->member ? draft->fault->member : "";
  /* The ranges are those of the pointer, not of what the kernel wanted. */
  draft->finding->mapped.known = draft->finding->affected.known = false;
  if (draft->site->origin == FROM_DESCRIPTOR) {
    word_host_pointer(draft);
    return;
  }
  if (strstr(member, "_vptr")) {
    word_virtual_call(draft);
    return;
  }
  if (is_container_member(member)) {
    draft_message(draft,
                  "a kernel %s the contents of %s, which are in host memory: mapping it at %s "
                  "copies only the container",
                  draft->verb, draft->site->variable, draft->place);
    draft_cure(draft,
               "take a pointer to its elements, map that with a section, and use it in the kernel");
    return;
  }
  if (strchr(member, '.') && is_in_closure(draft->fault)) {
    word_closure(draft, member);
    return;
  }
  const char *pointer = member_expression(draft->storage, draft->site, draft->mapped, member);
  if (*member)
    draft->finding->variable = pointer;
  if (draft->site->origin == FROM_GLOBAL)
    draft_message(draft,
                  "a kernel %s through %s, a 'declare target' pointer that holds a host address; "
                  "on a GPU that crashes",
                  draft->verb, pointer);
  else
    draft_message(
        draft,
        "a kernel %s through %s, a host pointer: mapping %s at %s copies the pointer, not "
        "what it points to",
        draft->verb, pointer, draft->subject, draft->place);
  if (draft->site->language == FORTRAN)
    cure_in_fortran(draft, pointer);
  else
    draft_cure(draft,
               "also map a section of %s, as in map(%s[0:length]), or declare a mapper that does",
               pointer, pointer);
}
