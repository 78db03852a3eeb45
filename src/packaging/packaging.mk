# Installing, and the archive for machines without LLVM.

.PHONY: install uninstall dist

PRODUCTS += $(BUILD)/share/man/man1/mapwise.1 $(BUILD)/share/bash-completion/completions/mapwise

# The compiler wrappers as one word, for builds that cannot take two.
WRAPPERS := $(BUILD)/bin/mapwise-cc $(BUILD)/bin/mapwise-c++ $(BUILD)/bin/mapwise-fc
PRODUCTS += $(WRAPPERS)

$(WRAPPERS): src/packaging/wrapper.sh
	@install -D -m 755 $< $@

$(BUILD)/share/man/man1/%: src/packaging/%
	@install -D -m 644 $< $@

$(BUILD)/share/bash-completion/completions/mapwise: src/packaging/completion.bash
	@install -D -m 644 $< $@

INSTALLED := $(patsubst $(BUILD)/%,%,$(PRODUCTS))
ARCHIVE := $(BUILD)/mapwise-$(VERSION).tar.xz

# $(call install_into,FOLDER)
install_into = set -e; for file in $(INSTALLED); do \
  mkdir -p "$(1)/$$(dirname $$file)"; \
  cp -P --remove-destination $(BUILD)/$$file "$(1)/$$file"; \
  test -L "$(1)/$$file" || chmod a+rX "$(1)/$$file"; done

install: all
	@umask 022; $(call install_into,$(DESTDIR)$(PREFIX))
	@echo 'Installed into $(DESTDIR)$(PREFIX)'

uninstall:
	@for file in $(INSTALLED); do rm -f "$(DESTDIR)$(PREFIX)/$$file"; done
	@for own in lib/mapwise/boost lib/mapwise include/mapwise; do \
	  rmdir "$(DESTDIR)$(PREFIX)/$$own" 2>/dev/null || true; done

dist: $(ARCHIVE)

$(ARCHIVE): STAGE := $(BUILD)/dist/mapwise-$(VERSION)
$(ARCHIVE): $(PRODUCTS) src/packaging/bundle.sh README.md
	@rm -rf $(BUILD)/dist; $(call install_into,$(STAGE))
	@cp -r README.md docs $(STAGE)/
	@src/packaging/bundle.sh $(STAGE)
	$(call quiet,PACK) tar -C $(BUILD)/dist --owner=0 --group=0 -I 'xz -T0 --x86 --lzma2=preset=2' \
	  -cf $@ $(notdir $(STAGE))
	@rm -rf $(BUILD)/dist
