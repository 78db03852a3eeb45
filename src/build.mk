# The products. $(BUILD) is laid out like an installation, and works where it is.

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
  -Wformat=2 -Wundef -Wvla -Wno-c23-extensions -Wno-enum-float-conversion -Wno-unused-parameter -Wno-missing-field-initializers $(WERROR)
SOURCE_FLAGS := -std=gnu17 -D_GNU_SOURCE -Iinclude -Isrc $(PACKAGE_CFLAGS) \
  -DMAPWISE_VERSION='"$(VERSION)"' -DMAPWISE_CLANG='"$(LLVM_BINDIR)/clang"'
COMPILE = $(CC) $(SOURCE_FLAGS) $(WARNINGS) -fPIC -MMD -MP $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

PRIVATE := $(BUILD)/lib/mapwise
# `make dist` puts the libraries that a machine without LLVM lacks into lib/mapwise/runtime.
rpath = -Wl,-rpath,'$$ORIGIN/$(1):$$ORIGIN/$(1)/runtime:$(OPENMP_LIBDIR)'
OPENMP_LIBS := -L$(OPENMP_LIBDIR) -lomptarget -lomp
SHIM := -Wl,--push-state,--no-as-needed $(PRIVATE)/libomp.so -Wl,--pop-state
LINK_OFFLOAD = $(LINK) $(OFFLOAD_FLAGS) $(filter %.o,$^) $(SHIM) $(GPU_LIBS) -lm

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))
quiet = $(if $(V),,@printf '  %-5s %s\n' $(1) '$@';)mkdir -p $(@D) &&

RECORDER_OBJECTS := $(call objects,src/meter/recorder.c src/meter/image_file.c src/base/span.c)
LIBRARY_OBJECTS := $(RECORDER_OBJECTS) $(call objects,src/meter/meter.c src/transfer/*.c)
ENGINE_OBJECTS := $(call objects,src/workloads/*.c src/variants/*.c src/driver/trial.c \
  src/driver/device.c)
REPORT_OBJECTS := $(call objects,src/report/*.c src/cli/common/*.c)
DRIVER_OBJECTS := $(sort $(ENGINE_OBJECTS) $(call objects,src/driver/*.c src/cli/driver/*.c))
COMMAND_OBJECTS := $(call objects,src/cli/*.c)

HEADERS := $(patsubst %,$(BUILD)/%,$(wildcard include/mapwise/*.h))
PRODUCTS := $(BUILD)/bin/mapwise $(PRIVATE)/mapwise-driver $(PRIVATE)/libomp.so \
  $(BUILD)/lib/libmapwise.a $(BUILD)/lib/libmapwise.so $(BUILD)/lib/libmapwise.so.0 \
  $(BUILD)/lib/pkgconfig/mapwise.pc $(HEADERS)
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

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

$(BUILD)/bin/mapwise: $(COMMAND_OBJECTS) $(REPORT_OBJECTS)
	$(call quiet,LINK) $(LINK) $^ $(REPORT_LIBS) $(call rpath,../lib/mapwise) -o $@

# A program of its own, because the offload runtime claims every GPU as soon as it is loaded.
$(PRIVATE)/mapwise-driver: $(DRIVER_OBJECTS) $(REPORT_OBJECTS) $(LIBRARY_OBJECTS) $(PRIVATE)/libomp.so
	$(call quiet,LINK) $(LINK_OFFLOAD) $(REPORT_LIBS) $(call rpath,.) -o $@

# libomptarget reaches OMPT through dlopen("libomp.so"), and silently does without it if that fails.
# This empty library has that name, and depends on the real one.
$(PRIVATE)/libomp.so: $(BUILD)/settings
	$(call quiet,LINK) $(LINK) -shared -x c /dev/null -Wl,-soname,libomp.so,--no-as-needed \
	  -L$(OPENMP_LIBDIR) -lomp -Wl,-rpath,'$$ORIGIN/runtime:$(OPENMP_LIBDIR)' -o $@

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
