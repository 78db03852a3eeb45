bench: $(BENCH)/boost_regions

$(BENCH)/boost_regions: bench/boost_regions.c $(BUILD)/settings
	$(call quiet,CC) $(LINK) $(OFFLOAD_FLAGS) $< $(GPU_LIBS) $(call rpath,../lib/mapwise) -o $@
