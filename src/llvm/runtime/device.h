/* The library's calls into the offload runtime, with a status for each way they fail. */
#pragma once

#include <mapwise/status.h>
#include <stdbool.h>
#include <stddef.h>

/* LLVM's extensions, which its omp.h declares only in part. */
void *llvm_omp_target_alloc_host(size_t bytes, int device);
void llvm_omp_target_free_host(void *memory, int device);
void *llvm_omp_target_alloc_shared(size_t bytes, int device);
void llvm_omp_target_free_shared(void *memory, int device);

mapwise_status device_check(int device);

/* Copies to the device if `upload`, else from it, and waits for the data. */
mapwise_status device_copy(bool upload, void *device_memory, void *host, size_t bytes, int device);
