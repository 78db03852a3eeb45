/* Flang has no option for hooks, nor for keeping device code as bitcode. So its driver only says
 * what it would run, and those steps are taken apart:
 *
 *   source -> HLFIR -> edited HLFIR -> the host's bitcode -> (Clang) -> object
 *   source -> (HLFIR -> edited HLFIR ->) the device's bitcode -> image, which goes into the object
 */
#include "llvm/flang/compile.h"

#include "ledger/fortran.h"
#include "text/error.h"
#include "llvm/flang/hlfir/edits.h"
#include "llvm/flang/teams.h"

#define TRIPLE MAPWISE_HOST_TRIPLE

/* The driver's jobs, in its order. */
enum { HOST_JOB, DEVICE_JOB, PACKAGER_JOB, OBJECT_JOB, JOB_COUNT };

static const char *scratch_file(const struct fortran_build *build, const char *name) {
  g_autofree char *path = g_build_filename(build->scratch, name, NULL);
  return g_intern_string(path);
}

/* A job ends with "-o OUTPUT -x LANGUAGE INPUT". */
static GPtrArray *job_with(const struct fortran_build *build, GStrv job, const char *action,
                           const char *output) {
  GPtrArray *command = command_new(NULL, NULL);
  for (guint i = 0; i + 5 < g_strv_length(job); i++)
    if (g_str_has_prefix(job[i], "-emit-"))
      command_add(command, action, NULL);
    else if (i > 0 && g_str_equal(job[i - 1], "-fopenmp-host-ir-file-path"))
      command_add(command, scratch_file(build, "host.bc"), NULL);
    else
      command_add(command, job[i], NULL);
  command_add(command, "-o", scratch_file(build, output), NULL);
  return command;
}

static void add_own_input(GPtrArray *command, GStrv job) {
  char **input = job + g_strv_length(job) - 3;
  command_add(command, input[0], input[1], input[2], NULL);
}

static GPtrArray *bitcode_job(const struct fortran_build *build, GStrv job, const char *output) {
  GPtrArray *command = job_with(build, job, "-emit-llvm-bc", output);
  g_ptr_array_add(command, g_strdup_printf("-fpass-plugin=%s/fortran-pass.so", build->folder));
  return command;
}

/* Adds a job's HLFIR, once it is edited, as the input of the command that translates it. */
static bool add_edited_input(struct fortran_build *build, GPtrArray *translate, GStrv job,
                             hlfir_editor *edit, GError **error) {
  const char *name = edit == edit_for_host ? "host.mlir" : "device.mlir",
             *path = scratch_file(build, name);
  g_autoptr(GPtrArray) lower = job_with(build, job, "-emit-hlfir", name);
  command_add(lower, "-mmlir", "-mlir-print-op-generic", "-mmlir", "-mlir-print-debuginfo",
              "-mmlir", "-mlir-print-local-scope", NULL);
  add_own_input(lower, job);
  g_autofree char *text = NULL;
  if (!(edit == edit_for_host ? command_run_flang : command_run_quietly)(build, lower, error) ||
      !g_file_get_contents(path, &text, NULL, error))
    return false;
  g_auto(hlfir_t) module = hlfir_read(text);
  edit(&module, g_getenv(SOURCE_VARIABLE));
  g_autoptr(GString) edited = hlfir_text(&module);
  command_add(translate, path, NULL);
  return g_file_set_contents(path, edited->str, -1, error);
}

static bool compile_for_host(struct fortran_build *build, GStrv job, GError **error) {
  g_autoptr(GPtrArray) translate = bitcode_job(build, job, "host.bc");
  return add_edited_input(build, translate, job, edit_for_host, error) &&
         command_run_flang(build, translate, error);
}

static bool compile_for_device(struct fortran_build *build, GStrv job, const char *packager,
                               GError **error) {
  g_autoptr(GPtrArray) translate = bitcode_job(build, job, "device.bc");
  command_add(translate, "-mlink-builtin-bitcode", NULL);
  g_ptr_array_add(translate, g_build_filename(build->folder, "fortran-device.bc", NULL));
  if (__clang_major__ >= 21)
    add_own_input(translate, job);
  else if (!add_edited_input(build, translate, job, edit_for_device, error))
    return false;
  g_autoptr(GPtrArray) pack = command_new(packager, "-o", scratch_file(build, "image"), NULL);
  g_ptr_array_add(pack, g_strdup_printf("--image=file=%s,triple=" TRIPLE ",arch=,kind=openmp",
                                        scratch_file(build, "device.bc")));
  return command_run_quietly(build, translate, error) && command_run(build, pack, error);
}

static bool make_object(struct fortran_build *build, const GPtrArray *options, const char *object,
                        GError **error) {
  g_autoptr(GPtrArray) arguments =
      command_new("-c", "-fPIC", "--offload-host-only", "-Wno-override-module", "-o", object, NULL);
  for (guint i = 0; i < options->len; i++)
    if (g_regex_match_simple("^-(O[0-3]?|march=.*)$", options->pdata[i], G_REGEX_RAW, 0))
      command_add(arguments, options->pdata[i], NULL);
  g_ptr_array_add(arguments, g_strconcat("-Xclang=-fembed-offload-object=",
                                         scratch_file(build, "image"), NULL));
  command_add(arguments, scratch_file(build, "host.bc"), NULL);
  return command_run_clang(build, arguments, error);
}

/* Adds the source, or a copy that Flang can compile, with the way to the files beside it. */
static bool add_source(const struct fortran_build *build, GPtrArray *driver, const char *source,
                       GError **error) {
  g_autofree char *text = NULL, *here = g_get_current_dir();
  /* As Flang writes it, which keeps each "..". */
  g_autofree char *path =
      g_path_is_absolute(source) ? g_strdup(source) : g_build_filename(here, source, NULL);
  g_setenv(SOURCE_VARIABLE, path, true);
  g_autofree char *copy = __clang_major__ < 21 && g_file_get_contents(source, &text, NULL, NULL)
                              ? without_teams(text, path)
                              : NULL;
  if (!copy) {
    command_add(driver, source, NULL);
    return true;
  }
  g_autofree char *name = g_path_get_basename(source), *folder = g_path_get_dirname(source);
  g_ptr_array_insert(driver, 1, g_strconcat("-I", folder, NULL));
  command_add(driver, scratch_file(build, name), NULL);
  return g_file_set_contents(scratch_file(build, name), copy, -1, error);
}

bool flang_compile(struct fortran_build *build, const GPtrArray *options, const char *source,
                   const char *object, GError **error) {
  g_autoptr(GPtrArray) driver = command_new(build->flang, NULL);
  /* Clang's default. Flang's own is older than offloading, and the user's choice comes later. */
  command_add(driver, "-fopenmp-version=51", NULL);
  command_add_all(driver, options);
  /* With -O2, Flang writes loops for most array expressions, in place of temporaries and calls. */
  command_add(driver, "-fopenmp", "-fopenmp-targets=" TRIPLE, "-O2", "-g", "-fPIC", "-c", "-o",
              object, NULL);
  g_autoptr(GPtrArray) jobs =
      add_source(build, driver, source, error) ? command_jobs(build, driver, error) : NULL;
  if (!jobs)
    return false;
  if (jobs->len != JOB_COUNT)
    return set_error(error,
                     "Flang would compile %s in %u steps, where mapwise knows of %d; leave "
                     "out options such as -save-temps",
                     source, jobs->len, JOB_COUNT);
  return compile_for_host(build, jobs->pdata[HOST_JOB], error) &&
         compile_for_device(build, jobs->pdata[DEVICE_JOB], *(GStrv)jobs->pdata[PACKAGER_JOB],
                            error) &&
         make_object(build, options, object, error);
}
