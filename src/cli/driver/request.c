#include "cli/driver/request.h"

#include "cli/common/numbers.h"
#include "cli/driver/choose.h"
#include "driver/comparison.h"
#include "driver/interruption.h"

/* Far beyond any memory, and low enough that no sum of bytes overflows. */
static const size_t most_elements = (size_t)1 << 50;
enum { MOST_STEPS = 1000000000, MOST_RUNS = 1000000 };

bool request_parse(struct request *request, const char *summary, const GOptionEntry *extra,
                   int argc, char **argv, GError **error) {
  const GOptionEntry options[] = {
      TEXT_OPTION("workload", 0, &request->workloads,
                  "Workloads, from 'mapwise list' (run: vecadd; else all)", "A,B"),
      TEXT_OPTION("variant", 0, &request->variants,
                  "Variants, from 'mapwise list' (run: minimal; else all)", "A,B"),
      TEXT_OPTION("size", 0, &request->size, "Elements in each array: 1000, 1e6, 4k, 64Mi (1Mi)",
                  "N"),
      TEXT_OPTION("used", 0, &request->used, "Elements that the loop works on (50%)", "N|P%"),
      TEXT_OPTION("offset", 0, &request->offset, "The first of them (0)", "N|P%"),
      TEXT_OPTION("steps", 0, &request->steps, "Kernel launches in one run (10)", "K"),
      TEXT_OPTION("repeat", 0, &request->repeat, "Timed runs (5)", "R"),
      TEXT_OPTION("warmup", 0, &request->warmup, "Untimed runs before them (1)", "W"),
      TEXT_OPTION("host-memory", 0, &request->host_memory, "Where the arrays live (pageable)",
                  "pageable|pinned"),
      TEXT_OPTION("device", 0, &request->device, "OpenMP device number (a GPU if there is one)",
                  "D"),
      DESTINATION_OPTIONS(request->destination, false),
      {0}};
  const struct command_syntax syntax = {NULL, summary, NO_OPERANDS, {options, extra}};
  return parse_options(&syntax, &argc, &argv, error);
}

static const char *or_else(const char *given, const char *standard) {
  return given ? given : standard;
}

static bool add_problem(const struct request *request, GArray *problems, GError **error) {
  struct problem problem = {0};
  if (!parse_count("--size", or_else(request->size, "1Mi"), 0, most_elements, &problem.size,
                   error) ||
      !parse_share("--used", or_else(request->used, "50%"), problem.size, &problem.used, error) ||
      !parse_share("--offset", or_else(request->offset, "0"), problem.size, &problem.offset,
                   error) ||
      !parse_count("--steps", or_else(request->steps, "10"), 0, MOST_STEPS, &problem.steps, error))
    return false;
  if (problem.offset + problem.used > problem.size)
    return set_error(error, "--offset %zu and --used %zu reach past --size %zu", problem.offset,
                     problem.used, problem.size);
  g_array_append_val(problems, problem);
  return true;
}

static bool add_problems(struct request *request, GArray *problems, GError **error) {
  if (!request->axis)
    return add_problem(request, problems, error);
  for (char **value = request->values; *value; value++) {
    *request->swept = g_strstrip(*value);
    if (!add_problem(request, problems, error))
      return false;
  }
  return true;
}

static bool prepare(struct request *request, struct comparison *comparison, GError **error) {
  static const char *const memories[] = {"pageable", "pinned", NULL};
  struct schedule *schedule = &comparison->schedule;
  size_t memory = 0;
  bool fine = choose_workloads(request->workloads, comparison->workloads, error) &&
              choose_variants(request->variants, comparison->variants, error) &&
              add_problems(request, comparison->problems, error) &&
              parse_count("--repeat", or_else(request->repeat, "5"), 1, MOST_RUNS,
                          &schedule->repeat, error) &&
              parse_count("--warmup", or_else(request->warmup, "1"), 0, MOST_RUNS,
                          &schedule->warmup, error) &&
              choose_name("host memory", or_else(request->host_memory, "pageable"), memories,
                          &memory, error) &&
              destination_prepare(&request->destination, false, error) &&
              open_device(request->device, &comparison->device, error);
  comparison->pinned = memory == 1;
  return fine;
}

static int judge(const GPtrArray *rows, GError **error) {
  size_t ran = 0, wrong = 0;
  FOR_EACH(const struct result, row, rows) {
    ran += row->status != RESULT_UNSUPPORTED;
    wrong += row->status == RESULT_WRONG;
  }
  if (ran == 0)
    return refuse(error, "nothing could run: %s", ((const struct result *)rows->pdata[0])->reason);
  if (wrong)
    complain("%zu of %zu results are wrong", wrong, ran);
  return wrong ? EXIT_FOUND : EXIT_FINE;
}

struct unfinished_report {
  const struct destination *destination;
  struct document *document;
  size_t planned_rows;
};

static void write_finished_rows(void *context) {
  const struct unfinished_report *report = context;
  struct results *results = report->document->results;
  comparison_clear_progress();
  if (results->rows->len == 0) {
    complain("interrupted before any row had finished; nothing was written");
    return;
  }
  results->interrupted = results->rows->len < report->planned_rows;
  g_autoptr(GError) error = NULL;
  if (destination_write(report->destination, report->document, &error))
    complain("interrupted; wrote the %u of %zu rows that had finished", results->rows->len,
             report->planned_rows);
  else
    complain("%s", error->message);
}

int request_run(struct request *request, GError **error) {
  g_autoptr(GPtrArray) chosen_workloads = g_ptr_array_new();
  g_autoptr(GPtrArray) chosen_variants = g_ptr_array_new();
  g_autoptr(GArray) problems = g_array_new(false, false, sizeof(struct problem));
  struct comparison comparison = {chosen_workloads, chosen_variants, problems};
  if (!prepare(request, &comparison, error))
    return EXIT_TROUBLE;
  g_auto(document_t) document = {.results = comparison_empty_results(&comparison)};
  document.results->sweep = request->axis;

  struct unfinished_report report = {&request->destination, &document,
                                     comparison_row_count(&comparison)};
  interruption_catch(write_finished_rows, &report);
  bool finished = comparison_run(&comparison, document.results, error);
  interruption_defer();
  int status = finished ? judge(document.results->rows, error) : EXIT_TROUBLE;
  bool written = !*error && destination_write(&request->destination, &document, error);
  interruption_finish();
  return written ? status : EXIT_TROUBLE;
}
