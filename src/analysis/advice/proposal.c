#include "analysis/advice/proposal.h"

#include "analysis/clause_text.h"

/* No clause is worth changing for one scalar or one small struct. */
enum { LARGEST_SCALAR = 16, LARGEST_SMALL_STRUCT = 256, LEAST_BYTES_OF_CALL = 64 };

/* A range is cut only to save a tenth of it, and only if half of what remains is used. The ends of
 * a range that is used here and there are likely to be others in the next run. */
enum { LEAST_SAVED_PART = 10 };
static const double least_density = 0.5;
/* A section starts on aligned device memory, and kernels may load vectors of this size from it. */
enum { VECTOR_BYTES = 16 };

static bool is_minor(const struct site *site) {
  uint64_t elements = (uint64_t)extent_size(site->evidence->usage.mapped);
  return site->element_size ? elements <= 1 && site->element_size <= LARGEST_SMALL_STRUCT
                            : elements <= LARGEST_SCALAR;
}

static bool all_copies_were_judged(const struct site *site) {
  const struct usage *usage = &site->evidence->usage;
  return usage->judged_bytes[UP] == site->counts.h2d_bytes &&
         usage->judged_bytes[DOWN] == site->counts.d2h_bytes &&
         !evidence_is_partial(site->evidence);
}

static bool is_editable(const struct site *site) {
  const struct usage *usage = &site->evidence->usage;
  /* Clang names only a section's first dimension, so a part of a row cannot be written back. */
  bool whole_rows = usage->shortest % MAX(site->row_elements, 1) == 0;
  return site->origin == FROM_CLAUSE && *site->expression && whole_rows &&
         !usage->sometimes_empty && !site->in_macro && !(site->implicit && usage->partly_present);
}

struct proposal *proposal_new(struct storage *storage, struct source_clause *clause) {
  const struct site *site = clause->site;
  struct proposal *proposal = storage_allocate(storage, sizeof *proposal);
  *proposal = (struct proposal){
      .clause = clause,
      .site = site,
      .usage = &site->evidence->usage,
      .judged = all_copies_were_judged(site) && !is_minor(site) &&
                site->map_type != FIRSTPRIVATE_MAP && !site->has_gaps,
      .editable = is_editable(site),
      .keeps = {map_type_copies(site->map_type, UP), map_type_copies(site->map_type, DOWN)},
      .needed = usage_touched(&site->evidence->usage),
      .partners = storage_list(storage)};
  return proposal;
}

static int64_t round_down(int64_t value, int64_t unit) {
  return value - (value % unit + unit) % unit;
}

static struct extent in_whole_rows(struct extent extent, int64_t row) {
  return (struct extent){round_down(extent.first, row), -round_down(-extent.end, row),
                         round_down(extent.head, row), round_down(extent.tail, row)};
}

/* How many elements a section's start can move at a time, and stay as aligned as it was. */
static int64_t alignment_step(const struct site *site, int64_t row) {
  int64_t step = row;
  while (site->element_size && (uint64_t)step * site->element_size % VECTOR_BYTES != 0)
    step *= 2;
  return step;
}

struct cut proposal_cut_to(const struct proposal *proposal, struct extent extent) {
  const struct usage *usage = proposal->usage;
  if (extent_is_empty(extent) || usage->presence_asked)
    return (struct cut){NO_CUT};
  int64_t row = greater(site_row_elements(proposal->site), 1);
  int64_t step = alignment_step(proposal->site, row);
  struct extent rows = in_whole_rows(extent, row);
  /* Bytes of unknown type may be the padding of the last element. */
  int64_t least = proposal->site->element_size ? 1 : LEAST_BYTES_OF_CALL;

  bool within_every_execution = rows.first >= usage->common_first && rows.end <= usage->common_end;
  if (within_every_execution) {
    int64_t slack = (rows.first - usage->common_first) % step;
    rows.first -= slack;
    int64_t mapped = extent_size(usage->mapped), saved = mapped - extent_size(rows);
    return (struct cut){saved >= greater(least, mapped / LEAST_SAVED_PART) ? FIXED_CUT : NO_CUT,
                        rows, slack};
  }
  int64_t slack = rows.head % step;
  rows.head -= slack;
  int64_t saved = rows.head + rows.tail;
  bool trims = saved >= least && (uint64_t)saved >= usage->shortest / LEAST_SAVED_PART &&
               (uint64_t)saved < usage->shortest && !maps_constant_range(usage);
  return (struct cut){trims ? TRIMMED_CUT : NO_CUT, rows, slack};
}

double usage_density(const struct usage *usage) {
  return usage->enclosed_bytes ? (double)usage->used_bytes / (double)usage->enclosed_bytes : 1;
}

const char *proposal_obstacle_to_cut(const struct proposal *proposal) {
  if (proposal->shared)
    return "other instances of this line map other ranges; narrow it in the program's own terms";
  if (usage_density(proposal->usage) < least_density)
    return "that part is used only here and there, so another input may well use more; narrow it "
           "in the program's own terms";
  if (proposal_changes_direction(proposal))
    return proposal->site->language == FORTRAN
               ? "change its direction first, and then audit again"
               : "change its direction first, and then audit again or run 'mapwise fix'";
  return NULL;
}

static const char *cut_text(struct storage *storage, const struct site *site, struct cut cut) {
  if (cut.kind == FIXED_CUT && site->variable_rows && cut.extent.first >= 0)
    return variable_rows_text(storage, site, cut.extent);
  if (cut.kind == NO_CUT || !site->row_elements)
    return NULL;
  return cut.kind == FIXED_CUT ? section_text(storage, site, cut.extent)
                               : trimmed_text(storage, site, cut.extent);
}

static enum map_type proposed_type(const struct proposal *proposal) {
  if (proposal->keeps[UP] || proposal->keeps[DOWN])
    return map_type_copying(proposal->keeps[UP], proposal->keeps[DOWN]);
  if (!proposal_drops(proposal, UP) && !proposal_drops(proposal, DOWN))
    return proposal->site->map_type;
  return proposal->site->directive == TARGET_EXIT_DATA ? RELEASE_MAP : ALLOC_MAP;
}

const char *proposal_text(struct storage *storage, const struct proposal *proposal) {
  const struct site *site = proposal->site;
  if (!proposal->editable)
    return NULL;
  /* An update has no type that copies nothing, but an empty section does. */
  if (site->directive == TARGET_UPDATE && !proposal->keeps[UP] && !proposal->keeps[DOWN])
    return site->row_elements ? clause_text(storage, site, site->map_type,
                                            section_text(storage, site, (struct extent){0}))
                              : NULL;
  const char *item =
      proposal_obstacle_to_cut(proposal) ? NULL : cut_text(storage, site, proposal->cut);
  if (!item && proposed_type(proposal) == site->map_type)
    return NULL;
  return clause_text(storage, site, proposed_type(proposal), item ? item : site_subject(site));
}
