# What all products share. Each adds its files to PRODUCTS, in a makefile beside its source.
# $(BUILD) is laid out like an installation, and works where it is.

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
  -Wformat=2 -Wundef -Wvla -Wno-c23-extensions -Wno-enum-float-conversion -Wno-unused-parameter -Wno-missing-field-initializers $(WERROR)
SOURCE_FLAGS := -std=gnu17 -D_GNU_SOURCE -Iinclude -Isrc $(PACKAGE_CFLAGS) \
  -DMAPWISE_VERSION='"$(VERSION)"' -DMAPWISE_CLANG='"$(LLVM_BINDIR)/clang"' \
  -DMAPWISE_OPENMP_LIBDIR='"$(OPENMP_LIBDIR)"' -DMAPWISE_HOST_TRIPLE='"$(HOST_TRIPLE)"'
COMPILE = $(CC) $(SOURCE_FLAGS) $(WARNINGS) -fPIC -MMD -MP $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

PRIVATE := $(BUILD)/lib/mapwise
# `make dist` puts the libraries that a machine without LLVM lacks into lib/mapwise/runtime.
rpath = -Wl,-rpath,'$$ORIGIN/$(1):$$ORIGIN/$(1)/runtime:$(OPENMP_LIBDIR)'
OPENMP_LIBS := -L$(OPENMP_LIBDIR) -lomptarget -lomp
SHIM := -Wl,--push-state,--no-as-needed $(PRIVATE)/libomp.so -Wl,--pop-state
LINK_OFFLOAD = $(LINK) $(OFFLOAD_FLAGS) $(filter %.o,$^) $(SHIM) $(GPU_LIBS) -lm

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))
quiet = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,printf '  %-5s %s\n' $(1) '$@';))mkdir -p $(@D) &&

# Everything is rebuilt when the compiler, its flags or the GPU targets change.
SETTINGS := $(COMPILE) $(OFFLOAD_FLAGS) $(LDFLAGS)
.PHONY: FORCE
$(BUILD)/settings: $(if $(subst $(SETTINGS),,$(or $(file <$(BUILD)/settings),none)),FORCE)
	$(shell mkdir -p $(@D))$(file >$@,$(SETTINGS))

$(BUILD)/obj/%.o: %.c $(BUILD)/settings
	$(call quiet,CC) $(COMPILE) $(OPENMP) -c $< -o $@

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
