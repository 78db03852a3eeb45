#include "inside/trace/modules.h"

#include <link.h>

static int visit(struct dl_phdr_info *module, size_t size, void *context) {
  struct module_place *place = context;
  uintptr_t offset = place->offset - module->dlpi_addr;
  for (size_t i = 0; i < module->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && offset - segment->p_vaddr < segment->p_memsz) {
      *place = (struct module_place){
          module->dlpi_name, offset,
          span_of((void *)(module->dlpi_addr + segment->p_vaddr), segment->p_memsz)};
      return 1;
    }
  }
  return 0;
}

/* Unlike dladdr(), this does not wait for a thread that is running a library's constructors. */
bool module_of(uintptr_t address, struct module_place *place) {
  place->offset = address;
  return dl_iterate_phdr(visit, place) != 0;
}
