# The mapwise command.

REPORT_OBJECTS := $(call objects,src/text/*.c src/model/*.c src/analysis/*.c src/report/*.c \
  src/cli/common/*.c)
COMMAND_OBJECTS += $(call objects,src/cli/*.c src/collect/*.c src/debug_info/*.c \
  src/llvm/compiler/*.c src/base/status.c)
PRODUCTS += $(BUILD)/bin/mapwise

$(BUILD)/bin/mapwise: $(COMMAND_OBJECTS) $(REPORT_OBJECTS)
	$(call quiet,LINK) $(LINK) $^ $(REPORT_LIBS) -ldw $(call rpath,../lib/mapwise) -o $@
