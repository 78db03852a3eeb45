/* Writes this process's ledger. All that changes it needs the lock. */
#pragma once

#include "ledger/ledger.h"

#include <stddef.h>

/* Valid once ledger_open() has returned true. */
extern struct ledger_header *ledger;

/* Whether there is a ledger to write to. The first call makes it. False in a signal handler that
 * has interrupted the lock's holder, which must leave everything alone. */
bool ledger_open(void);

/* A zeroed record that stays where it is. Never NULL: without room, the ledger says so instead. */
void *ledger_add(enum record_kind kind, size_t size);
reference ledger_text(const char *text);
struct code_address ledger_code_address(const void *address);

reference ledger_reference(const void *record);
void *ledger_record(reference record);

/* The record of that kind after `previous`, or the first for NULL. */
void *ledger_next(enum record_kind kind, const void *previous);

/* The path of this process's file with that suffix, in a buffer of PATH_MAX. */
void ledger_path(char *path, const char *suffix);

void ledger_finish(void);

/* Notes that a program is about to start without the tracer. Needs no open ledger. */
void ledger_count_untraced_program(void);
