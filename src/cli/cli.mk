# The mapwise command.

# What every command needs to show a document, and what those need that also read one.
REPORT_OBJECTS := $(call objects,src/text/*.c src/model/*.c src/model/json/encode.c \
  src/analysis/*.c src/analysis/*/*.c src/report/*.c src/report/*/*.c src/cli/common/*.c)
LOADER_OBJECTS := $(call objects,src/model/json/decode.c src/model/json/load.c) \
  $(BUILD)/obj/src/model/json/parser.o
LOADER_LIBS := -lsimdjson -lstdc++

COMMAND_OBJECTS += $(call objects,src/cli/*.c src/collect/*.c src/debug_info/*.c \
  src/llvm/compiler/*.c src/base/status.c)
PRODUCTS += $(BUILD)/bin/mapwise

$(BUILD)/bin/mapwise: $(COMMAND_OBJECTS) $(REPORT_OBJECTS) $(LOADER_OBJECTS)
	$(call quiet,LINK) $(LINK) $^ $(REPORT_LIBS) $(LOADER_LIBS) -ldw $(call rpath,../lib/mapwise) -o $@

$(BUILD)/obj/%.o: %.cpp $(BUILD)/settings
	$(call quiet,CXX) $(subst -std=gnu17,-std=c++20,$(COMPILE)) -fno-rtti -c $< -o $@
