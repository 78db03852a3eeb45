#!/usr/bin/env bash
# Checks that a GPU build holds code for every workload, on the GPU and on the host device, and that
# it starts on a machine without that GPU. Usage: check_images.sh BUILD ARCH
set -euo pipefail

driver=$1/lib/mapwise/mapwise-driver
images=$(llvm-objdump-19 --offloading "$driver")
grep -q "^arch *$2\$" <<<"$images"
grep -q '^triple *x86_64' <<<"$images"

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
llvm-objcopy-19 --dump-section ".llvm.offloading=$scratch/all" "$driver" "$scratch/driver"
clang-offload-packager-19 "$scratch/all" "--image=file=$scratch/image,arch=$2"
kernels=$(llvm-readelf-19 --symbols "$scratch/image" | grep 'FUNC.*__omp_offloading_.*_minimal_l' | awk '{print $NF}' | grep -v '[$.]' | sort -u | wc -l)
workloads=$("$1/bin/mapwise" compare --size 100 --variant minimal --format csv | grep -c ',ok,')
[[ $kernels == "$workloads" ]] || {
  echo "$2: $kernels kernels for $workloads workloads" >&2
  exit 1
}
echo "$2: $kernels kernels, and the host device runs"
