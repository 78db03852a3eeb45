# The benchmark programs. The CUDA peers are built where there is an nvcc.

.PHONY: bench
NVCC ?= $(shell command -v nvcc)
BENCH := $(BUILD)/bench

bench: all $(BENCH)/library $(if $(NVCC),$(BENCH)/cuda_transfers $(BENCH)/cuda_kernels)

$(BUILD)/obj/bench/library.o: OPENMP := $(OFFLOAD_FLAGS)
$(BENCH)/library: $(BUILD)/obj/bench/library.o $(ENGINE_OBJECTS) $(LIBRARY_OBJECTS) $(PRIVATE)/libomp.so
	$(call quiet,LINK) $(LINK_OFFLOAD) $(call rpath,../lib/mapwise) -o $@

$(BENCH)/%: bench/%.cu bench/cuda_common.cuh
	$(call quiet,NVCC) $(NVCC) -O3 -std=c++17 -arch=$(firstword $(NVIDIA_ARCHS) sm_90) $< -o $@
