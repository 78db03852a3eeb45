/* What an audit records about each array, and about the order in which arrays were used.
 *
 * An array is a host object that gets mapped or copied: a heap block, or a variable on a stack or
 * in static memory. Heap blocks from one call stack count as one array, and so do the instances of
 * one local variable, so the record does not grow with the number of steps. */
#pragma once

#include "ledger/ledger.h"

enum { STACK_DEPTH = 16 };

/* Return addresses, the innermost first. Equal stacks share one record. */
struct stack_record {
  struct record head;
  uint32_t depth;
  struct code_address frames[];
};

enum storage_kind { STORAGE_UNKNOWN, STORAGE_HEAP, STORAGE_STACK, STORAGE_STATIC };

/* Why some of an array's accesses could not be seen. Such an array gets no advice. */
enum unseen_reason {
  ALL_SEEN,
  UNSEEN_IN_LIBRARY,     /* A library was given it while a part of it was out of date. */
  UNSEEN_DEVICE_ADDRESS, /* A library may have been given its device address. */
  UNSEEN_NARROW_KERNEL,  /* A kernel that numbers its threads had fewer than on a GPU. */
  UNSEEN_ASSOCIATION,    /* Its device copy is a part of an explicit allocation. */
  UNSEEN_PERHAPS_RESET,  /* Old values replaced results that may have been scratch data. */
};

struct array_record {
  struct record head;
  enum storage_kind storage;
  enum unseen_reason unseen;
  reference unseen_in;        /* The library's function, as text. */
  reference allocated, freed; /* Stacks. A local variable is allocated where its scope begins. */
  uint64_t instances;
  uint64_t bytes;               /* Of the largest instance. */
  uint64_t moved[2], needed[2]; /* `needed` is the array's share of the floor. */
};

enum step_kind {
  STEP_MAP,   /* Device memory is allocated for the array. */
  STEP_UNMAP, /* It is released. */
  STEP_UPLOAD,
  STEP_DOWNLOAD,
  STEP_PRESENT, /* A clause names the array, and finds it on the device. */
  STEP_KERNEL,  /* It has no array. What it read and wrote follows, with the same site and stack. */
  STEP_KERNEL_READ,
  STEP_KERNEL_WRITE,
  STEP_HOST_READ,  /* The first read of a value that came from a device. */
  STEP_HOST_WRITE, /* The first write over a value that a device has, or had. */
};

/* All that was done to one array, in one way, from one call stack. The records are in the order of
 * their first occurrence. Steps whose times from `first` to `last` overlap are in one loop. */
struct step_record {
  struct record head;
  enum step_kind kind;
  reference array, site, stack; /* A host access has no site. */
  uint64_t first, last;         /* A clock that ticks before and after each directive. */
  uint64_t count;               /* Of the ticks in which it happened. */
  uint64_t bytes, needed;       /* For a copy: what it moved, and its share of the floor. */
};
