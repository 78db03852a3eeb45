/* Results and profiles are JSON documents, in memory as on disk, so that a saved one is shown and
 * saved again whole. docs/formats.md describes their fields. */
#pragma once

#include <glib.h>
#include <inttypes.h>
#include <jansson.h>
#include <mapwise/meter.h>
#include <stdbool.h>

enum document_kind { RESULTS, PROFILE, DIFFERENCE };
enum { DOCUMENT_VERSION = 1 };

const char *document_format_name(enum document_kind kind);
json_t *document_new(enum document_kind kind);
bool document_is(const json_t *document, enum document_kind kind);

/* A missing field reads as 0, "" or false. */
uint64_t get_count(const json_t *object, const char *key);
double get_real(const json_t *object, const char *key);
const char *get_text(const json_t *object, const char *key);
bool get_flag(const json_t *object, const char *key);
bool text_is(const json_t *object, const char *key, const char *text);

void set_count(json_t *object, const char *key, uint64_t count);
void add_count(json_t *object, const char *key, uint64_t count);
void add_real(json_t *object, const char *key, double amount);

/* Bytes that are not UTF-8 become U+FFFD. NULL leaves the field out. */
void set_text(json_t *object, const char *key, const char *text);
G_GNUC_PRINTF(3, 4) void set_printed(json_t *object, const char *key, const char *format, ...);
json_t *json_text(const char *text);

/* The array or the object under `key`, which is made if it is missing. */
json_t *list_in(json_t *object, const char *key);
json_t *object_in(json_t *object, const char *key);

/* Copies those of the fields that `from` has. The list ends with NULL. */
void copy_fields(json_t *to, const json_t *from, const char *const *fields);

/* The six fields of mapwise_counts, under the same names. */
extern const char *const count_fields[6];
void set_counts(json_t *object, const mapwise_counts *counts);

/* Both directions together. */
uint64_t bytes_moved(const json_t *object);
uint64_t copies_made(const json_t *object);

/* For json_dump_callback(), with a GString. */
int append_to_string(const char *text, size_t length, void *string);

/* The values of some fields as one string, to group objects by. The list ends with NULL. */
char *key_of(const json_t *object, const char *const *fields);

/* The members of `list` as an array of arrays, one for each key, in order of first appearance. */
json_t *group_by(const json_t *list, const char *const *fields);

/* A stable sort. `compare` gets two pointers to `json_t *`. */
void sort_list(json_t *list, GCompareFunc compare);
