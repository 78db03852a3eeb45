# Boost: a library with the CUDA driver's name, in a folder of its own for LD_LIBRARY_PATH.

BOOST_SOURCES := src/inside/boost/*.c src/transfer/*.c src/base/span.c
BOOST_OBJECTS := $(patsubst %.c,$(BUILD)/obj/boost/%.o,$(wildcard $(BOOST_SOURCES)))
BOOST_LIBRARY := $(PRIVATE)/boost/libcuda.so
DRIVER_STUB := $(BUILD)/obj/boost/libcuda.so.1
PRODUCTS += $(BOOST_LIBRARY)

$(BOOST_OBJECTS) $(BOOST_LIBRARY) $(DRIVER_STUB): override CC := $(LLVM_BINDIR)/clang

$(BUILD)/obj/boost/%.o: %.c $(BUILD)/settings
	$(call quiet,CC) $(COMPILE) -fvisibility=hidden -c $< -o $@

# Only its name matters, which the linker records as a dependency.
$(DRIVER_STUB): $(BUILD)/settings
	$(call quiet,LINK) $(LINK) -shared -x c /dev/null -Wl,-soname,$(@F) -o $@

# The runtime closes the library at exit, while its threads still exist.
BOOST_LINK_FLAGS := -shared -Wl,--no-as-needed $(DRIVER_STUB) -Wl,-z,now,-z,nodelete,-Bsymbolic
$(BOOST_LIBRARY): $(BOOST_OBJECTS) $(DRIVER_STUB)
	$(call quiet,LINK) $(LINK) $(BOOST_OBJECTS) $(BOOST_LINK_FLAGS) -o $@
