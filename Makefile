# make               build into $(BUILD); installs nothing
# make setup         install the Debian packages that are missing; combines with any other goal
# make run           compare all variants on all workloads (ARGS=... narrows it)
# make test          run the tests
# make lint          formatting and static analysis
# make bench         build the benchmarks
# make dist          pack an archive that runs on a machine without LLVM
# make install       copy to $(DESTDIR)$(PREFIX); `make uninstall` undoes it
#
# BUILD=DIR              the build folder
# OFFLOAD_ARCH=LIST      add GPU code: sm_90, gfx90a, a comma list, or native
# LLVM=22                build with this LLVM version, 19 to 22; `make setup` obtains 19 and 22
# CC=CLANG               build with this Clang
# CUDA_PATH=DIR          a CUDA 12 installation, for NVIDIA targets

VERSION := 0.2.0
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
CUDA_CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/mapwise/cuda-12

ifneq ($(filter setup,$(MAKECMDGOALS)),)
# The build asks the toolchain about itself, so the other goals need a make that starts afterwards.
OTHER_GOALS := $(filter-out setup,$(MAKECMDGOALS))
.PHONY: $(MAKECMDGOALS)
setup:
	@src/packaging/setup.sh '$(CUDA_CACHE)' '$(OFFLOAD_ARCH)' '$(CUDA_PATH)' $(OTHER_GOALS)
	$(if $(OTHER_GOALS),@$(MAKE) --no-print-directory $(OTHER_GOALS))
$(OTHER_GOALS): setup
	@:
else ifeq ($(MAKECMDGOALS),clean)
.PHONY: clean
clean:
	rm -rf '$(BUILD)'
else

.DELETE_ON_ERROR:
.PHONY: all run
all:

ifeq ($(filter -j% --jobserver%,$(MAKEFLAGS) $(shell echo "$$MAKEFLAGS")),)
MAKEFLAGS += -j$(shell nproc)
endif

include src/llvm/toolchain.mk
include src/build.mk
include src/llvm/runtime/runtime.mk src/llvm/compiler/hooks.mk src/llvm/flang/flang.mk
include src/library/library.mk
include src/inside/inside.mk $(wildcard src/inside/*/*.mk)
include src/cli/cli.mk $(wildcard src/cli/*/*.mk) src/driver/driver.mk
include src/packaging/packaging.mk
all: $(PRODUCTS)

include tests/tests.mk $(wildcard tests/*/*.mk)
include $(wildcard bench/*.mk)

run: all
	@$(BUILD)/bin/mapwise compare $(ARGS)

endif
