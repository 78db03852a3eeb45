#include "analysis/advice/cure.h"

static void append_partners(GString *cure, struct storage *storage, struct finding *finding,
                            const struct proposal *proposal) {
  FOR_EACH(const struct proposal, partner, proposal->partners) {
    const char *text = proposal_text(storage, partner);
    if (!text)
      continue;
    g_string_append_printf(cure, "%s %s at %s",
                           finding->apply_with->len ? " and" : ", together with", text,
                           place_seen_from(storage, &proposal->site->place, &partner->site->place));
    g_ptr_array_add(finding->apply_with, (void *)partner->clause->key);
  }
}

static void append_blocker(GString *cure, struct storage *storage,
                           const struct proposal *proposal) {
  const struct site *blocker = proposal->blocker;
  if (blocker && extent_size(proposal->cut.extent) != extent_size(proposal->ideal.extent))
    g_string_append_printf(cure, "%s%s at %s relies on the wider range; narrow both together",
                           cure->len ? "; " : "", site_subject(blocker),
                           place_seen_from(storage, &proposal->site->place, &blocker->place));
}

void set_cure(const struct profile *profile, struct finding *finding,
              const struct proposal *proposal) {
  struct storage *storage = profile->storage;
  const char *obstacle =
      finding->kind == OVERSIZED_RANGE ? proposal_obstacle_to_cut(proposal) : NULL;
  const char *clause = obstacle ? NULL : proposal_text(storage, proposal);
  g_autoptr(GString) cure = g_string_new(NULL);
  if (clause) {
    finding->suggestion = clause;
    g_string_printf(cure, "for %s, %s is enough",
                    profile->processes->len > 1 ? "these runs" : "this run", clause);
    if (proposal->cut.slack && finding->kind == OVERSIZED_RANGE)
      g_string_append(cure, " and keeps its start aligned");
    append_partners(cure, storage, finding, proposal);
  } else if (obstacle) {
    g_string_assign(cure, obstacle);
  } else if (proposal->shared || proposal->site->in_macro) {
    g_string_assign(
        cure, "the clause is in a template or a macro, whose other uses may need it as it is");
  } else if (proposal->site->implicit && proposal->usage->partly_present) {
    g_string_assign(cure, "an explicit map would fail where only a part of it is present; map it "
                          "in a region around this kernel");
  } else if (proposal->site->origin == FROM_MAPPER && proposal->site->implicit &&
             proposal->site->language == FORTRAN) {
    g_string_assign(cure, "it is mapped along with the whole variable; name in map clauses only "
                          "the components that kernels use");
  } else if (proposal->site->origin == FROM_MAPPER) {
    g_string_assign(cure,
                    "the clause is in a mapper, which other directives may share; change it there");
  } else if (!proposal->blocker) {
    g_string_assign(cure, finding->kind == OVERSIZED_RANGE ? "copy only that part"
                                                           : "leave this copy out");
  }
  append_blocker(cure, storage, proposal);
  finding->cure = storage_text(storage, cure->str);
}
