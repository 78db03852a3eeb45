# The tests and the linters. pytest runs everything, the C tests included.

.PHONY: test test-programs sanitized-command lint check-layers format
PYTHON ?= /usr/bin/python3
TESTS := $(BUILD)/tests
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

test: test-programs
	@MAPWISE_BUILD='$(abspath $(BUILD))' MAPWISE_CLANG='$(LLVM_BINDIR)/clang' \
	  $(PYTHON) -m pytest -q -n auto -p no:cacheprovider tests $(ARGS)

# The sanitizers' builds are builds of their own. Device code cannot take these flags, nor its
# link the static runtime.
ASAN_LIBRARY = $(shell $(CC) -print-file-name=libclang_rt.asan-x86_64.so)
test-programs: all $(TESTS)/unit sanitized-command
	@$(MAKE) --no-print-directory BUILD='$(TESTS)/sanitized' OFFLOAD_ARCH= '$(TESTS)/sanitized/tests/unit' \
	  CFLAGS='-O1 -g $(addprefix -Xarch_host ,$(SANITIZERS))' \
	  LDFLAGS='-fno-sanitize=all $(ASAN_LIBRARY) -Wl,-rpath,$(dir $(ASAN_LIBRARY))'

# The code outside the traced process. The sanitized command preloads the plain build's libraries.
sanitized-command: all
	@$(MAKE) --no-print-directory BUILD='$(TESTS)/fuzzed' OFFLOAD_ARCH= \
	  $(addprefix $(TESTS)/fuzzed/,bin/mapwise tests/fuzz tests/analysis) \
	  CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link'
	@ln -sfn ../../lib '$(TESTS)/fuzzed/lib'

UNIT_OBJECTS := $(call objects,tests/unit/*.c)
COUNTED_CALLS := omp_target_alloc omp_target_free llvm_omp_target_alloc_host llvm_omp_target_free_host
$(UNIT_OBJECTS): OPENMP := $(OFFLOAD_FLAGS)
# Clang 19's UBSan takes a section's lower bound for an overflow, and crashes the compiler on its
# other checks within the sections of a `target data` directive.
$(UNIT_OBJECTS): OPENMP += -fno-sanitize=pointer-overflow
$(call objects,$(shell grep -rl --include='*.c' '^.pragma omp target data' src)): OPENMP += -fno-sanitize=undefined
$(TESTS)/unit: $(UNIT_OBJECTS) $(ENGINE_OBJECTS) $(LIBRARY_OBJECTS) $(PRIVATE)/libomp.so
	$(call quiet,LINK) $(LINK_OFFLOAD) -lcmocka $(addprefix -Wl$(comma)--wrap=,$(COUNTED_CALLS)) \
	  $(call rpath,../lib/mapwise) -o $@

$(TESTS)/fuzz: $(call objects,tests/fuzz/parsers.c) $(REPORT_OBJECTS) $(LOADER_OBJECTS)
	$(call quiet,LINK) $(LINK) -fsanitize=fuzzer $^ $(REPORT_LIBS) $(LOADER_LIBS) -o $@

$(TESTS)/analysis: $(call objects,tests/analysis/*.c) $(REPORT_OBJECTS) $(LOADER_OBJECTS)
	$(call quiet,LINK) $(LINK) $^ $(REPORT_LIBS) $(LOADER_LIBS) -lcmocka -o $@

SOURCES = $(shell find src include bench tests docs -name '*.[ch]' -o -name '*.[ch]pp' -o -name '*.cu' -o -name '*.cuh')
TIDIED = $(addprefix tidy/,$(filter %.c,$(SOURCES)))

format:
	$(LLVM_BINDIR)/clang-format -i $(SOURCES)

check-layers: all
	$(PYTHON) tests/check_layers.py $(LLVM_BINDIR)/llvm-nm $(BUILD)/obj

lint: $(TIDIED) check-layers
	$(LLVM_BINDIR)/clang-format --dry-run --Werror $(filter-out tidy/%,$(SOURCES))
	shellcheck .ci/run tests/*.sh src/packaging/*.sh src/packaging/*.bash
	$(PYTHON) -m flake8 --max-line-length 110 bench tests
	$(PYTHON) -m mypy --strict --ignore-missing-imports --cache-dir /dev/null bench tests/check_layers.py

tidy/%: %
	@$(LLVM_BINDIR)/clang-tidy --quiet $< -- $(SOURCE_FLAGS) -Wno-c23-extensions -fopenmp 2>&1 | \
	  { ! grep -v 'warnings\? generated'; }
