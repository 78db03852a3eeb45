/* Source files' paths, as a reader wants to see them. */
#pragma once

/* The top folder of the Git repository that holds the current folder, or else the current one. */
char *repository_root(void);

/* The path from `root` to a `file` that was compiled in `folder`, which may be "". If it was
 * compiled in another copy of the tree, this is the longest tail of its path that exists below
 * `root`. NULL if the file is not to be found there. */
char *path_below(const char *root, const char *folder, const char *file);

/* The path from the current folder to that file, or its absolute path if that is shorter. A file
 * that is not on this machine keeps the name that it has. */
char *path_from_here(const char *folder, const char *file);
