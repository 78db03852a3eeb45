/* Lines of the traced program's source, for showing beside findings. */
#pragma once

/* The line and its continuation lines, as one; NULL if the file cannot be read. A relative `file`
 * is looked for in `folder`, if there is one. */
char *source_statement(const char *folder, const char *file, unsigned line);
/* The same, cut to a length that a report can show. */
char *source_line(const char *folder, const char *file, unsigned line);

/* The nearest line, at or above one of C or C++, before which a standalone directive may stand: it
 * is above the head of a loop without braces, and above the directives that govern the loop. */
unsigned source_line_for_directive(const char *folder, const char *file, unsigned line);

/* The line as it stands in the file, or NULL. */
const char *source_text(const char *folder, const char *file, unsigned line);
unsigned source_line_for_fortran_directive(const char *folder, const char *file, unsigned line);
