/* Such code names the driver: among the libraries that it needs, or as an argument for dlopen(). */
#include "inside/boost/other_users.h"

#include "base/basics.h"
#include "inside/boost/counts.h"
#include "inside/boost/cuda.h"

#include <link.h>
#include <stdatomic.h>
#include <string.h>

static const char driver_name[] = "libcuda.so.1";

static bool holds(const void *memory, size_t bytes, const char *text) {
  return memmem(memory, bytes, text, strlen(text));
}

static const char *segment_start(const struct dl_phdr_info *module, const ElfW(Phdr) * segment) {
  return (const char *)(module->dlpi_addr + segment->p_vaddr);
}

/* Looks among the names of the module's symbols and of the libraries that it needs. */
static bool has_name(const struct dl_phdr_info *module, const char *text) {
  uintptr_t names = 0, bytes = 0;
  for (size_t i = 0; i < module->dlpi_phnum; i++) {
    if (module->dlpi_phdr[i].p_type != PT_DYNAMIC)
      continue;
    const ElfW(Dyn) *entry = (const ElfW(Dyn) *)segment_start(module, &module->dlpi_phdr[i]);
    for (; entry->d_tag != DT_NULL; entry++)
      if (entry->d_tag == DT_STRTAB)
        names = entry->d_un.d_ptr;
      else if (entry->d_tag == DT_STRSZ)
        bytes = entry->d_un.d_val;
  }
  /* The loader relocates the address only where it can write. */
  return names &&
         holds((const char *)(names < module->dlpi_addr ? names + module->dlpi_addr : names), bytes,
               text);
}

static bool has_constant(const struct dl_phdr_info *module, const char *text) {
  for (size_t i = 0; i < module->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R &&
        holds(segment_start(module, segment), segment->p_filesz, text))
      return true;
  }
  return false;
}

/* Boost, the driver and its parts, and large libraries that are known not to use it. */
static bool is_exempt(const char *path) {
  static const char *const prefixes[] = {"libcuda.so", "libnvidia-", "libLLVM", "libc.so"};
  const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
      return true;
  return false;
}

static int uses_cuda(struct dl_phdr_info *module, size_t size, void *unused) {
  return !is_exempt(module->dlpi_name) &&
         (has_name(module, driver_name) || has_name(module, "libcudart") ||
          (has_name(module, "dlopen") && has_constant(module, driver_name)));
}

static int count_loads(struct dl_phdr_info *module, size_t size, void *loads) {
  *(unsigned long long *)loads = module->dlpi_adds;
  return 1;
}

bool process_has_other_cuda_users(void) {
  static atomic_bool found;
  static atomic_ullong loads_searched;
  unsigned long long loads = 0;
  if (!found && dl_iterate_phdr(count_loads, &loads) && loads != loads_searched) {
    if (dl_iterate_phdr(uses_cuda, NULL) && !atomic_exchange(&found, true))
      COUNT(processes_with_other_cuda_code, 1);
    loads_searched = loads;
  }
  return found;
}
