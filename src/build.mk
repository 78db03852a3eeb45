# The products. $(BUILD) is laid out like an installation, and works where it is.

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
  -Wformat=2 -Wundef -Wvla -Wno-c23-extensions -Wno-enum-float-conversion -Wno-unused-parameter -Wno-missing-field-initializers $(WERROR)
SOURCE_FLAGS := -std=gnu17 -D_GNU_SOURCE -Iinclude -Isrc $(PACKAGE_CFLAGS) \
  -DMAPWISE_VERSION='"$(VERSION)"' -DMAPWISE_CLANG='"$(LLVM_BINDIR)/clang"' \
  -DMAPWISE_OPENMP_LIBDIR='"$(OPENMP_LIBDIR)"'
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

RECORDER_SOURCES := src/meter/recorder.c src/meter/image_file.c src/base/span.c
LIBRARY_OBJECTS := $(call objects,$(RECORDER_SOURCES) src/meter/meter.c src/transfer/*.c)
ENGINE_OBJECTS := $(call objects,src/workloads/*.c src/variants/*.c src/driver/trial.c \
  src/driver/device.c)
CONTENT_SOURCES := src/analysis/fingerprint.c src/analysis/history.c
REPORT_OBJECTS := $(call objects,src/document/*.c src/report/*.c src/cli/common/*.c \
  $(filter-out $(CONTENT_SOURCES),$(wildcard src/analysis/*.c)))
DRIVER_OBJECTS := $(sort $(ENGINE_OBJECTS) $(call objects,src/driver/*.c src/cli/driver/*.c))
COMMAND_OBJECTS := $(call objects,src/cli/*.c src/profile/*.c src/audit/build_flags.c \
  src/meter/image_file.c src/transfer/status.c)

# What goes into other people's processes is compiled apart: it exports only what it must.
preloaded = $(patsubst %.c,$(BUILD)/obj/preloaded/%.o,$(filter-out $(2),$(wildcard $(1))))
TRACER_OBJECTS := $(call preloaded,$(RECORDER_SOURCES) $(CONTENT_SOURCES) src/trace/*.c,src/trace/standalone.c)
AUDIT_OBJECTS := $(call preloaded,src/audit/*.c,src/audit/build_flags.c)
PRELOADED_FLAGS := -fvisibility=hidden -ftls-model=initial-exec -flto

HEADERS := $(patsubst %,$(BUILD)/%,$(wildcard include/mapwise/*.h))
PRODUCTS := $(BUILD)/bin/mapwise $(PRIVATE)/mapwise-driver $(PRIVATE)/libomp.so \
  $(PRIVATE)/libmapwise-trace.so $(PRIVATE)/libmapwise-audit.so $(PRIVATE)/audit-hooks.o \
  $(BUILD)/lib/libmapwise.a $(BUILD)/lib/libmapwise.so $(BUILD)/lib/libmapwise.so.0 \
  $(BUILD)/lib/pkgconfig/mapwise.pc $(HEADERS) $(BUILD)/share/man/man1/mapwise.1 \
  $(BUILD)/share/bash-completion/completions/mapwise
all: $(PRODUCTS)

# Everything is rebuilt when the compiler, its flags or the GPU targets change.
SETTINGS := $(COMPILE) $(OFFLOAD_FLAGS) $(LDFLAGS)
.PHONY: FORCE
$(BUILD)/settings: $(if $(subst $(SETTINGS),,$(or $(file <$(BUILD)/settings),none)),FORCE)
	$(shell mkdir -p $(@D))$(file >$@,$(SETTINGS))

$(LIBRARY_OBJECTS) $(DRIVER_OBJECTS): OPENMP := -fopenmp
$(ENGINE_OBJECTS): OPENMP := $(OFFLOAD_FLAGS)

$(BUILD)/obj/%.o: %.c $(BUILD)/settings
	$(call quiet,CC) $(COMPILE) $(OPENMP) -c $< -o $@

# These are what `CC='mapwise cc'` builds upon, so they come from Clang itself.
$(TRACER_OBJECTS) $(AUDIT_OBJECTS) $(addprefix $(PRIVATE)/,libmapwise-trace.so libmapwise-audit.so \
  libomp.so audit-hooks.o): override CC := $(LLVM_BINDIR)/clang

$(BUILD)/obj/preloaded/%.o: %.c $(BUILD)/settings
	$(call quiet,CC) $(COMPILE) $(PRELOADED_FLAGS) -c $< -o $@

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

$(BUILD)/bin/mapwise: $(COMMAND_OBJECTS) $(REPORT_OBJECTS)
	$(call quiet,LINK) $(LINK) $^ $(REPORT_LIBS) -ldw $(call rpath,../lib/mapwise) -o $@

# A program of its own, because the offload runtime claims every GPU as soon as it is loaded.
$(PRIVATE)/mapwise-driver: $(DRIVER_OBJECTS) $(REPORT_OBJECTS) $(LIBRARY_OBJECTS) $(PRIVATE)/libomp.so
	$(call quiet,LINK) $(LINK_OFFLOAD) $(REPORT_LIBS) $(call rpath,.) -o $@

# libomptarget reaches OMPT through dlopen("libomp.so"), and silently does without it if that fails.
# This empty library has that name, and depends on the real one.
$(PRIVATE)/libomp.so: $(BUILD)/settings
	$(call quiet,LINK) $(LINK) -shared -x c /dev/null -Wl,-soname,libomp.so,--no-as-needed \
	  -L$(OPENMP_LIBDIR) -lomp -Wl,-rpath,'$$ORIGIN/runtime:$(OPENMP_LIBDIR)' -o $@

$(PRIVATE)/libmapwise-trace.so: $(call preloaded,src/trace/standalone.c)
$(PRIVATE)/libmapwise-audit.so: $(AUDIT_OBJECTS)
$(PRIVATE)/libmapwise-trace.so $(PRIVATE)/libmapwise-audit.so: $(TRACER_OBJECTS)
	$(call quiet,LINK) $(LINK) $(PRELOADED_FLAGS) -fuse-ld=lld -shared $^ -lxxhash -lm \
	  -Wl,-soname,$(@F),-z,now,-z,nodelete,--no-undefined,-rpath,'$$ORIGIN:$$ORIGIN/runtime' -o $@

# The host's hooks, with the device's inside them as bitcode, where Clang's offload link finds it.
HOOK_FLAGS := -std=gnu17 -Isrc -O2 -fPIC -fvisibility=hidden
$(PRIVATE)/audit-hooks.o: $(wildcard src/audit/hooks/*.c) src/audit/layout.h $(BUILD)/settings
	$(call quiet,CC) mkdir -p $(BUILD)/obj && \
	  $(CC) $(HOOK_FLAGS) -flto -Xclang -fsanitize=kernel-address -Xclang -disable-llvm-passes \
	    -c src/audit/hooks/device.c -o $(BUILD)/obj/hooks.bc && \
	  $(LLVM_BINDIR)/clang-offload-packager -o $(BUILD)/obj/hooks.image \
	    --image=file=$(BUILD)/obj/hooks.bc,triple=$(HOST_TRIPLE),arch=,kind=openmp && \
	  $(CC) $(HOOK_FLAGS) -Xclang -fembed-offload-object=$(BUILD)/obj/hooks.image \
	    -c src/audit/hooks/host.c -o $@

$(BUILD)/lib/libmapwise.so.0: $(LIBRARY_OBJECTS) src/transfer/libmapwise.map $(PRIVATE)/libomp.so
	$(call quiet,LINK) $(LINK) -shared $(filter %.o,$^) $(SHIM) $(OPENMP_LIBS) $(call rpath,mapwise) \
	  -Wl,-soname,$(@F),-z,nodelete,--version-script=src/transfer/libmapwise.map -o $@

$(BUILD)/lib/libmapwise.so: $(BUILD)/lib/libmapwise.so.0
	@ln -sf $(<F) $@

# One object, so that the OMPT tool is linked with any function and no internal name can clash.
$(BUILD)/lib/libmapwise.a: $(LIBRARY_OBJECTS)
	$(call quiet,AR) $(LD) -r $^ -o $(BUILD)/obj/mapwise.o && \
	  objcopy -w -G 'mapwise_*' -G ompt_start_tool -G 'DW.ref.*' $(BUILD)/obj/mapwise.o && \
	  rm -f $@ && $(AR) rcs $@ $(BUILD)/obj/mapwise.o

$(BUILD)/lib/pkgconfig/mapwise.pc: src/packaging/mapwise.pc.in $(BUILD)/settings
	$(call quiet,GEN) sed 's|@VERSION@|$(VERSION)|; s|@OPENMP_LIBDIR@|$(OPENMP_LIBDIR)|' $< >$@

$(BUILD)/include/%: include/%
	@install -D -m 644 $< $@

$(BUILD)/share/man/man1/%: src/packaging/%
	@install -D -m 644 $< $@

$(BUILD)/share/bash-completion/completions/mapwise: src/packaging/completion.bash
	@install -D -m 644 $< $@
