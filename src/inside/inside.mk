# The tracer and the audit, which are loaded into other people's processes.

# They are compiled apart, so that they export only what they must.
preloaded = $(patsubst %.c,$(BUILD)/obj/preloaded/%.o,$(filter-out $(2),$(wildcard $(1))))
TRACER_OBJECTS := $(call preloaded,$(RECORDER_SOURCES) src/llvm/runtime/entries.c \
  src/llvm/runtime/support.c src/inside/core/*.c src/inside/trace/*.c,src/inside/trace/standalone.c)
AUDIT_OBJECTS := $(call preloaded,src/inside/audit/*.c)
PRELOADED_FLAGS := -fvisibility=hidden -ftls-model=initial-exec -flto -fno-omit-frame-pointer
PRODUCTS += $(PRIVATE)/libmapwise-trace.so $(PRIVATE)/libmapwise-audit.so

# These are what `CC='mapwise cc'` builds upon, so they come from Clang itself.
$(TRACER_OBJECTS) $(AUDIT_OBJECTS) $(addprefix $(PRIVATE)/,libmapwise-trace.so libmapwise-audit.so): override CC := $(LLVM_BINDIR)/clang

$(BUILD)/obj/preloaded/%.o: %.c $(BUILD)/settings
	$(call quiet,CC) $(COMPILE) $(PRELOADED_FLAGS) -c $< -o $@

$(PRIVATE)/libmapwise-trace.so: $(call preloaded,src/inside/trace/standalone.c)
$(PRIVATE)/libmapwise-audit.so: $(AUDIT_OBJECTS)
$(PRIVATE)/libmapwise-trace.so $(PRIVATE)/libmapwise-audit.so: $(TRACER_OBJECTS)
	$(call quiet,LINK) $(LINK) $(PRELOADED_FLAGS) -fuse-ld=lld -shared $^ -lxxhash -lm \
	  -Wl,-soname,$(@F),-z,now,-z,nodelete,--no-undefined,-rpath,'$$ORIGIN:$$ORIGIN/runtime' -o $@
