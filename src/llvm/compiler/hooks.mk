# The audit's hooks, which `mapwise cc` links into each program.

PRODUCTS += $(PRIVATE)/audit-hooks.o

# The host's hooks, with the device's inside them as bitcode, where Clang's offload link finds it.
HOOK_FLAGS := -std=gnu17 -Isrc -O2 -fPIC -fvisibility=hidden
$(PRIVATE)/audit-hooks.o: override CC := $(LLVM_BINDIR)/clang
$(PRIVATE)/audit-hooks.o: $(wildcard src/inside/audit/hooks/*.c) src/inside/audit/layout.h $(BUILD)/settings
	$(call quiet,CC) mkdir -p $(BUILD)/obj && \
	  $(CC) $(HOOK_FLAGS) -flto -Xclang -fsanitize=kernel-address -Xclang -disable-llvm-passes \
	    -c src/inside/audit/hooks/device.c -o $(BUILD)/obj/hooks.bc && \
	  $(LLVM_BINDIR)/$(OFFLOAD_PACKAGER) -o $(BUILD)/obj/hooks.image \
	    --image=file=$(BUILD)/obj/hooks.bc,triple=$(HOST_TRIPLE),arch=,kind=openmp && \
	  $(CC) $(HOOK_FLAGS) -Xclang -fembed-offload-object=$(BUILD)/obj/hooks.image \
	    -c src/inside/audit/hooks/host.c -o $@
