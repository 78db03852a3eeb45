# The driver.

ENGINE_OBJECTS := $(call objects,src/workloads/*.c src/variants/*.c src/driver/trial.c \
  src/driver/device.c)
DRIVER_OBJECTS := $(sort $(ENGINE_OBJECTS) $(call objects,src/driver/*.c src/cli/driver/*.c))
PRODUCTS += $(PRIVATE)/mapwise-driver

$(DRIVER_OBJECTS): OPENMP := -fopenmp
$(ENGINE_OBJECTS): OPENMP := $(OFFLOAD_FLAGS)

# A program of its own, because the offload runtime claims every GPU as soon as it is loaded.
$(PRIVATE)/mapwise-driver: $(DRIVER_OBJECTS) $(REPORT_OBJECTS) $(LIBRARY_OBJECTS) $(PRIVATE)/libomp.so
	$(call quiet,LINK) $(LINK_OFFLOAD) $(REPORT_LIBS) $(call rpath,.) -o $@
