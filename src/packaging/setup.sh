#!/usr/bin/env bash
# Installs what the given make goals need and this machine lacks.
# Usage: setup.sh CUDA_CACHE OFFLOAD_ARCH CUDA_PATH [GOAL...]
set -euo pipefail

cuda_cache=$1 offload_arch=$2 cuda_path=$3
shift 3
goals=" $* "

packages=(binutils clang-19 clang-tools-19 lld-19 llvm-19 libomp-19-dev pkgconf libglib2.0-dev
  libjansson-dev libdw-dev libxxhash-dev libsimdjson-dev libclang-19-dev uthash-dev patchelf xz-utils)
if [[ $goals == *' test '* || $goals == *' lint '* ]]; then
  packages+=(libcmocka-dev libclang-rt-19-dev python3-pytest python3-pytest-xdist
    python3-hypothesis libblas-dev cmake g++ openmpi-bin libopenmpi-dev chromium fonts-dejavu-core man-db)
fi
if [[ $goals == *' lint '* || $goals == *' format '* ]]; then
  packages+=(clang-format-19 clang-tidy-19 shellcheck flake8 mypy flang-19)
fi

fail() {
  echo "make setup: $*" >&2
  exit 1
}

install_packages() {
  command -v apt-get >/dev/null ||
    fail "this is no Debian system; install the equivalents of: ${packages[*]}"
  local missing=() as_root=()
  for package in "${packages[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "ask an administrator to install: ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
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

install_packages
if [[ $offload_arch == *sm_* || ($offload_arch == *native* && -e /dev/nvidiactl) ]]; then
  [[ -n $cuda_path || -d $cuda_cache/nvvm/libdevice && -d $cuda_cache/include ]] || install_cuda_12
fi
