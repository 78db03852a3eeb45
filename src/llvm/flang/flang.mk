# What `mapwise fc` gives to Flang. Building it needs no Flang.

PRODUCTS += $(PRIVATE)/fortran-pass.so $(PRIVATE)/fortran-device.bc
COMMAND_OBJECTS += $(call objects,$(filter-out %/device_runtime.c,$(wildcard src/llvm/flang/*.c src/llvm/flang/*/*.c)))

$(PRIVATE)/fortran-device.bc: src/llvm/flang/device_runtime.c $(BUILD)/settings
	$(call quiet,CC) $(LLVM_BINDIR)/clang -O2 -fPIC -c -emit-llvm $< -o $@

$(PRIVATE)/fortran-pass.so: $(filter $(BUILD)/obj/src/llvm/flang/%,$(PASS_OBJECTS))
