#include "inside/core/modules.h"

#include <dlfcn.h>
#include <link.h>

/* Unlike dladdr() and dl_iterate_phdr(), this takes none of the loader's locks. */
bool module_of(uintptr_t address, struct module_place *place) {
  struct dl_find_object found;
  if (_dl_find_object((void *)address, &found) != 0)
    return false;
  *place = (struct module_place){found.dlfo_link_map->l_name,
                                 address - found.dlfo_link_map->l_addr,
                                 {(uintptr_t)found.dlfo_map_start, (uintptr_t)found.dlfo_map_end}};
  return true;
}
