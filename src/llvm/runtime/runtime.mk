# What every product that runs beside the offload runtime needs.

RECORDER_SOURCES := src/llvm/runtime/recorder.c src/llvm/runtime/image_file.c src/base/span.c
PRODUCTS += $(PRIVATE)/libomp.so

# libomptarget reaches OMPT through dlopen("libomp.so"), and silently does without it if that fails.
# This empty library has that name, and depends on the real one.
$(PRIVATE)/libomp.so: override CC := $(LLVM_BINDIR)/clang
$(PRIVATE)/libomp.so: $(BUILD)/settings
	$(call quiet,LINK) $(LINK) -shared -x c /dev/null -Wl,-soname,libomp.so,--no-as-needed \
	  -L$(OPENMP_LIBDIR) -lomp -Wl,-rpath,'$$ORIGIN/runtime:$(OPENMP_LIBDIR)' -o $@
