/* The bits of a map type, as Clang and Flang pass it to the offload runtime. */
#pragma once

#include <stdint.h>

enum : uint64_t {
  MAP_TO = 0x1,
  MAP_FROM = 0x2,
  MAP_ALWAYS = 0x4,
  MAP_DELETE = 0x8,
  MAP_POINTEE = 0x10, /* The base is the address of a pointer, which gets attached. */
  MAP_RETURN_POINTER = 0x40,
  MAP_FIRSTPRIVATE = 0x80,
  MAP_LITERAL = 0x100,
  MAP_IMPLICIT = 0x200,
  MAP_CLOSE = 0x400,
  MAP_PRESENT = 0x1000,
  MAP_STRIDED = 0x100000000000,
  MAP_MEMBER_OF = 0xffff000000000000, /* One more than the index of the struct's entry. */
};
enum { MAP_MEMBER_SHIFT = 48 };
