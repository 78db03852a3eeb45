# Boost's tests and the stand-in driver, each plain and with the ThreadSanitizer.

BOOST_TESTS := $(TESTS)/boost
STAND_IN_SOURCES := $(wildcard tests/boost/stand_in_*.c) src/base/span.c
BOOST_TEST_SOURCES := $(addprefix tests/boost/,support.c copies.c failures.c allocations.c process.c) tests/unit/random.c
BOOST_HEADERS := $(wildcard tests/boost/*.h src/inside/boost/*.h src/transfer/*.h src/base/*.h src/ledger/*.h)
BUILD_WHOLE = $(LINK) $(SOURCE_FLAGS) $(WARNINGS) $(TSAN) -fPIC $(filter %.c,$^)

.PHONY: boost-test-programs
test-programs: boost-test-programs
boost-test-programs: $(addprefix $(BOOST_TESTS)/,plain/tests plain/libcuda.so.1 plain/other_cuda_code.so \
  tsan/tests tsan/libcuda.so.1 tsan/libcuda.so)

$(BOOST_TESTS)/tsan/%: TSAN := -fsanitize=thread

$(BOOST_TESTS)/%/tests: $(BOOST_TEST_SOURCES) $(BOOST_HEADERS) $(BUILD)/settings
	$(call quiet,CC) $(BUILD_WHOLE) -lcmocka -o $@

$(BOOST_TESTS)/%/libcuda.so.1: $(STAND_IN_SOURCES) $(BOOST_HEADERS) $(BUILD)/settings
	$(call quiet,CC) $(BUILD_WHOLE) -shared -Wl,-soname,$(@F),-Bsymbolic,-z,nodelete -o $@

$(BOOST_TESTS)/tsan/libcuda.so: $(wildcard $(BOOST_SOURCES)) tests/boost/many_cores.c $(BOOST_HEADERS) $(DRIVER_STUB)
	$(call quiet,CC) $(BUILD_WHOLE) -fvisibility=hidden $(BOOST_LINK_FLAGS) -Wl,--wrap=usable_cores -o $@

$(BOOST_TESTS)/plain/other_cuda_code.so: $(DRIVER_STUB)
	$(call quiet,LINK) $(LINK) -shared -Wl,--no-as-needed $< -o $@
