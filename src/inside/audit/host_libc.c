/* Input and output in bulk, also where a library does it. */
#include "inside/audit/layout.h"
#include "inside/core/interpose.h"

#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

DEFINE_EARLY_ORIGINAL(fread)
DEFINE_EARLY_ORIGINAL(fwrite)
DEFINE_EARLY_ORIGINAL(read)
DEFINE_EARLY_ORIGINAL(write)
DEFINE_EARLY_ORIGINAL(pwrite)
DEFINE_EARLY_ORIGINAL(writev)

EXPORT size_t fread(void *buffer, size_t size, size_t count, FILE *stream) {
  size_t done = original_fread()(buffer, size, count, stream);
  mapwise_audit_host_access((uintptr_t)buffer, size * done, true, __builtin_return_address(0));
  return done;
}

EXPORT size_t fwrite(const void *buffer, size_t size, size_t count, FILE *stream) {
  mapwise_audit_host_access((uintptr_t)buffer, size * count, false, __builtin_return_address(0));
  return original_fwrite()(buffer, size, count, stream);
}

EXPORT ssize_t read(int file, void *buffer, size_t bytes) {
  ssize_t done = original_read()(file, buffer, bytes);
  mapwise_audit_host_access((uintptr_t)buffer, done > 0 ? (size_t)done : 0, true,
                            __builtin_return_address(0));
  return done;
}

EXPORT ssize_t write(int file, const void *buffer, size_t bytes) {
  mapwise_audit_host_access((uintptr_t)buffer, bytes, false, __builtin_return_address(0));
  return original_write()(file, buffer, bytes);
}

EXPORT ssize_t pwrite(int file, const void *buffer, size_t bytes, off_t offset) {
  mapwise_audit_host_access((uintptr_t)buffer, bytes, false, __builtin_return_address(0));
  return original_pwrite()(file, buffer, bytes, offset);
}

EXPORT __attribute__((alias("pwrite"))) typeof(pwrite) pwrite64;

EXPORT ssize_t writev(int file, const struct iovec *parts, int count) {
  ssize_t done = original_writev()(file, parts, count);
  for (int i = 0; i < count && done > 0; i++)
    mapwise_audit_host_access((uintptr_t)parts[i].iov_base, parts[i].iov_len, false,
                              __builtin_return_address(0));
  return done;
}
