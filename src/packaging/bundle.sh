#!/usr/bin/env bash
# Copies the shared libraries that an installed tree needs into its lib/mapwise/runtime.
# The C and C++ runtimes and the GPU's driver are left to the machine that it will run on. So is
# libclang: only `mapwise fix` uses it, which cannot work without that machine's Clang anyway.
# Usage: bundle.sh PREFIX
set -euo pipefail

prefix=$(realpath "$1")
runtime=$prefix/lib/mapwise/runtime

mapfile -t libraries < <(
  find "$prefix/bin" "$prefix/lib" -type f \( -executable -o -name '*.so*' \) -exec ldd {} + 2>/dev/null |
    sed -n 's/^\s*\S* => \(\/.*\) (0x.*/\1/p' |
    grep -Ev '/lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s|cuda|clang[^/]*)\.so' | grep -vF "$prefix/" | sort -u
)

mkdir -p "$runtime"
for library in "${libraries[@]}"; do
  copy=$runtime/$(basename "$library")
  install -m 644 "$library" "$copy"
  patchelf --set-rpath "\$ORIGIN" "$copy"
  # Each library's licence travels with it.
  package=$(dpkg-query -S "*/$(basename "$(realpath "$library")")" 2>/dev/null | sed 's/:.*//;q') || true
  # An LLVM that `make setup` unpacked is unknown to dpkg, and has its own usr/share.
  root=${library%/usr/lib/llvm-*}
  [[ $root != "$library" && -n $root ]] && package=libllvm${root##*-} || root=
  if [[ -f $root/usr/share/doc/$package/copyright ]]; then
    install -D -m 644 "$root/usr/share/doc/$package/copyright" "$runtime/licences/$package"
  fi
done
