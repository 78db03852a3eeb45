/* The audit's faults as error findings: what happened, who is responsible, and the cure. */
#include "analysis/findings.h"
#include "analysis/proposal.h"
#include "analysis/usage_json.h"
#include "collect/process.h"
#include "text/units.h"

enum { LARGEST_PADDING = 15 };

/* A fault with all that its sentences are made of. */
struct story {
  const struct fault_record *fault;
  const struct site_view *view, *other;
  json_t *finding;
  const json_t *site;
  const char *subject;
  struct extent range, mapped;
  char *elements, *place, *other_place;
};

static void say(const struct story *story, const char *field, char *text) {
  set_text(story->finding, field, text);
  g_free(text);
}

#define MESSAGE(...) say(story, "message", g_strdup_printf(__VA_ARGS__))
#define CURE(...) say(story, "cure", g_strdup_printf(__VA_ARGS__))

static bool is_editable(const struct story *story) {
  return text_is(story->site, "origin", "clause") &&
         !text_is(story->site, "map_type", "firstprivate");
}

static void suggest(const struct story *story, const char *map_type, const char *item) {
  say(story, "suggestion", clause_text(story->site, map_type, item));
  CURE("write %s at %s", get_text(story->finding, "suggestion"), story->place);
}

static const char *verb(const struct story *story) {
  return story->fault->writes ? "writes" : "reads";
}

static void tell_overrun(const struct story *story) {
  if (story->view->site->origin == FROM_DIRECTIVE) {
    MESSAGE("the kernel at %s %s device memory far from anything that is mapped", story->place,
            verb(story));
    CURE("check the indices and the sections' lower bounds");
  } else if (story->fault->after_unmap) {
    MESSAGE("a kernel %s %s after the memory from %s was unmapped or freed", verb(story),
            story->elements, story->place);
    CURE("keep it on the device until its last use");
  } else {
    MESSAGE("a kernel %s %s, outside %s from %s", verb(story), story->elements, story->subject,
            story->place);
    CURE("fix the index, or make the %s larger", is_editable(story) ? "section" : "allocation");
    g_autofree char *wider = section_text(story->site, extent_union(story->mapped, story->range));
    if (is_editable(story) && get_count(story->site, "row_elements")) {
      suggest(story, get_text(story->site, "map_type"), wider);
      CURE("if the index is right and the host's array is that large, write %s at %s",
           get_text(story->finding, "suggestion"), story->place);
    }
  }
}

static void tell_extension(const struct story *story) {
  MESSAGE("%s reaches past %s, which is on the device since %s", story->subject,
          story->other ? site_subject(story->other->json) : "the part", story->other_place);
  CURE("make the range at %s large enough for every later use", story->other_place);
}

static void tell_host_pointer(const struct story *story) {
  const char *variable = get_text(story->site, "variable");
  if (!*variable) {
    MESSAGE("the kernel at %s %s host memory that is not mapped", story->place, verb(story));
    CURE("map what the pointer points to");
    return;
  }
  MESSAGE("the kernel at %s %s through %s, a host pointer whose data is not mapped; on a GPU that "
          "crashes",
          story->place, verb(story), variable);
  CURE("add map(%s: %s[0:n]) at %s, with n its length", story->fault->writes ? "tofrom" : "to",
       variable, story->place);
}

static void tell_pointer_member(const struct story *story) {
  const struct shape *shape = &story->view->shape;
  size_t offset = shape->element_size ? (size_t)(story->fault->range.first - story->view->origin) %
                                            shape->element_size
                                      : 0;
  g_autofree char *member = shape->element_size ? shape_member_at(shape, offset) : NULL;
  const char *expression = get_text(story->site, "expression"),
             *variable = get_text(story->site, "variable");
  /* The standard library's own members are no use to anyone. */
  if (member && (strstr(member, "._M_") || strstr(member, ".__"))) {
    MESSAGE("a kernel %s the contents of %s, which are in host memory: mapping it at %s copies "
            "only the container",
            verb(story), variable, story->place);
    CURE("take a pointer to its elements, map that with a section, and use it in the kernel");
    return;
  }
  bool indexed = shape->row_elements && extent_size(story->mapped) > 1;
  bool arrow = !indexed && strchr(expression, '[') && member && *member;
  g_autofree char *pointer = g_strconcat(variable,
                                         indexed ? "[i]"
                                         : arrow ? "->"
                                                 : "",
                                         member ? member + arrow : "", NULL);
  set_text(story->finding, "variable", member && *member ? pointer : variable);
  MESSAGE("a kernel %s through %s, a host pointer: mapping %s at %s copies the pointer, not what "
          "it points to",
          verb(story), pointer, story->subject, story->place);
  CURE("also map %s[0:n], with n its length, or declare a mapper that does", pointer);
}

static void tell_uninitialized(const struct story *story) {
  const char *type = get_text(story->site, "map_type");
  MESSAGE("a kernel reads %s, which nothing has filled since %s put it on the device%s%s",
          story->elements, story->place,
          story->other ? "; it was present, so nothing was copied by the map at " : "",
          story->other ? story->other_place : "");
  if (is_editable(story) && !g_str_has_prefix(type, "to"))
    suggest(story, strcmp(type, "from") == 0 ? "tofrom" : "to", story->subject);
  else
    CURE("copy or write the data before a kernel reads it");
}

static void tell_stale_device(const struct story *story) {
  if (story->other) {
    MESSAGE("a kernel reads an old %s: it has changed elsewhere, and the map at %s copied nothing "
            "because it was already present",
            story->elements, story->other_place);
    CURE("add 'always' to that map, or put '#pragma omp target update to(%s)' before it",
         site_subject(story->other->json));
  } else {
    MESSAGE("a kernel reads an old %s: it has changed elsewhere since it was put on the device%s%s",
            story->elements, get_count(story->site, "line") ? " at " : "",
            get_count(story->site, "line") ? story->place : "");
    CURE("put '#pragma omp target update to(%s)' between the change and the kernel",
         story->subject);
  }
}

static void tell_stale_host(const struct story *story) {
  if (story->fault->after_unmap) {
    MESSAGE("an old %s is read: a kernel changed it, and the mapping from %s ended without "
            "bringing it back",
            story->elements, story->place);
    CURE("unmap it with 'from', or put '#pragma omp target update from(%s)' before that",
         story->subject);
    if (is_editable(story) && !text_is(story->site, "directive", "target enter data") &&
        !g_str_has_suffix(get_text(story->site, "map_type"), "from"))
      suggest(story, text_is(story->site, "map_type", "to") ? "tofrom" : "from", story->subject);
    return;
  }
  MESSAGE("the host reads an old %s: a kernel has changed the device's copy%s%s%s%s",
          story->elements, get_count(story->site, "line") ? " from " : "",
          get_count(story->site, "line") ? story->place : "",
          story->other ? ", and as it stays present, nothing came back by the map at " : "",
          story->other ? story->other_place : "");
  CURE("put '#pragma omp target update from(%s)' before the read", story->subject);
}

static void tell_stale_download(const struct story *story) {
  MESSAGE("%s comes back with old values, over what the host has written since it was sent",
          story->elements);
  CURE("put '#pragma omp target update to(...)' after the host's writes, or do not bring these "
       "elements back");
}

static void tell_clobbering(const struct story *story) {
  bool solid = story->fault->longest_run == (uint64_t)extent_size(story->fault->range);
  MESSAGE("%s%s is overwritten with device memory that nothing wrote", solid ? "" : "part of ",
          story->elements);
  CURE("bring back only what kernels write, or send the data first");
  set_count(story->finding, "bytes", story->fault->bytes);
}

static bool clobbers_only_padding(const struct fault_record *fault, const struct site_view *view) {
  size_t size = view->shape.element_size;
  if (!size || fault->longest_run >= size)
    return !size && fault->longest_run <= LARGEST_PADDING &&
           (uint64_t)extent_size(fault->range) > fault->longest_run;
  for (size_t i = 0; i < PATTERN_BYTES; i++) {
    if (!(fault->pattern[i / 8] >> i % 8 & 1))
      continue;
    g_autofree char *member =
        shape_member_at(&view->shape, ((size_t)(fault->pattern_first - view->origin) + i) % size);
    if (member)
      return false;
  }
  return true;
}

static bool is_real(const struct fault_record *fault, const struct site_view *view,
                    const json_t *profile) {
  /* Code without hooks may have written what seems unwritten. */
  if (fault->kind == CLOBBERED || fault->kind == UNINITIALIZED)
    return profile_saw_all_accesses(profile) &&
           !(fault->kind == CLOBBERED ? clobbers_only_padding(fault, view)
                                      : shape_has_bit_fields(&view->shape));
  return true;
}

static char *elements_text(const struct site_view *view, struct extent range) {
  if (get_count(view->json, "row_elements"))
    return section_text(view->json, range);
  if (view->shape.element_size && range.first == 0 && range.end == 1)
    return g_strdup(site_subject(view->json));
  g_autofree char *part = section_text(view->json, range);
  return g_strdup_printf("%s (%s)", site_subject(view->json), part);
}

static json_t *tell(const struct process *process, const struct fault_record *fault,
                    const struct site_view *view) {
  static const struct {
    enum finding_kind kind;
    void (*tell)(const struct story *story);
  } tellers[] = {[ACCESS_OUT_OF_RANGE] = {OUT_OF_RANGE, tell_overrun},
                 [MAP_OUT_OF_RANGE] = {OUT_OF_RANGE, tell_extension},
                 [HOST_POINTER] = {UNMAPPED_ACCESS, tell_host_pointer},
                 [HOST_POINTER_IN_STRUCT] = {UNMAPPED_ACCESS, tell_pointer_member},
                 [UNINITIALIZED] = {UNINITIALIZED_READ, tell_uninitialized},
                 [STALE_ON_DEVICE] = {STALE_DATA, tell_stale_device},
                 [STALE_ON_HOST] = {STALE_DATA, tell_stale_host},
                 [STALE_DOWNLOAD] = {STALE_DATA, tell_stale_download},
                 [CLOBBERED] = {CLOBBERED_HOST_DATA, tell_clobbering}};
  json_t *finding = finding_new(tellers[fault->kind].kind, view->json);
  struct story story = {fault,
                        view,
                        process_view(process, fault->other),
                        finding,
                        view->json,
                        site_subject(view->json),
                        in_elements(view, fault->range),
                        in_elements(view, view->site->totals.usage.mapped)};
  const json_t *directive =
      get_count(view->json, "line") || !story.other ? view->json : story.other->json;
  copy_fields(object_in(finding, "directive"), directive,
              (const char *[]){"file", "line", "source", NULL});
  copy_fields(finding, directive, (const char *[]){"file", "line", "source", NULL});
  describe_call(process, fault->access, finding);
  set_count(finding, "count", fault->count);
  if (!extent_is_empty(story.mapped) && fault->kind != HOST_POINTER_IN_STRUCT) {
    json_object_set_new(finding, "mapped", range_json(story.mapped));
    json_object_set_new(finding, "affected", range_json(story.range));
  }
  if (fault->kind == ACCESS_OUT_OF_RANGE)
    json_object_set_new(
        finding, "used",
        range_json(extent_union(story.range, in_elements(view, view->site->totals.usage.used))));

  story.elements = elements_text(view, story.range);
  story.place = place_from(finding, view->json);
  story.other_place = place_from(finding, story.other ? story.other->json : NULL);
  tellers[fault->kind].tell(&story);
  g_free(story.elements);
  g_free(story.place);
  g_free(story.other_place);
  return finding;
}

void describe_faults(const struct process *process, json_t *profile) {
  for (const struct fault_record *fault = NULL;
       (fault = process_next(process, RECORD_FAULT, fault));) {
    const struct site_view *view = process_view(process, fault->site);
    if (view && fault->count && fault->kind <= CLOBBERED && is_real(fault, view, profile))
      json_array_append_new(list_in(profile, "findings"), tell(process, fault, view));
  }
}
