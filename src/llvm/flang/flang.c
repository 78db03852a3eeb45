#include "llvm/flang/flang.h"

#include "text/error.h"
#include "llvm/compiler/audit_flags.h"
#include "llvm/compiler/clang.h"
#include "llvm/flang/compile.h"

#include <glib/gstdio.h>

#define MAJOR G_STRINGIFY(__clang_major__)

static const char fortran_file[] = "(?i)\\.(f|for|fpp|f77|f9[05]|f0[38]|f18)$";
static const char link_option[] =
    "^-([lLTuez]|Wl,|fuse-ld=|(Xlinker|rpath|shared|rdynamic|pthread|(no-)?pie|r|v)$)";
/* These ask for no object, so Flang itself serves them. */
static const char other_action[] = "^-(E|S|M|MM|fsyntax-only|emit-llvm|###|-?print-.*|-help)$";

/* A command line, sorted by who needs each word. */
typedef struct command_line {
  GPtrArray *options, *sources;
  GPtrArray *for_clang; /* All that is linked, in its order. */
  const char *output;
  bool links, has_other_inputs, is_flangs;
} command_line_t;

static void command_line_clear(struct command_line *request) {
  g_ptr_array_unref(request->options);
  g_ptr_array_unref(request->sources);
  g_ptr_array_unref(request->for_clang);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(command_line_t, command_line_clear)

static bool matches(const char *pattern, const char *word) {
  return g_regex_match_simple(pattern, word, G_REGEX_RAW, 0);
}

static char *scratch_object(const struct fortran_build *build, guint source) {
  return g_strdup_printf("%s/%u.o", build->scratch, source);
}

static struct command_line sort_arguments(const struct fortran_build *build, char **words) {
  struct command_line request = {command_new(NULL, NULL), command_new(NULL, NULL),
                                 command_new(NULL, NULL), .links = true};
  bool is_fortran = false;
  for (; *words; words++) {
    const char *word = *words, *value = takes_value(word) && words[1] ? *++words : NULL;
    if (*word != '-' && (is_fortran || matches(fortran_file, word))) {
      g_ptr_array_add(request.for_clang, scratch_object(build, request.sources->len));
      command_add(request.sources, word, NULL);
    } else if (*word != '-' || matches(link_option, word)) {
      request.has_other_inputs |= *word != '-';
      command_add(request.for_clang, word, value, NULL);
    } else if (g_str_has_prefix(word, "-o")) {
      request.output = value ? value : word + 2;
    } else if (g_str_equal(word, "-c")) {
      request.links = false;
    } else if (g_str_has_prefix(word, "-x")) {
      is_fortran = strstr(value ? value : word, "f95");
      /* Flang 19 makes no device code for plain "f95". */
      if (is_fortran)
        command_add(request.options, "-x", "f95-cpp-input", NULL);
    } else if (!g_str_equal(word, "-Xarch_host")) {
      request.is_flangs |= matches(other_action, word);
      command_add(request.options, word, value, NULL);
    } else if (value) {
      command_add(request.options, value, NULL);
    }
  }
  request.is_flangs |= !request.sources->len && !(request.links && request.has_other_inputs);
  return request;
}

static char *default_object(const char *source) {
  g_autofree char *name = g_path_get_basename(source);
  const char *dot = strrchr(name, '.');
  return g_strdup_printf("%.*s.o", dot ? (int)(dot - name) : (int)strlen(name), name);
}

/* Flang's driver knows the names of its runtime libraries, and where they are. */
static bool add_runtime(struct fortran_build *build, GPtrArray *link, GError **error) {
  g_autoptr(GPtrArray) driver = command_new(build->flang, "-lm", NULL);
  g_autoptr(GPtrArray) jobs = command_jobs(build, driver, error);
  if (!jobs)
    return false;
  for (char **word = jobs->len ? jobs->pdata[0] : NULL; word && *word; word++)
    if (matches("^-(L|l(Fortran|flang|atomic$|quadmath$))", *word))
      command_add(link, *word, NULL);
  command_add(link, "-lm", NULL);
  return true;
}

static bool make_outputs(struct fortran_build *build, struct command_line *request,
                         GError **error) {
  if (!request->links && request->has_other_inputs)
    return set_error(error,
                     "with -c, 'mapwise fc' takes only Fortran; compile C with 'mapwise cc'");
  if (!request->links && request->output && request->sources->len > 1)
    return set_error(error, "with -c, -o can name only one file's object");
  for (guint i = 0; i < request->sources->len; i++) {
    const char *source = request->sources->pdata[i];
    g_autofree char *object = request->links    ? scratch_object(build, i)
                              : request->output ? g_strdup(request->output)
                                                : default_object(source);
    if (!flang_compile(build, request->options, source, object, error))
      return false;
  }
  if (!request->links)
    return true;
  if (request->output)
    command_add(request->for_clang, "-o", request->output, NULL);
  return add_runtime(build, request->for_clang, error) &&
         command_run_clang(build, request->for_clang, error);
}

/* It lies beside Clang, and was called flang-new up to LLVM 19. */
static char *find_flang(const char *clang, GError **error) {
  g_autofree char *folder = g_path_get_dirname(clang);
  for (const char *const *name = (const char *[]){"flang-new", "flang", NULL}; *name; name++) {
    g_autofree char *path = g_build_filename(folder, *name, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
      return g_steal_pointer(&path);
  }
  set_error(error, "'mapwise fc' needs Flang " MAJOR " in %s; install the package flang-" MAJOR,
            folder);
  return NULL;
}

static void remove_scratch(const char *folder) {
  g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
  for (const char *name; files && (name = g_dir_read_name(files));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_remove(path);
  }
  g_rmdir(folder);
}

static bool serve(struct fortran_build *build, const GPtrArray *words, GError **error) {
  g_auto(command_line_t) request = sort_arguments(build, (char **)words->pdata);
  if (!request.is_flangs)
    return make_outputs(build, &request, error);
  g_autoptr(GPtrArray) command =
      command_new(build->flang, request.sources->len ? "-fopenmp" : NULL, NULL);
  for (char **word = (char **)words->pdata; *word; word++)
    command_add(command, g_str_equal(*word, "-Xarch_host") ? NULL : *word, NULL);
  return command_run(build, command, error);
}

int flang_build(char **arguments, const char *folder, GError **error) {
  g_autoptr(GPtrArray) words = without_gpu_options(arguments, error);
  g_autofree char *clang = words ? clang_find(error) : NULL;
  g_autofree char *flang = clang ? find_flang(clang, error) : NULL;
  g_autofree char *scratch = flang ? g_dir_make_tmp("mapwise-fc-XXXXXX", error) : NULL;
  if (!scratch)
    return -1;
  struct fortran_build build = {flang, clang, folder, scratch};
  bool served = serve(&build, words, error);
  remove_scratch(scratch);
  return served || build.status ? build.status : -1;
}
