#include "collect/unseen_code.h"

#include "ledger/audit_build.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <gnu/lib-names.h>

/* Functions that are the audit's or the runtime's, or that touch no mapped data. */
static const char harmless_imports[] =
    "^(mapwise_|__wrap_|__asan_mem|__kmpc_|kmp_|omp_|ompx_|__cxa_|_Unwind_|__gxx_|_ITM_|__gmon_|"
    "__stack_chk_|__tls_get_addr|__ctype_|__errno_location|__assert_fail|_Z[nd][wal]|"
    "_ZSt[0-9]+(__throw_|terminate|__glibcxx_assert_fail)|_ZT[VIS]|__(float|fix|extend|trunc)|"
    "__[a-z]+[0-9](@|$))|"
    "^(malloc|calloc|aligned_alloc|free|abort|exit|putchar|fflush|rand|random|drand48|l*abs|l*div|"
    "ldexp[fl]?|usleep|sleep|clock|to(lower|upper)|is[a-z]+)(@|$)";

/* What the compiler and the linker add to every image. */
static const char generated_code[] = "^(?!__omp_offloading_)(__|_init$|_fini$|_GLOBAL__|mapwise_|"
                                     "frame_dummy$|(de)?register_tm_clones$|\\.|asan\\.)";

/* libm's few functions that take pointers must have been wrapped. */
static bool is_pure_math(const char *symbol) {
  static void *libm;
  if (!libm)
    libm = dlopen(LIBM_SO, RTLD_LAZY);
  g_autofree char *name = g_strndup(symbol, strcspn(symbol, "@"));
  Dl_info found;
  void *function = dlsym(libm, name);
  return !g_strv_contains((const char *[]){WRAPPED_FUNCTIONS, NULL}, name) && function &&
         dladdr(function, &found) && g_str_has_suffix(found.dli_fname, LIBM_SO);
}

static bool was_built_for_audit(const struct module *module, Dwarf_Addr address) {
  Dwarf_Die unit;
  Dwarf_Attribute attribute;
  const char *producer = module_unit_at(module, address, &unit)
                             ? dwarf_formstring(dwarf_attr(&unit, DW_AT_producer, &attribute))
                             : NULL;
  return producer && strstr(producer, AUDIT_BUILD_MARK);
}

static bool is_unseen(const struct module *module, const char *name, const GElf_Sym *symbol) {
  int type = GELF_ST_TYPE(symbol->st_info);
  if (symbol->st_shndx == SHN_UNDEF)
    return (type == STT_FUNC || type == STT_NOTYPE || type == STT_GNU_IFUNC) &&
           !g_regex_match_simple(harmless_imports, name, 0, 0) && !is_pure_math(name);
  return type == STT_FUNC && symbol->st_size && !was_built_for_audit(module, symbol->st_value) &&
         !g_regex_match_simple(generated_code, name, 0, 0);
}

static void add_unseen(struct profile *profile, const char *name) {
  g_autofree char *plain = g_strndup(name, strcspn(name, "@"));
  g_ptr_array_add(profile->unseen, (void *)storage_text(profile->storage, plain));
}

void describe_unseen_code(const struct process *process) {
  struct profile *profile = process->profile;
  if (!process->header->audited) {
    add_unseen(profile, process_text(process, process->header->program));
    return;
  }
  if (process->header->gpus || process->header->untracked_memory)
    add_unseen(profile, "a device whose memory the audit cannot reach");
  for (const struct image_record *image = NULL;
       (image = process_next(process, RECORD_IMAGE, image));) {
    const struct module *module = process_module(process, image->path);
    if (!module || !image->instrumented) {
      add_unseen(profile, "a library or program that was linked without it");
      continue;
    }
    for (int i = 1; i < dwfl_module_getsymtab(module->file); i++) {
      GElf_Sym symbol;
      GElf_Addr address;
      const char *name =
          dwfl_module_getsym_info(module->file, i, &symbol, &address, NULL, NULL, NULL);
      if (name && *name && is_unseen(module, name, &symbol))
        add_unseen(profile, name);
    }
  }
}
