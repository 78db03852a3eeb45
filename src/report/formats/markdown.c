/* Pages as GitHub-flavoured Markdown. */
#include "report/format.h"
#include "report/views.h"

static void put(struct page *page, const char *text) {
  g_autofree char *safe = printable(text);
  for (const char *next = safe; *next; next++) {
    /* Within a word an underscore means nothing, and names are full of them. */
    bool in_word =
        *next == '_' && next > safe && g_ascii_isalnum(next[-1]) && g_ascii_isalnum(next[1]);
    if (*next == '<' || *next == '>' || *next == '&') {
      g_string_append(page->out, *next == '<' ? "&lt;" : *next == '>' ? "&gt;" : "&amp;");
      continue;
    }
    if (strchr("\\`*_[]|#~$@", *next) && !in_word)
      g_string_append_c(page->out, '\\');
    g_string_append_c(page->out, *next);
  }
}

static void block(struct page *page, const char *before, const char *text, const char *after) {
  g_string_append(page->out, before);
  put(page, text);
  g_string_append(page->out, after);
}

static void begin(struct page *page, const char *title) {
  block(page, "# ", title, "\n\n");
}

static void heading(struct page *page, const char *text) {
  block(page, "## ", text, "\n\n");
}

static void verdict(struct page *page, enum tone tone, const char *text) {
  heading(page, text);
}

static void paragraph(struct page *page, enum tone tone, const char *text) {
  block(page, tone == BAD ? "**" : "", text, tone == BAD ? "**\n\n" : "\n\n");
}

static void write_table(struct page *page, const struct table *table) {
  size_t columns = table->columns->len;
  for (size_t c = 0; c < columns; c++)
    block(page, "| ", table_column(table, c)->title, " ");
  g_string_append(page->out, "|\n");
  for (size_t c = 0; c < columns; c++)
    g_string_append(page->out, table_column(table, c)->kind == NUMBER ? "| ---: " : "| --- ");
  g_string_append(page->out, "|\n");
  for (size_t r = 0; r < table_rows(table); r++) {
    for (size_t c = 0; c < columns; c++)
      block(page, "| ", table_cell(table, r, c)->text, " ");
    g_string_append(page->out, "|\n");
  }
  g_string_append_c(page->out, '\n');
}

static void write_diagnostic(struct page *page, const struct diagnostic *diagnostic) {
  block(page, "**", diagnostic->place, ": ");
  block(page, "", diagnostic->kind, "**: ");
  block(page, "", diagnostic->message, "\n\n");
  if (*diagnostic->source)
    block(page, "> ", diagnostic->source, "\n\n");
  for (const char *const *note = diagnostic->notes; *note; note++)
    paragraph(page, QUIET, *note);
  if (*diagnostic->cure)
    block(page, "Cure: ", diagnostic->cure, "\n\n");
}

static void end(struct page *page) {
  g_string_truncate(page->out, page->out->len - 1);
}

static const struct page_format markdown_page = {begin,       heading,          paragraph, verdict,
                                                 write_table, write_diagnostic, end};

static void write_document(GString *out, const struct document *document,
                           struct report_style report_style) {
  write_page(out, &markdown_page, document, report_style);
}

const struct format markdown_format = {"markdown", "md", .write = write_document};
