/* One way to write a report for people, behind the terminal, Markdown and HTML alike.
 * Everything passed in is plain text, and each format escapes it as it must. */
#pragma once

#include "report/style.h"

enum tone { PLAIN, GOOD, WARNING, BAD, QUIET };
enum column_kind { TEXT, CODE, NUMBER, BAR, SECOND_LINE /* For the last column, in HTML. */ };

struct column {
  const char *title;
  enum column_kind kind;
};

struct cell {
  char *text;
  enum tone tone;
  double share; /* The length of a bar, from 0 to 1. */
};

struct table {
  GArray *columns, *cells;
};

/* A message in the manner of a compiler: where, what, the source line, the cure. */
struct diagnostic {
  const char *place, *kind, *message;
  enum tone tone;
  unsigned line;
  const char *source, *cure; /* Either may be empty. */
  const char *const *notes;  /* Further lines, which end with NULL. */
};

struct page {
  const struct page_format *format;
  GString *out;
  bool colour;
};

struct page_format {
  void (*begin)(struct page *page, const char *title);
  void (*heading)(struct page *page, const char *text);
  void (*paragraph)(struct page *page, enum tone tone, const char *text);
  void (*verdict)(struct page *page, enum tone tone, const char *text); /* The one line to read. */
  void (*table)(struct page *page, const struct table *table);
  void (*diagnostic)(struct page *page, const struct diagnostic *diagnostic);
  void (*end)(struct page *page);
  /* Code of several lines, folded away under its title. NULL for a format without it. */
  void (*listing)(struct page *page, const char *title, const char *code);
  bool has_figures; /* It takes SVG, and has room for wide columns. */
  bool is_terse;    /* What has just been shown is not shown again. */
};

static inline bool page_is_rich(const struct page *page) {
  return page->format->has_figures;
}

G_GNUC_PRINTF(2, 3) void page_heading(struct page *page, const char *format, ...);
G_GNUC_PRINTF(3, 4) void page_paragraph(struct page *page, enum tone tone, const char *format, ...);

/* Does nothing in a format that has no listings, or for empty code. */
void page_listing(struct page *page, const char *title, const char *code);

/* Cells are added row by row. A column whose cells are all empty is left out. */
struct table table_new(const struct column *columns, size_t count);
void table_add_column(struct table *table, const char *title, enum column_kind kind);
void table_text(struct table *table, enum tone tone, const char *text);
void table_bar(struct table *table, enum tone tone, double value, double largest);

/* Writes the table and frees it. */
void page_table(struct page *page, struct table *table);

/* For the formats. Row 0 is the first below the titles. */
size_t table_rows(const struct table *table);
const struct column *table_column(const struct table *table, size_t column);
const struct cell *table_cell(const struct table *table, size_t row, size_t column);
char *bar_text(double share);

/* `text` with control characters written as escapes, so that it cannot steer a terminal. */
char *printable(const char *text);
