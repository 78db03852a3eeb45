# The benchmark programs. The CUDA peers are built where there is an nvcc.

.PHONY: bench
NVCC ?= $(shell command -v nvcc)
BENCH := $(BUILD)/bench

BENCH_PROGRAMS := $(patsubst bench/programs/%.c,$(BENCH)/%,$(wildcard bench/programs/*.c))

bench: all $(BENCH)/library $(BENCH_PROGRAMS) $(BENCH_PROGRAMS:=-audit) \
  $(if $(NVCC),$(BENCH)/cuda_transfers $(BENCH)/cuda_kernels)

$(BUILD)/obj/bench/library.o: OPENMP := $(OFFLOAD_FLAGS)
$(BENCH)/library: $(BUILD)/obj/bench/library.o $(ENGINE_OBJECTS) $(LIBRARY_OBJECTS) $(PRIVATE)/libomp.so
	$(call quiet,LINK) $(LINK_OFFLOAD) $(call rpath,../lib/mapwise) -o $@

$(BENCH)/%: bench/%.cu bench/cuda_common.cuh
	$(call quiet,NVCC) $(NVCC) -O3 -std=c++17 -arch=$(firstword $(NVIDIA_ARCHS) sm_90) $< -o $@

$(BENCH)/%: bench/programs/%.c $(BUILD)/settings
	$(call quiet,CC) $(LINK) $(OFFLOAD_FLAGS) $< $(GPU_LIBS) $(call rpath,../lib/mapwise) -o $@

$(BENCH)/%-audit: bench/programs/%.c $(PRODUCTS)
	$(call quiet,CC) $(BUILD)/bin/mapwise cc $(CFLAGS) $< -o $@
