/* The bits of a map type, as Clang and Flang pass it to the offload runtime. */
#pragma once

#include <stdint.h>

enum : uint64_t {
  MAP_TO = 0x1,
  MAP_FROM = 0x2,
  MAP_ALWAYS = 0x4,
  MAP_DELETE = 0x8,
  /* The base is the address of a pointer, which gets attached. LLVM 22 mostly gives the pointer's
   * value as the base instead, and adds a MAP_ATTACH entry. */
  MAP_POINTEE = 0x10,
  MAP_KERNEL_ARGUMENT = 0x20,
  MAP_RETURN_POINTER = 0x40,
  MAP_FIRSTPRIVATE = 0x80,
  MAP_LITERAL = 0x100,
  MAP_IMPLICIT = 0x200,
  MAP_CLOSE = 0x400,
  MAP_PRESENT = 0x1000,
  MAP_HOLD = 0x2000,
  /* This entry is no clause and maps nothing. It names a pointer to attach if that is present. */
  MAP_ATTACH = 0x4000,
  MAP_STRIDED = 0x100000000000,
  MAP_MEMBER_OF = 0xffff000000000000, /* One more than the index of the struct's entry. */
  MAP_KNOWN_BITS = MAP_TO | MAP_FROM | MAP_ALWAYS | MAP_DELETE | MAP_POINTEE | MAP_KERNEL_ARGUMENT |
                   MAP_RETURN_POINTER | MAP_FIRSTPRIVATE | MAP_LITERAL | MAP_IMPLICIT | MAP_CLOSE |
                   MAP_PRESENT | MAP_HOLD | MAP_ATTACH | MAP_STRIDED | MAP_MEMBER_OF,
};
enum { MAP_MEMBER_SHIFT = 48 };
