# Finds Clang and the libraries, and turns OFFLOAD_ARCH into flags. Stops with the reason if the
# result could not run.

comma := ,
space := $(subst ,, )

ifeq ($(origin CC),default)
CC := $(or $(shell command -v clang-19),clang)
endif

CLANG_MAJOR := $(shell echo __clang_major__ | $(CC) -E -P -x c - 2>/dev/null)
ifneq ($(shell test '$(CLANG_MAJOR)' -ge 19 2>/dev/null && echo new),new)
$(error '$(CC)' is not Clang 19 or later. Run 'make setup', or name one with CC=)
endif

CLANG_RESOURCES := $(shell $(CC) -print-resource-dir)
LLVM_LIBDIR := $(abspath $(CLANG_RESOURCES)/../..)
LLVM_BINDIR := $(abspath $(LLVM_LIBDIR)/../bin)
# Builds from LLVM's own sources keep the runtime in a folder for each target.
OPENMP_LIBDIR := $(patsubst %/libomptarget.so,%,$(firstword \
  $(wildcard $(LLVM_LIBDIR)/libomptarget.so $(LLVM_LIBDIR)/*/libomptarget.so)))
ifeq ($(OPENMP_LIBDIR),)
$(error '$(CC)' has no libomptarget. Run 'make setup', or install libomp-$(CLANG_MAJOR)-dev)
endif

PACKAGES := glib-2.0 jansson libdw libxxhash
ifneq ($(shell pkg-config --exists $(PACKAGES) 2>/dev/null && echo found),found)
$(error pkg-config does not find all of $(PACKAGES). Run 'make setup')
endif
PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
REPORT_LIBS := $(shell pkg-config --libs glib-2.0 jansson) -lm

ARCHS := $(subst $(comma),$(space),$(OFFLOAD_ARCH))
ifneq ($(filter native,$(ARCHS)),)
NATIVE_ARCHS := $(shell $(LLVM_BINDIR)/nvptx-arch 2>/dev/null; $(LLVM_BINDIR)/amdgpu-arch 2>/dev/null)
ifeq ($(NATIVE_ARCHS),)
$(error OFFLOAD_ARCH=native found no GPU on this machine. Name one, such as sm_90 or gfx90a)
endif
ARCHS := $(filter-out native,$(ARCHS)) $(NATIVE_ARCHS)
endif
NVIDIA_ARCHS := $(sort $(filter sm_%,$(ARCHS)))
AMD_ARCHS := $(sort $(filter gfx%,$(ARCHS)))
ifneq ($(filter-out sm_% gfx%,$(ARCHS)),)
$(error OFFLOAD_ARCH: '$(filter-out sm_% gfx%,$(ARCHS))' is no GPU architecture. Use a name such as sm_90 or gfx90a, or native)
endif
$(foreach arch,$(ARCHS),$(if $(wildcard $(OPENMP_LIBDIR)/libomptarget-*-$(arch).bc \
  $(LLVM_LIBDIR)/libomptarget-nvptx.bc $(LLVM_LIBDIR)/*/libompdevice.a),,\
  $(error '$(CC)' has no OpenMP device runtime for $(arch))))

HOST_TRIPLE := $(shell $(CC) -dumpmachine)
TRIPLES := $(HOST_TRIPLE)

ifneq ($(NVIDIA_ARCHS),)
# Before version 22, LLVM's runtime rejects what CUDA 13's ptxas writes, and only says so at start.
cuda_major = $(shell '$(1)/bin/ptxas' --version 2>/dev/null | sed -n 's/.*release \([0-9]*\).*/\1/p')
cuda_fits = $(shell major='$(call cuda_major,$(1))'; \
  test -n "$$major" && { test "$$major" -lt 13 || test $(CLANG_MAJOR) -ge 22; } && echo '$(1)')
CUDA_CANDIDATES := $(or $(CUDA_PATH),$(CUDA_CACHE) $(wildcard /usr/local/cuda /usr/local/cuda-12*))
CUDA := $(firstword $(foreach path,$(CUDA_CANDIDATES),$(call cuda_fits,$(path))))
ifeq ($(CUDA),)
$(error Clang $(CLANG_MAJOR) needs CUDA 12's ptxas and nvlink (with CUDA 13's the program fails at start), and none is in: $(CUDA_CANDIDATES). Run 'make setup OFFLOAD_ARCH=$(OFFLOAD_ARCH)', or set CUDA_PATH)
endif
TRIPLES += nvptx64-nvidia-cuda
GPU_FLAGS += --cuda-path=$(CUDA) -Wno-unknown-cuda-version \
  $(foreach arch,$(NVIDIA_ARCHS),-Xopenmp-target=nvptx64-nvidia-cuda --offload-arch=$(arch))
endif

ifneq ($(AMD_ARCHS),)
TRIPLES += amdgcn-amd-amdhsa
GPU_FLAGS += -nogpulib \
  $(foreach arch,$(AMD_ARCHS),-Xopenmp-target=amdgcn-amd-amdhsa --offload-arch=$(arch))
GPU_LIBS += -lomptarget.devicertl
endif

OFFLOAD_FLAGS := -fopenmp -fopenmp-targets=$(subst $(space),$(comma),$(TRIPLES)) \
  $(if $(ARCHS),-foffload-lto $(GPU_FLAGS))
# Clang looks for its GPU runtime here.
export LIBRARY_PATH := $(OPENMP_LIBDIR)$(if $(LIBRARY_PATH),:$(LIBRARY_PATH))
