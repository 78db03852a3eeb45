# The Fortran stencil, where there is a Flang. Flang cannot build for the host offload device by
# itself, so the plain program is the same loop on the host's threads, with no copies at all.

FLANG := $(wildcard $(LLVM_BINDIR)/flang-new)
bench: $(if $(FLANG),$(BUILD)/bench/stencil_fortran $(BUILD)/bench/stencil_fortran-audit)

$(BUILD)/bench/%: bench/programs/%.f90 $(BUILD)/settings
	$(call quiet,FC) sed '/target data/d; s/omp target/omp/' $< > $@.f90 && $(FLANG) -O2 -fopenmp $@.f90 -o $@

$(BUILD)/bench/%-audit: bench/programs/%.f90 $(PRODUCTS)
	$(call quiet,FC) $(BUILD)/bin/mapwise fc -O2 $< -o $@
