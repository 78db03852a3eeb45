#!/usr/bin/env bash
# Installs what the given make goals need and this machine lacks.
# Usage: [LLVM=MAJOR] setup.sh CUDA_CACHE OFFLOAD_ARCH CUDA_PATH [GOAL...]
set -euo pipefail

cuda_cache=$1 offload_arch=$2 cuda_path=$3
shift 3
goals=" $* "

packages=(binutils clang-19 clang-tools-19 lld-19 llvm-19 libomp-19-dev pkgconf libglib2.0-dev
  libjansson-dev libdw-dev libelf-dev libxxhash-dev libsimdjson-dev libclang-19-dev uthash-dev g++
  llvm-19-dev patchelf xz-utils)
if [[ $goals == *' test '* || $goals == *' lint '* ]]; then
  packages+=(libcmocka-dev libclang-rt-19-dev python3-pytest python3-pytest-xdist
    python3-hypothesis libblas-dev cmake openmpi-bin libopenmpi-dev chromium fonts-dejavu-core man-db
    libjemalloc2 flang-19)
fi
if [[ $goals == *' lint '* || $goals == *' format '* ]]; then
  packages+=(clang-format-19 clang-tidy-19 shellcheck flake8 mypy)
fi

fail() {
  echo "make setup: $*" >&2
  exit 1
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_packages() {
  command -v apt-get >/dev/null ||
    fail "this is no Debian system; install the equivalents of: ${packages[*]}"
  local missing=()
  for package in "${packages[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || command -v sudo >/dev/null || fail "ask an administrator to install: ${missing[*]}"
  echo "Installing ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Debian's OpenMP packages of two LLVM versions conflict, so a second one is only unpacked.
unpack_llvm() {
  local major=$1 folder=$2 package
  local wanted=("libllvm$major" "libclang-cpp$major" "libmlir-$major" "llvm-$major-linker-tools"
    {clang,clang-tools,flang,libclang1,liboffload,lld,llvm}-"$major"
    lib{clang,clang-common,clang-rt,flang,offload,omp}-"$major"-dev "llvm-$major-dev")
  mkdir -p "${folder%/*}"
  scratch=$(mktemp -d "$folder.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  download() { (cd "$scratch" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" "${wanted[@]}"); }
  echo "Unpacking LLVM $major into $folder"
  download 2>/dev/null || { as_root apt-get update -qq && download; } ||
    fail "apt cannot download LLVM $major; install it yourself, and name its Clang with CC="
  mkdir "$scratch/root"
  for package in "$scratch"/*.deb; do
    dpkg-deb --fsys-tarfile "$package" | tar -x -C "$scratch/root" --exclude="*/llvm-$major/lib/lib*.a"
  done
  local own=$scratch/root/usr/lib/llvm-$major/lib shared=x86_64-linux-gnu
  # Its programs look for libLLVM in their own folder, and it shares the installed libomp.
  ln -sfr "$scratch/root/usr/lib/$shared/libLLVM.so.$major".* "$own"
  ln -sf "/usr/lib/$shared/libomp.so.5" "$scratch/root/usr/lib/$shared"
  # A folder that is already there may be in use, so it only gains the files that it lacks.
  if [[ -d $folder ]]; then cp -aln "$scratch/root/." "$folder"; else mv -T "$scratch/root" "$folder"; fi
}

has_offload_runtime() {
  [[ -e $("$1" -print-resource-dir 2>/dev/null)/../../libomptarget.so ]]
}

install_cuda_12() {
  local manager
  manager=$(command -v micromamba || command -v mamba || command -v conda) ||
    fail "CUDA 12's tools come from conda-forge, which needs micromamba, mamba or conda;" \
      "install one, or set CUDA_PATH to a CUDA 12 installation"
  echo "Installing CUDA 12's ptxas and nvlink into $cuda_cache"
  "$manager" create -y -q -p "$cuda_cache" --override-channels -c conda-forge cuda-nvcc-tools=12.6
  # Clang takes a folder for CUDA only if it has these, empty or not.
  mkdir -p "$cuda_cache/include" "$cuda_cache/nvvm/libdevice"
}

[[ -z ${LLVM:-} ]] || grep -qF "LLVM_VERSION($LLVM," "$(dirname "$0")/../llvm/versions.def" ||
  fail "LLVM=$LLVM is no version that mapwise knows"
install_packages
if [[ -n ${LLVM:-} ]]; then
  llvm_cache=${cuda_cache%/*}/llvm-$LLVM
  [[ -x $llvm_cache/usr/bin/flang-$LLVM ]] || has_offload_runtime "clang-$LLVM" ||
    unpack_llvm "$LLVM" "$llvm_cache"
fi
if [[ $offload_arch == *sm_* || ($offload_arch == *native* && -e /dev/nvidiactl) ]]; then
  [[ -n $cuda_path || -d $cuda_cache/nvvm/libdevice && -d $cuda_cache/include ]] || install_cuda_12
fi
