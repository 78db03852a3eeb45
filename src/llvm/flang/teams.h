/* Before LLVM 21, Flang cannot compile a loop that is shared among teams. A kernel has one team
 * here, so `parallel do` means the same, and Flang is given a copy of the file that says that. */
#pragma once

/* The text with such directives rewritten and each line in its place, for g_free(). It begins with
 * a line marker for `path`. NULL if there is nothing to rewrite. */
char *without_teams(const char *text, const char *path);
