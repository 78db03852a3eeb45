# The audit's hooks, which `mapwise cc` links into each program.

PRODUCTS += $(PRIVATE)/audit-hooks.o

# The host's hooks, with the device's inside them as bitcode, where Clang's offload link finds it.
HOOK_FLAGS := -std=gnu17 -Isrc -O2 -fPIC -fvisibility=hidden -fno-omit-frame-pointer -fno-optimize-sibling-calls
$(PRIVATE)/audit-hooks.o: override CC := $(LLVM_BINDIR)/clang
$(PRIVATE)/audit-hooks.o: $(wildcard src/inside/audit/hooks/*.c) src/inside/audit/layout.h src/ledger/audit_build.h $(BUILD)/settings
	$(call quiet,CC) mkdir -p $(BUILD)/obj && \
	  $(CC) $(HOOK_FLAGS) -flto -Xclang -fsanitize=kernel-address -Xclang -disable-llvm-passes \
	    -c src/inside/audit/hooks/device.c -o $(BUILD)/obj/hooks.bc && \
	  $(LLVM_BINDIR)/$(OFFLOAD_PACKAGER) -o $(BUILD)/obj/hooks.image \
	    --image=file=$(BUILD)/obj/hooks.bc,triple=$(HOST_TRIPLE),arch=,kind=openmp && \
	  $(CC) $(HOOK_FLAGS) -Xclang -fembed-offload-object=$(BUILD)/obj/hooks.image \
	    -c src/inside/audit/hooks/host.c -o $@

# The audit's compiler pass. It finds LLVM's library in the program that loads it.
PRODUCTS += $(PRIVATE)/audit-pass.so
PASS_FLAGS := -x c++ -std=c++17 -Isrc -isystem $(LLVM_LIBDIR)/../include -fno-rtti -fno-exceptions \
  -DNDEBUG -fPIC -fvisibility=hidden -Wall -Wextra $(WERROR)
PASS_OBJECTS := $(patsubst %.cpp,$(BUILD)/obj/%.o,$(wildcard src/llvm/*/pass/*.cpp))
$(PASS_OBJECTS): $(BUILD)/obj/%.o: %.cpp $(BUILD)/settings
	@test -e $(LLVM_LIBDIR)/../include/llvm/Pass.h || \
	  { echo "LLVM's headers are missing. Run 'make setup', or install llvm-$(CLANG_MAJOR)-dev" >&2; exit 1; }
	$(call quiet,CXX) $(LLVM_BINDIR)/clang $(PASS_FLAGS) -MMD -MP -c $< -o $@
$(PRIVATE)/audit-pass.so: $(filter $(BUILD)/obj/src/llvm/compiler/%,$(PASS_OBJECTS))
$(PRIVATE)/%-pass.so:
	$(call quiet,LINK) $(LLVM_BINDIR)/clang --driver-mode=g++ -shared $^ -o $@
