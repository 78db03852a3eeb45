#include "llvm/compiler/audit_flags.h"

#include "ledger/audit_build.h"
#include "text/error.h"
#include "llvm/versions.h"

#define TRIPLE MAPWISE_HOST_TRIPLE

/* Options that choose or serve a GPU, or that would take away what the audit needs. */
static const char dropped[] =
    "^(--(no-)?offload-arch=|--cuda-(path|gpu-arch)|--(rocm|ptxas)-path|--libomptarget-|"
    "-fopenmp-targets=|-f(no-)?offload|-fopenmp-(cuda|target-jit|offload-mandatory)|-fgpu-|"
    "-nogpu|-nocuda|-f(no-)?sanitize|-flto|-gsplit-dwarf|-lomptarget\\.devicertl|-lompdevice|"
    "-lc?m?gpu|-mp=|-gpu=|-fopenmp=|-Wl,(-s|-S|--strip-[a-z]*)$|-s$)";
static const char dropped_with_value[] = "^(-Xopenmp-target|-Xarch_(?!host)|-Xcuda-|-Xoffload-)";
static const char with_value[] =
    "^(-[oxIDULlBFTuezJ]|-include|-imacros|-isystem|-iquote|-idirafter|-isysroot|--sysroot|-M[FTQJ]"
    "|"
    "-X(linker|clang|assembler|preprocessor|arch_host)|-mllvm|-target|-arch|--param|-rpath|"
    "-Xflang|-mmlir|-module-dir|-fintrinsic-modules-path)$";

/* Host code is instrumented after optimisation, with calls. The vectoriser's interleaving is the
 * one step that would read what the source does not. Only the smallest functions are inlined, so
 * that a template's instance with a directive stays a function whose types can be looked up. */
static const char *const host_instrumentation[] = {
    "-asan-instrumentation-with-call-threshold=0",
    "-asan-memory-access-callback-prefix=mapwise_host_",
    "-asan-kernel-mem-intrinsic-prefix",
    "-asan-opt=0",
    "-asan-stack=0",
    "-asan-globals=0",
    "-asan-use-stack-safety=0",
    "-enable-interleaved-mem-accesses=false",
    "-inline-threshold=40",
    "-inlinehint-threshold=40"};

/* Optimising invents and drops accesses, so device code stays as written until it is linked. There
 * locals go into registers, the accesses that remain get hooks, and only then is it optimised,
 * without the vectoriser, which could only warn about each `simd` loop. */
static const char device_passes[] =
    "function(sroa),cgscc(inline),function(sroa),mapwise-device,asan<kernel>,mapwise-bases,"
    "thinlto-pre-link<O2>";
static const char *const device_instrumentation[] = {
    "-asan-instrumentation-with-call-threshold=0", "-asan-opt=0", "-asan-stack=0",
    "-asan-globals=0", "-asan-kernel-mem-intrinsic-prefix"};

static const char *const wrapped[] = {WRAPPED_FUNCTIONS};

struct command {
  GPtrArray *arguments;
  bool has_input, links, only_c, makes_text;
};

static bool matches(const char *pattern, const char *argument) {
  return g_regex_match_simple(pattern, argument, G_REGEX_RAW, 0);
}

bool takes_value(const char *option) {
  return matches(with_value, option);
}

G_GNUC_PRINTF(2, 3) static void add(struct command *command, const char *format, ...) {
  va_list values;
  va_start(values, format);
  g_ptr_array_add(command->arguments, g_strdup_vprintf(format, values));
  va_end(values);
}

static bool take_arguments(struct command *command, char **arguments, int depth, GError **error);

static bool take_response_file(struct command *command, const char *path, int depth,
                               GError **error) {
  g_autofree char *text = NULL;
  g_auto(GStrv) arguments = NULL;
  if (depth > 16)
    return set_error(error, "response file %s includes itself", path);
  return g_file_get_contents(path, &text, NULL, error) &&
         (!*g_strstrip(g_strdelimit(text, "\r", ' ')) ||
          (g_shell_parse_argv(text, NULL, &arguments, error) &&
           take_arguments(command, arguments, depth + 1, error)));
}

static bool take_arguments(struct command *command, char **arguments, int depth, GError **error) {
  for (char **next = arguments; *next; next++) {
    const char *argument = *next;
    if (*argument == '@') {
      if (!take_response_file(command, argument + 1, depth, error))
        return false;
    } else if (*argument != '-' || !argument[1]) {
      command->has_input = true;
      command->only_c &= !matches("\\.(cc|cp|cpp|cxx|c\\+\\+|C|CPP|ii|hpp)$", argument);
      add(command, "%s", argument);
    } else if (matches("^-static(-pie)?$", argument)) {
      return set_error(error, "an audit build cannot be static; leave out %s", argument);
    } else if (matches(dropped_with_value, argument)) {
      next += next[1] != NULL;
    } else if (!matches(dropped, argument)) {
      command->links &= !matches("^-(c|S|E|M|MM|r|fsyntax-only)$", argument);
      command->makes_text |= matches("^-(S|E|M|MM)$", argument);
      /* Device code for another processor would be linked apart from the hooks. */
      if (matches("^-m(arch|cpu|tune)=", argument))
        add(command, "-Xarch_host");
      add(command, "%s", argument);
      if (next[1] && takes_value(argument))
        add(command, "%s", *++next);
      command->only_c &= !g_str_has_prefix(argument, "-x") || !strstr(*next, "c++");
    }
  }
  return true;
}

static void add_for_device(struct command *command, const char *prefix, const char *option) {
  add(command, "-Xopenmp-target=" TRIPLE);
  add(command, "%s%s", prefix, option);
}

static void add_compile_flags(struct command *command, const char *folder) {
  static const char *const flags[] = {"-fopenmp",
                                      ("-fopenmp-targets=" TRIPLE),
                                      "-foffload-lto",
                                      "-g",
                                      "-fstandalone-debug",
                                      "-fno-omit-frame-pointer",
                                      "-fno-optimize-sibling-calls",
                                      "-Xclang=-fsanitize=kernel-address",
                                      "-Xclang=-dwarf-debug-flags",
                                      ("-Xclang=" AUDIT_BUILD_MARK)};
  for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
    add(command, "%s", flags[i]);
  add(command, "-fpass-plugin=%s/" AUDIT_PASS, folder);
  for (size_t i = 0; i < G_N_ELEMENTS(host_instrumentation); i++) {
    add(command, "-Xclang=-mllvm");
    add(command, "-Xclang=%s", host_instrumentation[i]);
  }
  add_for_device(command, "-Xclang=", "-O2");
  add_for_device(command, "-Xclang=", "-disable-llvm-passes");
  add_for_device(command, "-U", "_FORTIFY_SOURCE");
  /* These shorten a hook from eight instructions to five. */
  for (size_t i = 0; i < 2 && __builtin_cpu_supports("bmi2"); i++) {
    add_for_device(command, "-Xclang=", "-target-feature");
    add_for_device(command, "-Xclang=", i ? "+bmi2" : "+bmi");
  }
  /* Nothing has inlined a C99 `inline` function before the link, so it needs a body there. */
  if (command->only_c)
    add_for_device(command, "-Xclang=", "-fgnu89-inline");
  /* The optimiser must not replace a call that is to be wrapped by code without hooks. */
  for (size_t i = 0; i < G_N_ELEMENTS(wrapped); i++)
    if (*wrapped[i] != '_' && !matches("^mem(cpy|move|set)$", wrapped[i]))
      add_for_device(command, "-Xclang=-fno-builtin-", wrapped[i]);
}

static void add_for_linker(struct command *command, const char *prefix, const char *option) {
  add(command, "-Xlinker");
  add(command, "%s%s", prefix, option);
}

/* Clang's linker wrapper takes these options, and passes the others on to the host's linker. */
static void add_device_link_flags(struct command *command, const char *folder) {
  g_autofree char *pass = g_build_filename(folder, AUDIT_PASS, NULL);
  bool by_wrapper = llvm_version_find(__clang_major__)->wrapper_optimises;
  if (by_wrapper) {
    add_for_linker(command, "--opt-level=", "O2");
    add_for_linker(command, "--offload-opt=-load-pass-plugin=", pass);
    add_for_linker(command, "--offload-opt=-passes=", device_passes);
  } else {
    add_for_linker(command, "--device-compiler=" TRIPLE "=", "-fuse-ld=lld");
    add_for_linker(command, "--device-linker=" TRIPLE "=", "--lto-O2");
    add_for_linker(command, "--device-linker=" TRIPLE "=--load-pass-plugin=", pass);
    add_for_linker(command, "--device-linker=" TRIPLE "=--lto-newpm-passes=", device_passes);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(device_instrumentation); i++)
    add_for_linker(command, "--offload-opt=", device_instrumentation[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(wrapped); i++)
    add_for_linker(command,
                   by_wrapper ? "--device-linker=" TRIPLE "=-Wl,--wrap="
                              : "--device-linker=" TRIPLE "=--wrap=",
                   wrapped[i]);
}

static void add_link_flags(struct command *command, const char *folder) {
  add(command, "-xnone");
  add(command, "%s/audit-hooks.o", folder);
  add(command, "-Xlinker");
  add(command, "-rpath");
  add(command, "-Xlinker");
  add(command, "%s:" MAPWISE_OPENMP_LIBDIR, folder);
  /* Fortran kernels reach the host's runtime library through these. */
  add_for_linker(command, "--export-dynamic-symbol=", "mapwise_FortranA*");
  add_device_link_flags(command, folder);
}

GPtrArray *without_gpu_options(char **arguments, GError **error) {
  g_autoptr(GPtrArray) list = g_ptr_array_new_null_terminated(1, g_free, true);
  return take_arguments(&(struct command){list}, arguments, 0, error) ? g_steal_pointer(&list)
                                                                      : NULL;
}

GPtrArray *audit_arguments(char **arguments, bool cplusplus, const char *folder, GError **error) {
  g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(g_free);
  struct command command = {list, .links = true, .only_c = !cplusplus};
  if (!take_arguments(&command, arguments, 0, error))
    return NULL;
  if (command.has_input) {
    add(&command, "--start-no-unused-arguments");
    add_compile_flags(&command, folder);
    /* Build systems read these outputs, and expect one copy of them. */
    if (command.makes_text)
      add(&command, "--offload-host-only");
    if (command.links) {
      add_link_flags(&command, folder);
      /* First of all libraries, because it stands in front of some of their functions. */
      g_ptr_array_insert(list, 0, g_build_filename(folder, AUDIT_LIBRARY, NULL));
    }
    add(&command, "--end-no-unused-arguments");
  }
  g_ptr_array_add(list, NULL);
  return g_steal_pointer(&list);
}
