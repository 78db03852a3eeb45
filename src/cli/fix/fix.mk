# The program behind `mapwise fix`, and the wrapper's part in it.

FIX_OBJECTS := $(call objects,src/cli/fix/*.c src/fix/*/*.c src/source/*.c src/source/*/*.c \
  src/llvm/compiler/*.c src/base/status.c)
PRODUCTS += $(PRIVATE)/mapwise-fix

$(BUILD)/bin/mapwise: $(call objects,src/source/build_record.c)

$(PRIVATE)/mapwise-fix: $(FIX_OBJECTS) $(REPORT_OBJECTS) $(LOADER_OBJECTS)
	$(call quiet,LINK) $(LINK) $^ $(REPORT_LIBS) $(LOADER_LIBS) $(shell pkg-config --libs gio-2.0) -ldw \
	  -L$(LLVM_LIBDIR) -lclang $(call rpath,.) -o $@

$(BUILD)/obj/src/source/%.o tidy/src/source/%: SOURCE_FLAGS += -isystem $(LLVM_LIBDIR)/../include
