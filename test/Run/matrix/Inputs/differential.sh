#!/bin/bash
# Usage: differential.sh PREFIX SEED [generator flags] -- [clang flags]
set -eu
inputs=$(dirname "$0")
out=$1.$2
generator=(--seed "$2")
shift 2
while [[ $1 != -- ]]; do
  generator+=("$1")
  shift
done
shift

read -ra clang <<<"${CLANG:?}"
target=() runner=()
if [[ $* == *aarch64* ]]; then
  target=(--target=aarch64-linux-gnu)
  read -ra runner <<<"$QEMU"
fi
/usr/bin/python3 "$inputs/generate.py" "${generator[@]}" >"$out.c"
clang "${target[@]}" -O1 -c "$inputs/driver.c" -o "$out.driver.o"
"${clang[@]}" -w -fwrapv -I "$inputs" "$@" "$out.c" "$out.driver.o" -o "$out"
"${runner[@]}" "$out"
