#!/usr/bin/env bash
# Copies the shared libraries that an installed tree needs into its lib/mapwise/runtime.
# The C and C++ runtimes are left to the machine that it will run on.
# Usage: bundle.sh PREFIX
set -euo pipefail

prefix=$(realpath "$1")
runtime=$prefix/lib/mapwise/runtime

mapfile -t libraries < <(
  ldd "$prefix/bin/mapwise" "$prefix/lib/mapwise/mapwise-driver" "$prefix/lib/mapwise/libmapwise-trace.so" |
    sed -n 's/^\s*\S* => \(\/.*\) (0x.*/\1/p' |
    grep -Ev '/(libc|libm|libstdc\+\+|libgcc_s)\.so|/lib/mapwise/' | sort -u
)

mkdir -p "$runtime"
for library in "${libraries[@]}"; do
  copy=$runtime/$(basename "$library")
  install -m 644 "$library" "$copy"
  patchelf --set-rpath "\$ORIGIN" "$copy"
  # Each library's licence travels with it.
  package=$(dpkg-query -S "*/$(basename "$(realpath "$library")")" 2>/dev/null | sed 's/:.*//;q') || true
  if [[ -f /usr/share/doc/$package/copyright ]]; then
    install -D -m 644 "/usr/share/doc/$package/copyright" "$runtime/licences/$package"
  fi
done
