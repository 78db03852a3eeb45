/* A right answer does not prove that a range is right: host pointers stay valid on the host device.
 * So these tests find out from the host loop which elements matter, and watch which ones move. */
#include "support.h"

#include "driver/trial.h"
#include "variants/vector_kernels.h"
#include "llvm/runtime/recorder.h"

extern const struct variant full, minimal, persistent, explicit, unified, pipelined;
extern const struct workload vecadd;

static const struct schedule once = {.repeat = 1};

static struct problem random_problem(struct random *random, size_t largest) {
  struct problem problem = {.size = random_size(random, largest), .steps = random_below(random, 5)};
  problem.used = random_below(random, 4)
                     ? random_below(random, problem.size + 1)
                     : random_size(random, problem.size + 1) % (problem.size + 1);
  size_t room = problem.size - problem.used;
  problem.offset = (size_t[]){0, room, random_below(random, room + 1)}[random_below(random, 3)];
  return problem;
}

static void open_trial(struct trial *trial, const struct workload *workload,
                       const struct problem *problem, struct random *random) {
  struct job job = job_describe(workload, problem);
  job.device = device.number;
  job.grid = device.grid;
  job.pinned = random_below(random, 4) == 0;
  assert_ok(trial_open(trial, &job, random_below(random, 1000000), once));
}

static void every_variant_is_right_and_only_full_clobbers(void **state) {
  struct random random = {4};
  for (size_t i = 0; i < 40 * workload_count; i++) {
    struct problem problem = random_problem(&random, i < 3 * workload_count ? 3 * MIB : 5000);
    problem.size += i < workload_count ? 2 * MIB : 0;
    problem.used += i < workload_count ? 2 * MIB : 0;
    struct trial trial;
    open_trial(&trial, workloads[i % workload_count], &problem, &random);
    for (size_t v = 0; v < variant_count; v++) {
      /* Managed memory can hang a shared GPU. */
      if (variants[v] == &unified && device.is_gpu)
        continue;
      struct outcome outcome;
      assert_ok(trial_run(&trial, variants[v], once, &outcome));
      if (outcome.wrong || (outcome.clobbered && variants[v] != &full))
        fail_msg("%s under %s: size %zu, used %zu, offset %zu, steps %zu", trial.job.workload->name,
                 variants[v]->name, problem.size, problem.used, problem.offset, problem.steps);
    }
    trial_close(&trial);
  }
}

enum { LARGEST = 150, SENT = 1, FETCHED = 2 };
static const struct job *watched;
static uint8_t moved[ROLE_COUNT][LARGEST];

static void ignore(const struct event *event) {}

static void note_copy(const struct event *event) {
  for (enum role role = 0; role < ROLE_COUNT; role++)
    for (size_t i = 0; i < watched->arrays[role].size; i++)
      if ((uintptr_t)&watched->arrays[role].data[i] - (uintptr_t)event->host < event->bytes)
        moved[role][i] |= event->kind == EVENT_UPLOAD     ? SENT
                          : event->kind == EVENT_DOWNLOAD ? FETCHED
                                                          : 0;
}

/* Runs the host loop from fixed values, with one element disturbed, into `result`. */
static uint64_t host_run(struct trial *trial, enum role disturbed, size_t index,
                         word result[LARGEST]) {
  struct job *job = &trial->job;
  for (enum role role = 0; role < ROLE_COUNT; role++)
    for (size_t i = 0; i < job->arrays[role].size; i++)
      job->arrays[role].data[i] = (job->workload->floating ? 0x3f800000 : 1) +
                                  (word)(i * i * 4099 + role * 65537) +
                                  (role == disturbed && i == index ? 1 << 24 : 0);
  job->readings = 0;
  job_run(job, ON_HOST, job_operands(job));
  memset(result, 0, LARGEST * sizeof *result);
  if (trial->result != ROLE_COUNT)
    memcpy(result, job->arrays[trial->result].data,
           job->arrays[trial->result].size * sizeof *result);
  return job->readings;
}

/* An input matters if disturbing it changes a result, and an output if the loop overwrites it. */
static uint8_t needed_moves(struct trial *trial, enum role role, size_t index) {
  word plain[LARGEST], disturbed[LARGEST];
  uint64_t reading = host_run(trial, ROLE_COUNT, 0, plain);
  bool differs = host_run(trial, role, index, disturbed) != reading ||
                 memcmp(plain, disturbed, sizeof plain) != 0;
  if (role == STATE)
    return disturbed[index] - plain[index] != 1 << 24 ? SENT | FETCHED : 0;
  return role == OUT ? (differs ? 0 : FETCHED) : (role != SCRATCH && differs ? SENT : 0);
}

static void check_moves(struct trial *trial, const struct variant *variant) {
  struct outcome outcome;
  memset(moved, 0, sizeof moved);
  watched = &trial->job;
  recorder_subscribe(&(struct event_callbacks){ignore, note_copy});
  mapwise_status status = trial_run(trial, variant, once, &outcome);
  recorder_subscribe(NULL);
  assert_ok(status);
  /* A map has to carry a block's rows whole. */
  size_t pitch = variant == &explicit ? 1 : trial->job.block.pitch;
  for (enum role role = 0; role < ROLE_COUNT; role++) {
    uint8_t needed[LARGEST] = {0};
    for (size_t i = 0; i < trial->job.arrays[role].size; i++)
      needed[i / pitch] |= needed_moves(trial, role, i);
    for (size_t i = 0; i < trial->job.arrays[role].size; i++)
      if (moved[role][i] != needed[i / pitch])
        fail_msg("%s under %s: array %d, element %zu", trial->job.workload->name, variant->name,
                 role, i);
  }
}

static void exactly_the_elements_that_matter_move(void **state) {
  struct random random = {5};
  for (size_t i = 0; i < 30 * workload_count; i++) {
    struct problem problem = random_problem(&random, LARGEST);
    struct trial trial;
    open_trial(&trial, workloads[i % workload_count], &problem, &random);
    /* Between steps `minimal` also moves what one step hands to the next. */
    if (problem.steps == 1 || !trial.job.workload->array_names[SCRATCH])
      check_moves(&trial, &minimal);
    check_moves(&trial, &persistent);
    check_moves(&trial, &explicit);
    trial_close(&trial);
  }
}

static mapwise_status skip_the_last_element(struct job *job) {
  struct operands operands = job_operands(job);
  operands.count--;
  job_run(job, MINIMAL, operands);
  return MAPWISE_OK;
}

static void a_wrong_result_is_caught(void **state) {
  struct random random = {6};
  struct trial trial;
  struct outcome outcome;
  open_trial(&trial, &vecadd, &(struct problem){100, 50, 10, 1}, &random);
  assert_ok(trial_run(&trial, &(struct variant){.run = skip_the_last_element}, once, &outcome));
  assert_int_equal(outcome.wrong, 1);
  assert_int_equal(outcome.mismatches[0].index, 59);
  trial_close(&trial);
}

static void a_workload_without_a_vector_kernel_is_pipelined_too(void **state) {
  struct random random = {7};
  for (size_t i = 0; i < 3 * workload_count; i++) {
    struct workload renamed = *workloads[i % workload_count];
    renamed.name = "new";
    assert_null(vector_kernel_of(&renamed));
    struct problem problem = random_problem(&random, 5000);
    if (i < 2 * workload_count)
      problem = (struct problem){2 * MIB, MIB + 3, 77, 1 + i / workload_count};
    struct trial trial;
    struct outcome outcome;
    open_trial(&trial, &renamed, &problem, &random);
    assert_ok(trial_run(&trial, &pipelined, once, &outcome));
    assert_int_equal(outcome.wrong + outcome.clobbered, 0);
    trial_close(&trial);
  }
}

int run_variant_tests(void) {
  const struct CMUnitTest ranges[] = {
      cmocka_unit_test(every_variant_is_right_and_only_full_clobbers),
      cmocka_unit_test(exactly_the_elements_that_matter_move),
      cmocka_unit_test(a_workload_without_a_vector_kernel_is_pipelined_too),
      cmocka_unit_test(a_wrong_result_is_caught)};
  return cmocka_run_group_tests(ranges, NULL, NULL);
}
