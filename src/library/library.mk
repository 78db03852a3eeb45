# libmapwise, with its headers and its pkg-config file.

LIBRARY_OBJECTS := $(call objects,$(RECORDER_SOURCES) src/llvm/runtime/device.c src/base/status.c \
  src/transfer/*.c src/library/*.c)
PRODUCTS += $(BUILD)/lib/libmapwise.a $(BUILD)/lib/libmapwise.so $(BUILD)/lib/libmapwise.so.0 \
  $(BUILD)/lib/pkgconfig/mapwise.pc $(patsubst %,$(BUILD)/%,$(wildcard include/mapwise/*.h))

$(LIBRARY_OBJECTS): OPENMP := -fopenmp

$(BUILD)/lib/libmapwise.so.0: $(LIBRARY_OBJECTS) src/library/libmapwise.map $(PRIVATE)/libomp.so
	$(call quiet,LINK) $(LINK) -shared $(filter %.o,$^) $(SHIM) $(OPENMP_LIBS) $(call rpath,mapwise) \
	  -Wl,-soname,$(@F),-z,nodelete,--version-script=src/library/libmapwise.map -o $@

$(BUILD)/lib/libmapwise.so: $(BUILD)/lib/libmapwise.so.0
	@ln -sf $(<F) $@

# One object, so that the OMPT tool is linked with any function and no internal name can clash.
$(BUILD)/lib/libmapwise.a: $(LIBRARY_OBJECTS)
	$(call quiet,AR) $(LD) -r $^ -o $(BUILD)/obj/mapwise.o && \
	  objcopy -w -G 'mapwise_*' -G ompt_start_tool -G 'DW.ref.*' $(BUILD)/obj/mapwise.o && \
	  rm -f $@ && $(AR) rcs $@ $(BUILD)/obj/mapwise.o

$(BUILD)/lib/pkgconfig/mapwise.pc: src/packaging/mapwise.pc.in $(BUILD)/settings
	$(call quiet,GEN) sed 's|@VERSION@|$(VERSION)|; s|@LLVM@|$(CLANG_MAJOR)|; s|@OPENMP_LIBDIR@|$(OPENMP_LIBDIR)|' $< >$@

$(BUILD)/include/%: include/%
	@install -D -m 644 $< $@
