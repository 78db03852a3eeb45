/* Kernels that follow a host pointer. */
#include "analysis/errors/wording.h"

void word_host_pointer(const struct error_draft *draft) {
  const char *variable = draft->site->variable;
  if (!*variable) {
    draft_message(draft, "the kernel at %s %s host memory that is not mapped", draft->place,
                  draft->verb);
    draft_cure(draft, "map what the pointer points to");
    return;
  }
  draft_message(draft,
                "the kernel at %s %s through %s, a host pointer whose data is not mapped; on a GPU "
                "that crashes",
                draft->place, draft->verb, variable);
  draft_cure(draft, "add map(%s: %s[0:n]) at %s, with n its length",
             draft->fault->writes ? "tofrom" : "to", variable, draft->place);
}

/* The standard library's own members are no use to anyone. */
static bool is_container_member(const char *member) {
  return strstr(member, "._M_") || strstr(member, ".__");
}

/* "rows[i].items", "grid->items" or "grid.items". */
static const char *member_expression(const struct error_draft *draft, const char *member) {
  const struct site *site = draft->site;
  if (site->row_elements && extent_size(draft->mapped) > 1)
    return storage_printf(draft->storage, "%s[i]%s", site->variable, member);
  if (*member && strchr(site->expression, '['))
    return storage_printf(draft->storage, "%s->%s", site->variable, member + strlen("."));
  return storage_printf(draft->storage, "%s%s", site->variable, member);
}

void word_pointer_member(const struct error_draft *draft) {
  const char *member = draft->fault->member ? draft->fault->member : "";
  /* The ranges are those of the pointer, not of what the kernel wanted. */
  draft->finding->mapped.known = draft->finding->affected.known = false;
  if (is_container_member(member)) {
    draft_message(draft,
                  "a kernel %s the contents of %s, which are in host memory: mapping it at %s "
                  "copies only the container",
                  draft->verb, draft->site->variable, draft->place);
    draft_cure(draft,
               "take a pointer to its elements, map that with a section, and use it in the kernel");
    return;
  }
  const char *pointer = member_expression(draft, member);
  if (*member)
    draft->finding->variable = pointer;
  draft_message(draft,
                "a kernel %s through %s, a host pointer: mapping %s at %s copies the pointer, not "
                "what it points to",
                draft->verb, pointer, draft->subject, draft->place);
  draft_cure(draft, "also map %s[0:n], with n its length, or declare a mapper that does", pointer);
}
