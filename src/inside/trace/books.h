/* Writes this process's ledger. Everything in the tracer is guarded by the one lock here. */
#pragma once

#include "ledger/ledger.h"

#include <stddef.h>

/* Valid once books_open() has returned true. */
extern struct ledger_header *ledger;

/* Whether this process is being traced. The first call makes the ledger. */
bool books_open(void);

/* Libraries' constructors ask for this lock while they hold the dynamic loader's. So nothing that
 * holds it may call dlopen() or dlsym(), not even through ORIGINAL(). */
void books_lock(void);
bool books_try_lock(void);
void books_unlock(void);
bool books_held(void);

/* A zeroed record that stays where it is. Never NULL: without room, the ledger says so instead. */
void *books_add(enum record_kind kind, size_t size);
reference books_text(const char *text);
struct code_address books_code_address(const void *address);

reference books_reference(const void *record);

/* The path of this process's file with that suffix, in a buffer of PATH_MAX. */
void books_path(char *path, const char *suffix);

/* Without memory there is no way to go on counting, so these abort. The first zeroes. */
void *books_allocate(size_t size);
void *books_grow(void *memory, size_t size);

void books_finish(void);
