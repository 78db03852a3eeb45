/* Linked into the ThreadSanitizer's build of boost, so that a small machine runs several workers.
 */
#include "inside/boost/threads.h"

typeof(usable_cores) __real_usable_cores, __wrap_usable_cores;

size_t __wrap_usable_cores(void) {
  return __real_usable_cores() > 1 ? 5 : 1;
}
