# The driver.

ENGINE_OBJECTS := $(call objects,src/workloads/*.c src/variants/*.c src/driver/trial.c \
  src/driver/device.c)
DRIVER_OBJECTS := $(sort $(ENGINE_OBJECTS) $(call objects,src/driver/*.c src/cli/driver/*.c)) \
  $(BUILD)/obj/embedded_files.o
PRODUCTS += $(PRIVATE)/mapwise-driver

$(DRIVER_OBJECTS): OPENMP := -fopenmp
$(ENGINE_OBJECTS): OPENMP := $(OFFLOAD_FLAGS)

# The source of the workloads and variants, for `mapwise show`.
EMBEDDED_FILES := $(sort $(wildcard src/workloads/*.c src/variants/*.c))
$(BUILD)/obj/embedded_files.o: $(EMBEDDED_FILES) src/driver/embedded_files.h $(BUILD)/settings
	$(call quiet,EMBED) { echo 'const struct embedded_file embedded_files[] = {'; \
	  printf '{"%s", (const unsigned char[]){\n#embed <%s> suffix(,)\n0}},\n' \
	    $(foreach file,$(EMBEDDED_FILES),$(file) $(file)); echo '{0}};'; } >$(@:.o=.c) && \
	  $(COMPILE) -include driver/embedded_files.h --embed-dir=. -c $(@:.o=.c) -o $@

# A program of its own, because the offload runtime claims every GPU as soon as it is loaded.
$(PRIVATE)/mapwise-driver: $(DRIVER_OBJECTS) $(REPORT_OBJECTS) $(LIBRARY_OBJECTS) $(PRIVATE)/libomp.so
	$(call quiet,LINK) $(LINK_OFFLOAD) $(REPORT_LIBS) $(call rpath,.) -o $@
