# What every product that runs beside the offload runtime needs.

RECORDER_SOURCES := src/llvm/runtime/recorder.c src/llvm/runtime/image_file.c src/base/span.c
PRODUCTS += $(PRIVATE)/libomp.so $(PRIVATE)/libomp-alias.so

# libomptarget reaches OMPT through dlopen("libomp.so"), and silently does without it if that fails.
# Only a build from LLVM's own sources calls its library that; distributions call it libomp.so.5.
# The alias is an empty library with the first name that depends on the second. The tracer loads it
# into programs that need it, whichever kind of LLVM built mapwise.
empty_library = $(LLVM_BINDIR)/clang $(LDFLAGS) -shared -Wl,-soname,$(1),--no-as-needed $(2) -x c /dev/null
$(PRIVATE)/libomp-alias.so: $(BUILD)/settings
	$(call quiet,LINK) $(call empty_library,libomp.so.5) -o $(BUILD)/libomp-name.o && \
	  $(call empty_library,libomp.so,$(BUILD)/libomp-name.o) \
	    -Wl,-rpath,'$$ORIGIN/runtime:$(OPENMP_LIBDIR)' -o $@ && rm $(BUILD)/libomp-name.o

# What mapwise's own programs and libmapwise's users link with.
OWN_LIBOMP_NAME := $(shell objdump -p $(OPENMP_LIBDIR)/libomp.so | sed -n 's/ *SONAME *//p')
$(PRIVATE)/libomp.so: $(PRIVATE)/libomp-alias.so
	@install -m 755 $(if $(filter libomp.so,$(OWN_LIBOMP_NAME)),$(OPENMP_LIBDIR)/libomp.so,$<) $@
