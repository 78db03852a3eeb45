/* Lines of the traced program's source, for showing beside findings. */
#pragma once

/* The line and its continuation lines, as one; NULL if the file cannot be read. A relative `file`
 * is looked for in `folder`, if there is one. */
char *source_statement(const char *folder, const char *file, unsigned line);
/* The same, cut to a length that a report can show. */
char *source_line(const char *folder, const char *file, unsigned line);
