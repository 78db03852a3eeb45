# Finds Clang and the libraries, and turns OFFLOAD_ARCH into flags. Stops with the reason if the
# result could not run.

comma := ,
space := $(subst ,, )

# $(call version_row,PATTERN) gives the rows of versions.def for these versions, as plain words.
version_row = $(shell sed -n '/^LLVM_VERSION.$(1),/{s/^LLVM_VERSION//;s/[(),"]//g;$(2)p}' src/llvm/versions.def)
KNOWN_MAJORS := $(call version_row,[0-9]*,s/ .*//;)
KNOWN_RANGE := $(firstword $(KNOWN_MAJORS)) to $(lastword $(KNOWN_MAJORS))
ifneq ($(filter-out $(KNOWN_MAJORS),$(LLVM)),)
$(error LLVM=$(LLVM): mapwise knows only LLVM $(KNOWN_RANGE))
endif

# For a version, the copy that `make setup` unpacked comes before one on the PATH.
clang_of = $(or $(wildcard $(dir $(CUDA_CACHE))llvm-$(1)/usr/lib/llvm-$(1)/bin/clang),$(shell command -v clang-$(1)))
ifeq ($(origin CC),default)
ifneq ($(LLVM),)
CC := $(or $(call clang_of,$(LLVM)),$(error Clang $(LLVM) is not installed. Run 'make setup LLVM=$(LLVM)'))
else
CC := $(firstword $(foreach major,$(KNOWN_MAJORS),$(shell command -v clang-$(major))) clang)
endif
endif

CLANG_MAJOR := $(filter-out __clang_major__,$(shell echo __clang_major__ | $(CC) -E -P -x c - 2>/dev/null))
ifeq ($(filter $(CLANG_MAJOR),$(KNOWN_MAJORS)),)
$(error '$(CC)' is $(if $(CLANG_MAJOR),Clang $(CLANG_MAJOR),not Clang), and mapwise needs Clang $(KNOWN_RANGE). Run 'make setup', or name one with CC=)
endif
ifneq ($(filter-out $(CLANG_MAJOR),$(LLVM)),)
$(error LLVM=$(LLVM), but CC is '$(CC)', which is Clang $(CLANG_MAJOR). Give only one of the two)
endif
VERSION_ROW := $(call version_row,$(CLANG_MAJOR))
OFFLOAD_PACKAGER := $(word 3,$(VERSION_ROW))
AMD_RUNTIME := $(word 4,$(VERSION_ROW))
NEWEST_CUDA := $(word 5,$(VERSION_ROW))

CLANG_RESOURCES := $(shell $(CC) -print-resource-dir)
LLVM_LIBDIR := $(abspath $(CLANG_RESOURCES)/../..)
LLVM_BINDIR := $(abspath $(LLVM_LIBDIR)/../bin)
# Builds from LLVM's own sources keep the runtime in a folder for each target.
OPENMP_LIBDIR := $(patsubst %/libomptarget.so,%,$(firstword \
  $(wildcard $(LLVM_LIBDIR)/libomptarget.so $(LLVM_LIBDIR)/*/libomptarget.so)))
ifeq ($(OPENMP_LIBDIR),)
$(error '$(CC)' has no libomptarget. Run 'make setup', or install libomp-$(CLANG_MAJOR)-dev)
endif

PACKAGES := glib-2.0 jansson libdw libelf libxxhash
ifneq ($(shell pkg-config --exists $(PACKAGES) 2>/dev/null && echo found),found)
$(error pkg-config does not find all of $(PACKAGES). Run 'make setup')
endif
PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
REPORT_LIBS := $(shell pkg-config --libs glib-2.0 jansson libelf) -lm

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
  $(addprefix $(LLVM_LIBDIR)/,$(if $(filter sm_%,$(arch)),libomptarget-nvptx.bc nvptx64-*/libompdevice.a,\
  libomptarget-amdgpu.bc amdgcn-*/libompdevice.a))),,\
  $(error '$(CC)' has no OpenMP device runtime for $(arch))))

HOST_TRIPLE := $(shell $(CC) -dumpmachine)
TRIPLES := $(HOST_TRIPLE)

ifneq ($(NVIDIA_ARCHS),)
# LLVM's runtime rejects what too new a ptxas writes, and only says so when the program starts.
cuda_major = $(shell '$(1)/bin/ptxas' --version 2>/dev/null | sed -n 's/.*release \([0-9]*\).*/\1/p')
cuda_fits = $(shell major='$(call cuda_major,$(1))'; \
  test -n "$$major" && test "$$major" -le $(NEWEST_CUDA) && echo '$(1)')
CUDA_CANDIDATES := $(or $(CUDA_PATH),$(CUDA_CACHE) $(wildcard /usr/local/cuda /usr/local/cuda-12*))
CUDA := $(firstword $(foreach path,$(CUDA_CANDIDATES),$(call cuda_fits,$(path))))
ifeq ($(CUDA),)
$(error Clang $(CLANG_MAJOR) needs CUDA $(NEWEST_CUDA)'s ptxas and nvlink (with newer ones the program fails at start), and none is in: $(CUDA_CANDIDATES). Run 'make setup OFFLOAD_ARCH=$(OFFLOAD_ARCH)', or set CUDA_PATH)
endif
TRIPLES += nvptx64-nvidia-cuda
GPU_FLAGS += --cuda-path=$(CUDA) -Wno-unknown-cuda-version \
  $(foreach arch,$(NVIDIA_ARCHS),-Xopenmp-target=nvptx64-nvidia-cuda --offload-arch=$(arch))
endif

ifneq ($(AMD_ARCHS),)
TRIPLES += amdgcn-amd-amdhsa
GPU_FLAGS += -nogpulib \
  $(foreach arch,$(AMD_ARCHS),-Xopenmp-target=amdgcn-amd-amdhsa --offload-arch=$(arch))
GPU_LIBS += -l$(AMD_RUNTIME)
endif

OFFLOAD_FLAGS := -fopenmp -fopenmp-targets=$(subst $(space),$(comma),$(TRIPLES)) \
  $(if $(ARCHS),-foffload-lto $(GPU_FLAGS))
# Clang looks for its GPU runtime here.
export LIBRARY_PATH := $(OPENMP_LIBDIR)$(if $(LIBRARY_PATH),:$(LIBRARY_PATH))
# Debian's sanitizers expect their symbolizer in /usr/bin, where an unpacked LLVM has none.
export ASAN_SYMBOLIZER_PATH ?= $(LLVM_BINDIR)/llvm-symbolizer
