#!/bin/bash
# Usage: check.sh OUT KERNELS DRIVER [clang flags]
#
# Compiles KERNELS with Tessera and DRIVER without, and runs them where the flags' target can run.
#   LENGTHS  the bits of a scalable vector, for one run each
#   SVE_BITS if set, the bits outside streaming mode, whatever they are inside
#   USES     patterns that the assembly of KERNELS must match
#   EMULATE  if set, x86's dot products and tiles are replaced with functions in plain C
#   ROUNDS   how many sets of extents panels_driver.c draws
set -eu
inputs=$(dirname "$0")
out=$1 kernels=$2 driver=$3
shift 3
read -ra clang <<<"${CLANG:?}"
read -ra patterns <<<"${USES:-}"
clang+=(-w -fwrapv -I "$inputs")

plain=(clang -w)
case $* in
  *aarch64*) plain+=(--target=aarch64-linux-gnu) ;;
  *riscv64*) plain+=(--target=riscv64-linux-gnu -fuse-ld=lld) ;;
  *wasm32*) plain+=(--target=wasm32-wasi "-Wl,-z,stack-size=8388608") ;;
esac
"${plain[@]}" -O1 -DROUNDS="${ROUNDS:-4}" -c "$driver" -o "$out.driver.o"

if [[ ${EMULATE:-} ]]; then
  "${clang[@]}" "$@" -S -emit-llvm "$kernels" -o "$out.text"
  "${plain[@]}" -O1 -march=x86-64-v4 -S -emit-llvm "$inputs/x86_dots.c" -o "$out.dots.ll"
  # Both sides become code for AVX2, and so agree on how vectors are passed.
  for file in "$out.text" "$out.dots.ll"; do
    sed -E -e 's/@llvm\.x86\.[a-z0-9]+\.(vpdp[a-z]+|dpbf16ps|vdpphps)\./@\1_/' \
      -e 's/@llvm\.x86\.avx512\.(pmaddw|pmaddubs)\.[dw]\./@\1_/' \
      -e '/@llvm\.x86\.(ldtile|tile|tdp)/{s/@llvm\.x86\./@/; s/ immarg//g}' \
      -e 's/"(target-cpu|tune-cpu|target-features)"="[^"]*"//g' "$file" >"$file.plain.ll"
  done
  "${plain[@]}" -O1 -Xclang -disable-llvm-passes -march=x86-64-v3 "$out.text.plain.ll" \
    "$out.dots.ll.plain.ll" "$inputs/x86_tiles.c" "$out.driver.o" -lm -lstdc++ -o "$out"
else
  if [[ ${USES:-} ]]; then
    "${clang[@]}" "$@" -S -fno-verbose-asm "$kernels" -o "$out.text"
    clang -w "$@" -c -x assembler "$out.text" -o "$out.o"
  else
    "${clang[@]}" "$@" -c "$kernels" -o "$out.o"
  fi
  "${plain[@]}" "$out.o" "$out.driver.o" -lm -o "$out"
fi
for pattern in "${patterns[@]}"; do
  # A function's name may hold that of its instruction.
  grep -v __tessera "$out.text" | grep -Eq "\b$pattern" || { echo "no $pattern in $out.text"; exit 1; }
done

for bits in ${LENGTHS:-128}; do
  case $* in
    *aarch64*)
      cpu=max,sve-default-vector-length=$((${SVE_BITS:-$bits} / 8))
      qemu-aarch64 -cpu "$cpu,sme-default-vector-length=$((bits / 8)),sme_fa64=off" \
        -L /usr/aarch64-linux-gnu "$out" ;;
    *riscv64*)
      qemu-riscv64 -cpu "rv64,v=true,vext_spec=v1.0,Zfh=true,vlen=$bits,rvv_ta_all_1s=true,rvv_ma_all_1s=true" \
        -L /usr/riscv64-linux-gnu "$out" ;;
    *wasm32*) node --no-warnings "$inputs/wasi.js" "$out" ;;
    *) "$out" ;;
  esac
done
