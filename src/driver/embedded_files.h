/* The text of the workloads and variants, which driver.mk builds into the driver. */
#pragma once

struct embedded_file {
  const char *path; /* From the repository's root. */
  const unsigned char *text;
};

/* Ends with a NULL path. */
extern const struct embedded_file embedded_files[];
